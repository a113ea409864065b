//! Lets a verb work on a rectangle of a grid where it lies, with no copy out and back.
//!
//! A verb that is marked `#: in place` asks `_window` which cells it is to change. That is the
//! whole grid, unless the verb is run from here.

use sim_ir::{Binary, Op, Operand, Test};
use sim_source::Span;

use super::Lowerer;
use super::builder::ZERO;
use super::changes::{Change, Location, OnMissing};
use super::expressions::Destination;
use super::frames::{Binding, Frame};
use super::ownership::{Clobbers, Target, Value};
use super::places::{Index, Path, Step, chain};
use super::selections::Selector;
use crate::check::tree::{Access, CallId, Expr, ExprKind, Style};
use crate::check::types::Type;
use crate::library::InPlace;

/// The index of a rectangle's top left cell, its height and its width.
pub(super) type Window = [Operand; 3];

/// A verb with its arguments after the first.
pub(super) struct VerbCall<'a> {
    pub call: CallId,
    pub arguments: Vec<Binding<'a>>,
    pub span: Span,
}

impl<'a> Lowerer<'a> {
    /// Lowers a verb on the selection that a path leads to: in place if it can, else by `on_copy`.
    pub(super) fn change_window(
        &mut self,
        path: &Path<'a>,
        verb: &VerbCall<'a>,
        miss: Option<Target>,
        on_copy: Change<'a, '_>,
    ) {
        let Some((Step { index: Index::Selection(selector), ty, .. }, outer)) =
            path.steps.split_last()
        else {
            unreachable!("not a selection")
        };
        let base = self.type_at(path.root, outer);
        self.change_along(path.root, outer, OnMissing::Fail, miss, &mut |this, location| {
            let done = this.target();
            this.try_in_place((location, base), selector, verb, done);
            this.change_selection(location, base, selector, *ty, miss, on_copy);
            this.code.bind_label(done.label);
        });
    }

    /// Does `g[rows, columns] = g[rows, columns].rotated(90)` as the verb would, and jumps to
    /// `done`. Anything else falls through.
    pub(super) fn try_assigning_in_place(
        &mut self,
        target: &'a Expr,
        value: &'a Expr,
        done: Target,
    ) {
        let ExprKind::Builtin(call, Style::Participle, arguments) = &value.kind else { return };
        let is_fit = self.program.calls[*call].definition.in_place().is_some()
            && !self.avoids_shortcuts()
            && matches!(target.kind, ExprKind::Access(_, Access::Cross(..)))
            && chain(target).1.len() == 1
            && is_same(target, &arguments[0])
            && arguments[1..].iter().all(|it| self.is_scalar(it.ty) && is_atom(it));
        // What is released on the way to the write would be passed over.
        if !is_fit || !self.plan.lifetimes.dead_at(target).is_empty() {
            return;
        }
        self.scope(|this| {
            let path = this.path(target, &Clobbers::default(), true);
            let [Step { index: Index::Selection(selector), .. }] = &path.steps[..] else { return };
            let arguments =
                arguments[1..].iter().map(|it| Binding::Value(this.value(it))).collect();
            let verb = VerbCall { call: *call, arguments, span: value.span };
            let location = this.variable_location(path.root);
            let ty = this.program.variables[path.root].ty;
            this.try_in_place((&location, ty), selector, &verb, done);
        });
    }

    /// Runs the verb and jumps to `done`, if two ranges select a rectangle of the grid that it can
    /// change in place. Anything else falls through.
    fn try_in_place(
        &mut self,
        (location, ty): (&Location, Type),
        selector: &Selector<'a>,
        verb: &VerbCall<'a>,
        done: Target,
    ) {
        let before = Value::borrowed(self.load(location, ty), ty);
        let Some([rows, columns]) = self.two_ranges(&before, selector) else { return };
        let otherwise = self.code.label();
        let [height, mut width] = [rows, columns].map(|(start, end, size)| {
            self.code.branch(Test::Less, start, ZERO, otherwise);
            self.code.branch(Test::GreaterOrEqual, start, end, otherwise);
            self.code.branch(Test::Greater, end, size, otherwise);
            self.code.binary(Binary::Subtract, end, start)
        });
        let call = &self.program.calls[verb.call];
        if call.definition.in_place() == Some(InPlace::IfSquare) {
            self.code.branch(Test::NotEqual, height, width, otherwise);
            width = height;
        }
        let cells = self.open(location, ty, verb.span);
        let corner = self.code.compute(Op::Cell, &[rows.0, columns.2, columns.0]);
        let bindings = [&[Binding::Registers([cells][..].into())], &verb.arguments[..]].concat();
        let frame = Frame {
            window: Some([corner, height, width]),
            ..self.frame_with(verb.call, bindings, verb.span)
        };
        let body = &self.program.instances[call.instance].body;
        self.in_new_frame(frame, |this| this.run_body(body, &[], Destination::Nowhere));
        self.jump(done);
        self.code.bind_label(otherwise);
    }
}

pub(super) fn is_atom(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Negate(number) => matches!(number.kind, ExprKind::Constant(0..)),
        kind => matches!(kind, ExprKind::Constant(_) | ExprKind::Variable(_)),
    }
}

/// Whether two places or indexes are written alike, of nothing but names, numbers and arithmetic.
fn is_same(a: &Expr, b: &Expr) -> bool {
    use ExprKind as E;
    let are_same = |a: &Option<Box<Expr>>, b: &Option<Box<Expr>>| match (a, b) {
        (Some(a), Some(b)) => is_same(a, b),
        _ => a.is_none() && b.is_none(),
    };
    match (&a.kind, &b.kind) {
        (E::Constant(a), E::Constant(b)) => a == b,
        (E::Variable(a), E::Variable(b)) => a == b,
        (E::Arithmetic(this, a, b), E::Arithmetic(that, c, d)) => {
            this == that && is_same(a, c) && is_same(b, d)
        }
        (E::Access(a, Access::Part(i)), E::Access(b, Access::Part(j))) => i == j && is_same(a, b),
        (E::Access(g, Access::Cross(a, b)), E::Access(h, Access::Cross(c, d))) => {
            is_same(g, h) && is_same(a, c) && is_same(b, d)
        }
        (
            E::Range { start: a, end: b, inclusive: this },
            E::Range { start: c, end: d, inclusive: that },
        ) => this == that && are_same(a, c) && are_same(b, d),
        _ => false,
    }
}
