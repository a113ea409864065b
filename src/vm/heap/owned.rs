//! Builds values safely, for the input's reader and generator. A mismatch of layouts or heaps is a
//! panic. What is dropped unfinished stays on the heap, as after any run that fails.

use sim_ir::layout::{Form, LayoutId, Slot};
use smallvec::SmallVec;

use super::view::View;
use super::{Handle, Heap, HeapId, OutOfMemory};

/// The only reference to a str, list or ring, or to the cells of a grid.
pub struct List {
    heap: HeapId,
    handle: Handle,
    layout: LayoutId,
    /// The slots of an item, if it holds no collection.
    plain_stride: Option<usize>,
    holds_strs: bool,
    len: usize,
}

/// The slots of a value so far, which own the collections in them.
pub struct Value {
    heap: HeapId,
    slots: SmallVec<[Slot; 8]>,
    /// The offset and the layout of each collection.
    collections: SmallVec<[(usize, LayoutId); 2]>,
}

impl List {
    pub fn new(heap: &mut Heap, layout: LayoutId, room: usize) -> Result<Self, OutOfMemory> {
        let item = heap.layouts.item(layout);
        assert!(matches!(
            heap.layouts[layout].form,
            Form::Str | Form::List(_) | Form::Ring(_) | Form::Grid(_)
        ));
        let is_plain = heap.layouts[item].handles.is_empty();
        let plain_stride = is_plain.then_some(heap.layouts[item].slots);
        let holds_strs = heap.layouts[item].form == Form::Str;
        // SAFETY: it takes no collection.
        let handle = unsafe { heap.new_list(item, room) }?;
        Ok(Self { heap: heap.id, handle, layout, plain_stride, holds_strs, len: 0 })
    }

    pub fn of_text(heap: &mut Heap, layout: LayoutId, text: &str) -> Result<Self, OutOfMemory> {
        let mut list = Self::new(heap, layout, text.chars().count())?;
        text.chars().try_for_each(|ch| list.push_plain(heap, &[ch as Slot]))?;
        Ok(list)
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn item_layout(&self, heap: &Heap) -> LayoutId {
        heap.layouts.item(self.layout)
    }

    pub fn slots<'a>(&'a self, heap: &'a Heap) -> &'a [Slot] {
        let handle = self.handle_on(heap);
        // SAFETY: the list is alive, and can neither change nor be freed while it is borrowed.
        unsafe { handle.slots(heap.stride(handle)) }
    }

    /// Adds an item that holds no collection.
    #[inline]
    pub fn push_plain(&mut self, heap: &mut Heap, item: &[Slot]) -> Result<(), OutOfMemory> {
        assert!(self.plain_stride == Some(item.len()));
        // SAFETY: the list is alive and unshared, and the item has its layout.
        unsafe { heap.push(self.handle_on(heap), item) }.map(|()| self.len += 1)
    }

    /// Lets `write` add items that hold no collection, as many as there is room for and up to a
    /// length. It gets their slots, only writes to them, and says how many items it has filled.
    #[inline]
    pub(crate) fn fill_room(
        &mut self,
        heap: &Heap,
        len: usize,
        write: impl FnOnce(&mut [Slot]) -> usize,
    ) {
        let stride = self.plain_stride.expect("its items hold no collection");
        // SAFETY: the list is alive and unshared, and it has room for these slots.
        unsafe {
            let header = self.handle_on(heap).header_mut();
            let room = len.min(header.room as usize).saturating_sub(self.len);
            let first = header.data.add(self.len * stride);
            self.len += write(std::slice::from_raw_parts_mut(first, room * stride)).min(room);
            header.len = self.len as u32;
        }
    }

    pub fn push(&mut self, heap: &mut Heap, item: Value) -> Result<(), OutOfMemory> {
        let slots = item.slots_as(heap, self.item_layout(heap));
        // SAFETY: as above, and the item's references move into the list.
        unsafe { heap.push(self.handle_on(heap), slots) }.map(|()| self.len += 1)
    }

    /// Adds a str.
    #[inline]
    pub fn push_ascii(&mut self, heap: &mut Heap, text: &[u8]) -> Result<(), OutOfMemory> {
        assert!(self.holds_strs);
        // SAFETY: the str is filled at once, and its reference moves into the list.
        unsafe {
            let item = heap.new_ascii(text)?;
            heap.push(self.handle_on(heap), &[item.to_slot()]).map(|()| self.len += 1)
        }
    }

    /// Adds the str that it has at an index, which the two places then share.
    #[inline]
    pub fn push_str_again(&mut self, heap: &mut Heap, index: usize) -> Result<(), OutOfMemory> {
        assert!(self.holds_strs && index < self.len);
        // SAFETY: that item is a live str, and gets a reference for its new place.
        unsafe {
            let list = self.handle_on(heap);
            let item = *list.slot(index as Slot, 1, 0);
            heap.push(list, &[item])?;
            Handle::from_slot(item).retain();
        }
        self.len += 1;
        Ok(())
    }

    pub fn truncate(&mut self, heap: &mut Heap, len: usize) {
        self.len = self.len.min(len);
        // SAFETY: the list is alive and unshared, and does not grow.
        unsafe { heap.truncate(self.handle_on(heap), self.len) }
    }

    pub fn free(self, heap: &mut Heap) {
        // SAFETY: this was the only reference.
        unsafe { heap.release(self.handle_on(heap)) }
    }

    #[inline]
    fn handle_on(&self, heap: &Heap) -> Handle {
        assert!(self.heap == heap.id);
        self.handle
    }
}

impl Value {
    pub fn new(heap: &Heap) -> Self {
        Self { heap: heap.id, slots: SmallVec::new(), collections: SmallVec::new() }
    }

