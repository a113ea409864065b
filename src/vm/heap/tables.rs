//! Sets and dicts: a list of entries, each starting with its key, and an index beside it.

use std::cmp::Ordering;

use hashbrown::HashTable;
use sim_ir::layout::{Form, LayoutId, Slot};

use super::index::{Index, hash_flat, hash_text, narrow, widen};
use super::{Handle, Heap, OutOfMemory};
use crate::Fault;

pub(super) const GUESSES: usize = 1024;
/// In a larger table, a wrong guess would miss the cache.
const MAX_GUESSED_ENTRIES: usize = 64;

/// Where an index has a key, or would have it.
#[derive(Clone, Copy)]
enum Address {
    Hash(u32),
    Cell(usize),
    /// Outside the box of a dense index.
    Outside,
}

impl Heap {
    pub unsafe fn new_table(
        &mut self,
        key: LayoutId,
        entry: LayoutId,
    ) -> Result<Handle, OutOfMemory> {
        let table = self.new_list(entry, 0)?;
        let flat_stride =
            self.layouts[key].handles.is_empty().then(|| self.layouts[entry].slots as u32);
        let has_str_keys = self.layouts[key].form == Form::Str;
        self.attach_index(
            table,
            Index {
                dense: None,
                is_sorted: true,
                has_str_keys,
                hashed: HashTable::new(),
                key,
                flat_stride,
            },
        )?;
        Ok(table)
    }

    /// The position of the entry with this key.
    #[inline(always)]
    pub unsafe fn find(&mut self, table: Handle, key: &[Slot]) -> Result<Option<usize>, Fault> {
        if let [text] = *key
            && self.index(table).has_str_keys
            && table.len() <= MAX_GUESSED_ENTRIES
        {
            // A table of names or commands is mostly asked for the very same strs again.
            let number = (text ^ table.to_slot()) as usize / 16 % GUESSES;
            let guess = self.guesses[number];
            if usize::from(guess) < table.len() && self.has_str_at(table, guess.into(), text) {
                return Ok(Some(guess.into()));
            }
            return self.find_and_note(table, text, number);
        }
        let address = self.address(table, key)?;
        self.find_at(table, key, address)
    }

    #[inline(never)]
    unsafe fn find_and_note(
        &mut self,
        table: Handle,
        text: Slot,
        number: usize,
    ) -> Result<Option<usize>, Fault> {
        let address = self.address(table, &[text])?;
        let found = self.find_at(table, &[text], address)?;
        self.guesses[number] = found.map_or(u8::MAX, |position| position as u8);
        Ok(found)
    }

    /// The position of the entry with this key, and whether it was added just now. A new entry
    /// retains the key, and the caller writes its value at once. The table is unshared.
    #[inline(always)]
    pub unsafe fn find_or_add(
        &mut self,
        table: Handle,
        key: &[Slot],
    ) -> Result<(usize, bool), Fault> {
        let mut address = self.address(table, key)?;
        if let Some(position) = self.find_at(table, key, address)? {
            return Ok((position, false));
        }
        let hashed = &self.index(table).hashed;
        if !matches!(address, Address::Cell(_)) && hashed.len() == hashed.capacity() {
            self.grow_index(table, key)?;
            if self.index(table).flat_stride.is_some() {
                address = self.address(table, key)?;
            }
        }
        let position = self.append(table)?;
        let stride = self.stride(table);
        for (offset, &slot) in key.iter().enumerate() {
            *table.slot(position as Slot, stride, offset) = slot;
        }
        self.relink(table, address, None, Some(position));
        self.index_mut(table).is_sorted = position == 0;
        self.retain_values(self.index(table).key, key);
        Ok((position, true))
    }

    /// Removes the key from an unshared table, if it is there. The last entry takes its place.
    pub unsafe fn remove(&mut self, table: Handle, key: &[Slot]) -> Result<(), Fault> {
        let address = self.address(table, key)?;
        let Some(position) = self.find_at(table, key, address)? else { return Ok(()) };
        let last = table.len() - 1;
        let stride = self.stride(table);
        let last_address =
            self.address(table, &table.slots(stride)[last * stride..][..key.len()])?;
        self.relink(table, address, Some(position), None);
        if position != last {
            self.relink(table, last_address, Some(last), Some(position));
            self.index_mut(table).is_sorted = false;
            let (others, moved) = table.slots_mut(stride).split_at_mut(last * stride);
            others[position * stride..][..stride].swap_with_slice(moved);
        }
        self.truncate(table, last);
        self.shrink_table(table);
        Ok(())
    }

