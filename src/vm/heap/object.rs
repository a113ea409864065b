//! The header that every collection has, and access to its items.
//!
//! A [`Handle`] is only made from a slot whose static type is a collection, and is only used
//! while some owner holds a count on it. The checker and the lowering guarantee both; the
//! `unsafe` blocks here rest on that.

use std::mem::offset_of;

use sim_ir::layout::{LayoutId, Slot};

/// Small collections keep their items right after the header; others point to a buffer.
#[repr(C)]
pub struct Object {
    pub(super) count: u32,
    pub(super) len: u32,
    pub(super) data: *mut Slot,
    /// How many items fit from `data` on; for a grid, its height.
    pub(super) room: u32,
    /// A grid's width, the place of a ring's item 0, or the number of a table's index.
    pub(super) side: u32,
    /// How many items fit before `data`.
    pub(super) front: u32,
    pub(super) tag: Tag,
}

/// Where compiled code finds the header's fields. All but `DATA` have 32 bits.
impl Object {
    pub const COUNT: i32 = offset_of!(Self, count) as i32;
    pub const LEN: i32 = offset_of!(Self, len) as i32;
    pub const DATA: i32 = offset_of!(Self, data) as i32;
    pub const ROOM: i32 = offset_of!(Self, room) as i32;
    pub const SIDE: i32 = offset_of!(Self, side) as i32;
    pub const FRONT: i32 = offset_of!(Self, front) as i32;
    pub const TAG: i32 = offset_of!(Self, tag) as i32;
    /// The bit of the tag that a grid has.
    pub const GRID_FLAG: u32 = Tag::GRID;

    /// The tag of a list whose block is only its header.
    pub fn bare_tag(item: LayoutId) -> u32 {
        Tag::new(item, super::HEADER_BYTES).0
    }
}

/// The item layout, the size of the header's block, and three flags, in one word.
#[derive(Clone, Copy)]
pub(super) struct Tag(u32);

impl Tag {
    pub const BUFFERED: u32 = 1;
    pub const GRID: u32 = 2;
    pub const TABLE: u32 = 4;

    pub fn new(item: LayoutId, block_bytes: usize) -> Self {
        Self(item.0 << 11 | (block_bytes as u32 / 16 - 1) << 3)
    }

    pub fn item(self) -> LayoutId {
        LayoutId(self.0 >> 11)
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

/// A str, list, ring, grid, set or dict. Copying a handle does not count it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Handle(pub(super) *mut Object);

impl Handle {
    #[inline]
    pub fn from_slot(slot: Slot) -> Self {
        Self(std::ptr::with_exposed_provenance_mut(slot as usize))
    }

    #[inline]
    pub fn to_slot(self) -> Slot {
        self.0.expose_provenance() as Slot
    }

    /// The result must not be kept across another use of the same object.
    #[inline]
    pub(super) fn header<'a>(self) -> &'a mut Object {
        // SAFETY: the handle is live (see the module's note), and a heap has one thread.
        let header = unsafe { &mut *self.0 };
        debug_assert!(header.count > 0, "use of a freed collection");
        header
    }

    #[inline]
    pub fn len(self) -> usize {
        self.header().len as usize
    }

    #[inline]
    pub fn height(self) -> usize {
        self.header().room as usize
    }

    #[inline]
    pub fn width(self) -> usize {
        self.header().side as usize
    }

    pub fn item_layout(self) -> LayoutId {
        self.header().tag.item()
    }

    #[inline]
    pub fn is_shared(self) -> bool {
        self.header().count > 1
    }

    #[inline]
    pub fn retain(self) {
        self.header().count += 1;
    }

    /// Where a ring stores its item `index`, for an index below its length.
    #[inline]
    pub fn ring_place(self, index: usize) -> usize {
        let header = self.header();
        let place = index + header.side as usize;
        if place >= header.len as usize { place - header.len as usize } else { place }
    }

    /// The same for an index up to a length away; for any other, perhaps a place out of range.
    #[inline]
    pub fn wrapped_ring_place(self, index: Slot) -> Slot {
        let (len, place) =
            (self.len() as u64, (index as u64).wrapping_add(self.header().side.into()));
        place.min(place.wrapping_sub(len)).min(place.wrapping_add(len)) as Slot
    }

    /// Makes the item at this place of an unshared ring its item 0. No item moves.
    #[inline]
    pub fn turn_to(self, place: usize) {
        self.header().side = place as u32;
    }

    /// All items in storage order, `stride` slots each. Valid until the collection next changes.
    #[inline]
    pub fn slots<'a>(self, stride: usize) -> &'a [Slot] {
        self.slots_mut(stride)
    }

    #[inline]
    pub fn slots_mut<'a>(self, stride: usize) -> &'a mut [Slot] {
        let header = self.header();
        // SAFETY: `data` points to `len` initialised items, and `stride` is their size.
        unsafe { std::slice::from_raw_parts_mut(header.data, header.len as usize * stride) }
    }

    /// Slot `offset` of item `index`, which the IR has checked or proven to be in range.
    #[inline]
    pub fn slot<'a>(self, index: Slot, stride: usize, offset: usize) -> &'a mut Slot {
        debug_assert!((index as usize) < self.len(), "unchecked index out of range");
        // SAFETY: as above, for an index below `len`.
        unsafe { &mut *self.header().data.add(index as usize * stride + offset) }
    }

    /// Adds an item that the caller writes at once, if there is room; gives its index.
    #[inline]
    pub fn try_append(self) -> Option<usize> {
        let header = self.header();
        (header.len < header.room).then(|| {
            header.len += 1;
            header.len as usize - 1
        })
    }

    /// Forgets the items from `len` on, which the caller has taken over.
    #[inline]
    pub fn shorten(self, len: usize) {
        self.header().len = len as u32;
    }

    /// Forgets the first `count` items, which the caller has taken over.
    #[inline]
    pub fn drop_first(self, count: usize, stride: usize) {
        let header = self.header();
        header.data = header.data.wrapping_add(count * stride);
        header.len -= count as u32;
        header.room -= count as u32;
        header.front += count as u32;
    }
}
