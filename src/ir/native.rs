//! The bulk work that both engines hand to Rust. No native calls back into a program.

use sim_source::Span;

use crate::layout::LayoutId;
use crate::shape::ReadPlan;
use crate::trace::Hook;

/// Arguments are borrowed and results owned. A collection that is changed comes first, unshared;
/// a ring is settled too.
#[derive(Clone, Debug)]
pub enum Native {
    /// `count, item`.
    Filled(LayoutId),
    /// `list, times`.
    Repeated,
    /// `list, more`.
    Extend,
    /// `list, len`.
    Truncate,
    /// Opens a place before the first item.
    Prepend,
    Settle,
    /// `list, start, end, k`.
    RotateRun,
    /// By the key of this layout that starts each item.
    Sort(LayoutId),
    /// Two values, to -1, 0 or 1.
    Compare(LayoutId),

    NewTable {
        key: LayoutId,
        entry: LayoutId,
    },
    /// `table, key`, to the entry's place or -1.
    Find,
    /// `table, key`, to the entry's place and whether it is new.
    FindOrAdd,
    /// `table, key`.
    Remove,
    Order,

    /// `cells`, to a list of marks and their base.
    Marks,
    IsSpace,
    SquareRoot,
    /// `last`.
    Pick,

    /// `str, value`.
    Write(LayoutId),
    /// A value if there is a layout, and then a separator.
    Print(Option<LayoutId>, &'static str),
    Show(Vec<LayoutId>),
    /// Values of these layouts, to the answer if the hook asks something.
    Trace(Hook, Vec<LayoutId>),
    /// The shape's arguments, to the value.
    Read(Box<ReadPlan>),
    /// The item's condition, at this span, is false.
    Reject(Box<ReadPlan>, Span),
    AtEnd,
    Exit,
}

impl Native {
    /// Whether an existing collection may hold something else at some place afterwards.
    pub fn may_move_items(&self) -> bool {
        !matches!(
            self,
            Self::Filled(_)
                | Self::Repeated
                | Self::NewTable { .. }
                | Self::IsSpace
                | Self::SquareRoot
                | Self::Pick
                | Self::AtEnd
        )
    }

    /// Whether it may count an existing collection once more.
    pub fn may_share(&self) -> bool {
        matches!(
            self,
            Self::Filled(_) | Self::Repeated | Self::Extend | Self::FindOrAdd | Self::Read(_)
        )
    }
}
