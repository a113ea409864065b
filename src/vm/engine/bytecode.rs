//! The IR in the form that the interpreter runs: flat steps on the slots of a frame.

use hashbrown::HashMap;
use sim_ir::layout::{LayoutId, Slot};
use sim_ir::{self as ir, Binary, Inst, Op, Operand, Operator, SiteId, Size, Test, Unary};
use smallvec::SmallVec;

use super::allocation::Allocation;

/// A slot of the frame. Constants have slots too, after the registers.
pub(super) type At = u32;

/// A result comes first, and a jump's target last.
///
/// These are the commonest. With 16 cases at most, LLVM gives each its own jump to the next step,
/// which predicts better than a shared one and does not depend on how that happens to be aligned.
#[derive(Clone, Copy, Debug)]
#[repr(u32)]
pub(super) enum Step {
    Copy(At, At),
    Add(At, At, At),
    Subtract(At, At, At),
    CheckedAdd(At, At, At),
    Select(At, At, At, At),
    Cell(At, At, At, At),
    /// Of an item of one slot.
    Load(At, At, At),
    Store(At, At, At),
    /// With the stride and the offset.
    LoadPart(At, At, At, u16, u16),
    Unshare(At, At),
    IfEqual(At, At, u32),
    IfNotEqual(At, At, u32),
    IfLessOrEqual(At, At, u32),
    IfNotBelow(At, At, u32),
    /// With the number of the loop.
    Repeat(u32, u32),
    Other(Other),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Other {
    And(At, At, At),
    Binary(Binary, At, At, At),
    Unary(Unary, At, At),
    CheckedSubtract(At, At, At),
    CheckedMultiply(At, At, At),
    Checked(Operator, At, At, At),
    Compare(Test, At, At, At),

    Len(At, At),
    Height(At, At),
    Width(At, At),
    IsShared(At, At),
    RingIndex(At, At, At),
    StorePart(At, At, At, u16, u16),
    LoadByte(At, At, At),
    StoreByte(At, At, At),
    GetGlobal(At, u32),
    SetGlobal(u32, At),
    GetConstant(At, u32),

    NewList(At, At, At, LayoutId),
    Reshape(At, At, At, At),
    Retain(At),
    Release(At),
    Append(At, At),
    Shorten(At, At),
    DropFirst(At, u32),
    TurnTo(At, At),

    Jump(u32),
    IfLess(At, At, u32),
    IfBelow(At, At, u32),

    /// These carry the number of their [`Transfer`].
    Native(u32, u32),
    Call(u32, u32),
    Return(u32),
    Fail(u32),
}

/// Any number of arguments and results.
#[derive(Debug)]
pub(super) struct Transfer {
    pub arguments: Box<[At]>,
    pub results: Box<[At]>,
}

pub(super) struct Bytecode {
    pub steps: Vec<Step>,
    /// For each step that can fail.
    pub sites: Vec<SiteId>,
    pub transfers: Vec<Transfer>,
    pub constants: Vec<Slot>,
    pub allocation: Allocation,
    /// The step at each label.
    pub labels: Vec<u32>,
    /// Where each loop starts in the IR.
    pub loops: Vec<usize>,
}

impl Bytecode {
    pub fn new(function: &ir::Function) -> Self {
        let mut encoder = Encoder {
            code: Self {
                steps: Vec::new(),
                sites: Vec::new(),
                transfers: Vec::new(),
                constants: Vec::new(),
                allocation: Allocation::new(function),
                labels: vec![0; function.labels as usize],
                loops: Vec::new(),
            },
            constants: HashMap::new(),
            open_loops: Vec::new(),
            failures: Vec::new(),
        };
        function.code.iter().enumerate().for_each(|(at, inst)| encoder.instruction(at, inst));
        encoder.finish()
    }

    pub fn frame_slots(&self) -> usize {
        self.allocation.slot_count as usize + self.constants.len()
    }

    /// What a call counts against the memory limit, in either engine.
    pub fn frame_bytes(&self) -> usize {
        8 * self.frame_slots() + 16
    }
}

struct Encoder {
    code: Bytecode,
    constants: HashMap<Slot, At>,
    /// The number and the first step of each.
    open_loops: Vec<(u32, u32)>,
    /// Failed checks go to steps after the rest: their labels, transfers and sites.
    failures: Vec<(u32, u32, SiteId)>,
}

impl Encoder {
    fn at(&mut self, operand: Operand) -> At {
        match operand {
            Operand::Reg(reg) => self.code.allocation.slots[reg as usize],
            Operand::Const(value) => *self.constants.entry(value).or_insert_with(|| {
                self.code.constants.push(value);
                self.code.frame_slots() as At - 1
            }),
        }
    }

    fn transfer(&mut self, arguments: &[At], results: &[At]) -> u32 {
        self.code.transfers.push(Transfer { arguments: arguments.into(), results: results.into() });
        self.code.transfers.len() as u32 - 1
    }

