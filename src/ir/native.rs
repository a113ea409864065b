//! The bulk work that both engines hand to Rust. No native calls back into a program.

use sim_source::Span;

use crate::layout::{LayoutId, Layouts, SlotType};
use crate::shape::ReadPlan;
use crate::trace::Hook;

/// Arguments are borrowed and results owned. A collection that is changed comes first, unshared;
/// a ring is unrotated too.
#[derive(Clone, Debug)]
pub enum Native {
    /// `count, item`.
    Filled(LayoutId),
    /// `list, times`.
    Repeated(LayoutId),
    /// The same two, giving a list whose items take a byte each.
    FilledBytes(LayoutId),
    RepeatedBytes(LayoutId),
    /// `list, more`: takes the list over, shared or not, and gives it back longer.
    Extend(LayoutId),
    /// `list, count, item`: adds so many at the end.
    Pad(LayoutId),
    /// `list, len`.
    Truncate,
    /// Opens a gap before the first item.
    Prepend,
    /// Stores a turned ring's items from its item 0 on.
    Unrotate,
    /// `list, start, end, k`.
    RotateRun(LayoutId),
    /// By the key of this layout that starts each item.
    Sort(LayoutId),
    /// `items, wanted`, of one slot each: to the result, and whether there is one.
    Reduce(Reduction),
    /// Two values, to -1, 0 or 1.
    Compare(LayoutId),
    /// Two values, to 0 if they are equal.
    Differ(LayoutId),

    NewTable {
        key: LayoutId,
        entry: LayoutId,
    },
    /// Takes over a fresh list of plain entries with distinct keys, and gives it back as a table.
    Index {
        key: LayoutId,
        entry: LayoutId,
    },
    /// `table, key`, to the entry's index or -1.
    Find,
    /// `table, key`, to the entry's index and whether it is new. With the layout of an entry.
    FindOrAdd(LayoutId),
    /// `table, key`.
    Remove,
    Order,
    /// Sorts a heap, even a shared one.
    OrderHeap,

    /// `cells`, to a list of marks and their base.
    Marks,
    IsSpace,
    IsLetterOrDigit,
    SquareRoot,
    /// `last`. With the span of the program's call.
    Pick(Span),
    /// The same, with no bias in a generator.
    PickUniform,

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

#[derive(Clone, Copy, Debug)]
pub enum Reduction {
    /// Has no result if some order of adding might overflow.
    Sum,
    Min,
    Max,
    /// How many items equal the wanted one.
    Count,
}

impl Native {
    /// The types of its arguments and results, given those of the arguments that it has.
    pub(crate) fn signature(
        &self,
        given: &[SlotType],
        layouts: &Layouts,
    ) -> Option<[Vec<SlotType>; 2]> {
        use SlotType::{Scalar, Sequence, Table};
        let of = |all: &[LayoutId]| all.iter().flat_map(|&it| layouts.slot_types(it)).collect();
        let first = given.first().copied();
        let list = || first.filter(|it| matches!(it, Sequence(_)));
        let table = || first.filter(|it| matches!(it, Table(_)));
        let followed = |head: SlotType, rest: Vec<SlotType>| [vec![head], rest].concat();
        // A key is the start of an entry.
        let keyed = || {
            let Table(entry) = first? else { return None };
            let key = layouts.slot_types(entry).into_iter().take(given.len() - 1);
            Some(followed(Table(entry), key.collect()))
        };
        Some(match self {
            Self::Filled(item) | Self::FilledBytes(item) => {
                [followed(Scalar, of(&[*item])), vec![Sequence(*item)]]
            }
            Self::Repeated(item) | Self::RepeatedBytes(item) => {
                [vec![Sequence(*item), Scalar], vec![Sequence(*item)]]
            }
            Self::Extend(item) => [vec![Sequence(*item); 2], vec![Sequence(*item)]],
            Self::Pad(item) => [[vec![Sequence(*item), Scalar], of(&[*item])].concat(), vec![]],
            Self::Truncate => [vec![list()?, Scalar], vec![]],
            Self::Prepend | Self::Unrotate | Self::OrderHeap => [vec![list()?], vec![]],
            Self::RotateRun(item) => [vec![Sequence(*item), Scalar, Scalar, Scalar], vec![]],
            Self::Sort(key) => {
                let Sequence(item) = first? else { return None };
                layouts
                    .slot_types(item)
                    .starts_with(&of(&[*key]))
                    .then(|| [vec![Sequence(item)], vec![]])?
            }
            Self::Compare(layout) | Self::Differ(layout) => [of(&[*layout; 2]), vec![Scalar]],
            Self::Reduce(_) => {
                let Sequence(item) = first? else { return None };
                (of(&[item]) == [Scalar])
                    .then(|| [vec![Sequence(item), Scalar], vec![Scalar; 2]])?
            }
            Self::NewTable { entry, .. } => [vec![], vec![Table(*entry)]],
            Self::Index { entry, .. } => [vec![Sequence(*entry)], vec![Table(*entry)]],
            Self::Find => [keyed()?, vec![Scalar]],
            Self::FindOrAdd(entry) => {
                [keyed().filter(|it| it[0] == Table(*entry))?, vec![Scalar; 2]]
            }
            Self::Remove => [keyed()?, vec![]],
            Self::Order => [vec![table()?], vec![]],
            Self::Marks => [vec![Scalar], vec![Sequence(LayoutId::INT), Scalar]],
            Self::IsSpace
            | Self::IsLetterOrDigit
            | Self::SquareRoot
            | Self::Pick(_)
            | Self::PickUniform => [vec![Scalar], vec![Scalar]],
            Self::Write(layout) => [followed(Sequence(LayoutId::CHAR), of(&[*layout])), vec![]],
            Self::Print(layout, _) => [of(layout.as_slice()), vec![]],
            Self::Show(all) => [of(all), vec![]],
            Self::Trace(hook, all) => [of(all), vec![Scalar; usize::from(hook.is_question())]],
            Self::Read(plan) => [of(&plan.arguments), of(&[plan.layout])],
            Self::Reject(..) | Self::Exit => [vec![], vec![]],
            Self::AtEnd => [vec![], vec![Scalar]],
        })
    }

    /// Whether an existing collection may hold something else at some index afterwards.
    pub fn may_move_items(&self) -> bool {
        !matches!(
            self,
            Self::Filled(_)
                | Self::Repeated(_)
                | Self::FilledBytes(_)
                | Self::RepeatedBytes(_)
                | Self::NewTable { .. }
                | Self::Reduce(_)
                | Self::IsSpace
                | Self::IsLetterOrDigit
                | Self::SquareRoot
                | Self::Pick(_)
                | Self::PickUniform
                | Self::AtEnd
        )
    }

    /// Whether it may retain an existing collection.
    pub fn may_share(&self) -> bool {
        matches!(
            self,
            Self::Filled(_)
                | Self::Repeated(_)
                | Self::Extend(_)
                | Self::Pad(_)
                | Self::FindOrAdd(_)
                | Self::Read(_)
        )
    }
}
