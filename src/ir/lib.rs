//! The register code that both engines run, and the vocabulary that the compiler shares with them.
//!
//! A register holds one slot and may be assigned many times, always with the same type. Jumps only
//! go forward; the one way back is from a `LoopEnd` to its `LoopStart`, and nothing jumps into a
//! loop. Reference counting and copy-on-write are explicit instructions, so the engines know
//! nothing of ownership. [`verify`] checks these rules.
#![deny(clippy::unwrap_used)]

pub mod arithmetic;
mod assemble;
mod display;
pub mod layout;
pub mod native;
mod op;
pub mod shape;
pub mod site;
pub mod trace;
mod verify;

use smallvec::SmallVec;

pub use self::arithmetic::{Binary, Operator, Test, Unary};
pub use self::assemble::assemble;
use self::layout::{LayoutId, Layouts, Slot, SlotType};
use self::native::Native;
pub use self::op::{Field, Op, Region, Size};
pub use self::site::{Site, SiteId};
pub use self::verify::verify;

/// No collection is longer, and no side of a grid.
pub const MAX_LEN: i64 = i32::MAX as i64;

pub type Reg = u32;
pub type Label = u32;

/// A program that an engine may run without checking its memory accesses.
#[derive(Clone, Debug)]
pub struct Executable(Program);

impl Executable {
    /// # Safety
    /// The program passes [`verify`], and keeps the two rules that this cannot see: every index
    /// is in range, and a collection is only used while it has an owner.
    #[allow(unsafe_code)]
    pub unsafe fn new(program: Program) -> Self {
        Self(program)
    }

    pub fn into_program(self) -> Program {
        self.0
    }
}

impl std::ops::Deref for Executable {
    type Target = Program;

    fn deref(&self) -> &Program {
        &self.0
    }
}

#[derive(Clone, Debug, Default)]
pub struct Program {
    /// The first is the top level.
    pub functions: Vec<Function>,
    pub natives: Vec<Native>,
    pub sites: Vec<Site>,
    /// Strs and lists of plain values, built once a run: the item layout, and the items.
    pub constants: Vec<(LayoutId, Vec<Slot>)>,
    pub layouts: Layouts,
    /// In the order of their slots.
    pub globals: Vec<Global>,
    /// In the same order, for an export.
    pub global_names: Vec<String>,
    /// Those of them that an earlier entry of the REPL must have given a value.
    pub inherited: Vec<Global>,
    pub global_slots: usize,
    /// What the top level returns, in the REPL.
    pub result: Option<LayoutId>,
}

/// A top-level variable that lives in memory, where functions and later REPL entries reach it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Global {
    /// Its first slot.
    pub slot: usize,
    pub layout: LayoutId,
}

/// The parameters arrive in the first registers, borrowed unless the plan says otherwise. The
/// results are owned.
#[derive(Clone, Debug, Default)]
pub struct Function {
    pub name: String,
    pub parameters: Vec<SlotType>,
    pub results: Vec<SlotType>,
    pub registers: u32,
    pub labels: u32,
    pub code: Vec<Inst>,
    /// For an export. A pass may leave a register that has a name unused.
    pub names: Vec<Name>,
}

/// A variable of the program or of the library, and the slots that held its value.
#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    pub layout: LayoutId,
    pub slots: Operands,
    pub is_in_library: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    Reg(Reg),
    Const(Slot),
}

impl Operand {
    pub fn reg(self) -> Option<Reg> {
        if let Self::Reg(reg) = self { Some(reg) } else { None }
    }

    pub fn constant(self) -> Option<Slot> {
        if let Self::Const(value) = self { Some(value) } else { None }
    }
}

impl From<Reg> for Operand {
    fn from(reg: Reg) -> Self {
        Self::Reg(reg)
    }
}

pub type Operands = SmallVec<[Operand; 3]>;
pub type Regs = SmallVec<[Reg; 2]>;

/// All arguments are read before any result is written.
#[derive(Debug)]
pub struct Inst {
    pub op: Op,
    pub outs: Regs,
    pub args: Operands,
}

