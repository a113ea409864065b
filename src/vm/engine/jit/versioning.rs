//! Gives an innermost loop a second version, for the rounds in which its checks are sure to pass:
//! the inside of a board, with its rows loaded and nothing shared.
//!
//! ```text
//! loop
//!   jump slow unless the guards hold
//!   loop  the fast round, for as many rounds as the guards allow
//!  slow:
//!   loop  the original round, for a while
//! end
//! ```
//!
//! Whatever fails or needs a copy does so in the original. The while doubles each time, so guards
//! that never hold cost next to nothing.

use std::ops::Range;

use hashbrown::HashMap;
use sim_ir::{Binary, Function, Inst, Label, Op, Operand, Program, Test};

use super::speculation::{Definitions, Speculation, speculate};

/// In instructions: for one loop, and for all that is compiled together.
const MAX_LOOP: usize = 400;
const MAX_COPIED: usize = 2000;
const MAX_SLOW_ROUNDS: i64 = 255;

/// Rewrites the loops at these positions, and gives the positions of the result.
pub(super) fn version_loops(
    function: &mut Function,
    positions: Range<usize>,
    program: &Program,
) -> Range<usize> {
    let definitions = Definitions::of(function);
    let partners = function.loop_partners();
    let input = function.take_code();
    let mut copied = 0;
    let mut at = 0;
    while let Some(inst) = input.get(at) {
        if inst.op.is_loop_start()
            && positions.contains(&at)
            && let whole = &input[at..=partners[at]]
            && whole.len() <= MAX_LOOP.min(MAX_COPIED - copied)
            && version_loop(whole, &definitions, function, program)
        {
            copied += whole.len();
            at += whole.len();
        } else {
            function.code.push(inst.clone());
            at += 1;
        }
    }
    positions.start..positions.end + function.code.len() - input.len()
}

/// Adds both versions to the function's code, if that pays.
fn version_loop(
    whole: &[Inst],
    definitions: &Definitions,
    function: &mut Function,
    program: &Program,
) -> bool {
    let [start, body @ .., end] = whole else { return false };
    if body.iter().any(|inst| matches!(inst.op, Op::LoopStart { .. } | Op::Call(..))) {
        return false;
    }
    let slow = function.new_label();
    let Some(Speculation { guards, round, limit, saved }) =
        speculate(body, slow, definitions, function, program)
    else {
        return false;
    };
    // A limit takes one test's place, and the poll's. The rest must soon make up for the guards.
    let saved = match (limit, start.op) {
        (None, _) => saved,
        (Some(_), Op::LoopStart { is_bounded: false }) => saved + 1,
        (Some(_), _) => saved - 1,
    };
    if saved * 20 < body.len() || saved * 6 < guards.len() {
        return false;
    }
    let round = relabelled(round, function);
    let again = function.new_label();
    let patience = function.new_register();
    let left = function.new_register();
    let bare = |op| Inst::new(op, &[], &[]);
    let update =
        |operation, reg, other| Inst::new(Op::Binary(operation), &[reg], &[reg.into(), other]);

    let code = &mut function.code;
    code.push(Inst::new(Op::Copy, &[patience], &[Operand::Const(1)]));
    code.push(bare(Op::LoopStart { is_bounded: false }));
    code.extend(guards);
    match limit {
        Some((clock, limit)) => code.extend([
            bare(Op::LoopStart { is_bounded: true }),
            Inst::new(Op::Branch(Test::Equal, slow), &[], &[clock.into(), limit]),
        ]),
        None => code.push(start.clone()),
    }
    code.extend(round);
    code.extend([end.clone(), bare(Op::Label(slow))]);
    code.extend([
        Inst::new(Op::Copy, &[left], &[patience.into()]),
        update(Binary::Add, patience, patience.into()),
        update(Binary::Min, patience, Operand::Const(MAX_SLOW_ROUNDS)),
        bare(Op::LoopStart { is_bounded: true }),
    ]);
    code.extend_from_slice(body);
    code.extend([
        update(Binary::Add, left, Operand::Const(-1)),
        Inst::new(Op::Branch(Test::Equal, again), &[], &[left.into(), Operand::Const(0)]),
        end.clone(),
        bare(Op::Label(again)),
        end.clone(),
    ]);
    true
}

/// With new labels in place of those that it binds.
fn relabelled(mut code: Vec<Inst>, function: &mut Function) -> Vec<Inst> {
    let mut labels = HashMap::<Label, Label>::new();
    for inst in &code {
        if let Op::Label(label) = inst.op {
            labels.insert(label, function.new_label());
        }
    }
    for inst in &mut code {
        inst.op = inst.op.relabelled(|label| *labels.get(&label).unwrap_or(&label));
    }
    code
}
