//! The header that every collection has, and unchecked access to its items.

use sim_ir::layout::{LayoutId, Slot};

/// Small collections keep their items right after the header; others point to a buffer.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Object {
    pub(super) references: u32,
    pub(super) len: u32,
    pub(super) data: *mut Slot,
    /// How many items fit from `data` on; for a grid, its height.
    pub(super) room: u32,
    /// A grid's width, the position of a ring's item 0, or the number of a table's index.
    pub(super) side: u32,
    /// How many items fit before `data`.
    pub(super) front: u32,
    pub(super) tag: Tag,
}

/// Where compiled code finds the header's fields. All but `DATA` have 32 bits.
#[cfg(not(target_family = "wasm"))]
impl Object {
    pub const REFERENCES: i32 = std::mem::offset_of!(Self, references) as i32;
    pub const LEN: i32 = std::mem::offset_of!(Self, len) as i32;
    pub const DATA: i32 = std::mem::offset_of!(Self, data) as i32;
    pub const ROOM: i32 = std::mem::offset_of!(Self, room) as i32;
    pub const SIDE: i32 = std::mem::offset_of!(Self, side) as i32;
    pub const FRONT: i32 = std::mem::offset_of!(Self, front) as i32;
    pub const TAG: i32 = std::mem::offset_of!(Self, tag) as i32;
    /// The bit of the tag that a grid has.
    pub const GRID_FLAG: u32 = Tag::GRID;

    /// The bits of the tag that say that there is more to free than the header's block.
    pub const CONTENTS_FLAGS: u32 = Tag::HAS_CONTENTS;
    /// Those that hold 8 times the size of that block, in steps of 16 bytes, less one step.
    pub const BLOCK_BITS: u32 = 0xff << 3;

    /// The tag of a list whose block is only its header.
    pub fn bare_tag(item: LayoutId, is_nested: bool) -> u32 {
        Tag::new(item, super::HEADER_BYTES, is_nested).0
    }
}

/// The item layout, the size of the header's block, and four flags, in one word.
#[derive(Clone, Copy)]
pub(super) struct Tag(u32);

impl Tag {
    pub const BUFFERED: u32 = 1;
    pub const GRID: u32 = 2;
    pub const TABLE: u32 = 4;
    /// Its items hold collections.
    pub const NESTED: u32 = 1 << 11;
    /// Its items are bytes. This is the top bit of the layout, which then names none.
    pub const BYTES: u32 = 1 << 31;
    pub const HAS_CONTENTS: u32 = Self::BUFFERED | Self::TABLE | Self::NESTED | Self::BYTES;

    pub fn new(item: LayoutId, block_bytes: usize, is_nested: bool) -> Self {
        let nested = if is_nested { Self::NESTED } else { 0 };
        Self(item.0 << 12 | nested | (block_bytes as u32 / 16 - 1) << 3)
    }

    pub fn item(self) -> LayoutId {
        LayoutId(self.0 >> 12)
    }

    pub fn block_bytes(self) -> usize {
        ((self.0 >> 3 & 0xff) as usize + 1) * 16
    }

    pub fn has(self, flags: u32) -> bool {
        self.0 & flags != 0
    }

    pub fn set(&mut self, flag: u32) {
        self.0 |= flag;
    }
}

/// A raw pointer to a str, list, ring, grid, set or dict. Copying it adds no reference.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Handle(pub(super) *mut Object);

impl Handle {
    #[inline]
    pub unsafe fn from_slot(slot: Slot) -> Self {
        Self(std::ptr::with_exposed_provenance_mut(slot as usize))
    }

    #[inline]
    pub fn to_slot(self) -> Slot {
        self.0.expose_provenance() as Slot
    }

    #[inline]
    pub(super) unsafe fn header<'a>(self) -> &'a Object {
        debug_assert!((*self.0).references > 0, "use of a freed collection");
        &*self.0
    }

    /// The result must not be kept across another use of the same collection.
    #[inline]
    pub(super) unsafe fn header_mut<'a>(self) -> &'a mut Object {
        debug_assert!((*self.0).references > 0, "use of a freed collection");
        &mut *self.0
    }

    #[inline]
    pub unsafe fn len(self) -> usize {
        self.header().len as usize
    }

    #[inline]
    pub unsafe fn height(self) -> usize {
        self.header().room as usize
    }

    #[inline]
    pub unsafe fn width(self) -> usize {
        self.header().side as usize
    }

    pub unsafe fn item_layout(self) -> LayoutId {
        self.header().tag.item()
    }

    #[inline]
    pub unsafe fn is_shared(self) -> bool {
        self.header().references > 1
    }

    #[inline]
    pub unsafe fn retain(self) {
        self.header_mut().references += 1;
    }

    /// Where a ring stores an item. An index more than a length away may give a position outside.
    #[inline]
    pub unsafe fn wrapped_ring_index(self, index: Slot) -> Slot {
        let len = self.len() as u64;
        let position = (index as u64).wrapping_add(self.header().side.into());
        position.min(position.wrapping_sub(len)).min(position.wrapping_add(len)) as Slot
    }

    /// Makes the item at this position of an unshared ring its item 0. No item moves.
    #[inline]
    pub unsafe fn turn_to(self, position: usize) {
        self.header_mut().side = position as u32;
    }

    /// All items in storage order, `stride` slots each. Valid until the collection next changes.
    #[inline]
    pub unsafe fn slots<'a>(self, stride: usize) -> &'a [Slot] {
        debug_assert!(!self.holds_bytes());
        std::slice::from_raw_parts(self.header().data, self.len() * stride)
    }

    /// The same, while nothing else refers to the items.
    #[inline]
    pub unsafe fn slots_mut<'a>(self, stride: usize) -> &'a mut [Slot] {
        std::slice::from_raw_parts_mut(self.header().data, self.len() * stride)
    }

    /// Slot `offset` of item `index`, which the IR has checked or proven to be in range.
    #[inline]
    pub unsafe fn slot(self, index: Slot, stride: usize, offset: usize) -> *mut Slot {
        debug_assert!((index as usize) < self.len(), "unchecked index out of range");
        debug_assert!(!self.holds_bytes());
        self.header().data.add(index as usize * stride + offset)
    }

    /// Adds an item that the caller writes at once, if there is room; gives its index.
    #[inline]
    pub unsafe fn try_append(self) -> Option<usize> {
        let header = self.header_mut();
        (header.len < header.room).then(|| {
            header.len += 1;
            header.len as usize - 1
        })
    }

    /// Forgets the items from `len` on, which the caller has taken over.
    #[inline]
    pub unsafe fn shorten(self, len: usize) {
        self.header_mut().len = len as u32;
    }

    /// Forgets the first `count` items, which the caller has taken over.
    #[inline]
    pub unsafe fn drop_first(self, count: usize, stride: usize) {
        let header = self.header_mut();
        header.data = header.data.wrapping_add(count * stride);
        header.len -= count as u32;
        header.room -= count as u32;
        header.front += count as u32;
    }
}
