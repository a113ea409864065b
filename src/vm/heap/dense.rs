//! An index with no hashing, for keys that fill much of a box: positions on a board, small ints,
//! or tuples of those. It is an array with a cell for every key in the box.

use sim_ir::layout::Slot;

use super::blocks::prefer_huge_pages;

/// Keys of more slots are always hashed.
pub const MAX_AXES: usize = 4;

/// The values that one slot of a key can have.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Axis {
    pub low: Slot,
    pub extent: u64,
}

/// Compiled code reads the first two fields.
#[repr(C)]
pub struct Dense {
    pub axes: [Axis; MAX_AXES],
    pub first_cell: *mut u32,
    /// In the order of their keys: one more than the position of the entry, or 0.
    pub(super) cells: Vec<u32>,
}

/// A box of keys.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    /// The lowest and the highest value on each axis.
    ends: [(Slot, Slot); MAX_AXES],
}

impl Bounds {
    pub fn around<'a>(mut keys: impl Iterator<Item = &'a [Slot]>) -> Option<Self> {
        let mut ends = [(0, 0); MAX_AXES];
        for (end, &slot) in ends.iter_mut().zip(keys.next()?) {
            *end = (slot, slot);
        }
        for key in keys {
            for (end, &slot) in ends.iter_mut().zip(key) {
                *end = (end.0.min(slot), end.1.max(slot));
            }
        }
        Some(Self { ends })
    }

    pub fn volume(self) -> usize {
        let extent =
            |(low, high): (Slot, Slot)| usize::try_from(high.abs_diff(low)).ok()?.checked_add(1);
        self.ends
            .into_iter()
            .try_fold(1, |all: usize, ends| all.checked_mul(extent(ends)?))
            .unwrap_or(usize::MAX)
    }
}

impl Dense {
    pub(super) fn new(bounds: Bounds) -> Option<Box<Self>> {
        let mut cells = Vec::<u32>::new();
        cells.try_reserve_exact(bounds.volume()).ok()?;
        prefer_huge_pages(cells.spare_capacity_mut().as_mut_ptr().cast(), 4 * bounds.volume());
        cells.resize(bounds.volume(), 0);
        let axes = bounds.ends.map(|(low, high)| Axis { low, extent: high.abs_diff(low) + 1 });
        Some(Box::new(Self { axes, first_cell: cells.as_mut_ptr(), cells }))
    }

    #[inline(always)]
    pub(super) fn cell_of(&self, key: &[Slot]) -> Option<usize> {
        key.iter().zip(&self.axes).try_fold(0, |cell, (&slot, axis)| {
            let offset = slot.wrapping_sub(axis.low) as u64;
            (offset < axis.extent).then(|| cell * axis.extent as usize + offset as usize)
        })
    }

    /// Its box, grown to hold a key and by half its size beyond, so that it seldom grows again.
    pub(super) fn bounds_with(&self, key: &[Slot]) -> Bounds {
        let mut ends =
            self.axes.map(|axis| (axis.low, axis.low.wrapping_add_unsigned(axis.extent - 1)));
        for (((low, high), axis), &slot) in ends.iter_mut().zip(&self.axes).zip(key) {
            if slot < *low {
                *low = slot.saturating_sub_unsigned(axis.extent / 2);
            } else if slot > *high {
                *high = slot.saturating_add_unsigned(axis.extent / 2);
            }
        }
        Bounds { ends }
    }

    /// Copies the cells of an index whose box lies inside this one, a row at a time.
    pub(super) fn copy_from(&mut self, inner: &Self, key_slots: usize) {
        let axes = &inner.axes[..key_slots];
        let mut key = inner.axes.map(|axis| axis.low);
        for (number, row) in inner.cells.chunks(axes[key_slots - 1].extent as usize).enumerate() {
            let mut rest = number as u64;
            for (slot, axis) in key.iter_mut().zip(&axes[..key_slots - 1]).rev() {
                *slot = axis.low.wrapping_add_unsigned(rest % axis.extent);
                rest /= axis.extent;
            }
            let start = self.cell_of(&key[..key_slots]).expect("the box has only grown");
            self.cells[start..][..row.len()].copy_from_slice(row);
        }
    }
}

impl Clone for Dense {
    fn clone(&self) -> Self {
        let mut cells = self.cells.clone();
        Self { axes: self.axes, first_cell: cells.as_mut_ptr(), cells }
    }
}
