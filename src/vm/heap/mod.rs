//! Reference-counted, copy-on-write collections. Values cannot form cycles, so counting is enough.
//!
//! # Safety
//!
//! Slots carry no tags, so whatever takes a [`Handle`] or raw slots is `unsafe`, with one contract:
//! the slots have the layout that is given with them; each collection in them is alive on this
//! heap for as long as it, or a slice of it, is used; one that is changed is unshared; and a
//! reference that is given up was owned. The engines have that from an `Executable`. Other code
//! reads through a [`View`], and builds with a [`List`] and a [`Value`], which are safe.
#![allow(unsafe_code, unsafe_op_in_unsafe_fn)]

mod blocks;
mod bytes;
mod coalesce;
pub mod dense;
pub mod index;
mod lists;
mod marks;
mod object;
mod order;
mod owned;
mod tables;
pub mod view;

use std::sync::atomic::{AtomicU64, Ordering};

use hashbrown::HashMap;
pub use sim_ir::MAX_LEN;
use sim_ir::layout::{LayoutId, Layouts, Slot};

pub use self::blocks::OutOfMemory;
use self::blocks::{Blocks, SMALL_BYTES};
use self::index::Index;
use self::object::Tag;
pub use self::object::{Handle, Object};
pub use self::owned::{List, Value};
use self::view::View;
use crate::Fault;
use crate::interrupt::Interrupt;

/// Reference counts and lengths have 32 bits, which is enough for any heap up to this size.
pub const MAX_HEAP_BYTES: u64 = 16 << 30;

pub const HEADER_BYTES: usize = 32;
const _: () = assert!(size_of::<Object>() <= HEADER_BYTES);

/// A size that a program asks for. What a `usize` cannot hold is more than any heap does.
#[inline]
pub fn size(slot: Slot) -> usize {
    usize::try_from(slot).unwrap_or(usize::MAX)
}

/// Never repeats, so that a safe value cannot be given to another heap or outlive its layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct HeapId(u64);

impl HeapId {
    fn new() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

pub struct Heap {
    id: HeapId,
    layouts: Layouts,
    /// Comparing or sorting can take arbitrarily long, so they watch this too.
    pub interrupt: Interrupt,
    /// How many collections exist. Only debug builds count them.
    pub live: usize,
    /// How many times a write had to copy a shared collection.
    pub copies: usize,
    blocks: Blocks,
    indexes: Vec<Index>,
    /// Where they start, for compiled code.
    first_index: *mut Index,
    marks: marks::MarkPool,
    unused_indexes: Vec<u32>,
    /// The key's layout and the length of the last large table that ended with a hash index.
    last_dropped: Option<(LayoutId, usize)>,
    /// Where a str was last found in a small table, by their addresses. Any position is harmless.
    guesses: [u8; tables::GUESSES],
}

/// Where compiled code charges its frames and finds blocks for new lists.
#[cfg(not(target_family = "wasm"))]
impl Heap {
    pub const BYTES_LEFT: i32 = std::mem::offset_of!(Self, blocks.bytes_left) as i32;
    pub const LIVE: i32 = std::mem::offset_of!(Self, live) as i32;
    /// The free list of blocks that hold only a header. Those of larger blocks follow.
    pub const FREE_HEADERS: i32 =
        (std::mem::offset_of!(Self, blocks.free) + HEADER_BYTES / 16 * 8) as i32;
    pub const FIRST_INDEX: i32 = std::mem::offset_of!(Self, first_index) as i32;
    pub const IS_POOLED: bool = blocks::POOLED;
    pub const NEXT_FREE: i32 = blocks::LINK as i32;
}

impl Heap {
    pub const MAX_INLINE_SLOTS: usize = (SMALL_BYTES - HEADER_BYTES) / 8;

    pub fn new(layouts: Layouts, limit: u64, interrupt: Interrupt) -> Self {
        let limit = limit.min(MAX_HEAP_BYTES).min(isize::MAX as u64) as usize;
        Self {
            id: HeapId::new(),
            layouts,
            interrupt,
            live: 0,
            copies: 0,
            blocks: Blocks::new(limit),
            indexes: Vec::new(),
            first_index: std::ptr::null_mut(),
            marks: marks::MarkPool::default(),
            unused_indexes: Vec::new(),
            last_dropped: None,
            guesses: [u8::MAX; _],
        }
    }

    pub fn layouts(&self) -> &Layouts {
        &self.layouts
    }

    pub fn set_layouts(&mut self, layouts: &Layouts) {
        self.id = HeapId::new();
        self.layouts.clone_from(layouts);
    }

