//! Passes over the IR that serve both engines. None changes what a program does or where it fails.

mod cells;
mod counters;
mod differences;
mod edits;
mod flow;
mod hoist;
mod intervals;
mod knowledge;
mod narrowing;
mod numbering;
mod peeling;
mod ranges;
mod rotations;
mod rows;
mod scratch;
mod selects;
mod short_lists;
mod simplify;
mod sizes;
mod switches;
#[cfg(test)]
mod tests;
mod tidy;
mod twins;
mod unsharing;

use sim_ir::{Function, Program};

use crate::lower::Options;

/// Past this many instructions, the costly passes would take longer than most runs.
const MAX_INSTRUCTIONS: usize = 500_000;

/// The program is there for its tables.
type Pass = (&'static str, fn(&mut Function, &Program));

const COUNTERS: Pass = ("counters", |function, _| counters::note_counters(function));
const JUMPS: Pass = ("jumps", |function, _| tidy::straighten_jumps(function));
const NUMBERING: Pass = ("numbering", numbering::number_values);
const UNUSED: Pass = ("unused", |function, _| function.remove_unused());
const HOIST: Pass = ("hoist", |function, _| hoist::hoist_invariants(function));
const SELECTS: Pass = ("selects", |function, _| selects::choose_without_branches(function));
const SWITCHES: Pass = ("switches", |function, _| switches::join_chains(function));
const ROTATIONS: Pass = ("rotations", rotations::turn_by_offset);
const UNSHARING: Pass = ("unsharing", unsharing::unshare_before_loops);
const PEELING: Pass = ("peeling", |function, _| peeling::peel_loops(function));
const UNROLLING: Pass = ("unrolling", |function, _| peeling::unroll_loops(function));
const REGISTERS: Pass = ("registers", short_lists::hold_in_registers);
const KEEPING: Pass = ("keeping", short_lists::keep_across_rounds);
const RANGES: Pass = ("ranges", |function, _| ranges::fuse_range_tests(function));
const ROWS: Pass = ("rows", |function, _| rows::split_cells(function));
const UNREACHABLE: Pass = ("unreachable", |function, _| tidy::remove_unreachable(function));
const ASSUMPTIONS: Pass = ("assumptions", |function, _| tidy::remove_assumptions(function));
const COPIES: Pass = ("copies", |function, _| tidy::merge_copies(function));
const TWINS: Pass = ("twins", |function, _| twins::merge_twin_counters(function));

/// Each round of numbering sees what the one before let move out of loops.
#[rustfmt::skip]
const COSTLY: &[Pass] = &[
    COUNTERS,
    JUMPS, NUMBERING, UNUSED, HOIST,
    JUMPS, UNROLLING, NUMBERING, UNUSED, ROTATIONS, REGISTERS, HOIST,
    JUMPS, SELECTS, UNSHARING, PEELING, RANGES, NUMBERING, REGISTERS, ROWS, HOIST,
];

/// What the engines need done to any code.
const NEEDED: &[Pass] = &[UNREACHABLE, ASSUMPTIONS];

const TIDYING: &[Pass] = &[UNUSED, COPIES, JUMPS, SWITCHES, TWINS, KEEPING];

pub(crate) fn optimise(program: &mut Program, options: Options) {
    let is_wanted =
        |pass: &&Pass| !options.is_compact || ![UNROLLING.0, PEELING.0].contains(&pass.0);
    let costly: Vec<Pass> = COSTLY.iter().filter(is_wanted).copied().collect();
    let mut budget = MAX_INSTRUCTIONS;
    if program.functions.iter().map(|function| function.code.len()).sum::<usize>() <= budget {
        optimise_classes(program, options);
    }
    for number in 0..program.functions.len() {
        if let Some(left) = budget.checked_sub(program.functions[number].code.len()) {
            budget = left;
            run(&costly, program, number);
        }
        run(NEEDED, program, number);
        run(TIDYING, program, number);
    }
}

/// What is known of whole classes of collections, across functions.
fn optimise_classes(program: &mut Program, options: Options) {
    let flow = flow::Flow::of(program);
    let cells = cells::Cells::of(program, &flow);
    let mut edits = vec![edits::Edits::new(); program.functions.len()];
    flow.assign_regions(program);
    scratch::enlarge_scratch_lists(program, &flow);
    sizes::share_sizes(program, &flow, &mut edits);
    // The REPL and a trace look at every value.
    if !(options.keeps_globals || options.trace || options.keeps_cells_wide) {
        narrowing::narrow_cells(program, &flow, &cells);
    }
    cells.note_at_loads(program, &flow, &mut edits);
    program.functions.iter_mut().zip(edits).for_each(|(it, edits)| edits::apply(it, edits));
}

/// Does no more than makes a program fit to run.
pub(crate) fn prepare(program: &mut Program) {
    (0..program.functions.len()).for_each(|number| run(NEEDED, program, number));
}

fn run(passes: &[Pass], program: &mut Program, number: usize) {
    // Its signature stays, for calls of itself.
    let code = std::mem::take(&mut program.functions[number].code);
    let mut function = Function { code, ..program.functions[number].clone() };
    for (name, pass) in passes {
        pass(&mut function, program);
        if cfg!(debug_assertions)
            && let Err(problem) = program.verify_function(&function)
        {
            panic!("the pass `{name}` has broken the IR: {problem}");
        }
    }
    program.functions[number] = function;
}
