//! Makes one branch of a chain that looks a value up among constants, as `"URDL".find(c)` or a
//! ladder of `else if` does. Which link matches is seldom predictable; that one does mostly is.
//!
//! ```text
//!   jump L1 if != c 85            t = select (c == 82) 1 none
//!   r = copy 0; jump done         t = select (c == 85) 0 t
//!  L1:                      ->    jump L2 if == t none
//!   jump L2 if != c 82            r = copy t; jump done
//!   r = copy 1; jump done        L2:
//!  L2:
//! ```

use sim_ir::layout::Slot;
use sim_ir::{Function, Inst, Label, Op, Operand, Reg, Test};

use super::selects::compute;

/// Every link is then tested, so a longer chain is cut into such pieces.
const MAX_LINKS: usize = 12;
const LINK_LENGTH: usize = 4;

pub(super) fn join_chains(function: &mut Function) {
    let references = function.jump_counts();
    let input = function.take_code();
    let mut rest = &input[..];
    while let Some(inst) = rest.first() {
        let links = chain(rest, &references);
        let lowest = links.iter().map(|link| link.result).min();
        let (Some(none), [_, .., last]) = (lowest.and_then(|it| it.checked_sub(1)), &links[..])
        else {
            function.code.push(inst.clone());
            rest = &rest[1..];
            continue;
        };
        let none = Operand::Const(none);
        let mut found = none;
        for link in links.iter().rev() {
            let is_equal = compute(function, Op::Compare(Test::Equal), &link.sides);
            found = compute(function, Op::Select, &[is_equal, Operand::Const(link.result), found]);
        }
        function.code.extend([
            Inst::new(Op::Branch(Test::Equal, last.next), &[], &[found, none]),
            Inst::new(Op::Copy, &[last.target], &[found]),
        ]);
        rest = &rest[links.len() * LINK_LENGTH - 2..];
    }
}

/// `if a == b { target = result; jump done }`.
struct Link {
    sides: [Operand; 2],
    target: Reg,
    result: Slot,
    done: Label,
    next: Label,
}

/// The links that code starts with.
fn chain(code: &[Inst], references: &[u32]) -> Vec<Link> {
    let mut links = Vec::<Link>::new();
    for link in code.chunks(LINK_LENGTH).take(MAX_LINKS).map_while(link) {
        let follows = |last: &Link| {
            (last.target, last.done) == (link.target, link.done)
                && references[last.next as usize] == 1
        };
        if !links.last().is_none_or(follows) {
            break;
        }
        links.push(link);
    }
    links
}

fn link(code: &[Inst]) -> Option<Link> {
    let [test, copy, jump, label] = code else { return None };
    let (Op::Branch(Test::NotEqual, next), Op::Copy, Op::Jump(done)) = (test.op, copy.op, jump.op)
    else {
        return None;
    };
    let sides = [test.args[0], test.args[1]];
    let result = copy.args[0].constant()?;
    (label.op == Op::Label(next)).then_some(Link {
        sides,
        target: copy.outs[0],
        result,
        done,
        next,
    })
}
