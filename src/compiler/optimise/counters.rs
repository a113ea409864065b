//! Tells the later passes about variables that a loop only ever raises, or only ever lowers.
//!
//! It reads the code as it was lowered, where a step is still checked and so cannot wrap.

use sim_ir::{Function, Inst, Op, Operand, Operator, Reg, Test};

pub(super) fn note_counters(function: &mut Function) {
    let partners = function.loop_partners();
    let input = function.take_code();
    let mut is_assigned = vec![false; function.registers as usize];
    let mut notes = Vec::new();
    for (at, inst) in input.iter().enumerate() {
        if inst.op.is_loop_start() {
            for (counter, trend) in counters(&input[at..partners[at]], &is_assigned) {
                let start = function.new_register();
                function.code.push(Inst::new(Op::Copy, &[start], &[counter.into()]));
                notes.push(Inst::new(Op::Assume(trend), &[], &[counter.into(), start.into()]));
            }
        }
        inst.outs.iter().for_each(|&out| is_assigned[out as usize] = true);
        function.code.push(inst.clone());
        function.code.append(&mut notes);
    }
}

/// Each with how it compares to its value before the loop.
fn counters(body: &[Inst], is_assigned: &[bool]) -> Vec<(Reg, Test)> {
    let mut assignments: Vec<(Reg, Option<Test>)> = Vec::new();
    for (at, inst) in body.iter().enumerate() {
        let outer = inst.outs.iter().filter(|&&out| is_assigned[out as usize]);
        assignments.extend(outer.map(|&out| (out, trend(&body[..=at]))));
    }
    assignments.sort_by_key(|assignment| assignment.0);
    let agreed = |all: &[(Reg, Option<Test>)]| {
        let (counter, trend) = all[0];
        Some((counter, trend.filter(|_| all.iter().all(|other| other.1 == trend))?))
    };
    assignments.chunk_by(|a, b| a.0 == b.0).filter_map(agreed).collect()
}

/// Which way the code's last instruction moves its variable, if it ends `x += c` or `x -= c`.
fn trend(code: &[Inst]) -> Option<Test> {
    let [.., read @ Inst { op: Op::Copy, .. }, sum, write @ Inst { op: Op::Copy, .. }] = code
    else {
        return None;
    };
    let (Op::Checked(operator, _), &[left, Operand::Const(step)]) = (sum.op, &sum.args[..]) else {
        return None;
    };
    let is_step = read.args[0] == write.outs[0].into()
        && left == read.outs[0].into()
        && write.args[0] == sum.outs[0].into();
    match (operator, step >= 0) {
        _ if !is_step => None,
        (Operator::Add, true) | (Operator::Subtract, false) => Some(Test::GreaterOrEqual),
        (Operator::Add, false) | (Operator::Subtract, true) => Some(Test::LessOrEqual),
        _ => None,
    }
}
