//! Moves what a loop does not change to before the loop.

use hashbrown::HashMap;
use sim_ir::{Function, Inst, Op, Size};

/// Ascending positions in the code.
#[derive(Default)]
struct Positions(smallvec::SmallVec<[u32; 4]>);

impl Positions {
    fn push(&mut self, at: usize) {
        self.0.push(at as u32);
    }

    fn any_within(&self, (start, end): (usize, usize)) -> bool {
        let first = self.0.partition_point(|&at| (at as usize) < start);
        self.0.get(first).is_some_and(|&at| (at as usize) < end)
    }
}

/// Where a register is assigned: at all, so that a length may change, and so that sides may.
#[derive(Default)]
struct Assignments {
    value: Positions,
    len: Positions,
    sides: Positions,
    /// How many loops are around its one assignment, once that has been hoisted.
    depth: Option<usize>,
}

pub(super) fn hoist_invariants(function: &mut Function) {
    let partners = function.loop_partners();
    let mut registers: Vec<Assignments> =
        (0..function.registers).map(|_| Assignments::default()).collect();
    let (mut calls, mut global_writes) = (Positions::default(), HashMap::<u32, Positions>::new());
    for (at, inst) in function.code.iter().enumerate() {
        for &out in &inst.outs {
            let assignments = &mut registers[out as usize];
            assignments.value.push(at);
            if !matches!(inst.op, Op::Unshare(_) | Op::Changed { keeps_len: true }) {
                assignments.len.push(at);
            }
            if !matches!(inst.op, Op::Unshare(_) | Op::Changed { .. }) {
                assignments.sides.push(at);
            }
        }
        match inst.op {
            Op::Call(..) => calls.push(at),
            Op::SetGlobal(slot) => global_writes.entry(slot).or_default().push(at),
            _ => {}
        }
    }
    let input = std::mem::take(&mut function.code);
    // The code so far at each depth: appending to an outer one puts an instruction before a loop.
    let mut levels: Vec<Vec<Inst>> = vec![Vec::with_capacity(input.len())];
    let mut loops: Vec<(usize, usize)> = Vec::new();
    for (at, inst) in input.into_iter().enumerate() {
        if inst.op.is_loop_start() {
            levels.push(Vec::new());
            loops.push((at, partners[at]));
        }
        let mut depth = loops.len();
        if (inst.op.is_movable() || matches!(inst.op, Op::GetGlobal(_)))
            && registers[inst.outs[0] as usize].value.0.len() == 1
        {
            let varies = |depth: usize| {
                let span = loops[depth - 1];
                let is_written = |slot| {
                    calls.any_within(span)
                        || global_writes.get(&slot).is_some_and(|it| it.any_within(span))
                };
                matches!(inst.op, Op::GetGlobal(slot) if is_written(slot))
                    || inst.used().map(|reg| &registers[reg as usize]).any(|assignments| {
                        match (assignments.depth, inst.op) {
                            (Some(hoisted_to), _) => hoisted_to >= depth,
                            (None, Op::Size(Size::Len)) => assignments.len.any_within(span),
                            (None, Op::Size(_)) => assignments.sides.any_within(span),
                            (None, _) => assignments.value.any_within(span),
                        }
                    })
            };
            while depth > 0 && !varies(depth) {
                depth -= 1;
            }
            registers[inst.outs[0] as usize].depth = (depth < loops.len()).then_some(depth);
        }
        let ends_loop = matches!(inst.op, Op::LoopEnd(_));
        levels[depth].push(inst);
        if ends_loop && let Some(body) = levels.pop() {
            loops.pop();
            levels[depth - 1].extend(body);
        }
    }
    function.code = levels.swap_remove(0);
}
