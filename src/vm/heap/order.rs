//! Comparing, hashing and sorting values of any layout.
//!
//! Shared parts let a small heap hold an enormous value, so every walk watches the interrupt.

use std::cmp::Ordering;
use std::hash::{BuildHasher, Hasher};

use foldhash::fast::FixedState;
use sim_ir::layout::{Form, LayoutId, Slot};

use super::{Handle, Heap, OutOfMemory};
use crate::Fault;

/// The standard sort cannot be interrupted, so it gets runs of this many items to merge.
const RUN: usize = 1 << 20;

#[inline(always)]
pub(super) fn new_hasher() -> impl Hasher {
    FixedState::default().build_hasher()
}

/// Passes over what is equal with `memcmp`, which is vectorised.
fn compare_slots(a: &[Slot], b: &[Slot]) -> Ordering {
    const CHUNK: usize = 64;
    let chunks = a.chunks_exact(CHUNK).zip(b.chunks_exact(CHUNK));
    let equal = CHUNK * chunks.take_while(|(a, b)| a == b).count();
    a[equal..].cmp(&b[equal..])
}

impl Heap {
    /// Sorts only the sets, heaps and dicts that it has to look into. If only equality matters, any order
    /// may stand for "unequal", and sizes are compared first.
    pub unsafe fn compare(
        &mut self,
        layout: LayoutId,
        a: &[Slot],
        b: &[Slot],
        is_equality: bool,
    ) -> Result<Ordering, Fault> {
        let mut handles = 0;
        for offset in 0..self.layouts[layout].slots {
            let mut order = a[offset].cmp(&b[offset]);
            if self.layouts[layout].handles.get(handles) == Some(&offset) {
                let inner = self.layouts[layout].collections[handles];
                handles += 1;
                if order.is_ne() {
                    let [a, b] = [a, b].map(|value| Handle::from_slot(value[offset]));
                    order = self.compare_unsorted(inner, a, b, is_equality)?;
                }
            }
            if order.is_ne() {
                return Ok(order);
            }
        }
        Ok(Ordering::Equal)
    }

    unsafe fn compare_unsorted(
        &mut self,
        layout: LayoutId,
        a: Handle,
        b: Handle,
        is_equality: bool,
    ) -> Result<Ordering, Fault> {
        if is_equality && a.len() != b.len() {
            return Ok(Ordering::Less);
        }
        self.put_in_order(layout, a)?;
        self.put_in_order(layout, b)?;
        let item = a.item_layout();
        if self.layouts[item].handles.is_empty() || self.compare_sides(layout, a, b).is_ne() {
            return self.compare_collections(layout, a, b);
        }
        self.interrupt.check()?;
        for (left, right) in self.items(layout, a).zip(self.items(layout, b)) {
            let order = self.compare(item, left, right, is_equality)?;
            if order.is_ne() {
                return Ok(order);
            }
        }
        Ok(a.len().cmp(&b.len()))
    }

    unsafe fn put_in_order(&mut self, layout: LayoutId, collection: Handle) -> Result<(), Fault> {
        match self.layouts[layout].form {
            Form::Set(_) | Form::Dict { .. } => self.sort_table(collection),
            Form::Heap(_) => self.sort_binary_heap(collection),
            _ => Ok(()),
        }
    }

    /// Nobody can tell, so a shared one is sorted in place too. No item of a sorted one moves.
    pub unsafe fn sort_binary_heap(&mut self, heap: Handle) -> Result<(), Fault> {
        let item = heap.item_layout();
        let slots = heap.slots(self.stride(heap)).chunks_exact(self.stride(heap));
        for (a, b) in slots.clone().zip(slots.skip(1)) {
            if self.compare(item, a, b, false)?.is_gt() {
                return self.sort(heap, item);
            }
        }
        Ok(())
    }

