//! Leaves the items of a temporary list where they are, if it is turned and then only read: a
//! selection on its way back, or `xs.rotated(k)`. The reads start from another item instead.
//!
//! A short list of a fixed length holds its items twice over, so that no read has to wrap round.

use sim_ir::native::Native;
use sim_ir::{Binary, Function, Inst, Op, Operand, Program, Reg, Size, Test};

use super::edits::{self, Edits};

const MAX_DOUBLED_SLOTS: usize = 24;
/// Each one costs a search of the function.
const MAX_ROTATIONS: usize = 32;
const ZERO: Operand = Operand::Const(0);

pub(super) fn turn_by_offset(function: &mut Function, program: &Program) {
    let is_rotation = |at: &usize| {
        matches!(function.code[*at].op, Op::Native(number, _)
            if matches!(program.natives[number as usize], Native::RotateRun(_)))
    };
    let rotations = (0..function.code.len()).filter(is_rotation).take(MAX_ROTATIONS);
    let lists: Vec<_> = rotations.filter_map(|at| Turned::at(at, function)).collect();
    let mut replacements = Edits::new();
    for list in lists {
        list.rewrite(function, program, &mut replacements);
    }
    edits::apply(function, replacements);
}

/// The positions of all that mentions a list.
struct Turned {
    made: usize,
    others: Vec<usize>,
    rotation: usize,
}

impl Turned {
    fn at(rotation: usize, function: &Function) -> Option<Self> {
        let code = &function.code;
        let [Operand::Reg(list), ZERO, len, _] = code[rotation].args[..] else { return None };
        let mut mentions = (0..code.len()).filter(|&at| code[at].mentioned().any(|it| it == list));
        let made = mentions.next().filter(|&at| matches!(code[at].op, Op::NewList(..)))?;
        let others: Vec<_> = mentions.filter(|&at| at != rotation).collect();
        let is_understood = |&at: &usize| match code[at].op {
            Op::Store(_) => at < rotation && code[at].args[2] != list.into(),
            Op::Load(_) | Op::Size(Size::Len) | Op::Release => code[at].args[0] == list.into(),
            Op::Changed { keeps_len } => keeps_len,
            _ => false,
        };
        // Each list is then turned once at most, and all of it.
        let mut depth = 0;
        let is_in_same_loop = code[made..rotation].iter().all(|inst| {
            depth += inst.op.depth_change();
            depth >= 0 && inst.outs.iter().all(|&out| len != out.into())
        });
        let is_whole = is_in_same_loop && depth == 0 && code[made].args[1] == len;
        (is_whole && others.iter().all(is_understood)).then_some(Self { made, others, rotation })
    }

    fn rewrite(self, function: &mut Function, program: &Program, replacements: &mut Edits) {
        let made = function.code[self.made].clone();
        let Op::NewList(item, _) = made.op else { return };
        let layout = &program.layouts[item];
        let is_doubled = layout.handles.is_empty()
            && matches!(made.args[1], Operand::Const(len @ 1..)
                if layout.slots.saturating_mul(len as usize) <= MAX_DOUBLED_SLOTS);
        let [len, start] = [(); 2].map(|()| function.new_register());
        for at in self.others.into_iter().chain([self.made, self.rotation]) {
            let mut inst = function.code[at].clone();
            let mut out = Emitter { function, code: Vec::new() };
            match inst.op {
                Op::NewList(..) => {
                    out.copy(len, inst.args[1]);
                    out.copy(start, ZERO);
                    if is_doubled && let Operand::Const(len) = inst.args[1] {
                        inst.args.fill(Operand::Const(2 * len));
                    }
                    out.code.push(inst);
                }
                Op::Native(..) => {
                    let first = out.first_after(inst.args[3], inst.args[2]);
                    out.copy(start, first);
                }
                Op::Store(_) if is_doubled => {
                    out.code.push(inst.clone());
                    inst.args[1] = out.binary(Binary::Add, inst.args[1], len.into());
                    out.code.push(inst);
                }
                Op::Load(_) if at > self.rotation => {
                    let index = out.binary(Binary::Add, start.into(), inst.args[1]);
                    inst.args[1] = if is_doubled { index } else { out.wrapped(index, len.into()) };
                    out.code.push(inst);
                }
                Op::Size(_) => out.copy(inst.outs[0], len.into()),
                Op::Changed { .. } => {}
                _ => continue,
            }
            replacements.insert(at, out.code);
        }
    }
}

struct Emitter<'a> {
    function: &'a mut Function,
    code: Vec<Inst>,
}

impl Emitter<'_> {
    fn compute(&mut self, op: Op, args: &[Operand]) -> Operand {
        let out = self.function.new_register();
        self.code.push(Inst::new(op, &[out], args));
        out.into()
    }

    fn binary(&mut self, operation: Binary, a: Operand, b: Operand) -> Operand {
        self.compute(Op::Binary(operation), &[a, b])
    }

    fn copy(&mut self, out: Reg, value: Operand) {
        self.code.push(Inst::new(Op::Copy, &[out], &[value]));
    }

    /// Where item 0 is stored after a turn by `k`: from 1 to `len`, which stands for 0.
    fn first_after(&mut self, k: Operand, len: Operand) -> Operand {
        // A short turn either way then needs no division.
        let is_backward = self.compute(Op::Compare(Test::Less), &[k, ZERO]);
        let wrapped = self.binary(Binary::Add, k, len);
        let ahead = self.compute(Op::Select, &[is_backward, wrapped, k]);
        let divisor = self.binary(Binary::Max, len, Operand::Const(1));
        let ahead = self.binary(Binary::FloorRemainder, ahead, divisor);
        self.binary(Binary::Subtract, len, ahead)
    }

    /// Of an index below twice the length.
    fn wrapped(&mut self, index: Operand, len: Operand) -> Operand {
        let beyond = self.binary(Binary::Subtract, index, len);
        let is_inside = self.compute(Op::Compare(Test::Less), &[beyond, ZERO]);
        self.compute(Op::Select, &[is_inside, index, beyond])
    }
}
