//! Turns a branch that only decides what one register gets into a select, which cannot be
//! mispredicted.

use sim_ir::{Function, Inst, Op, Operand, Reg};

pub(super) fn choose_without_branches(function: &mut Function) {
    let references = function.jump_counts();
    let mut is_assigned = vec![false; function.registers as usize];
    let input = std::mem::take(&mut function.code);
    let mut rest = &input[..];
    while let [inst, after @ ..] = rest {
        rest = after;
        let choice = match inst.op {
            Op::Branch(test, label) => {
                choice(after, label, references[label as usize], &is_assigned)
                    .map(|choice| (test, choice))
            }
            _ => None,
        };
        let Some((test, Choice { target, taken, not_taken, length })) = choice else {
            inst.outs.iter().for_each(|&out| is_assigned[out as usize] = true);
            function.code.push(inst.clone());
            continue;
        };
        let holds = function.new_register();
        function.code.push(Inst::new(Op::Compare(test), &[holds], &inst.args));
        function.code.push(Inst::new(Op::Select, &[target], &[holds.into(), taken, not_taken]));
        rest = &after[length..];
    }
}

struct Choice {
    target: Reg,
    taken: Operand,
    not_taken: Operand,
    /// How many instructions after the branch it replaces.
    length: usize,
}

fn choice(code: &[Inst], label: u32, references: u32, is_assigned: &[bool]) -> Option<Choice> {
    let [first @ Inst { op: Op::Copy, .. }, rest @ ..] = code else { return None };
    let target = first.outs[0];
    let not_taken = first.args[0];
    match rest {
        [end, ..] if end.op == Op::Label(label) && is_assigned[target as usize] => {
            Some(Choice { target, taken: target.into(), not_taken, length: 1 })
        }
        [
            Inst { op: Op::Jump(done), .. },
            otherwise,
            second @ Inst { op: Op::Copy, .. },
            end,
            ..,
        ] if otherwise.op == Op::Label(label)
            && references == 1
            && second.outs == first.outs
            && end.op == Op::Label(*done) =>
        {
            Some(Choice { target, taken: second.args[0], not_taken, length: 4 })
        }
        _ => None,
    }
}
