//! Sets and dicts: a list of entries, each starting with its key, and a hash index beside it.

use std::hash::Hasher;

use hashbrown::HashTable;
use sim_ir::layout::{LayoutId, Slot};

use super::object::Tag;
use super::order::new_hasher;
use super::{Handle, Heap, OutOfMemory};
use crate::Fault;

#[derive(Clone)]
pub(super) struct Index {
    /// Each entry's position with its hash, so that growing never hashes a key again.
    positions: HashTable<(u32, u32)>,
    key: LayoutId,
    /// The slots of an entry, if keys hold no collections and so compare slot by slot.
    flat_stride: Option<usize>,
    sorted: bool,
}

impl Index {
    fn bytes(&self) -> usize {
        size_of::<Self>() * 2 + self.positions.allocation_size()
    }
}

/// hashbrown reads both the top and the bottom bits of a hash.
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Heap {
    pub unsafe fn new_table(
        &mut self,
        key: LayoutId,
        entry: LayoutId,
    ) -> Result<Handle, OutOfMemory> {
        let table = self.new_list(entry, 0)?;
        let flat_stride = self.layouts[key].handles.is_empty().then(|| self.layouts[entry].slots);
        self.attach_index(
            table,
            Index { positions: HashTable::new(), key, flat_stride, sorted: true },
        )?;
        Ok(table)
    }

    /// The position of the entry with this key.
    #[inline(always)]
    pub unsafe fn find(&mut self, table: Handle, key: &[Slot]) -> Result<Option<usize>, Fault> {
        let hash = self.hash_key(table, key)?;
        self.find_hashed(table, key, hash)
    }

    /// The position of the entry with this key, and whether it was added just now. A new entry
    /// counts the key, and the caller writes its value at once. The table is unshared.
    pub unsafe fn find_or_add(
        &mut self,
        table: Handle,
        key: &[Slot],
    ) -> Result<(usize, bool), Fault> {
        let hash = self.hash_key(table, key)?;
        if let Some(position) = self.find_hashed(table, key, hash)? {
            return Ok((position, false));
        }
        self.grow_index(table)?;
        let (position, stride) = (self.append(table)?, self.stride(table));
        table.slots_mut(stride)[position * stride..][..key.len()].copy_from_slice(key);
        let index = self.index_mut(table);
        index.positions.insert_unique(widen(hash), (position as u32, hash), |entry| widen(entry.1));
        index.sorted = position == 0;
        self.retain_values(self.index(table).key, key);
        Ok((position, true))
    }

    /// Removes the key from an unshared table, if it is there. The last entry takes its position.
    pub unsafe fn remove(&mut self, table: Handle, key: &[Slot]) -> Result<(), Fault> {
        let hash = self.hash_key(table, key)?;
        let Some(position) = self.find_hashed(table, key, hash)? else { return Ok(()) };
        let (last, stride) = (table.len() - 1, self.stride(table));
        let last_hash = self.hash_key(table, &table.slots(stride)[last * stride..][..key.len()])?;
        let index = self.index_mut(table);
        if let Ok(entry) =
            index.positions.find_entry(widen(hash), |entry| entry.0 as usize == position)
        {
            entry.remove();
        }
        if let Some(entry) =
            index.positions.find_mut(widen(last_hash), |entry| entry.0 as usize == last)
        {
            entry.0 = position as u32;
            index.sorted = false;
            let (others, moved) = table.slots_mut(stride).split_at_mut(last * stride);
            others[position * stride..][..stride].swap_with_slice(moved);
        }
        self.truncate(table, last);
        Ok(())
    }

    /// Puts the entries in key order. Nobody can tell, so a shared table is sorted in place too.
    pub unsafe fn sort_table(&mut self, table: Handle) -> Result<(), Fault> {
        if self.index(table).sorted {
            return Ok(());
        }
        let order = self.sorted_order(table, self.index(table).key)?;
        let new_positions = self.rearrange(table, order)?;
        let index = self.index_mut(table);
        index.positions.iter_mut().for_each(|entry| entry.0 = new_positions[entry.0 as usize]);
        index.sorted = true;
        Ok(())
    }

    #[inline(always)]
    unsafe fn hash_key(&mut self, table: Handle, key: &[Slot]) -> Result<u32, Fault> {
        let index = self.index(table);
        let hash = match index.flat_stride {
            Some(_) => {
                let mut hasher = new_hasher();
                key.iter().for_each(|&slot| hasher.write_i64(slot));
                hasher.finish()
            }
            None => self.hash(index.key, key)?,
        };
        // The fast hasher leaves patterns in the small, regular keys that boards give.
        Ok((hash.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32)
    }

    #[inline(always)]
    unsafe fn find_hashed(
        &self,
        table: Handle,
        key: &[Slot],
        hash: u32,
    ) -> Result<Option<usize>, Fault> {
        let index = self.index(table);
        let Some(stride) = index.flat_stride else { return self.find_nested(table, key, hash) };
        let is_key = |&(position, _): &(u32, u32)| {
            key.iter()
                .enumerate()
                .all(|(offset, slot)| *slot == *table.slot(position.into(), stride, offset))
        };
        Ok(index
            .positions
            .find(widen(hash), |entry| entry.1 == hash && is_key(entry))
            .map(|entry| entry.0 as usize))
    }

    /// Hashing sorted every table inside either key, so comparing them changes nothing.
    unsafe fn find_nested(
        &self,
        table: Handle,
        key: &[Slot],
        hash: u32,
    ) -> Result<Option<usize>, Fault> {
        let (index, stride) = (self.index(table), self.stride(table));
        for &(position, _) in index.positions.iter_hash(widen(hash)).filter(|entry| entry.1 == hash)
        {
            if self
                .compare_sorted(index.key, key, &table.slots(stride)[position as usize * stride..])?
                .is_eq()
            {
                return Ok(Some(position as usize));
            }
        }
        Ok(None)
    }

    unsafe fn grow_index(&mut self, table: Handle) -> Result<(), OutOfMemory> {
        let positions = &self.index(table).positions;
        if positions.len() < positions.capacity() {
            return Ok(());
        }
        let before = positions.allocation_size();
        self.blocks.afford(2 * before + 64)?;
        let positions = &mut self.index_mut(table).positions;
        positions.try_reserve(1, |entry| widen(entry.1)).map_err(|_| OutOfMemory)?;
        let after = positions.allocation_size();
        self.refund(before);
        self.charge(after)
    }

    /// `home` holds the table, if another heap does.
    pub(super) unsafe fn copy_index(
        &mut self,
        table: Handle,
        home: Option<&Heap>,
    ) -> Result<Index, OutOfMemory> {
        self.blocks.afford(home.unwrap_or(self).index(table).bytes())?;
        Ok(home.unwrap_or(self).index(table).clone())
    }

    pub(super) unsafe fn attach_index(
        &mut self,
        table: Handle,
        index: Index,
    ) -> Result<(), OutOfMemory> {
        self.indexes.try_reserve(1).map_err(|_| OutOfMemory)?;
        self.charge(index.bytes())?;
        let number = self.unused_indexes.pop().unwrap_or(self.indexes.len() as u32);
        match self.indexes.get_mut(number as usize) {
            Some(unused) => *unused = index,
            None => self.indexes.push(index),
        }
        table.header_mut().side = number;
        table.header_mut().tag.set(Tag::TABLE);
        Ok(())
    }

    pub(super) unsafe fn discard_index(&mut self, table: Handle) {
        self.refund(self.index(table).bytes());
        self.index_mut(table).positions = HashTable::new();
        self.unused_indexes.push(table.header().side);
    }

    #[inline]
    unsafe fn index(&self, table: Handle) -> &Index {
        &self.indexes[table.header().side as usize]
    }

    unsafe fn index_mut(&mut self, table: Handle) -> &mut Index {
        &mut self.indexes[table.header().side as usize]
    }
}
