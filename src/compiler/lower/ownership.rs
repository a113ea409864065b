//! Who holds a reference to what.
//!
//! A value is borrowed, or it is a temporary that its scope releases unless someone takes it over.
//! A borrowed value remembers the changeable variables it came from, and is pinned, with a
//! reference of its own, only where code that may write one of them runs before its last use.

use sim_ir::{Inst, Label, Op, Operand, Operands, Test};
use smallvec::SmallVec;

use super::Lowerer;
use crate::check::tree::{Expr, VariableId};
use crate::check::types::Type;

#[derive(Clone, Debug)]
pub(super) struct Value {
    pub slots: Operands,
    pub ty: Type,
    /// The cleanup that releases it, if it is a temporary.
    temporary: Option<usize>,
    pub roots: SmallVec<[VariableId; 1]>,
}

impl Value {
    pub fn borrowed(slots: impl IntoIterator<Item = Operand>, ty: Type) -> Self {
        Self { slots: slots.into_iter().collect(), ty, temporary: None, roots: SmallVec::new() }
    }

    /// Something inside this value, which lasts as long.
    pub fn inner(&self, slots: impl IntoIterator<Item = Operand>, ty: Type) -> Self {
        Self { roots: self.roots.clone(), ..Self::borrowed(slots, ty) }
    }

    /// For a variable or parameter, which is used any number of times and is known to last.
    pub fn lasting(self) -> Self {
        Self::borrowed(self.slots, self.ty)
    }

    pub fn retyped(self, ty: Type) -> Self {
        Self { ty, ..self }
    }

    pub fn slot(&self) -> Operand {
        self.slots[0]
    }
}

/// Instructions, with no labels, for every way out of a scope.
pub(super) type Cleanup = Vec<Inst>;

/// A label, and how many cleanups are open there.
#[derive(Clone, Copy, Debug)]
pub(super) struct Target {
    pub label: Label,
    depth: usize,
}

/// What may write variables while a value is borrowed.
#[derive(Clone, Debug, Default)]
pub(super) struct Clobbers<'a> {
    pub code: Vec<&'a Expr>,
    /// Variables that are written for sure.
    pub variables: Vec<VariableId>,
}

impl<'a> Clobbers<'a> {
    pub fn of(code: impl IntoIterator<Item = &'a Expr>) -> Self {
        Self { code: code.into_iter().collect(), variables: Vec::new() }
    }

    pub fn and(&self, other: &Self) -> Self {
        Self {
            code: [&self.code[..], &other.code].concat(),
            variables: [&self.variables[..], &other.variables].concat(),
        }
    }
}

impl<'a> Lowerer<'a> {
    /// Temporaries and variables made inside are released at its end. All code that may not run,
    /// or may run again, is lowered in a scope of its own.
    pub(super) fn scope<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.floor, self.cleanups.len());
        let result = lower(self);
        self.code.extend(self.cleanups.drain(self.floor..).rev().flatten());
        self.floor = outer;
        result
    }

    /// A label to be bound in the current scope.
    pub(super) fn target(&mut self) -> Target {
        Target { label: self.code.label(), depth: self.cleanups.len() }
    }

    pub(super) fn jump(&mut self, target: Target) {
        self.code.extend(self.cleanups[target.depth..].iter().rev().flatten().cloned());
        self.code.emit(Op::Jump(target.label), &[], &[]);
    }

    pub(super) fn jump_if(&mut self, test: Test, a: Operand, b: Operand, target: Target) {
        if self.cleanups[target.depth..].iter().all(Vec::is_empty) {
            return self.code.branch(test, a, b, target.label);
        }
        let stay = self.code.label();
        self.code.branch(test.negated(), a, b, stay);
        self.jump(target);
        self.code.bind_label(stay);
    }

    /// `op` on each handle among the slots of a value.
    pub(super) fn for_handles(&mut self, op: Op, slots: &[Operand], ty: Type) -> Vec<Inst> {
        let layout = self.layout(ty);
        self.storage.layouts[layout]
            .handles
            .iter()
            .map(|&offset| Inst::new(op, &[], &[slots[offset]]))
            .collect()
    }

    pub(super) fn has_handles(&mut self, ty: Type) -> bool {
        let layout = self.layout(ty);
        !self.storage.layouts[layout].handles.is_empty()
    }

    pub(super) fn release(&mut self, slots: &[Operand], ty: Type) {
        let releases = self.for_handles(Op::Release, slots, ty);
        self.code.extend(releases);
    }

    /// Hands owned slots to the current scope. Registers are released with what they hold then.
    pub(super) fn temporary(
        &mut self,
        slots: impl IntoIterator<Item = Operand>,
        ty: Type,
    ) -> Value {
        let mut value = Value::borrowed(slots, ty);
        let releases = self.for_handles(Op::Release, &value.slots, ty);
        if !releases.is_empty() {
            value.temporary = Some(self.cleanups.len());
            self.cleanups.push(releases);
        }
        value
    }

    /// The slots, now owned by the caller, who must store them before anything can jump.
    pub(super) fn take(&mut self, value: Value) -> Operands {
        match value.temporary {
            Some(cleanup) if cleanup >= self.floor => self.cleanups[cleanup].clear(),
            _ => {
                let retains = self.for_handles(Op::Retain, &value.slots, value.ty);
                self.code.extend(retains);
            }
        }
        value.slots
    }

    /// An expression's value as owned slots, with its temporaries released.
    pub(super) fn owned(&mut self, expr: &'a Expr) -> Operands {
        self.scope(|this| {
            let value = this.value(expr);
            this.take(value)
        })
    }

    pub(super) fn is_clobbered(&self, variable: VariableId, clobbers: &Clobbers) -> bool {
        clobbers.variables.contains(&variable)
            || clobbers.code.iter().any(|code| self.program.may_write(code, variable))
    }

    pub(super) fn pin(&mut self, value: Value, clobbers: &Clobbers) -> Value {
        if !self.has_handles(value.ty)
            || !value.roots.iter().any(|&root| self.is_clobbered(root, clobbers))
        {
            return value;
        }
        let ty = value.ty;
        let slots = self.take(value);
        self.temporary(slots, ty)
    }

    /// Values that are evaluated in turn and then used together.
    pub(super) fn values(&mut self, exprs: &'a [Expr], clobbers: &Clobbers<'a>) -> Vec<Value> {
        self.values_of(&exprs.iter().collect::<Vec<_>>(), clobbers)
    }

    pub(super) fn values_of(&mut self, exprs: &[&'a Expr], clobbers: &Clobbers<'a>) -> Vec<Value> {
        // Only the later expressions that write anything can clobber a value.
        let mut writers: Option<Vec<usize>> = None;
        let mut values = Vec::new();
        for (i, expr) in exprs.iter().enumerate() {
            let mut value = self.value(expr);
            if !value.roots.is_empty() {
                let writers = writers.get_or_insert_with(|| {
                    (i + 1..exprs.len()).filter(|&it| self.program.writes_any(exprs[it])).collect()
                });
                let later = Clobbers::of(writers.iter().filter(|&&it| it > i).map(|&it| exprs[it]));
                value = self.pin(value, &later.and(clobbers));
            }
            values.push(value);
        }
        values
    }
}
