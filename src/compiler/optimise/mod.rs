//! Passes over the IR that serve both engines. None changes what a program does or where it fails.

mod counters;
mod differences;
mod hoist;
mod intervals;
mod knowledge;
mod numbering;
mod rows;
mod selects;
mod simplify;
mod tidy;
mod unsharing;

use sim_ir::{Op, Program};

/// Past this many instructions, the costly passes would take longer than most runs.
const MAX_INSTRUCTIONS: usize = 500_000;

pub fn optimise(program: &mut Program) {
    let mut budget = MAX_INSTRUCTIONS;
    let mut functions = std::mem::take(&mut program.functions);
    for function in &mut functions {
        if let Some(left) = budget.checked_sub(function.code.len()) {
            budget = left;
            counters::note_counters(function);
            // The second round sees the sizes that the first moved out of loops.
            for _ in 0..2 {
                tidy::straighten_jumps(function);
                numbering::number_values(function, program);
                tidy::remove_unused(function);
                hoist::hoist_invariants(function);
            }
            tidy::straighten_jumps(function);
            selects::choose_without_branches(function);
            unsharing::unshare_before_loops(function, &program.natives);
            numbering::number_values(function, program);
            rows::split_cells(function);
            hoist::hoist_invariants(function);
        }
        function.code.retain(|inst| !matches!(inst.op, Op::Assume(_)));
        tidy::remove_unused(function);
        tidy::merge_copies(function);
        tidy::straighten_jumps(function);
    }
    program.functions = functions;
}
