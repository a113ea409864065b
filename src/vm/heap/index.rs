//! How a set or dict finds its entries: by hashing, or in an array where the keys allow it.
//!
//! The choice is made again whenever the index would grow anyway, so it costs a constant share.

use hashbrown::HashTable;
use sim_ir::layout::{LayoutId, Slot};

use super::dense::{Bounds, Dense, MAX_AXES};
use super::object::Tag;
use super::{Handle, Heap, OutOfMemory};

/// Fewer entries are found quickly enough by hashing, and take less room so.
const MIN_DENSE_ENTRIES: usize = 7;

/// A smaller table grows quickly enough.
const MIN_REMEMBERED_ENTRIES: usize = 100;

/// Compiled code reads the first two fields.
#[derive(Clone)]
#[repr(C)]
pub struct Index {
    /// With this, `hashed` is empty.
    pub dense: Option<Box<Dense>>,
    pub is_sorted: bool,
    pub(super) has_str_keys: bool,
    /// Each entry's position with its hash, so that growing never hashes a key again.
    pub(super) hashed: HashTable<(u32, u32)>,
    pub(super) key: LayoutId,
    /// The slots of an entry, if keys hold no collections and so compare slot by slot.
    pub(super) flat_stride: Option<u32>,
}

impl Index {
    fn bytes(&self) -> usize {
        let dense = self.dense.as_ref().map_or(0, |it| dense_bytes(it.cells.len()));
        size_of::<Self>() * 2 + self.hashed.allocation_size() + dense
    }
}

fn dense_bytes(volume: usize) -> usize {
    size_of::<Dense>() + volume * size_of::<u32>()
}

/// hashbrown reads both the top and the bottom bits of a hash.
pub(super) fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

#[inline(always)]
pub(super) fn hash_flat(key: &[Slot]) -> u32 {
    use std::hash::Hasher;
    let mut hasher = super::order::new_hasher();
    key.iter().for_each(|&slot| hasher.write_i64(slot));
    narrow(hasher.finish())
}

#[inline(always)]
pub(super) fn hash_text(chars: &[Slot]) -> u32 {
    use std::hash::Hasher;
    let mut hasher = super::order::new_hasher();
    // A char has 21 bits, so three fit one word. Narrower writes would be buffered first.
    let mut write = |word: Slot| hasher.write_u128(u128::from(word as u64));
    let (triples, rest) = chars.as_chunks();
    triples.iter().for_each(|[a, b, c]| write(a << 42 | b << 21 | c));
    match *rest {
        [a, b] => write(2 << 42 | a << 21 | b),
        [a] => write(1 << 42 | a),
        _ => {}
    }
    narrow(hasher.finish())
}

