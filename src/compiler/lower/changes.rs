//! Changing what a chain of fields and indexes leads to, unsharing everything on the way.

use sim_ir::native::Native;
use sim_ir::{Field, Op, Operand, Operands, Reg, Regs, Test};
use sim_source::Span;

use super::Lowerer;
use super::builder::{ZERO, operands};
use super::ownership::{Target, Value};
use super::places::{Index, Path, SIDE_FACES, Step};
use crate::check::tree::VariableId;
use crate::check::types::{Container, Kind, Type};

/// Slots that can be written: everything around them is unshared.
#[derive(Clone)]
pub(super) enum Location {
    Registers(Regs),
    Global(usize),
    Item { collection: Operand, stored: Operand, field: Field },
}

/// What a dict key that is not there means at the end of a path.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum OnMissing {
    Fail,
    StartEmpty,
}

pub(super) type Change<'a, 'c> = &'c mut dyn FnMut(&mut Lowerer<'a>, &Location);

impl<'a> Lowerer<'a> {
    pub(super) fn load(&mut self, location: &Location, ty: Type) -> Operands {
        let slots = self.slots(ty);
        match *location {
            Location::Registers(ref regs) => operands(&self.code.variables(&operands(regs))),
            Location::Global(first) => (first..first + slots)
                .map(|slot| self.code.compute(Op::GetGlobal(slot as u32), &[]))
                .collect(),
            Location::Item { collection, stored, field } => {
                self.code.load(collection, stored, field, slots)
            }
        }
    }

    pub(super) fn store(&mut self, location: &Location, slots: &[Operand]) {
        match *location {
            Location::Registers(ref regs) => self.code.copy_all(regs, slots),
            Location::Global(first) => (first as u32..)
                .zip(slots)
                .for_each(|(slot, &value)| self.code.emit(Op::SetGlobal(slot), &[], &[value])),
            Location::Item { collection, stored, field } => {
                self.code.store(collection, stored, field, slots)
            }
        }
    }

    /// Stores owned slots, and releases what was there.
    pub(super) fn replace(&mut self, location: &Location, slots: &[Operand], ty: Type) {
        if self.has_handles(ty) {
            let old = self.load(location, ty);
            self.release(&old, ty);
        }
        self.store(location, slots);
    }

    /// The register of the collection at a location, which is unshared from here on.
    pub(super) fn open(&mut self, location: &Location, ty: Type, span: Span) -> Reg {
        if let Location::Registers(regs) = location {
            self.unshare(regs[0], span);
            return regs[0];
        }
        let handle = self.load(location, ty)[0];
        let collection = self.code.variable(handle);
        self.unshare(collection, span);
        self.store(location, &[collection.into()]);
        collection
    }

    /// Lowers `change` on the location that a path leads to.
    pub(super) fn change(
        &mut self,
        path: &Path<'a>,
        on_missing: OnMissing,
        miss: Option<Target>,
        change: Change<'a, '_>,
    ) {
        self.change_along(path.root, &path.steps, on_missing, miss, change);
    }