    pub fn add_scalar(&mut self, scalar: Slot) {
        self.slots.push(scalar);
    }

    pub fn add_list(&mut self, list: List) {
        assert!(self.heap == list.heap);
        self.collections.push((self.slots.len(), list.layout));
        self.slots.push(list.handle.to_slot());
    }

    pub fn add_grid(
        &mut self,
        heap: &mut Heap,
        cells: List,
        height: usize,
        width: usize,
    ) -> Result<(), OutOfMemory> {
        assert!(height.checked_mul(width) == Some(cells.len));
        // SAFETY: the list is alive and unshared, and is not used as a list again.
        unsafe { heap.shape_as_grid(cells.handle_on(heap), height, width) }?;
        self.add_list(cells);
        Ok(())
    }

    pub fn add_copy(&mut self, heap: &Heap, original: View) {
        assert!(self.heap == heap.id && original.heap == heap.id);
        let layout = &heap.layouts[original.layout()];
        let offsets = layout.handles.iter().map(|offset| self.slots.len() + offset);
        self.collections.extend(offsets.zip(layout.collections.iter().copied()));
        self.slots.extend_from_slice(original.slots());
        // SAFETY: a view's collections are alive, and these are on this heap.
        unsafe { heap.retain_values(original.layout(), original.slots()) };
    }

    /// Its slots, which must make up a whole value of this layout.
    pub fn slots_as(&self, heap: &Heap, layout: LayoutId) -> &[Slot] {
        let layout = &heap.layouts[layout];
        let wanted = layout.handles.iter().copied().zip(layout.collections.iter().copied());
        assert!(self.heap == heap.id && self.slots.len() == layout.slots);
        assert!(wanted.eq(self.collections.iter().copied()));
        &self.slots
    }
}

#[cfg(test)]
mod tests {
    use sim_ir::layout::Layouts;

    use super::*;
    use crate::interrupt::Interrupt;

    /// A heap, and an empty list of strs on it.
    fn list_of_strs() -> (Heap, List) {
        let mut layouts = Layouts::default();
        let text = layouts.add(Form::Str);
        let texts = layouts.add(Form::List(text));
        let mut heap = Heap::new(layouts, 1 << 20, Interrupt::default());
        let list = List::new(&mut heap, texts, 0).unwrap();
        (heap, list)
    }

    #[test]
    #[should_panic(expected = "assertion failed")]
    fn an_int_cannot_pass_for_a_collection() {
        let (mut heap, mut list) = list_of_strs();
        let mut forged = Value::new(&heap);
        forged.add_scalar(4096);
        _ = list.push(&mut heap, forged);
    }

    #[test]
    #[should_panic(expected = "assertion failed")]
    fn a_list_cannot_be_read_after_its_heap_is_gone() {
        let (_, list) = list_of_strs();
        list.slots(&list_of_strs().0);
    }
}
