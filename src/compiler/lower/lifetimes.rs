//! Moves and early releases, where the plan has found a variable's last use.

use sim_ir::{Operand, Operands};

use super::Lowerer;
use super::frames::Binding;
use super::ownership::Value;
use crate::check::tree::{Expr, VariableId};
use crate::check::types::Type;
use crate::plan::Move;

impl<'a> Lowerer<'a> {
    /// Makes the current scope release a variable's slots, unless that happens sooner.
    pub(super) fn own(
        &mut self,
        id: VariableId,
        slots: impl IntoIterator<Item = Operand>,
        ty: Type,
    ) {
        let cleanup = self.cleanups.len();
        self.temporary(slots, ty);
        if self.cleanups.len() > cleanup {
            self.frames[self.frame].cleanups.insert(id, cleanup);
        }
    }

    pub(super) fn own_parameters(&mut self, parameters: &[VariableId]) {
        for &id in parameters {
            if self.plan.lifetimes.is_owned(id)
                && let Some(Binding::Value(Value { slots, ty, .. })) = self.binding(id).cloned()
            {
                self.own(id, slots, ty);
            }
        }
    }

    /// The arguments of a call, with a reference for each parameter that the function owns.
    pub(super) fn hand_over(
        &mut self,
        parameters: &[VariableId],
        values: Vec<Value>,
    ) -> Vec<Operands> {
        let slots = |(&id, value): (&VariableId, Value)| match self.plan.lifetimes.is_owned(id) {
            true => self.take(value),
            false => value.slots,
        };
        parameters.iter().zip(values).map(slots).collect()
    }

    /// A variable's value: as a temporary, if it is not needed again.
    pub(super) fn moved_or_borrowed(&mut self, id: VariableId, expr: &Expr) -> Value {
        let value = self.variable(id, expr.span);
        match self.plan.lifetimes.move_at(expr) {
            Some(Move::Overwritten) => {}
            Some(Move::LastUse)
                if let Some(cleanup) = self.frames[self.frame].cleanups.remove(&id) =>
            {
                self.cleanups[cleanup].clear();
            }
            _ => return value,
        }
        self.temporary(value.slots, value.ty)
    }

    /// After a statement, or just before the write to a statement's target.
    pub(super) fn release_dead(&mut self, at: &Expr) {
        for id in self.plan.lifetimes.dead_at(at) {
            if let Some(cleanup) = self.frames[self.frame].cleanups.remove(id) {
                self.code.extend(std::mem::take(&mut self.cleanups[cleanup]));
            }
        }
    }
}
