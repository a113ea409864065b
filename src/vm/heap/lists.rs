//! Growing and shrinking unshared lists. Items are contiguous, and the start can move.

use sim_ir::layout::{LayoutId, Slot};

use super::blocks::SMALL_BYTES;
use super::object::Tag;
use super::{Handle, Heap, MAX_LEN, OutOfMemory};

impl Heap {
    /// Adds an item that the caller writes at once, and gives its index.
    #[inline]
    pub unsafe fn append(&mut self, list: Handle) -> Result<usize, OutOfMemory> {
        match list.try_append() {
            Some(index) => Ok(index),
            None => self.reserve(list, 1).and_then(|()| list.try_append().ok_or(OutOfMemory)),
        }
    }

    /// Adds one item, and takes over the counts in it.
    #[inline]
    pub unsafe fn push(&mut self, list: Handle, item: &[Slot]) -> Result<(), OutOfMemory> {
        let index = self.append(list)? as Slot;
        for (offset, &slot) in item.iter().enumerate() {
            *list.slot(index, item.len(), offset) = slot;
        }
        Ok(())
    }

    /// Adds whole items, and takes over the counts in them.
    #[inline]
    pub unsafe fn push_all(&mut self, list: Handle, items: &[Slot]) -> Result<(), OutOfMemory> {
        let stride = self.stride(list);
        let len = list.len();
        // Dividing takes as long as adding a short str does.
        let count = if stride == 1 { items.len() } else { items.len() / stride };
        self.reserve(list, count)?;
        list.header_mut().len += count as u32;
        copy_slots(&mut list.slots_mut(stride)[len * stride..], items);
        Ok(())
    }

    #[inline]
    pub unsafe fn new_ascii(&mut self, text: &[u8]) -> Result<Handle, OutOfMemory> {
        let list = self.new_list(LayoutId::CHAR, text.len())?;
        list.header_mut().len = text.len() as u32;
        list.slots_mut(1).iter_mut().zip(text).for_each(|(slot, &byte)| *slot = byte.into());
        Ok(list)
    }

    /// Adds chars to a str.
    #[inline]
    pub unsafe fn push_ascii(&mut self, list: Handle, text: &[u8]) -> Result<(), OutOfMemory> {
        let len = list.len();
        self.reserve(list, text.len())?;
        list.header_mut().len += text.len() as u32;
        for (index, &byte) in (len as Slot..).zip(text) {
            *list.slot(index, 1, 0) = byte.into();
        }
        Ok(())
    }

    /// Takes over a list or an unrotated ring, and gives it back with the items of another after
    /// its own. A shared one is copied once, into just the room that it needs.
    pub unsafe fn extended(
        &mut self,
        mut list: Handle,
        more: Handle,
    ) -> Result<Handle, OutOfMemory> {
        if list.is_shared() {
            list = self.copy_shared(list, more.len())?;
        }
        let items = more.slots(self.stride(more));
        self.push_all(list, items)?;
        self.retain_values(more.item_layout(), items);
        Ok(list)
    }

    /// A list of `times` copies of a run of items, which it counts.
    pub unsafe fn repeated(
        &mut self,
        item: LayoutId,
        items: &[Slot],
        times: usize,
    ) -> Result<Handle, OutOfMemory> {
        let stride = self.layouts[item].slots;
        let len =
            if stride == items.len() { times } else { times.saturating_mul(items.len() / stride) };
        let list = self.new_list(item, len)?;
        list.header_mut().len = len as u32;
        self.fill(item, list.slots_mut(stride), items);
        Ok(list)
    }

    /// Adds so many copies of one item, which it counts.
    pub unsafe fn pad(
        &mut self,
        list: Handle,
        count: usize,
        item: &[Slot],
    ) -> Result<(), OutOfMemory> {
        let start = list.len() * item.len();
        self.reserve(list, count)?;
        list.header_mut().len += count as u32;
        self.fill(list.item_layout(), &mut list.slots_mut(item.len())[start..], item);
        Ok(())
    }

    unsafe fn fill(&self, item: LayoutId, slots: &mut [Slot], pattern: &[Slot]) {
        match pattern {
            [] => {}
            [only] => slots.fill(*only),
            _ => slots.chunks_exact_mut(pattern.len()).for_each(|it| it.copy_from_slice(pattern)),
        }
        self.retain_values(item, slots);
    }

    /// Makes room for `count` items before the first item, which the caller writes at once.
    pub unsafe fn prepend(&mut self, list: Handle, count: usize) -> Result<(), OutOfMemory> {
        if (list.header().front as usize) < count {
            let len = list.len();
            let room = (list.header().room as usize).min(2 * len + 4);
            self.move_to_buffer(list, count + len / 2 + 4, room)?;
        }
        let stride = self.stride(list);
        let header = list.header_mut();
        header.data = header.data.wrapping_sub(count * stride);
        header.front -= count as u32;
        header.room += count as u32;
        header.len += count as u32;
        Ok(())
    }

