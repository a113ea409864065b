//! Lists, rings and grids whose items take one byte each.
//!
//! The compiler only makes one where it is never resized, and nothing but loads, stores and
//! reductions looks at its items. Its tag names no layout, so any other use would fail at once.
//!
//! It counts against the memory limit as if its items were slots, so that whether a program passes
//! a limit does not depend on what the compiler could prove.

use sim_ir::layout::{LayoutId, Slot};

use super::object::Tag;
use super::{Handle, Heap, MAX_LEN, OutOfMemory};

impl Heap {
    /// A list of `times` copies of a run of items.
    pub unsafe fn repeated_bytes(
        &mut self,
        items: &[Slot],
        times: usize,
    ) -> Result<Handle, OutOfMemory> {
        let list = self.new_bytes(times.saturating_mul(items.len()))?;
        let bytes = list.bytes_mut();
        if let [only] = items {
            bytes.fill(*only as i8);
            return Ok(list);
        }
        bytes.iter_mut().zip(items).for_each(|(byte, &item)| *byte = item as i8);
        let mut filled = items.len();
        while filled < bytes.len() {
            let more = filled.min(bytes.len() - filled);
            bytes.copy_within(..more, filled);
            filled += more;
        }
        Ok(list)
    }

    pub(super) unsafe fn copy_bytes(&mut self, original: Handle) -> Result<Handle, OutOfMemory> {
        let copy = self.new_bytes(original.len())?;
        copy.bytes_mut().copy_from_slice(original.bytes());
        let header = copy.header_mut();
        header.room = original.header().room;
        header.side = original.header().side;
        if original.header().tag.has(Tag::GRID) {
            header.tag.set(Tag::GRID);
        }
        Ok(copy)
    }

    /// All but the header's block.
    pub(super) unsafe fn free_bytes(&mut self, list: Handle) {
        self.refund(saved_bytes(list.len()));
        self.free_buffer(list, 1);
    }

    unsafe fn new_bytes(&mut self, len: usize) -> Result<Handle, OutOfMemory> {
        if len > MAX_LEN as usize {
            return Err(OutOfMemory);
        }
        let saved = saved_bytes(len);
        self.charge(saved)?;
        let slots = len.div_ceil(size_of::<Slot>());
        let list = self.new_list(LayoutId::INT, slots).inspect_err(|_| self.refund(saved))?;
        let header = list.header_mut();
        header.len = len as u32;
        header.room = len as u32;
        header.tag.set(Tag::BYTES);
        Ok(list)
    }
}

fn saved_bytes(len: usize) -> usize {
    (len - len.div_ceil(size_of::<Slot>())).saturating_mul(size_of::<Slot>())
}

impl Handle {
    #[inline]
    pub unsafe fn holds_bytes(self) -> bool {
        self.header().tag.has(Tag::BYTES)
    }

    /// Valid until the collection next changes.
    #[inline]
    pub unsafe fn bytes<'a>(self) -> &'a [i8] {
        debug_assert!(self.holds_bytes());
        std::slice::from_raw_parts(self.header().data.cast(), self.len())
    }

    /// The same, while nothing else refers to the items.
    #[inline]
    pub unsafe fn bytes_mut<'a>(self) -> &'a mut [i8] {
        debug_assert!(self.holds_bytes());
        std::slice::from_raw_parts_mut(self.header().data.cast(), self.len())
    }
}