    /// Grids are ordered by their heights and widths first.
    unsafe fn compare_sides(&self, layout: LayoutId, a: Handle, b: Handle) -> Ordering {
        match self.layouts[layout].form {
            Form::Grid(_) => (a.height(), a.width()).cmp(&(b.height(), b.width())),
            _ => Ordering::Equal,
        }
    }

    /// Sorts every set, heap and dict inside a run of values, as hashing and showing them needs.
    pub unsafe fn sort_tables_in(
        &mut self,
        layout: LayoutId,
        values: &[Slot],
    ) -> Result<(), Fault> {
        for at in 0..self.layouts[layout].tables.len() {
            let (offset, inner) = self.layouts[layout].tables[at];
            for &slot in values.iter().skip(offset).step_by(self.layouts[layout].slots) {
                self.interrupt.check()?;
                let collection = Handle::from_slot(slot);
                self.put_in_order(inner, collection)?;
                self.sort_tables_in(
                    collection.item_layout(),
                    collection.slots(self.stride(collection)),
                )?;
            }
        }
        Ok(())
    }

    /// Compares the values that start these slices, whose tables are all sorted.
    pub(super) unsafe fn compare_sorted(
        &self,
        layout: LayoutId,
        a: &[Slot],
        b: &[Slot],
    ) -> Result<Ordering, Fault> {
        let layout = &self.layouts[layout];
        let mut collections = layout.handles.iter().zip(&layout.collections).peekable();
        for offset in 0..layout.slots {
            let order = match collections.next_if(|(at, _)| **at == offset) {
                Some(_) if a[offset] == b[offset] => Ordering::Equal,
                Some((_, &inner)) => self.compare_collections(
                    inner,
                    Handle::from_slot(a[offset]),
                    Handle::from_slot(b[offset]),
                )?,
                None => a[offset].cmp(&b[offset]),
            };
            if order.is_ne() {
                return Ok(order);
            }
        }
        Ok(Ordering::Equal)
    }

    unsafe fn compare_collections(
        &self,
        layout: LayoutId,
        a: Handle,
        b: Handle,
    ) -> Result<Ordering, Fault> {
        self.interrupt.check()?;
        let item = a.item_layout();
        let stride = self.stride(a);
        let form = &self.layouts[layout].form;
        let sides = self.compare_sides(layout, a, b);
        if sides.is_ne() {
            return Ok(sides);
        }
        if !matches!(form, Form::Ring(_)) && self.layouts[item].handles.is_empty() {
            return Ok(compare_slots(a.slots(stride), b.slots(stride)));
        }
        for (left, right) in self.items(layout, a).zip(self.items(layout, b)) {
            let order = self.compare_sorted(item, left, right)?;
            if order.is_ne() {
                return Ok(order);
            }
        }
        Ok(a.len().cmp(&b.len()))
    }

