//! The loop statements, and the clauses that `for` shares with comprehensions.

use std::rc::Rc;

use sim_ir::{Operand, Test};
use sim_source::Span;

use super::Lowerer;
use super::builder::ZERO;
use super::expressions::Destination;
use super::frames::{Binding, LoopTargets};
use super::ownership::{Clobbers, Target};
use super::sequences::{Need, Usage};
use crate::check::tree::{Clause, Expr, ExprKind};
use crate::check::types::{Container, Kind, Type};

/// What follows the clauses of a loop or a comprehension.
#[derive(Clone)]
pub(super) struct Innermost<'a> {
    pub code: &'a Expr,
    pub lower: Rc<dyn Fn(&mut Lowerer<'a>) + 'a>,
    /// Where `break` goes, in a loop.
    pub end: Option<Target>,
    /// Whether the order of its effects and of errors in the sources could be seen.
    pub is_observable: bool,
    pub span: Span,
}

impl<'a> Lowerer<'a> {
    pub(super) fn loop_statement(&mut self, statement: &'a Expr) {
        let end = self.target();
        let span = statement.span;
        match &statement.kind {
            ExprKind::While(condition, body) => {
                self.plain_loop(end, body, span, |this| this.branch(condition, false, end))
            }
            ExprKind::Loop(body) => self.plain_loop(end, body, span, |_| {}),
            ExprKind::Repeat(count, body) => {
                let count = self.owned(count)[0];
                let left = self.code.variable(count);
                self.plain_loop(end, body, span, |this| {
                    this.code.branch(Test::LessOrEqual, left.into(), ZERO, end.label);
                    this.code.add_to(left, Operand::Const(-1));
                });
            }
            ExprKind::For(clauses, body) => {
                let lower = Rc::new(|this: &mut Self| this.deliver(body, &Destination::Nowhere));
                let innermost = Innermost {
                    code: body,
                    lower,
                    end: Some(end),
                    is_observable: !self.in_library(),
                    span,
                };
                self.scope(|this| this.clauses(clauses, None, &innermost));
            }
            _ => unreachable!("not a statement"),
        }
        self.code.bind_label(end.label);
    }

    fn plain_loop(
        &mut self,
        end: Target,
        body: &'a Expr,
        span: Span,
        head: impl FnOnce(&mut Self),
    ) {
        self.code.start_loop();
        let next = self.target();
        self.frames[self.frame].loops.push(LoopTargets { end, next });
        head(self);
        self.deliver(body, &Destination::Nowhere);
        self.frames[self.frame].loops.pop();
        self.code.bind_label(next.label);
        self.end_loop(span);
    }

    /// `next` leads to the next item of the `for` clause before these.
    pub(super) fn clauses(
        &mut self,
        clauses: &'a [Clause],
        next: Option<Target>,
        innermost: &Innermost<'a>,
    ) {
        let Some((clause, rest)) = clauses.split_first() else { return (innermost.lower)(self) };
        let (pattern, source) = match clause {
            Clause::For(pattern, source) => (pattern, source),
            Clause::If(condition) => {
                if let Some(next) = next {
                    self.branch(condition, false, next);
                }
                return self.clauses(rest, next, innermost);
            }
            Clause::Let(pattern, value) => {
                self.let_statement(pattern, value);
                return self.clauses(rest, next, innermost);
            }
        };
        let during = Clobbers::of(rest.iter().map(Clause::expr).chain([innermost.code]));
        let usage = Usage {
            need: Need::Walk,
            during,
            is_observable: innermost.is_observable,
            ..Usage::default()
        };
        let sequence = self.operand_sequence(source, &usage);
        let ty = self.walked_type(source.ty);
        let span = innermost.span;
        let innermost = innermost.clone();
        let consumer = self.consumer(move |this, item: Binding<'a>| {
            let next = this.target();
            this.frames[this.frame]
                .loops
                .extend(innermost.end.map(|end| LoopTargets { end, next }));
            this.scope(|this| {
                this.bind(pattern, item, ty, source.span);
                this.clauses(rest, Some(next), &innermost);
            });
            if innermost.end.is_some() {
                this.frames[this.frame].loops.pop();
            }
            this.code.bind_label(next.label);
        });
        self.walk(&sequence, ty, &consumer, span);
    }

    /// The type of what `for` sees in a collection.
    pub(super) fn walked_type(&self, collection: Type) -> Type {
        match self.kind(collection) {
            Kind::Of(Container::Grid, _) => Type::POS,
            Kind::Dict(key, _) => key,
            _ => self.item_type(collection),
        }
    }
}