    pub(super) fn change_along(
        &mut self,
        root: VariableId,
        steps: &[Step<'a>],
        on_missing: OnMissing,
        miss: Option<Target>,
        change: Change<'a, '_>,
    ) {
        let Some((step, outer)) = steps.split_last() else {
            let location = self.variable_location(root);
            return change(self, &location);
        };
        let base = self.type_at(root, outer);
        self.change_along(root, outer, OnMissing::Fail, miss, &mut |this, location| match &step
            .index
        {
            Index::Part(index) => {
                let (slots, _) = this.part(base, *index);
                change(this, &location.narrowed(slots));
            }
            Index::Item(side) if this.is(base, Container::Die) => {
                this.change_face(location, base, side.slot(), step, change)
            }
            Index::Selection(selector) => {
                this.change_selection(location, base, selector, step.ty, miss, change)
            }
            Index::Item(key)
                if on_missing == OnMissing::StartEmpty
                    && matches!(this.kind(base), Kind::Dict(..)) =>
            {
                let (entry, is_new) = this.dict_entry(location, base, key, step.span);
                let known = this.code.label();
                this.code.branch(Test::Equal, is_new, ZERO, known);
                let empty = this.blank(step.ty, step.span);
                this.store(&entry, &empty);
                this.code.bind_label(known);
                change(this, &entry);
            }
            _ => {
                let collection = Operand::Reg(this.open(location, base, step.span));
                let (stored, offset) =
                    this.find_index(&Value::borrowed([collection], base), step, miss);
                let field = this.item_field(base).after(offset);
                change(this, &Location::Item { collection, stored, field });
            }
        });
    }

    pub(super) fn type_at(&self, root: VariableId, steps: &[Step<'a>]) -> Type {
        steps.last().map_or(self.program.variables[root].ty, |step| step.ty)
    }

    fn change_face(
        &mut self,
        location: &Location,
        die: Type,
        side: Operand,
        step: &Step<'a>,
        change: Change<'a, '_>,
    ) {
        let mut faces = self.load(location, die);
        let face = self.side_face(&faces, side, step);
        let face = self.code.variables(&face);
        let mut write_back = |this: &mut Self| {
            for (dir, number) in SIDE_FACES {
                let is_side =
                    this.code.compute(Op::Compare(Test::Equal), &[side, Operand::Const(dir)]);
                for (slot, &new) in faces[number * face.len()..].iter_mut().zip(&face) {
                    *slot = this.code.compute(Op::Select, &[is_side, new.into(), *slot]);
                }
            }
            this.store(location, &faces);
        };
        // A look-up further along may find nothing after it has unshared the face.
        let start = self.code.start_detached();
        write_back(self);
        let cleanup = self.code.detach(start);
        self.scope(|this| {
            this.cleanups.push(cleanup);
            change(this, &Location::Registers(face.clone()));
        });
    }

    /// The location of a key's value, and whether the key was added just now.
    fn dict_entry(
        &mut self,
        location: &Location,
        dict: Type,
        key: &Value,
        span: Span,
    ) -> (Location, Operand) {
        let table = self.open(location, dict, span);
        let entry = self.item_layout(dict);
        let found = self.native(
            Native::FindOrAdd(entry),
            &[&[table.into()], &key.slots[..]].concat(),
            2,
            span,
        );
        self.code.changed(table, false);
        self.store(location, &[table.into()]);
        (
            Location::Item {
                collection: table.into(),
                stored: found[0],
                field: self.item_field(dict).after(key.slots.len()),
            },
            found[1],
        )
    }

    /// Stores owned slots at the end of a path.
    pub(super) fn assign(&mut self, path: &Path<'a>, slots: &[Operand], ty: Type) {
        let outer = &path.steps[..path.steps.len().saturating_sub(1)];
        let base = self.type_at(path.root, outer);
        match path.steps.last() {
            Some(Step { index: Index::Item(key), span, .. })
                if matches!(self.kind(base), Kind::Dict(..)) =>
            {
                self.change_along(
                    path.root,
                    outer,
                    OnMissing::Fail,
                    None,
                    &mut |this, location| {
                        let (entry, is_new) = this.dict_entry(location, base, key, *span);
                        let vacant = this.code.label();
                        this.code.branch(Test::NotEqual, is_new, ZERO, vacant);
                        let old = this.load(&entry, ty);
                        this.release(&old, ty);
                        this.code.bind_label(vacant);
                        this.store(&entry, slots);
                    },
                );
            }
            Some(Step { index: Index::Selection(selector), .. }) => {
                let values = self.temporary(slots.iter().copied(), ty);
                self.change_along(
                    path.root,
                    outer,
                    OnMissing::Fail,
                    None,
                    &mut |this, location| this.assign_selection(location, base, selector, &values),
                );
            }
            _ => self.change(path, OnMissing::Fail, None, &mut |this, location| {
                this.replace(location, slots, ty)
            }),
        }
    }
}

impl Location {
    fn narrowed(&self, slots: std::ops::Range<usize>) -> Self {
        match *self {
            Self::Registers(ref regs) => Self::Registers(regs[slots].into()),
            Self::Global(first) => Self::Global(first + slots.start),
            Self::Item { collection, stored, field } => {
                Self::Item { collection, stored, field: field.after(slots.start) }
            }
        }
    }
}