    /// A collection's items in the order that programs see, provided that a table is sorted.
    pub unsafe fn items<'a>(
        &self,
        layout: LayoutId,
        collection: Handle,
    ) -> impl Iterator<Item = &'a [Slot]> + use<'a> {
        let stride = self.stride(collection);
        let turned = matches!(self.layouts[layout].form, Form::Ring(_));
        let first = if turned { collection.header().side as usize } else { 0 };
        let (before, after) = collection.slots(stride).split_at(first * stride);
        after.chunks_exact(stride).chain(before.chunks_exact(stride))
    }

    pub(super) unsafe fn hash(&mut self, layout: LayoutId, value: &[Slot]) -> Result<u64, Fault> {
        let mut hasher = new_hasher();
        self.sort_tables_in(layout, value)?;
        self.feed(layout, value, &mut hasher)?;
        Ok(hasher.finish())
    }

    unsafe fn feed(
        &self,
        layout: LayoutId,
        value: &[Slot],
        hasher: &mut impl Hasher,
    ) -> Result<(), Fault> {
        let layout = &self.layouts[layout];
        let mut collections = layout.handles.iter().zip(&layout.collections).peekable();
        for (offset, &slot) in value.iter().enumerate() {
            let Some((_, &inner)) = collections.next_if(|(at, _)| **at == offset) else {
                hasher.write_i64(slot);
                continue;
            };
            self.interrupt.check()?;
            let collection = Handle::from_slot(slot);
            let item = collection.item_layout();
            let mut items = self.items(inner, collection);
            hasher.write_usize(collection.len());
            if self.layouts[item].handles.is_empty() {
                items.flatten().for_each(|&slot| hasher.write_i64(slot));
            } else {
                items.try_for_each(|value| self.feed(item, value, hasher))?;
            }
        }
        Ok(())
    }

    /// Sorts an unshared list, stably, by the key that starts each item.
    pub unsafe fn sort(&mut self, list: Handle, key: LayoutId) -> Result<(), Fault> {
        if self.stride(list) == 1 && self.layouts[key].handles.is_empty() && list.len() <= 16 * RUN
        {
            list.slots_mut(1).sort_unstable();
            return Ok(());
        }
        let order = self.sorted_order(list, key)?;
        Ok(self.rearrange(list, order).map(drop)?)
    }

    /// The positions of the items, in the order of their keys.
    pub(super) unsafe fn sorted_order(
        &mut self,
        list: Handle,
        key: LayoutId,
    ) -> Result<Vec<u32>, Fault> {
        let len = list.len();
        let stride = self.stride(list);
        let width = self.layouts[key].slots;
        let key_at = |position: u32| &list.slots(stride)[position as usize * stride..][..width];
        let flat = self.layouts[key].handles.is_empty();
        let mut order = self.scratch(len)?;
        let mut merged = self.scratch(len)?;
        order.extend(0..len as u32);
        let mut run = if flat { RUN } else { 1 };
        for positions in order.chunks_mut(run) {
            self.interrupt.check()?;
            self.sort_tables_in(key, key_at(positions[0]))?;
            positions.sort_by_key(|&position| key_at(position));
        }
        while run < len {
            for pair in order.chunks(2 * run) {
                let (mut left, mut right) = pair.split_at(run.min(pair.len()));
                while let ([a, left_rest @ ..], [b, right_rest @ ..]) = (left, right) {
                    self.interrupt.check()?;
                    if self.compare_sorted(key, key_at(*a), key_at(*b))?.is_le() {
                        merged.push(*a);
                        left = left_rest;
                    } else {
                        merged.push(*b);
                        right = right_rest;
                    }
                }
                merged.extend(left.iter().chain(right));
            }
            std::mem::swap(&mut order, &mut merged);
            merged.clear();
            run *= 2;
        }
        Ok(order)
    }

    /// Puts the items in this order, and gives each old position's new one.
    pub(super) unsafe fn rearrange(
        &mut self,
        list: Handle,
        order: Vec<u32>,
    ) -> Result<Vec<u32>, OutOfMemory> {
        let stride = self.stride(list);
        let mut old = self.scratch(list.len() * stride)?;
        let mut new_positions = self.scratch(list.len())?;
        old.extend_from_slice(list.slots(stride));
        new_positions.resize(list.len(), 0);
        for (new, (item, position)) in
            list.slots_mut(stride).chunks_exact_mut(stride).zip(order).enumerate()
        {
            item.copy_from_slice(&old[position as usize * stride..][..stride]);
            new_positions[position as usize] = new as u32;
        }
        Ok(new_positions)
    }

    /// Working space for one operation, of which at most three are held at once.
    pub(super) fn scratch<T>(&mut self, len: usize) -> Result<Vec<T>, OutOfMemory> {
        let mut space = Vec::new();
        self.blocks.afford(len.saturating_mul(2 * size_of::<T>()))?;
        space.try_reserve_exact(len).map_err(|_| OutOfMemory)?;
        Ok(space)
    }
}