/// The fast hasher leaves patterns in the small, regular keys that boards give.
pub(super) fn narrow(hash: u64) -> u32 {
    (hash.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32
}

impl Heap {
    /// Makes room in the index for one more key, which is not in it.
    #[cold]
    pub(super) unsafe fn grow_index(
        &mut self,
        table: Handle,
        key: &[Slot],
    ) -> Result<(), OutOfMemory> {
        let len = table.len();
        let index = self.index(table);
        let bounds = match &index.dense {
            Some(dense) => Some(dense.bounds_with(key)).filter(|it| it.volume() <= 10 * len + 64),
            None => self.dense_bounds(table, Some(key)),
        };
        // A table that each round of a simulation builds anew can skip its last, costliest growth.
        let room = match self.last_dropped {
            Some((key, last_len)) if key == index.key && last_len <= 4 * len => last_len,
            _ => 0,
        };
        self.reindex(table, bounds, room.min(self.bytes_left() / 256).max(2 * len.max(1)))
    }

    /// The box around a hashed table's keys and one more, if they fill enough of it.
    unsafe fn dense_bounds(&self, table: Handle, key: Option<&[Slot]>) -> Option<Bounds> {
        let index = self.index(table);
        let may_be_dense = index.flat_stride.is_some()
            && self.layouts[index.key].slots <= MAX_AXES
            && table.len() >= MIN_DENSE_ENTRIES;
        let bounds = may_be_dense.then(|| Bounds::around(self.keys(table).chain(key)))??;
        (bounds.volume() <= 4 * table.len() + 48).then_some(bounds)
    }

    /// Makes a table of a list of plain entries with distinct keys.
    pub unsafe fn index_entries(&mut self, list: Handle, key: LayoutId) -> Result<(), OutOfMemory> {
        let len = list.len();
        let flat_stride = Some(self.stride(list) as u32);
        let hashed = HashTable::new();
        self.attach_index(
            list,
            Index {
                dense: None,
                is_sorted: len < 2,
                has_str_keys: false,
                hashed,
                key,
                flat_stride,
            },
        )?;
        let may_be_dense = self.layouts[key].slots <= MAX_AXES && len >= MIN_DENSE_ENTRIES;
        let bounds = may_be_dense.then(|| Bounds::around(self.keys(list))).flatten();
        self.reindex(list, bounds.filter(|it| it.volume() <= 10 * len + 64), len)?;
        self.shrink_table(list);
        Ok(())
    }

    /// Gives the table a dense index over a box if it can, or else a hash index with this room.
    unsafe fn reindex(
        &mut self,
        table: Handle,
        bounds: Option<Bounds>,
        room: usize,
    ) -> Result<(), OutOfMemory> {
        let affordable = bounds.filter(|it| self.blocks.afford(dense_bytes(it.volume())).is_ok());
        let Some(mut dense) = affordable.and_then(Dense::new) else {
            return self.rehash(table, room);
        };
        match &self.index(table).dense {
            Some(old) => dense.copy_from(old, self.layouts[self.index(table).key].slots),
            None => {
                for (number, key) in (1..).zip(self.keys(table)) {
                    let cell = dense.cell_of(key).expect("the box holds every key");
                    dense.cells[cell] = number;
                }
            }
        }
        self.replace_index(table, Some(dense), HashTable::new())
    }

    /// Gives up most of the room that a table no longer needs, so that copying it stays cheap.
    pub(super) unsafe fn shrink_table(&mut self, table: Handle) {
        let len = table.len();
        // Near the memory limit the old room still serves, and looking for more would be slow.
        if self.bytes_left() < (16 * self.stride(table) + 64) * len + (64 << 10) {
            return;
        }
        if self.index(table).bytes() > 100 * len + 1024 {
            _ = self.rehash(table, 2 * len);
        }
        if table.header().room as usize > 8 * len + 64 {
            _ = self.move_to_buffer(table, 0, 2 * len);
        }
    }

    /// Gives the table a new hash index with room for so many entries.
    unsafe fn rehash(&mut self, table: Handle, room: usize) -> Result<(), OutOfMemory> {
        let hash_of = |entry: &(u32, u32)| widen(entry.1);
        self.blocks.afford(12 * room + 64)?;
        let mut hashed = HashTable::new();
        hashed.try_reserve(room, hash_of).map_err(|_| OutOfMemory)?;
        let insert = |entry| _ = hashed.insert_unique(hash_of(&entry), entry, hash_of);
        match self.index(table) {
            index if index.hashed.is_empty() => {
                (0..).zip(self.keys(table).map(hash_flat)).for_each(insert)
            }
            index => index.hashed.iter().copied().for_each(insert),
        }
        self.replace_index(table, None, hashed)
    }

    unsafe fn replace_index(
        &mut self,
        table: Handle,
        dense: Option<Box<Dense>>,
        hashed: HashTable<(u32, u32)>,
    ) -> Result<(), OutOfMemory> {
        let old = self.index(table);
        let new = Index { dense, hashed, ..*old };
        let freed = old.bytes();
        self.charge(new.bytes().saturating_sub(freed))?;
        self.refund(freed.saturating_sub(new.bytes()));
        *self.index_mut(table) = new;
        Ok(())
    }

    unsafe fn keys<'a>(&self, table: Handle) -> impl Iterator<Item = &'a [Slot]> + use<'a> {
        let stride = self.stride(table);
        let width = self.layouts[self.index(table).key].slots;
        table.slots(stride).chunks_exact(stride).map(move |entry| &entry[..width])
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
        self.first_index = self.indexes.as_mut_ptr();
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
        let index = self.index(table);
        if index.hashed.len() > MIN_REMEMBERED_ENTRIES && self.dense_bounds(table, None).is_none() {
            self.last_dropped = Some((index.key, table.len()));
        }
        self.refund(self.index(table).bytes());
        let index = self.index_mut(table);
        index.dense = None;
        index.hashed = HashTable::new();
        self.unused_indexes.push(table.header().side);
    }

    #[inline]
    pub(super) unsafe fn index(&self, table: Handle) -> &Index {
        &self.indexes[table.header().side as usize]
    }

    #[inline]
    pub(super) unsafe fn index_mut(&mut self, table: Handle) -> &mut Index {
        &mut self.indexes[table.header().side as usize]
    }
}
