//! The operations of the IR.

use crate::layout::LayoutId;
use crate::{Binary, Label, Operator, SiteId, Test, Unary};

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
    /// `ring, index, len`: the index at which the item is stored. An index that is more than a
    /// length away from the ring may give one that is out of range.
    RingIndex,
    /// `collection, index`, unchecked.
    Load(Field),
    /// `collection, index, value`, unchecked, and with no reference counting.
    Store(Field),
    GetGlobal(u32),
    /// The constant 0 fits any global, and leaves one of a collection without a value.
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
    /// `ring, index`: makes the item that is stored there item 0.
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
    /// A bounded loop has at most as many rounds as some collection has items.
    LoopStart {
        is_bounded: bool,
    },
    /// Polls the interrupt, and goes back.
    LoopEnd(SiteId),

    /// The code from here to the next label seldom runs.
    Cold,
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
    pub item: LayoutId,
    /// The slots of a whole item.
    pub stride: u16,
    pub offset: u16,
    /// The item is one signed byte, and not a slot.
    pub is_byte: bool,
    /// The same for all accesses that could reach one collection while it is written. It is 0 until
    /// the optimiser has told them apart.
    pub alias: u16,
}

/// A store can only change what a load from the same region gives.
pub type Region = (LayoutId, u16);

impl Field {
    /// The first slot of an item.
    pub fn first(item: LayoutId, stride: usize) -> Self {
        Self { item, stride: stride as u16, offset: 0, is_byte: false, alias: 0 }
    }

    pub fn region(self) -> Region {
        (self.item, self.alias)
    }

    /// The field that lies so many slots further on.
    pub fn after(self, slots: usize) -> Self {
        Self { offset: self.offset + slots as u16, ..self }
    }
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
                    | Self::RingIndex
                    | Self::Changed { .. }
            )
    }

    /// Whether its result depends on its arguments alone, and is harmless to compute early.
    ///
    /// Such an operation may be hoisted above the test that guards it, so every engine must
    /// give the same result for it on any ints at all, even those that no program could pass.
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

    pub fn is_loop_start(self) -> bool {
        matches!(self, Self::LoopStart { .. })
    }

    /// How many more loops are open after it than before.
    pub fn depth_change(self) -> i32 {
        match self {
            Self::LoopStart { .. } => 1,
            Self::LoopEnd(_) => -1,
            _ => 0,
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

    /// The same, with another label if it has one.
    pub fn relabelled(self, new: impl Fn(Label) -> Label) -> Self {
        match self {
            Self::Label(old) => Self::Label(new(old)),
            Self::Jump(old) => Self::Jump(new(old)),
            Self::Branch(test, old) => Self::Branch(test, new(old)),
            op => op,
        }
    }

    pub fn target(self) -> Option<Label> {
        if let Self::Jump(label) | Self::Branch(_, label) = self { Some(label) } else { None }
    }
}
