//! Puts a copy of a loop's first round before it, if every round reads the same item of something,
//! as `rows[r]` in a loop over columns. Numbering then finds the load and its checks done already.
//! Hoisting could not do this: a load may only run once its check has, and that may fail.

use hashbrown::{HashMap, HashSet};
use sim_ir::{Function, Inst, Op, Operand};

/// The round is compiled twice.
const MAX_INSTRUCTIONS: usize = 100;

pub(super) fn peel_loops(function: &mut Function) {
    let partners = function.loop_partners();
    let input = std::mem::take(&mut function.code);
    let mut mentions = vec![0; function.registers as usize];
    for reg in input.iter().flat_map(|inst| inst.used().chain(inst.outs.iter().copied())) {
        mentions[reg as usize] += 1;
    }
    for (at, inst) in input.iter().enumerate() {
        if inst.op.is_loop_start()
            && let body = &input[at + 1..partners[at]]
            && body.len() <= MAX_INSTRUCTIONS
            && body.iter().all(|inst| !inst.op.is_loop_start())
            && repeats_a_load(body)
        {
            copy_round(function, body, &mentions);
        }
        function.code.push(inst.clone());
    }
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
                |other: &Inst| matches!(other.op, Op::Store(it) if it.item == field.item);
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
    for reg in body.iter().flat_map(|inst| inst.used().chain(inst.outs.iter().copied())) {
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
            labels.insert(label, function.labels);
            function.labels += 1;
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