    /// Puts the entries in key order. Nobody can tell, so a shared table is sorted in place too.
    pub unsafe fn sort_table(&mut self, table: Handle) -> Result<(), Fault> {
        if self.index(table).is_sorted {
            return Ok(());
        }
        let order = if self.index(table).dense.is_some() {
            let mut order = self.scratch(table.len())?;
            let cells = self.index(table).dense.iter().flat_map(|dense| &dense.cells);
            order.extend(cells.filter_map(|cell| cell.checked_sub(1)));
            order
        } else {
            self.sorted_order(table, self.index(table).key)?
        };
        let new_positions = self.rearrange(table, order)?;
        let index = self.index_mut(table);
        index.hashed.iter_mut().for_each(|entry| entry.0 = new_positions[entry.0 as usize]);
        let cells = index.dense.iter_mut().flat_map(|dense| &mut dense.cells);
        cells.filter(|cell| **cell > 0).zip(1..).for_each(|(cell, number)| *cell = number);
        index.is_sorted = true;
        Ok(())
    }

    #[inline(always)]
    unsafe fn address(&mut self, table: Handle, key: &[Slot]) -> Result<Address, Fault> {
        Ok(match self.index(table) {
            Index { dense: Some(dense), .. } => {
                dense.cell_of(key).map_or(Address::Outside, Address::Cell)
            }
            Index { flat_stride: Some(_), .. } => Address::Hash(hash_flat(key)),
            Index { has_str_keys: true, .. } => {
                Address::Hash(hash_text(Handle::from_slot(key[0]).slots(1)))
            }
            index => Address::Hash(narrow(self.hash(index.key, key)?)),
        })
    }

    #[inline(always)]
    unsafe fn find_at(
        &self,
        table: Handle,
        key: &[Slot],
        address: Address,
    ) -> Result<Option<usize>, Fault> {
        let index = self.index(table);
        let hash = match (address, &index.dense) {
            (Address::Hash(hash), _) => hash,
            (Address::Cell(cell), Some(dense)) => {
                return Ok((dense.cells[cell] as usize).checked_sub(1));
            }
            _ => return Ok(None),
        };
        let Some(stride) = index.flat_stride else { return self.find_nested(table, key, hash) };
        let is_key = |position: u32| {
            key.iter().enumerate().all(|(offset, slot)| {
                *slot == *table.slot(position.into(), stride as usize, offset)
            })
        };
        let found = index.hashed.find(widen(hash), |entry| entry.1 == hash && is_key(entry.0));
        Ok(found.map(|entry| entry.0 as usize))
    }

    #[inline(always)]
    unsafe fn find_nested(
        &self,
        table: Handle,
        key: &[Slot],
        hash: u32,
    ) -> Result<Option<usize>, Fault> {
        let index = self.index(table);
        if !index.has_str_keys {
            return self.find_compared(table, key, hash);
        }
        // Two keys seldom have one hash, so the first with this one mostly settles it.
        let Some(&(position, _)) = index.hashed.find(widen(hash), |entry| entry.1 == hash) else {
            return Ok(None);
        };
        if self.has_str_at(table, position, key[0]) {
            return Ok(Some(position as usize));
        }
        self.find_compared(table, key, hash)
    }

    #[inline(always)]
    unsafe fn has_str_at(&self, table: Handle, position: u32, key: Slot) -> bool {
        let stored = *table.slot(position.into(), self.stride(table), 0);
        let [a, b] = [key, stored].map(|text| Handle::from_slot(text).slots(1));
        a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a == b)
    }

    /// Hashing has sorted every table inside either key.
    #[inline(never)]
    unsafe fn find_compared(
        &self,
        table: Handle,
        key: &[Slot],
        hash: u32,
    ) -> Result<Option<usize>, Fault> {
        let index = self.index(table);
        let stride = self.stride(table);
        let mut outcome = Ok(());
        let mut is_key = |position: u32| {
            let entry = &table.slots(stride)[position as usize * stride..];
            let order = self.compare_sorted(index.key, key, entry);
            // A fault ends the search too.
            order.map_err(|fault| outcome = Err(fault)).ok().is_none_or(Ordering::is_eq)
        };
        let found = index.hashed.find(widen(hash), |entry| entry.1 == hash && is_key(entry.0));
        outcome.map(|()| found.map(|entry| entry.0 as usize))
    }

    /// Changes the position that the index gives for a key: from none or to none, too.
    #[inline(always)]
    unsafe fn relink(
        &mut self,
        table: Handle,
        address: Address,
        old: Option<usize>,
        new: Option<usize>,
    ) {
        let index = self.index_mut(table);
        match (address, &mut index.dense) {
            (Address::Cell(cell), Some(dense)) => {
                dense.cells[cell] = new.map_or(0, |new| new as u32 + 1)
            }
            (Address::Hash(hash), _) => {
                let is_old = |entry: &(u32, u32)| Some(entry.0 as usize) == old;
                if old.is_some()
                    && let Ok(entry) = index.hashed.find_entry(widen(hash), is_old)
                {
                    match new {
                        Some(new) => entry.into_mut().0 = new as u32,
                        None => _ = entry.remove(),
                    }
                } else if let Some(new) = new {
                    index
                        .hashed
                        .insert_unique(widen(hash), (new as u32, hash), |entry| widen(entry.1));
                }
            }
            _ => unreachable!("the index has room for the key"),
        }
    }
}
