//! Makes one test of `0 <= i < n`: without its sign, a negative `i` is larger than any `n` from 0 on.

use sim_ir::{Binary, Function, Inst, Op, Operand, Test};

const ZERO: Operand = Operand::Const(0);

pub(super) fn fuse_range_tests(function: &mut Function) {
    let input = function.take_code();
    let mut rest = &input[..];
    while let Some(inst) = rest.split_off_first() {
        match rest.first().and_then(|next| fused(inst, next).or_else(|| fused(next, inst))) {
            Some((op, [index, end])) => {
                // This is mostly hoisted, or seen to be `end` itself.
                let size = function.new_register();
                function.code.push(Inst::new(Op::Binary(Binary::Max), &[size], &[end, ZERO]));
                function.code.push(Inst::new(op, &[], &[index, size.into()]));
                rest = &rest[1..];
            }
            None => function.code.push(inst.clone()),
        }
    }
}

/// For jumps to one label if an index is negative, and if it is not below some end.
fn fused(lower: &Inst, upper: &Inst) -> Option<(Op, [Operand; 2])> {
    let (index, label) = match (lower.op, &lower.args[..]) {
        (Op::Branch(Test::Greater, label), &[ZERO, index])
        | (Op::Branch(Test::Less, label), &[index, ZERO]) => (index, label),
        _ => return None,
    };
    let end = match (upper.op, &upper.args[..]) {
        (Op::Branch(Test::GreaterOrEqual, to), &[same, end])
        | (Op::Branch(Test::LessOrEqual, to), &[end, same])
            if (to, same) == (label, index) =>
        {
            end
        }
        _ => return None,
    };
    Some((Op::Branch(Test::NotBelow, label), [index, end]))
}
