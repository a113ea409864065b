//! Turns a branch that only decides what one register gets into a select, which cannot be
//! mispredicted.
//!
//! An arm may compute its value with one cheap operation, which then runs either way. If that could
//! overflow, it gets a harmless operand when its arm is not chosen: `if wanted { n += x }` becomes
//! `n += if wanted { x } else { 0 }`.

use sim_ir::{Function, Inst, Label, Op, Operand, Operator, Reg, Test};

const ZERO: Operand = Operand::Const(0);

pub(super) fn choose_without_branches(function: &mut Function) {
    let references = function.jump_counts();
    let mentions = function.mention_counts();
    let mut is_assigned = vec![false; function.registers as usize];
    let input = function.take_code();
    let mut rest = &input[..];
    while let Some(inst) = rest.split_off_first() {
        if let Op::Branch(test, label) = inst.op
            && let Some((choice, after)) =
                Choice::of(rest, label, references[label as usize], &mentions, &is_assigned)
        {
            choice.emit(test, &inst.args, function);
            rest = after;
        } else {
            inst.outs.iter().for_each(|&out| is_assigned[out as usize] = true);
            function.code.push(inst.clone());
        }
    }
}

struct Choice<'a> {
    target: Reg,
    taken: Arm<'a>,
    not_taken: Arm<'a>,
}

#[derive(Clone, Copy)]
enum Arm<'a> {
    Value(Operand),
    Computed(&'a Inst),
}

impl<'a> Choice<'a> {
    /// For the code after a branch to a label. Also gives the code after the choice.
    fn of(
        code: &'a [Inst],
        label: Label,
        references: u32,
        mentions: &[u32],
        is_assigned: &[bool],
    ) -> Option<(Self, &'a [Inst])> {
        let (target, not_taken, rest) = arm(code, mentions)?;
        match rest {
            [end, ..] if end.op == Op::Label(label) && is_assigned[target as usize] => {
                Some((Self { target, taken: Arm::Value(target.into()), not_taken }, rest))
            }
            [Inst { op: Op::Jump(done), .. }, otherwise, rest @ ..]
                if otherwise.op == Op::Label(label) && references == 1 =>
            {
                let (same, taken, rest) = arm(rest, mentions)?;
                (same == target && rest.first()?.op == Op::Label(*done))
                    .then_some((Self { target, taken, not_taken }, rest))
            }
            _ => None,
        }
    }

    fn emit(self, test: Test, sides: &[Operand], function: &mut Function) {
        let holds = compute(function, Op::Compare(test), sides);
        let taken = self.taken.value(function, |chosen, other| [holds, chosen, other]);
        let not_taken = self.not_taken.value(function, |chosen, other| [holds, other, chosen]);
        let target = self.target.into();
        function.code.push(match (self.taken, self.not_taken) {
            // A step of 0 has left it as it was.
            (Arm::Value(kept), Arm::Computed(step))
                if kept == target && is_checked_sum(step.op) && step.args[0] == target =>
            {
                Inst::new(Op::Copy, &[self.target], &[not_taken])
            }
            _ => Inst::new(Op::Select, &[self.target], &[holds, taken, not_taken]),
        });
    }
}

/// The register that code starts by assigning, what that gets, and the code after.
fn arm<'a>(code: &'a [Inst], mentions: &[u32]) -> Option<(Reg, Arm<'a>, &'a [Inst])> {
    match code {
        [copy @ Inst { op: Op::Copy, .. }, rest @ ..] => {
            Some((copy.outs[0], Arm::Value(copy.args[0]), rest))
        }
        [first, copy @ Inst { op: Op::Copy, .. }, rest @ ..] => {
            let is_cheap = is_checked_sum(first.op)
                || matches!(first.op, Op::Checked(Operator::Multiply, _))
                || matches!(first.op, Op::Binary(_)) && first.op.is_movable();
            let only_feeds_copy =
                |out: Reg| copy.args[0] == out.into() && mentions[out as usize] == 2;
            (is_cheap && only_feeds_copy(first.outs[0])).then_some((
                copy.outs[0],
                Arm::Computed(first),
                rest,
            ))
        }
        _ => None,
    }
}

fn is_checked_sum(op: Op) -> bool {
    matches!(op, Op::Checked(Operator::Add | Operator::Subtract, _))
}

impl Arm<'_> {
    /// `choose` gives the arguments of a select whose first choice is for this arm.
    fn value(
        self,
        function: &mut Function,
        choose: impl Fn(Operand, Operand) -> [Operand; 3],
    ) -> Operand {
        let mut inst = match self {
            Self::Value(value) => return value,
            Self::Computed(inst) => inst.clone(),
        };
        if let Op::Checked(operator, _) = inst.op {
            // A constant factor stays, since it makes the check cheap.
            let side = usize::from(operator != Operator::Multiply || inst.args[1].reg().is_some());
            inst.args[side] = compute(function, Op::Select, &choose(inst.args[side], ZERO));
        }
        compute(function, inst.op, &inst.args)
    }
}

pub(super) fn compute(function: &mut Function, op: Op, args: &[Operand]) -> Operand {
    let out = function.new_register();
    function.code.push(Inst::new(op, &[out], args));
    out.into()
}
