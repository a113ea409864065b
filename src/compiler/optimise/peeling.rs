//! Puts a copy of a loop's first round before it, if every round reads the same item of something,
//! as `rows[r]` in a loop over columns. Numbering then finds the load and its checks done already.
//! Hoisting could not do this: a load may only run once its check has, and that may fail.

use hashbrown::{HashMap, HashSet};
use sim_ir::{Binary, Function, Inst, Label, Op, Operand, Test};

use super::twins::start_of;

/// The round is compiled twice.
const MAX_INSTRUCTIONS: usize = 100;
const MAX_UNROLLED_ROUNDS: usize = 12;
const MAX_UNROLLED_INSTRUCTIONS: usize = 160;

pub(super) fn peel_loops(function: &mut Function) {
    let partners = function.loop_partners();
    let mentions = function.mention_counts();
    let input = function.take_code();
    for (at, inst) in input.iter().enumerate() {
        if inst.op.is_loop_start()
            && let body = &input[at + 1..partners[at]]
            && weight(body) <= MAX_INSTRUCTIONS
            && body.iter().all(|inst| !inst.op.is_loop_start())
            && repeats_a_load(body)
        {
            copy_round(function, body, &mentions);
        }
        function.code.push(inst.clone());
    }
}

/// Puts a copy for each round in place of a loop whose few rounds are known, as those over a list
/// of a known length are.
pub(super) fn unroll_loops(function: &mut Function) {
    let partners = function.loop_partners();
    let mentions = function.mention_counts();
    let input = function.take_code();
    let mut at = 0;
    while let Some(inst) = input.get(at) {
        if inst.op.is_loop_start()
            && let body = &input[at + 1..partners[at]]
            && let Some((rounds, exit)) = known_rounds(&input[..at], body)
        {
            (0..rounds).for_each(|_| copy_round(function, body, &mentions));
            function.code.push(Inst::new(Op::Jump(exit), &[], &[]));
            at = partners[at];
        } else {
            function.code.push(inst.clone());
        }
        at += 1;
    }
}

/// How many instructions it will have.
fn weight(code: &[Inst]) -> usize {
    code.iter().filter(|inst| !matches!(inst.op, Op::Assume(_))).count()
}

/// How many rounds a short loop has at most, and where it then goes.
fn known_rounds(before: &[Inst], body: &[Inst]) -> Option<(usize, Label)> {
    let [test, .., step] = body else { return None };
    let (Op::Branch(Test::GreaterOrEqual, exit), &[Operand::Reg(counter), Operand::Const(end)]) =
        (test.op, &test.args[..])
    else {
        return None;
    };
    let rounds = usize::try_from(end.checked_sub(start_of(counter, before)?)?).ok()?;
    let is_cheap = |inst: &Inst| {
        !matches!(inst.op, Op::LoopStart { .. } | Op::Native(..) | Op::Call(..) | Op::Append(_))
    };
    let is_counted = (1..=MAX_UNROLLED_ROUNDS).contains(&rounds)
        && rounds * weight(body) <= MAX_UNROLLED_INSTRUCTIONS
        && (step.op, &step.outs[..]) == (Op::Binary(Binary::Add), &[counter])
        && step.args[..] == [counter.into(), Operand::Const(1)]
        && body.iter().filter(|inst| inst.outs.contains(&counter)).count() == 1
        && body.iter().all(|inst| is_cheap(inst) && inst.label() != Some(exit));
    is_counted.then_some((rounds, exit))
}

/// Whether every full round loads one item, which nothing in the loop could change.
fn repeats_a_load(body: &[Inst]) -> bool {
    if body.iter().any(|inst| matches!(inst.op, Op::Call(..) | Op::Native(..) | Op::DropFirst(_))) {
        return false;
    }
    let assigned: HashSet<_> = body.iter().flat_map(|inst| &inst.outs).collect();
    let mut awaited = HashSet::new();
    body.iter().any(|inst| match inst.op {
        Op::Load(field) => {
            let is_stored =
                |other: &Inst| matches!(other.op, Op::Store(it) if it.region() == field.region());
            awaited.is_empty()
                && !inst.used().any(|reg| assigned.contains(&reg))
                && !body.iter().any(is_stored)
        }
        Op::Label(label) => {
            awaited.remove(&label);
            false
        }
        op => {
            awaited.extend(
                op.target().filter(|&label| body.iter().any(|it| it.op == Op::Label(label))),
            );
            false
        }
    })
}

/// The copy gets its own labels, and its own registers for those that only the loop mentions.
fn copy_round(function: &mut Function, body: &[Inst], mentions: &[u32]) {
    let mut inside = HashMap::<_, u32>::new();
    for reg in body.iter().flat_map(Inst::mentioned) {
        *inside.entry(reg).or_default() += 1;
    }
    let mut registers = HashMap::new();
    let mut labels = HashMap::new();
    for inst in body {
        for &out in &inst.outs {
            if inside[&out] == mentions[out as usize] && out as usize >= function.parameters.len() {
                registers.entry(out).or_insert_with(|| function.new_register());
            }
        }
        if let Op::Label(label) = inst.op {
            labels.insert(label, function.new_label());
        }
    }
    let register = |reg| *registers.get(&reg).unwrap_or(&reg);
    let operand = |arg: &Operand| arg.reg().map_or(*arg, |reg| register(reg).into());
    function.code.extend(body.iter().map(|inst| Inst {
        op: inst.op.relabelled(|label| *labels.get(&label).unwrap_or(&label)),
        outs: inst.outs.iter().copied().map(register).collect(),
        args: inst.args.iter().map(operand).collect(),
    }));
}