    /// The value that starts `slots`, with its sets and dicts as they happen to be stored.
    pub unsafe fn view<'a>(&'a self, layout: LayoutId, slots: &'a [Slot]) -> View<'a> {
        View::new(self, layout, slots)
    }

    /// The same, with them in key order.
    pub unsafe fn sorted_view<'a>(
        &'a mut self,
        layout: LayoutId,
        slots: &'a [Slot],
    ) -> Result<View<'a>, Fault> {
        self.sort_tables_in(layout, &slots[..self.layouts[layout].slots])?;
        Ok(self.view(layout, slots))
    }

    /// Stops counting free small blocks against the limit, where it can. Tells whether it could.
    pub fn reclaim(&mut self) -> bool {
        let before = self.blocks.bytes_left;
        self.blocks.coalesce();
        self.blocks.bytes_left > before
    }

    /// Counts memory held elsewhere, such as a buffer or a call frame, against the limit.
    #[inline]
    pub fn charge(&mut self, bytes: usize) -> Result<(), OutOfMemory> {
        self.blocks.charge(bytes)
    }

    #[inline]
    pub fn refund(&mut self, bytes: usize) {
        self.blocks.bytes_left += bytes as i64;
    }

    pub fn bytes_left(&self) -> usize {
        self.blocks.bytes_left.max(0) as usize
    }

    /// An empty list, ring or str with room for at least `room` items, and one reference.
    #[inline(always)]
    pub unsafe fn new_list(&mut self, item: LayoutId, room: usize) -> Result<Handle, OutOfMemory> {
        let item_bytes = self.layouts[item].slots * 8;
        let wanted = room.saturating_mul(item_bytes);
        let inline = wanted <= 8 * Self::MAX_INLINE_SLOTS;
        let bytes = HEADER_BYTES + if inline { wanted.next_multiple_of(16) } else { 0 };
        let block = self.blocks.take(bytes)?;
        let header = Object {
            references: 1,
            len: 0,
            data: block.wrapping_add(HEADER_BYTES).cast(),
            room: if inline { room as u32 } else { 0 },
            side: 0,
            front: 0,
            tag: Tag::new(item, bytes, !self.layouts[item].handles.is_empty()),
        };
        block.cast::<Object>().write(header);
        self.live += usize::from(cfg!(debug_assertions));
        let list = Handle(block.cast());
        if !inline {
            self.move_to_buffer(list, 0, room).inspect_err(|_| self.release(list))?;
        }
        Ok(list)
    }

    /// The same, with `len` items that the caller writes before anything reads them.
    #[inline]
    pub unsafe fn new_unfilled(
        &mut self,
        item: LayoutId,
        room: Slot,
        len: Slot,
    ) -> Result<Handle, OutOfMemory> {
        let list = self.new_list(item, size(room))?;
        list.header_mut().len = len as u32;
        Ok(list)
    }

    /// Turns an unshared list of `height * width` items into a grid.
    pub unsafe fn shape_as_grid(
        &mut self,
        list: Handle,
        height: usize,
        width: usize,
    ) -> Result<(), OutOfMemory> {
        if height.max(width) > MAX_LEN as usize {
            return Err(OutOfMemory);
        }
        debug_assert_eq!(list.len(), height * width);
        let header = list.header_mut();
        header.room = height as u32;
        header.side = width as u32;
        header.tag.set(Tag::GRID);
        Ok(())
    }

    #[inline]
    pub unsafe fn stride(&self, collection: Handle) -> usize {
        self.layouts[collection.item_layout()].slots
    }

    #[inline]
    pub unsafe fn release(&mut self, handle: Handle) {
        if handle.is_shared() {
            handle.header_mut().references -= 1;
        } else {
            self.free(handle);
        }
    }

    /// Adds a reference to each collection in a run of values of one layout.
    #[inline]
    pub unsafe fn retain_values(&self, layout: LayoutId, values: &[Slot]) {
        let layout = &self.layouts[layout];
        for &offset in &layout.handles {
            let handles = values.iter().skip(offset).step_by(layout.slots);
            handles.for_each(|&slot| Handle::from_slot(slot).retain());
        }
    }

    #[inline]
    pub unsafe fn release_values(&mut self, layout: LayoutId, values: &[Slot]) {
        for at in 0..self.layouts[layout].handles.len() {
            let offset = self.layouts[layout].handles[at];
            let stride = self.layouts[layout].slots;
            for &slot in values.iter().skip(offset).step_by(stride) {
                self.release(Handle::from_slot(slot));
            }
        }
    }

    /// Ends a collection whose last reference is being given up.
    #[inline]
    pub unsafe fn free(&mut self, handle: Handle) {
        let tag = handle.header().tag;
        if tag.has(Tag::HAS_CONTENTS) {
            self.free_contents(handle);
        }
        handle.header_mut().references = 0;
        self.live -= usize::from(cfg!(debug_assertions));
        self.blocks.give(handle.0.cast(), tag.block_bytes());
    }

    #[inline(never)]
    unsafe fn free_contents(&mut self, handle: Handle) {
        let tag = handle.header().tag;
        if tag.has(Tag::BYTES) {
            return self.free_bytes(handle);
        }
        let stride = self.stride(handle);
        self.release_values(tag.item(), handle.slots(stride));
        if tag.has(Tag::TABLE) {
            self.discard_index(handle);
        }
        self.free_buffer(handle, stride);
    }

    /// The collection itself if nobody else holds it; else a copy, in exchange for one reference.
    #[inline]
    pub unsafe fn unshare(&mut self, handle: Handle) -> Result<Handle, OutOfMemory> {
        if !handle.is_shared() {
            return Ok(handle);
        }
        let &Object { len, room, front, tag, .. } = handle.header();
        if tag.has(Tag::HAS_CONTENTS) || front > 0 || len != room && !tag.has(Tag::GRID) {
            return self.copy_shared(handle, 0);
        }
        // Plain items that fill the header's block: the copy is that block again.
        let block = self.blocks.take(tag.block_bytes())?;
        block.copy_from_nonoverlapping(handle.0.cast(), tag.block_bytes());
        let copy = Handle(block.cast());
        copy.header_mut().references = 1;
        copy.header_mut().data = block.wrapping_add(HEADER_BYTES).cast();
        handle.header_mut().references -= 1;
        self.live += usize::from(cfg!(debug_assertions));
        self.copies += 1;
        Ok(copy)
    }

    /// With room for `extra` more items.
    #[inline(never)]
    unsafe fn copy_shared(&mut self, handle: Handle, extra: usize) -> Result<Handle, OutOfMemory> {
        let copy = match handle.holds_bytes() {
            true => self.copy_bytes(handle)?,
            false => self.shallow_copy(handle, extra, None)?,
        };
        if copy.header().tag.has(Tag::NESTED) {
            self.retain_values(copy.item_layout(), copy.slots(self.stride(copy)));
        }
        handle.header_mut().references -= 1;
        self.copies += 1;
        Ok(copy)
    }

    /// Copies the slots without retaining what they refer to. `home` holds the original, if
    /// another heap does.
    #[inline(always)]
    unsafe fn shallow_copy(
        &mut self,
        original: Handle,
        extra: usize,
        home: Option<&Heap>,
    ) -> Result<Handle, OutOfMemory> {
        let tag = original.header().tag;
        let copy = self.new_list(tag.item(), original.len() + extra)?;
        copy.header_mut().side = original.header().side;
        if tag.has(Tag::GRID) {
            copy.header_mut().room = original.header().room;
            copy.header_mut().tag.set(Tag::GRID);
        } else if tag.has(Tag::TABLE) {
            self.copy_index(original, home)
                .and_then(|index| self.attach_index(copy, index))
                .inspect_err(|_| self.release(copy))?;
        }
        let stride = self.stride(copy);
        copy.header_mut().len = original.header().len;
        copy.slots_mut(stride).copy_from_slice(original.slots(stride));
        Ok(copy)
    }

    /// Brings values over from another heap, in place. `moved` keeps what was shared, shared.
    pub unsafe fn adopt(
        &mut self,
        home: &Heap,
        layout: LayoutId,
        values: &mut [Slot],
        moved: &mut HashMap<Slot, Handle>,
    ) -> Result<(), OutOfMemory> {
        let layout = &home.layouts[layout];
        for &offset in &layout.handles {
            for slot in values.iter_mut().skip(offset).step_by(layout.slots) {
                let copy = if let Some(&copy) = moved.get(slot) {
                    copy.retain();
                    copy
                } else {
                    let copy = self.shallow_copy(Handle::from_slot(*slot), 0, Some(home))?;
                    self.adopt(home, copy.item_layout(), copy.slots_mut(self.stride(copy)), moved)?;
                    moved.try_reserve(1).map_err(|_| OutOfMemory)?;
                    moved.insert(*slot, copy);
                    copy
                };
                *slot = copy.to_slot();
            }
        }
        Ok(())
    }
}
