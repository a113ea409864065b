//! Gives ample room to the lists that a function fills and drops again, such as a search's queue.
//! Few of them exist at a time, and a large block is as quickly had as a small one.

use sim_ir::{Op, Operand, Program};

use super::flow::Flow;

/// They still fit in the header's block.
const SLOTS: usize = 400;

pub(super) fn enlarge_scratch_lists(program: &mut Program, flow: &Flow) {
    let mut is_scratch = vec![false; flow.len()];
    let mut first_mention = vec![None; flow.len()];
    let calls: Vec<Vec<usize>> = (program.functions.iter())
        .map(|it| (0..it.code.len()).filter(|&at| matches!(it.code[at].op, Op::Call(..))).collect())
        .collect();
    let mut kept = flow.escaping.clone();
    for &((number, at), class) in &flow.mentions {
        is_scratch[class] |= matches!(program.functions[number].code[at].op, Op::Append(_));
        // A recursion would hold one at each depth.
        let calls_before = calls[number].partition_point(|&call| call < at);
        if *first_mention[class].get_or_insert(calls_before) != calls_before && number > 0 {
            kept.push(class);
        }
    }
    kept.into_iter().for_each(|class| is_scratch[class] = false);
    for &((number, at), class) in &flow.mentions {
        let inst = &mut program.functions[number].code[at];
        if let (Op::NewList(item, _), Operand::Const(room)) = (inst.op, &mut inst.args[0])
            && is_scratch[class]
        {
            // A power of two, so that a list that outgrows it ends no larger than it would have.
            let items = (SLOTS / program.layouts[item].slots.max(1)).max(1);
            *room = (*room).max(1 << items.ilog2());
        }
    }
}