    /// Drops the items from `len` on.
    pub unsafe fn truncate(&mut self, list: Handle, len: usize) {
        let stride = self.stride(list);
        self.release_values(list.item_layout(), &list.slots(stride)[len * stride..]);
        list.header_mut().len = len as u32;
    }

    /// Stores a turned ring's items from its item 0 on, so that it can change size as a list
    /// does. Moves only the shorter way round.
    pub unsafe fn unrotate(&mut self, ring: Handle) -> Result<(), OutOfMemory> {
        let len = ring.len();
        let turn = ring.header().side as usize;
        let stride = self.stride(ring);
        if turn == 0 {
            return Ok(());
        }
        if turn <= len / 2 {
            self.reserve(ring, turn)?;
            ring.header_mut().len += turn as u32;
            ring.slots_mut(stride).copy_within(..turn * stride, len * stride);
            ring.drop_first(turn, stride);
        } else {
            self.prepend(ring, len - turn)?;
            ring.slots_mut(stride).copy_within(len * stride.., 0);
            ring.header_mut().len = len as u32;
        }
        ring.header_mut().side = 0;
        Ok(())
    }

    /// Makes room for `extra` more items at the end, in amortised constant time each.
    #[inline]
    pub unsafe fn reserve(&mut self, list: Handle, extra: usize) -> Result<(), OutOfMemory> {
        let needed = list.len().saturating_add(extra);
        if needed <= list.header().room as usize { Ok(()) } else { self.grow(list, needed) }
    }

    unsafe fn grow(&mut self, list: Handle, needed: usize) -> Result<(), OutOfMemory> {
        // A queue leaves its front behind, and a deque needs some of it.
        let front = (list.header().front as usize).min(list.len() / 2);
        // A short list or queue grows faster, since a move costs more than the room that it saves.
        let used = list.header().front as usize + list.len();
        let roomy = needed.max(2 * list.len()).max((4 * used).clamp(4, 64));
        let tight = needed.max(list.len() + list.len() / 16);
        self.move_to_buffer(list, front, roomy).or_else(|_| self.move_to_buffer(list, front, tight))
    }

    /// Gives the items a buffer with these capacities. Its first word holds its size.
    pub(super) unsafe fn move_to_buffer(
        &mut self,
        list: Handle,
        front: usize,
        room: usize,
    ) -> Result<(), OutOfMemory> {
        let stride = self.stride(list);
        let items = front.checked_add(room).filter(|&items| items <= MAX_LEN as usize);
        let bytes = items.and_then(|items| items.checked_mul(stride * 8)?.checked_add(23));
        let bytes = bytes.ok_or(OutOfMemory)? & !15;
        let stays = front == list.header().front as usize;
        let buffer: *mut Slot = match buffer_of(list, stride) {
            Some((old, old_bytes)) if stays && SMALL_BYTES < old_bytes && old_bytes < bytes => {
                self.blocks.enlarge(old, old_bytes, bytes)?.cast()
            }
            _ => {
                let buffer: *mut Slot = self.blocks.take(bytes)?.cast();
                let items = list.slots(stride);
                buffer
                    .add(1 + front * stride)
                    .copy_from_nonoverlapping(items.as_ptr(), items.len());
                self.free_buffer(list, stride);
                buffer
            }
        };
        *buffer = bytes as Slot;
        let header = list.header_mut();
        header.data = buffer.wrapping_add(1 + front * stride);
        header.front = front as u32;
        header.room = room as u32;
        header.tag.set(Tag::BUFFERED);
        Ok(())
    }

    #[inline]
    pub(super) unsafe fn free_buffer(&mut self, list: Handle, stride: usize) {
        if let Some((buffer, bytes)) = buffer_of(list, stride) {
            self.blocks.give(buffer, bytes);
        }
    }
}

/// Calling `memcpy` takes longer than copying a short str does.
#[inline(always)]
fn copy_slots(to: &mut [Slot], from: &[Slot]) {
    let len = from.len();
    match len {
        1 => to[0] = from[0],
        2..=4 => {
            [0, len - 2].into_iter().for_each(|at| to[at..][..2].copy_from_slice(&from[at..][..2]))
        }
        5..=8 => {
            [0, len - 4].into_iter().for_each(|at| to[at..][..4].copy_from_slice(&from[at..][..4]))
        }
        _ => to.copy_from_slice(from),
    }
}

#[inline]
unsafe fn buffer_of(list: Handle, stride: usize) -> Option<(*mut u8, usize)> {
    let header = list.header();
    header.tag.has(Tag::BUFFERED).then(|| {
        let buffer = header.data.wrapping_sub(1 + header.front as usize * stride);
        (buffer.cast(), *buffer as usize)
    })
}
