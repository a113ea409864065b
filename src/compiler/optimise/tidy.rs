//! Removes what the lowering and the other passes leave behind.

use sim_ir::{Function, Inst, Op, Reg};

/// How far back a copy looks for the instruction that computed its source.
const COPY_WINDOW: usize = 8;

/// Drops the code that no path leads to, which the engines do not expect.
pub(super) fn remove_unreachable(function: &mut Function) {
    let mut is_target = vec![false; function.labels as usize];
    let mut is_reachable = true;
    let mut is_kept = Vec::with_capacity(function.code.len());
    let mut loops = Vec::new();
    for (at, inst) in function.code.iter().enumerate() {
        match inst.op {
            Op::Label(label) => is_reachable |= is_target[label as usize],
            Op::LoopStart { .. } => loops.push(at),
            // A loop that never goes round is no loop.
            Op::LoopEnd(_) if let Some(start) = loops.pop() => is_kept[start] = is_reachable,
            _ => {}
        }
        is_kept.push(is_reachable);
        if let Some(label) = inst.op.target() {
            is_target[label as usize] |= is_reachable;
        }
        is_reachable &= inst.op.falls_through();
    }
    let mut is_kept = is_kept.into_iter();
    function.code.retain(|_| is_kept.next() == Some(true));
}

pub(super) fn remove_assumptions(function: &mut Function) {
    function.code.retain(|inst| !matches!(inst.op, Op::Assume(_)));
}

/// Makes `t = ...; x = t` one instruction, where nothing else uses `t`.
pub(super) fn merge_copies(function: &mut Function) {
    let mentions = function.mention_counts();
    for inst in function.take_code() {
        if let (Op::Copy, Some(source)) = (inst.op, inst.args.first().and_then(|arg| arg.reg())) {
            let target = inst.outs[0];
            if source == target
                || mentions[source as usize] == 2 && retarget(&mut function.code, source, target)
            {
                continue;
            }
        }
        function.code.push(inst);
    }
}

fn retarget(code: &mut [Inst], source: Reg, target: Reg) -> bool {
    for inst in code.iter_mut().rev().take(COPY_WINDOW) {
        if inst.outs[..] == [source] && !matches!(inst.op, Op::Changed { .. }) {
            inst.outs[0] = target;
            return true;
        }
        let is_control = inst.op.target().is_some()
            || matches!(inst.op, Op::Label(_) | Op::LoopStart { .. } | Op::LoopEnd(_));
        if is_control || inst.outs.contains(&target) || inst.used().any(|reg| reg == target) {
            return false;
        }
    }
    false
}

/// Sends jumps straight to where they end up, and folds branches around a jump or a failure.
pub(super) fn straighten_jumps(function: &mut Function) {
    // Backwards, so that the destination of what follows a label is already known.
    let mut destination: Vec<u32> = (0..function.labels).collect();
    let mut ahead = None;
    for inst in function.code.iter_mut().rev() {
        match &mut inst.op {
            Op::Label(label) => destination[*label as usize] = *ahead.get_or_insert(*label),
            Op::Jump(label) => {
                *label = destination[*label as usize];
                ahead = Some(*label);
            }
            Op::Branch(_, label) => (*label, ahead) = (destination[*label as usize], None),
            _ => ahead = None,
        }
    }
    let mut references = function.jump_counts();
    for inst in function.take_code() {
        let is_reachable = function.code.last().is_none_or(|last| last.op.falls_through());
        match inst.op {
            Op::Label(label) => {
                while fold_before(&mut function.code, label) {
                    references[label as usize] -= 1;
                }
                if references[label as usize] == 0 {
                    continue;
                }
            }
            Op::Jump(label) if !is_reachable => {
                references[label as usize] -= 1;
                continue;
            }
            _ => {}
        }
        function.code.push(inst);
    }
}

/// Removes one jump to the label that is about to follow the code, if it can.
fn fold_before(code: &mut Vec<Inst>, label: u32) -> bool {
    match &mut code[..] {
        [.., last] if last.op.target() == Some(label) => {}
        [.., branch, last]
            if let Op::Branch(test, over) = branch.op
                && over == label =>
        {
            match last.op {
                Op::Jump(target) => branch.op = Op::Branch(test.negated(), target),
                Op::Fail(site) => {
                    branch.op = Op::Check(test, site);
                    branch.args.extend(last.args.iter().copied());
                }
                _ => return false,
            }
        }
        _ => return false,
    }
    code.pop();
    true
}
