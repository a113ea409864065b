//! Compiles a hot loop of the top level for the sizes and limits that this run has read.
//!
//! A constant takes no register, and dividing by one takes no division.

use std::ops::Range;

use hashbrown::HashMap;
use sim_ir::layout::Slot;
use sim_ir::{Function, Op, Reg};

use crate::engine::allocation::Allocation;

/// Registers that a loop only reads, each with its slot in the frame and the value found there.
#[derive(Default)]
pub(super) struct Constants(Vec<(Reg, u32, Slot)>);

impl Constants {
    /// The small numbers that no loop of the function assigns, among those that this loop reads.
    ///
    /// # Safety
    /// `frame` is the interpreter's, at the start of a round of the loop at these positions.
    pub unsafe fn of(
        function: &Function,
        allocation: &Allocation,
        positions: Range<usize>,
        frame: *const Slot,
    ) -> Self {
        let mut varies = vec![false; function.registers as usize];
        let mut depth = 0;
        for inst in &function.code {
            match inst.op {
                Op::LoopStart { .. } => depth += 1,
                Op::LoopEnd(_) => depth -= 1,
                _ => inst.outs.iter().for_each(|&out| varies[out as usize] |= depth > 0),
            }
        }
        let mut constants = Vec::new();
        for reg in function.code[positions].iter().flat_map(|inst| inst.used()) {
            let slot = allocation.slots[reg as usize];
            if !std::mem::replace(&mut varies[reg as usize], true)
                && let Ok(value) = i32::try_from(*frame.add(slot as usize))
            {
                constants.push((reg, slot, value.into()));
            }
        }
        constants.sort_unstable();
        Self(constants)
    }

    /// Whether they are the same in this frame, which may be that of a later run.
    pub unsafe fn hold_in(&self, frame: *const Slot) -> bool {
        self.0.iter().all(|&(_, slot, value)| *frame.add(slot as usize) == value)
    }

    pub fn value_of(&self, reg: Reg) -> Option<Slot> {
        self.0.binary_search_by_key(&reg, |it| it.0).ok().map(|at| self.0[at].2)
    }
}

/// The registers that only ever hold one of the program's constants, with its number.
pub(super) fn constant_lists(function: &Function) -> HashMap<Reg, u32> {
    let mut is_assigned = vec![false; function.registers as usize];
    is_assigned[..function.parameters.len()].fill(true);
    let mut lists = HashMap::new();
    for inst in &function.code {
        for &out in &inst.outs {
            match (std::mem::replace(&mut is_assigned[out as usize], true), inst.op) {
                (false, Op::GetConstant(number)) => lists.insert(out, number),
                _ => lists.remove(&out),
            };
        }
    }
    lists
}
