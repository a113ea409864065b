//! Makes a collection its own before a loop whose first round would do so anyway, so that no
//! round has to check. A write that may not happen stays where it is: the copy could be wasted.

use sim_ir::native::Native;
use sim_ir::{Function, Inst, Op, Program};

/// Each one costs a search of the whole loop.
const MAX_HOISTED: usize = 4;

pub(super) fn unshare_before_loops(function: &mut Function, program: &Program) {
    let partners = function.loop_partners();
    let input = function.take_code();
    for (at, inst) in input.iter().enumerate() {
        if inst.op.is_loop_start() {
            function.code.extend(first_round(&input[at + 1..partners[at]], &program.natives));
        }
        function.code.push(inst.clone());
    }
}

/// The loop's exit test, if it starts with one, and the unsharing that is certain after it.
fn first_round(body: &[Inst], natives: &[Native]) -> Vec<Inst> {
    let body = &body[body.iter().take_while(|inst| matches!(inst.op, Op::Assume(_))).count()..];
    let is_inside = |label| body.iter().any(|inst| inst.op == Op::Label(label));
    let test =
        body.first().filter(|first| matches!(first.op, Op::Branch(_, label) if !is_inside(label)));
    let certain = body[usize::from(test.is_some())..].iter().take_while(|inst| {
        inst.op.is_pure()
            || matches!(
                inst.op,
                Op::Checked(..) | Op::Check(..) | Op::Assume(_) | Op::Unshare(_) | Op::Store(_)
            )
    });
    let may_share_again = |unshare: &Inst, inst: &Inst| match inst.op {
        Op::Unshare(_) | Op::Changed { .. } => false,
        Op::Retain | Op::Call(..) => true,
        Op::Native(number, _) if natives[number as usize].may_share() => true,
        _ => inst.outs.contains(&unshare.outs[0]),
    };
    let unshares = certain.filter(|inst| matches!(inst.op, Op::Unshare(_))).take(MAX_HOISTED);
    let hoisted: Vec<&Inst> = unshares
        .filter(|unshare| !body.iter().any(|inst| may_share_again(unshare, inst)))
        .collect();
    test.filter(|_| !hoisted.is_empty()).into_iter().chain(hoisted).cloned().collect()
}