    fn instruction(&mut self, position: usize, inst: &Inst) {
        let args: SmallVec<[At; 4]> = inst.args.iter().map(|&arg| self.at(arg)).collect();
        let outs: SmallVec<[At; 4]> = inst.outs.iter().map(|&out| self.at(out.into())).collect();
        let [a, b, c] = [0, 1, 2].map(|index| args.get(index).copied().unwrap_or(0));
        let to = outs.first().copied().unwrap_or(0);
        let here = self.code.steps.len() as u32;
        let step = match inst.op {
            Op::Copy => Step::Copy(to, a),
            Op::Unary(operation) => Step::Other(Other::Unary(operation, to, a)),
            Op::Binary(Binary::Add) => Step::Add(to, a, b),
            Op::Binary(Binary::Subtract) => Step::Subtract(to, a, b),
            Op::Binary(Binary::And) => Step::Other(Other::And(to, a, b)),
            Op::Binary(operation) => Step::Other(Other::Binary(operation, to, a, b)),
            Op::Checked(Operator::Add, _) => Step::CheckedAdd(to, a, b),
            Op::Checked(Operator::Subtract, _) => Step::Other(Other::CheckedSubtract(to, a, b)),
            Op::Checked(Operator::Multiply, _) => Step::Other(Other::CheckedMultiply(to, a, b)),
            Op::Checked(operator, _) => Step::Other(Other::Checked(operator, to, a, b)),
            Op::Compare(test) => Step::Other(Other::Compare(test, to, a, b)),
            Op::Select => Step::Select(to, a, b, c),
            Op::Cell => Step::Cell(to, a, b, c),
            Op::Size(Size::Len) => Step::Other(Other::Len(to, a)),
            Op::Size(Size::Height) => Step::Other(Other::Height(to, a)),
            Op::Size(Size::Width) => Step::Other(Other::Width(to, a)),
            Op::IsShared => Step::Other(Other::IsShared(to, a)),
            Op::RingIndex => Step::Other(Other::RingIndex(to, a, b)),
            Op::Load(field) if field.is_byte => Step::Other(Other::LoadByte(to, a, b)),
            Op::Store(field) if field.is_byte => Step::Other(Other::StoreByte(a, b, c)),
            Op::Load(field) if field.stride == 1 => Step::Load(to, a, b),
            Op::Store(field) if field.stride == 1 => Step::Store(a, b, c),
            Op::Load(field) => Step::LoadPart(to, a, b, field.stride, field.offset),
            Op::Store(field) => Step::Other(Other::StorePart(a, b, c, field.stride, field.offset)),
            Op::GetGlobal(slot) => Step::Other(Other::GetGlobal(to, slot)),
            Op::SetGlobal(slot) => Step::Other(Other::SetGlobal(slot, a)),
            Op::GetConstant(number) => Step::Other(Other::GetConstant(to, number)),
            Op::NewList(item, _) => Step::Other(Other::NewList(to, a, b, item)),
            Op::Reshape(_) => Step::Other(Other::Reshape(to, a, b, c)),
            Op::Retain => Step::Other(Other::Retain(a)),
            Op::Release => Step::Other(Other::Release(a)),
            Op::Unshare(_) => Step::Unshare(to, a),
            Op::Append(_) => Step::Other(Other::Append(to, a)),
            Op::Shorten => Step::Other(Other::Shorten(a, b)),
            Op::DropFirst(stride) => Step::Other(Other::DropFirst(a, stride)),
            Op::TurnTo => Step::Other(Other::TurnTo(a, b)),
            Op::Native(number, _) => {
                Step::Other(Other::Native(number, self.transfer(&args, &outs)))
            }
            Op::Call(number, _) => Step::Other(Other::Call(number, self.transfer(&args, &outs))),
            Op::Return => Step::Other(Other::Return(self.transfer(&args, &[]))),
            Op::Fail(_) => Step::Other(Other::Fail(self.transfer(&args, &[]))),
            Op::Jump(label) => Step::Other(Other::Jump(label)),
            Op::Branch(test, label) => branch(test, a, b, label),
            Op::Check(test, site) => {
                let label = self.code.labels.len() as u32;
                let transfer = self.transfer(&args[2..], &[]);
                self.code.labels.push(0);
                self.failures.push((label, transfer, site));
                branch(test.negated(), a, b, label)
            }
            Op::LoopEnd(_) => {
                let (number, start) = self.open_loops.pop().unwrap_or_default();
                Step::Repeat(number, start)
            }
            Op::LoopStart { .. } => {
                self.open_loops.push((self.code.loops.len() as u32, here));
                return self.code.loops.push(position);
            }
            Op::Label(label) => return self.code.labels[label as usize] = here,
            Op::Assume(_) | Op::Changed { .. } | Op::Cold => return,
        };
        self.code.steps.push(step);
        self.code.sites.push(inst.op.site().unwrap_or(0));
    }

    fn finish(self) -> Bytecode {
        let mut code = self.code;
        for (label, transfer, site) in self.failures {
            code.labels[label as usize] = code.steps.len() as u32;
            code.steps.push(Step::Other(Other::Fail(transfer)));
            code.sites.push(site);
        }
        for step in &mut code.steps {
            if let Step::IfEqual(.., to)
            | Step::IfNotEqual(.., to)
            | Step::IfLessOrEqual(.., to)
            | Step::IfNotBelow(.., to)
            | Step::Other(Other::Jump(to) | Other::IfLess(.., to) | Other::IfBelow(.., to)) =
                step
            {
                *to = code.labels[*to as usize];
            }
        }
        code
    }
}

fn branch(test: Test, a: At, b: At, label: u32) -> Step {
    match test {
        Test::Equal => Step::IfEqual(a, b, label),
        Test::NotEqual => Step::IfNotEqual(a, b, label),
        Test::Less => Step::Other(Other::IfLess(a, b, label)),
        Test::LessOrEqual => Step::IfLessOrEqual(a, b, label),
        Test::Greater => Step::Other(Other::IfLess(b, a, label)),
        Test::GreaterOrEqual => Step::IfLessOrEqual(b, a, label),
        Test::Below => Step::Other(Other::IfBelow(a, b, label)),
        Test::NotBelow => Step::IfNotBelow(a, b, label),
    }
}