/// A `SmallVec` clones item by item, which would be a large part of most passes.
impl Clone for Inst {
    fn clone(&self) -> Self {
        Self::new(self.op, &self.outs, &self.args)
    }
}

impl Inst {
    #[inline]
    pub fn new(op: Op, outs: &[Reg], args: &[Operand]) -> Self {
        // The usual lengths then need no call of `memcpy`.
        let outs = match *outs {
            [] => Regs::new(),
            [out] => Regs::from_buf_and_len([out; 2], 1),
            _ => Regs::from_slice(outs),
        };
        let args = match *args {
            [] => Operands::new(),
            [a] => Operands::from_buf_and_len([a; 3], 1),
            [a, b] => Operands::from_buf_and_len([a, b, b], 2),
            _ => Operands::from_slice(args),
        };
        Self { op, outs, args }
    }

    /// The label that it binds.
    pub fn label(&self) -> Option<Label> {
        if let Op::Label(label) = self.op { Some(label) } else { None }
    }

    /// The registers that it reads or assigns.
    pub fn mentioned(&self) -> impl Iterator<Item = Reg> {
        self.used().chain(self.outs.iter().copied())
    }

    pub fn used(&self) -> impl Iterator<Item = Reg> {
        self.args.iter().filter_map(|arg| arg.reg())
    }
}

impl Function {
    pub fn new_register(&mut self) -> Reg {
        self.registers += 1;
        self.registers - 1
    }

    pub fn new_label(&mut self) -> Label {
        self.labels += 1;
        self.labels - 1
    }

    /// For a pass that writes the code anew. It leaves room for about as much.
    pub fn take_code(&mut self) -> Vec<Inst> {
        let room = Vec::with_capacity(self.code.len() + self.code.len() / 8);
        std::mem::replace(&mut self.code, room)
    }

    /// How often each register is read or assigned.
    pub fn mention_counts(&self) -> Vec<u32> {
        let mut counts = vec![0; self.registers as usize];
        self.code.iter().flat_map(Inst::mentioned).for_each(|reg| counts[reg as usize] += 1);
        counts
    }

    /// Drops the pure instructions whose results nothing needs.
    pub fn remove_unused(&mut self) {
        let mut definitions: Vec<SmallVec<[u32; 2]>> =
            (0..self.registers).map(|_| SmallVec::new()).collect();
        let mut waiting: Vec<Reg> = Vec::new();
        for (at, inst) in self.code.iter().enumerate() {
            match inst.op.is_pure() {
                true => definitions[inst.outs[0] as usize].push(at as u32),
                false => waiting.extend(inst.used()),
            }
        }
        let mut is_used = vec![false; self.registers as usize];
        while let Some(reg) = waiting.pop() {
            if !std::mem::replace(&mut is_used[reg as usize], true) {
                waiting.extend(
                    definitions[reg as usize].iter().flat_map(|&at| self.code[at as usize].used()),
                );
            }
        }
        self.code.retain(|inst| !inst.op.is_pure() || is_used[inst.outs[0] as usize]);
    }

    /// How many jumps and branches lead to each label.
    pub fn jump_counts(&self) -> Vec<u32> {
        let mut counts = vec![0; self.labels as usize];
        for label in self.code.iter().filter_map(|inst| inst.op.target()) {
            counts[label as usize] += 1;
        }
        counts
    }

    /// For each `LoopStart` the position of its `LoopEnd`, and the reverse; 0 elsewhere.
    pub fn loop_partners(&self) -> Vec<usize> {
        let mut partners = vec![0; self.code.len()];
        let mut open = Vec::new();
        for (at, inst) in self.code.iter().enumerate() {
            match inst.op {
                Op::LoopStart { .. } => open.push(at),
                Op::LoopEnd(_) if let Some(start) = open.pop() => {
                    partners[start] = at;
                    partners[at] = start;
                }
                _ => {}
            }
        }
        partners
    }
}
