//! Which compiled loops can do without looking for Ctrl-C and the time limit in every round.

use sim_ir::{Inst, Op, Operator, Program};

use super::rotations::inline_stride;

/// A bounded loop whose rounds take no more than this ends soon enough without polling the
/// interrupt. In a longer round, a poll costs little.
pub(super) const MAX_UNPOLLED_WORK: usize = 128;

/// In simple instructions.
pub(super) fn work(inst: &Inst, program: &Program) -> usize {
    let by_variable = || inst.args[1].constant().is_none();
    match inst.op {
        Op::NewList(..) if inst.args[0].constant().is_some_and(|room| room <= 1000) => 10,
        Op::Native(..) if inline_stride(inst, program).is_some() => 30,
        Op::LoopStart { .. }
        | Op::Native(..)
        | Op::NewList(..)
        | Op::Retain
        | Op::Checked(Operator::Power, _) => MAX_UNPOLLED_WORK + 1,
        Op::Checked(Operator::Divide | Operator::Remainder, _) => 20,
        Op::Binary(operation) if operation.divides() => {
            if by_variable() {
                20
            } else {
                5
            }
        }
        Op::Label(_) | Op::Copy | Op::Changed { .. } | Op::Cold => 0,
        _ => 1,
    }
}
