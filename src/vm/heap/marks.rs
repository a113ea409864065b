//! Visited marks for flood fills. They are pooled and never cleared, so that a fill costs what it
//! reaches and not what the grid holds.

use sim_ir::layout::{LayoutId, Slot};

use super::{Handle, Heap, OutOfMemory};

#[derive(Default)]
pub(super) struct MarkPool {
    /// One that only the pool holds is free. Fills that nest use several.
    lists: Vec<Handle>,
    /// Above every mark made so far.
    last_mark: Slot,
}

impl Heap {
    /// A list of at least `cells` marks, counted for the caller, and a base above all of them.
    pub unsafe fn lend_marks(&mut self, cells: usize) -> Result<(Handle, Slot), OutOfMemory> {
        let free = self.marks.lists.iter().position(|list| !list.is_shared());
        let list = match free.map(|at| self.marks.lists[at]) {
            Some(list) if list.len() >= cells => list,
            too_short => {
                if let Some(list) = too_short {
                    self.marks.lists.retain(|&other| other != list);
                    self.release(list);
                }
                let list = self.repeated(LayoutId::INT, &[0], cells)?;
                self.marks.lists.push(list);
                list
            }
        };
        list.retain();
        let base = self.marks.last_mark + 1;
        self.marks.last_mark = base + cells as Slot;
        Ok((list, base))
    }

    pub unsafe fn release_marks(&mut self) {
        for list in std::mem::take(&mut self.marks.lists) {
            self.release(list);
        }
    }
}
