//! The register code that both engines run.
//!
//! A register holds one slot and may be assigned many times. Jumps only go forward; the one way
//! back is from a `LoopEnd` to its `LoopStart`, and nothing jumps into a loop. Counting and
//! copy-on-write are explicit instructions, so the engines know nothing of ownership.

#![deny(clippy::unwrap_used)]

pub mod arithmetic;
mod display;
pub mod layout;
pub mod native;
pub mod shape;
pub mod site;
pub mod trace;

use smallvec::SmallVec;

pub use self::arithmetic::{Binary, Operator, Test, Unary};
pub use self::site::{Site, SiteId};
use crate::layout::{LayoutId, Layouts, Slot};
use crate::native::Native;

/// No collection is longer, and no side of a grid.
pub const MAX_LEN: i64 = i32::MAX as i64;

pub type Reg = u32;
pub type Label = u32;

#[derive(Debug, Default)]
pub struct Program {
    /// The first is the top level.
    pub functions: Vec<Function>,
    pub natives: Vec<Native>,
    pub sites: Vec<Site>,
    /// Strs and lists of plain values, built once a run: the item layout, and the items.
    pub constants: Vec<(LayoutId, Vec<Slot>)>,
    pub layouts: Layouts,
    pub global_slots: usize,
    /// What the top level returns, in the REPL.
    pub result: Option<LayoutId>,
}

/// The parameters arrive, borrowed, in the first registers. The results are owned.
#[derive(Clone, Debug, Default)]
pub struct Function {
    pub parameters: usize,
    pub results: usize,
    pub registers: u32,
    pub labels: u32,
    pub code: Vec<Inst>,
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
#[derive(Clone, Debug)]
pub struct Inst {
    pub op: Op,
    pub outs: Regs,
    pub args: Operands,
}

impl Inst {
    pub fn new(op: Op, outs: &[Reg], args: &[Operand]) -> Self {
        Self { op, outs: Regs::from_slice(outs), args: Operands::from_slice(args) }
    }

    pub fn used(&self) -> impl Iterator<Item = Reg> {
        self.args.iter().filter_map(|arg| arg.reg())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Copy,
    Unary(Unary),
    Binary(Binary),
    /// The language's operator, which fails on overflow or a bad right side.
    Checked(Operator, SiteId),
    Compare(Test),
    /// `condition, yes, no`.
    Select,
    /// `row, width, column`: the index of a cell.
    Cell,

    Size(Size),
    IsShared,
    /// `ring, index, len`: where the item is stored. For an index that is further from the ring than its
    /// length, it may instead be some place that is not below the length.
    RingPlace,
    /// `collection, index`, unchecked.
    Load(Field),
    /// `collection, index, value`, unchecked, and with no counting.
    Store(Field),
    GetGlobal(u32),
    SetGlobal(u32),
    GetConstant(u32),

    /// `room, len`: the caller fills the first `len` items.
    NewList(LayoutId, SiteId),
    /// Turns a fresh list into a grid: `list, height, width`.
    Reshape(SiteId),
    Retain,
    Release,
    /// Gives the collection, or a copy if it is shared. Everything below needs that done.
    Unshare(SiteId),
    /// Gives the index of a new last item, which the caller fills.
    Append(SiteId),
    /// `list, len`: forgets the items from there on, which hold nothing or have been taken over.
    Shorten,
    /// With the items' stride.
    DropFirst(u32),
    /// `ring, place`: makes the item that is stored there item 0.
    TurnTo,
    /// Assigns a collection to its own register, to say that its size, turn or buffer has changed.
    Changed {
        keeps_len: bool,
    },

    /// The number of one of the program's natives.
    Native(u32, SiteId),
    Call(u32, SiteId),

    Label(Label),
    Jump(Label),
    /// Jumps if the test holds between its two arguments.
    Branch(Test, Label),
    LoopStart,
    /// Polls the interrupt, and goes back.
    LoopEnd(SiteId),
    /// The loop around this has at most as many rounds as some collection has items.
    Bounded,
    /// The code from here to the next label seldom runs.
    Seldom,
    /// Fails unless the test holds between the first two arguments. The site reports the others.
    Check(Test, SiteId),
    /// The test is known to hold. Only the optimiser sees this.
    Assume(Test),
    Fail(SiteId),
    Return,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Size {
    Len,
    Height,
    Width,
}

/// One slot of an item.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    pub stride: u32,
    pub offset: u32,
}

impl Op {
    /// Whether it can be dropped if its result is not used.
    pub fn is_pure(self) -> bool {
        self.is_movable()
            || matches!(
                self,
                Self::Binary(_)
                    | Self::Load(_)
                    | Self::GetGlobal(_)
                    | Self::IsShared
                    | Self::RingPlace
                    | Self::Changed { .. }
            )
    }

    /// Whether its result depends on its arguments alone, and is harmless to compute early.
    pub fn is_movable(self) -> bool {
        match self {
            Self::Binary(operation) => !operation.divides(),
            Self::Copy
            | Self::Unary(_)
            | Self::Compare(_)
            | Self::Select
            | Self::Cell
            | Self::Size(_)
            | Self::GetConstant(_) => true,
            _ => false,
        }
    }

    pub fn falls_through(self) -> bool {
        !matches!(self, Self::Jump(_) | Self::LoopEnd(_) | Self::Fail(_) | Self::Return)
    }

    pub fn site(self) -> Option<SiteId> {
        match self {
            Self::Checked(_, site)
            | Self::NewList(_, site)
            | Self::Reshape(site)
            | Self::Unshare(site)
            | Self::Append(site)
            | Self::Native(_, site)
            | Self::Call(_, site)
            | Self::Check(_, site)
            | Self::Fail(site)
            | Self::LoopEnd(site) => Some(site),
            _ => None,
        }
    }

    pub fn target(self) -> Option<Label> {
        if let Self::Jump(label) | Self::Branch(_, label) = self { Some(label) } else { None }
    }
}

impl Function {
    pub fn new_register(&mut self) -> Reg {
        self.registers += 1;
        self.registers - 1
    }

    /// How many jumps and branches lead to each label.
    pub fn jump_counts(&self) -> Vec<u32> {
        let mut counts = vec![0; self.labels as usize];
        for label in self.code.iter().filter_map(|inst| inst.op.target()) {
            counts[label as usize] += 1;
        }
        counts
    }

    /// For each `LoopStart` the place of its `LoopEnd`, and the reverse; 0 elsewhere.
    pub fn loop_partners(&self) -> Vec<usize> {
        let (mut partners, mut open) = (vec![0; self.code.len()], Vec::new());
        for (at, inst) in self.code.iter().enumerate() {
            match inst.op {
                Op::LoopStart => open.push(at),
                Op::LoopEnd(_) if let Some(start) = open.pop() => {
                    (partners[start], partners[at]) = (at, start)
                }
                _ => {}
            }
        }
        partners
    }
}
