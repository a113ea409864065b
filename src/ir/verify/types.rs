//! What each operation takes and gives.

use smallvec::SmallVec;

use crate::layout::SlotType::{Scalar, Sequence, Table};
use crate::layout::{LayoutId, SlotType};
use crate::site::{Fragment, Problem};
use crate::{Field, Function, Op, Program, SiteId, Size};

pub(super) type List = SmallVec<[SlotType; 4]>;

pub(super) struct Types<'a> {
    program: &'a Program,
    function: &'a Function,
}

impl<'a> Types<'a> {
    pub fn new(program: &'a Program, function: &'a Function) -> Self {
        Self { program, function }
    }

    /// The types of an operation's results, if it can take these arguments.
    pub fn results(&self, op: Op, given: &[SlotType]) -> Result<List, String> {
        let names = |types: &[SlotType]| {
            types.iter().map(|&it| self.program.type_name(it)).collect::<Vec<_>>().join(", ")
        };
        match self.signature(op, given) {
            Some((wanted, results)) if *wanted == *given => Ok(results),
            Some((wanted, _)) => {
                Err(format!("it takes ({}), not ({})", names(&wanted), names(given)))
            }
            None => Err(format!("it cannot take ({})", names(given))),
        }
    }

    fn signature(&self, op: Op, given: &[SlotType]) -> Option<(List, List)> {
        let program = self.program;
        let of = |wanted: &[SlotType], results: &[SlotType]| Some((wanted.into(), results.into()));
        let first = given.first().copied();
        let collection = first.filter(|&it| it != Scalar);
        let sequence = first.filter(|it| matches!(it, Sequence(_)));
        match op {
            Op::Copy => of(&[first?], &[first?]),
            Op::Unary(_) => of(&[Scalar], &[Scalar]),
            Op::Binary(_) | Op::Checked(..) | Op::Compare(_) => of(&[Scalar; 2], &[Scalar]),
            Op::Select => given.get(1).and_then(|&chosen| of(&[Scalar, chosen, chosen], &[chosen])),
            Op::Cell => of(&[Scalar; 3], &[Scalar]),
            Op::Size(Size::Len) | Op::IsShared => of(&[collection?], &[Scalar]),
            Op::Size(_) | Op::Append(_) => of(&[sequence?], &[Scalar]),
            Op::RingIndex => of(&[sequence?, Scalar, Scalar], &[Scalar]),
            Op::Load(field) => of(&[first?, Scalar], &[self.field(first?, field)?]),
            Op::Store(field) => of(&[first?, Scalar, self.field(first?, field)?], &[]),
            Op::GetGlobal(slot) => of(&[], &[self.global(slot as usize)?]),
            Op::SetGlobal(slot) => of(&[self.global(slot as usize)?], &[]),
            Op::GetConstant(number) => {
                let &(item, _) = program.constants.get(number as usize)?;
                program.layouts[item].handles.is_empty().then(|| of(&[], &[Sequence(item)]))?
            }
            Op::NewList(item, _) => of(&[Scalar; 2], &[Sequence(item)]),
            Op::Reshape(_) => of(&[sequence?, Scalar, Scalar], &[sequence?]),
            Op::Retain | Op::Release => of(&[collection?], &[]),
            Op::Unshare(_) | Op::Changed { .. } => of(&[collection?], &[collection?]),
            Op::Shorten | Op::TurnTo => of(&[sequence?, Scalar], &[]),
            Op::DropFirst(stride) => {
                let Sequence(item) = first? else { return None };
                (program.layouts[item].slots == stride as usize).then(|| of(&[first?], &[]))?
            }
            Op::Native(number, _) => {
                let native = program.natives.get(number as usize)?;
                let [wanted, results] = native.signature(given, &program.layouts)?;
                of(&wanted, &results)
            }
            Op::Call(number, _) => {
                let callee = program.functions.get(number as usize)?;
                of(&callee.parameters, &callee.results)
            }
            Op::Label(_) | Op::Jump(_) | Op::LoopStart { .. } | Op::LoopEnd(_) | Op::Cold => {
                of(&[], &[])
            }
            Op::Branch(..) | Op::Assume(_) => of(&[Scalar; 2], &[]),
            Op::Check(_, site) => {
                of(&[vec![Scalar; 2], self.reported(site, given.len() > 2)].concat(), &[])
            }
            Op::Fail(site) => of(&self.reported(site, !given.is_empty()), &[]),
            Op::Return => of(&self.function.results, &[]),
        }
    }

    fn field(&self, collection: SlotType, field: Field) -> Option<SlotType> {
        let (Sequence(item) | Table(item)) = collection else { return None };
        let fits =
            item == field.item && self.program.layouts[item].slots == usize::from(field.stride);
        self.slot(item, field.offset.into()).filter(|_| fits)
    }

    fn global(&self, slot: usize) -> Option<SlotType> {
        let globals = &self.program.globals;
        let global = globals[..globals.partition_point(|it| it.slot <= slot)].last()?;
        self.slot(global.layout, slot - global.slot).filter(|_| slot < self.program.global_slots)
    }

    fn slot(&self, id: LayoutId, offset: usize) -> Option<SlotType> {
        let layouts = &self.program.layouts;
        match layouts[id].handles.binary_search(&offset) {
            Ok(at) => layouts.slot_types(layouts[id].collections[at]).pop(),
            Err(_) => (offset < layouts[id].slots).then_some(Scalar),
        }
    }

    /// The values that a failure at this site shows.
    fn reported(&self, site: SiteId, has_values: bool) -> Vec<SlotType> {
        match &self.program.sites[site as usize].problem {
            Problem::Reported | Problem::Call(_) => Vec::new(),
            Problem::Arithmetic(_) | Problem::Index(_) | Problem::Axis(_) => vec![Scalar; 2],
            Problem::Claim { .. } => vec![Sequence(LayoutId::CHAR); has_values.into()],
            Problem::Message { text, .. } => {
                let types = |fragment: &Fragment| match fragment {
                    Fragment::Hole(layout) => self.program.layouts.slot_types(*layout),
                    Fragment::Text(_) => Vec::new(),
                };
                text.iter().flat_map(types).collect()
            }
        }
    }
}
