//! Blocks, branches, clauses and jumps.

use sim_source::Span;
use sim_source::diagnostic::Diagnostic;
use sim_syntax::ast;

use super::expressions::bare;
use super::tree::{Clause, Expr, ExprKind, Role};
use super::types::{Container, Kind, Type};
use super::{Checker, Want};

/// The common type of the branches of an `if` or a `match`, as far as they are checked.
struct Branches {
    want: Want,
    /// That of the first branch that reaches its end.
    ty: Option<Type>,
}

impl Checker {
    pub(super) fn block(&mut self, block: &ast::Block, want: Want) -> Expr {
        self.scoped(|this| {
            this.record_scope(block.span);
            let mut statements: Vec<Expr> = Vec::new();
            let mut diverges = false;
            for (i, statement) in block.statements.iter().enumerate() {
                statements.push(match &statement.kind {
                    ast::StatementKind::Expr(last)
                        if i + 1 == block.statements.len() && !diverges =>
                    {
                        this.expression(last, want)
                    }
                    ast::StatementKind::Expr(last)
                        if i + 1 == block.statements.len() && want != Want::Effect =>
                    {
                        // Never reached, but it is no mistake to have written a value here.
                        let value = this.expression(last, want);
                        let discard = Expr::new(ExprKind::Absent, value.ty, last.span);
                        Expr::new(
                            ExprKind::Assign(Box::new(discard), Box::new(value)),
                            Type::NOTHING,
                            last.span,
                        )
                    }
                    _ => this.statement_in(block, statement),
                });
                diverges |= statements[i].ty == Type::NEVER;
            }
            let ty = match statements.last() {
                _ if diverges => Type::NEVER,
                Some(last) if want != Want::Effect => last.ty,
                _ => Type::NOTHING,
            };
            Expr::new(ExprKind::Block(statements), ty, block.span)
        })
    }

    fn branch(&mut self, block: &ast::Block, branches: &mut Branches) -> Expr {
        let want =
            branches.ty.filter(|_| branches.want != Want::Effect).map_or(branches.want, Want::Type);
        let body = self.block(block, want);
        if body.ty == Type::NEVER {
            return body;
        }
        match branches.ty {
            _ if want == Want::Effect => branches.ty = Some(Type::NOTHING),
            Some(ty) if ty != Type::ERROR => {
                let rule = "where their value is used, all branches give one type";
                return self.like_sibling(body, ty, rule);
            }
            Some(_) => {}
            None if body.ty == Type::NOTHING => {
                branches.ty = Some(self.coerce(body.clone(), Type::ERROR).ty)
            }
            None => branches.ty = Some(body.ty),
        }
        body
    }

    pub(super) fn conditional(
        &mut self,
        written: &[(ast::Expr, ast::Block)],
        otherwise: Option<&ast::Block>,
        want: Want,
        span: Span,
    ) -> Expr {
        if let Some(decided) = written.first().and_then(|first| self.static_condition(&first.0)) {
            return match (decided, &written[1..], otherwise) {
                (true, ..) => self.block(&written[0].1, want),
                (false, [], Some(otherwise)) => self.block(otherwise, want),
                (false, rest, _) => self.conditional(rest, otherwise, want, span),
            };
        }
        if otherwise.is_none() && want != Want::Effect {
            // The missing `else` is the one mistake; its branches may hold values or not.
            let errors = |this: &Self| this.diagnostics.len() + this.recovery.broken_statements;
            let errors_before = errors(self);
            let checked = self.conditional(written, None, Want::Effect, span);
            let error = self.no_value(&checked);
            return if errors(self) == errors_before {
                self.refuse(error)
            } else {
                Expr::error(span)
            };
        }
        let mut common = Branches { want, ty: otherwise.is_none().then_some(Type::NOTHING) };
        let branches = written
            .iter()
            .map(|(condition, body)| {
                (self.expect(condition, Type::BOOL), self.branch(body, &mut common))
            })
            .collect();
        let otherwise = otherwise.map(|body| Box::new(self.branch(body, &mut common)));
        Expr::new(ExprKind::If { branches, otherwise }, common.ty.unwrap_or(Type::NEVER), span)
    }

    pub(super) fn matching(
        &mut self,
        subject: &ast::Expr,
        arms: &[ast::Arm],
        want: Want,
        span: Span,
    ) -> Expr {
        let subject = self.value(subject);
        if arms.is_empty() {
            let error = Diagnostic::error("type::empty_match", "a `match` needs at least one arm");
            return self.refuse(
                error
                    .label(span, "nothing could fit")
                    .help("list arms as in `match key { 'L', 'R' => ...; _ => ... }`"),
            );
        }
        let mut common = Branches { want, ty: None };
        let mut checked = Vec::new();
        for arm in arms {
            let choices =
                arm.choices.iter().map(|choice| self.choice(choice, subject.ty)).collect();
            checked.push((choices, self.branch(&arm.body, &mut common)));
        }
        Expr::new(
            ExprKind::Match { subject: Box::new(subject), arms: checked },
            common.ty.unwrap_or(Type::NEVER),
            span,
        )
    }

    /// One of the things that a `match` arm lists.
    fn choice(&mut self, written: &ast::Expr, subject: Type) -> Expr {
        let written = bare(written);
        match (&written.kind, self.program.types.kind(subject)) {
            (ast::ExprKind::Discard, _) => Expr::new(ExprKind::Absent, subject, written.span),
            (ast::ExprKind::Range { .. }, _) => {
                let range = self.value(written);
                let wanted = self.program.types.list(subject);
                let blank = Expr::new(ExprKind::Absent, subject, written.span);
                Expr::new(
                    ExprKind::InRange(Box::new(blank), Box::new(self.coerce(range, wanted))),
                    subject,
                    written.span,
                )
            }
            (ast::ExprKind::Tuple(parts), Kind::Tuple(_) | Kind::Error) => {
                let types = self.take_apart(subject, parts.len(), written.span);
                let parts =
                    parts.iter().zip(types).map(|(part, ty)| self.choice(part, ty)).collect();
                Expr::new(ExprKind::Parts(parts), subject, written.span)
            }
            (ast::ExprKind::Tuple(_), kind) if kind != Kind::Unknown => {
                self.check_quietly([written]);
                let message = format!("expected {}, found a tuple", self.program.types.a(subject));
                let help = "an arm's tuple fits only a tuple; for a pos, write `match (p.r, p.c)`";
                self.refuse(
                    Diagnostic::error("type::mismatch", message)
                        .label(written.span, "this is a tuple")
                        .help(help),
                )
            }
            (ast::ExprKind::Name(name), _)
                if self.reports_unknown(name)
                    && self.context.scope.get(name).is_none()
                    && self.constant(name, written.span).is_none() =>
            {
                let mut error = self.unknown_name(name, written.span);
                if self.similar_variable(name).is_none() {
                    error = error.help(
                        "an arm binds no name: it lists values, ranges, or `_` for anything else",
                    );
                }
                self.refuse(error)
            }
            _ => self.expect(written, subject),
        }
    }

    /// Checks the clauses of a loop or comprehension, and then its body in their scope.
    /// A loop begins after its first source, and the caller ends it.
    pub(super) fn clauses(
        &mut self,
        written: &[ast::Clause],
        is_loop: bool,
        span: Span,
        body: impl FnOnce(&mut Self) -> Expr,
    ) -> (Vec<Clause>, Expr) {
        let walked = self.context.walked.len();
        let checked = self.scoped(|this| {
            let mut clauses = Vec::new();
            for clause in written {
                clauses.push(this.clause(clause));
                let (ast::Clause::For(_, value)
                | ast::Clause::If(value)
                | ast::Clause::Let(_, _, value)) = clause;
                this.record_scope_after(value.span.end, span);
                if is_loop && clauses.len() == 1 {
                    this.context.loops.push(false);
                }
            }
            (clauses, body(this))
        });
        self.context.walked.truncate(walked);
        checked
    }

    fn clause(&mut self, clause: &ast::Clause) -> Clause {
        match clause {
            ast::Clause::If(condition) => Clause::If(self.expect(condition, Type::BOOL)),
            ast::Clause::Let(pattern, annotation, value) => {
                let value = self.annotated(annotation.as_ref(), value);
                Clause::Let(self.bind(pattern, value.ty, Role::LetClause, 0), value)
            }
            ast::Clause::For(pattern, source) => {
                let source = self.value(source);
                if let ExprKind::Variable(id) = source.kind {
                    self.context.walked.push((id, source.span));
                }
                let (item, role) = self.walked_item(&source);
                Clause::For(self.bind(pattern, item, role, 0), source)
            }
        }
    }

    fn walked_item(&mut self, source: &Expr) -> (Type, Role) {
        let help = match self.known_kind(source) {
            Kind::Error => return (Type::ERROR, Role::Item),
            Kind::Str => return (Type::CHAR, Role::Item),
            Kind::Of(Container::Grid, _) => return (Type::POS, Role::Position),
            Kind::Of(Container::List | Container::Ring | Container::Set, item)
            | Kind::Dict(item, _) => return (item, Role::Item),
            Kind::Int => "count with `for i in 0..n`, or write `repeat n { ... }`".to_owned(),
            Kind::Of(Container::Die, _) => "a die's faces are `.values`".to_owned(),
            Kind::Tuple(_) => "a list is written in square brackets: `[a, b]`".to_owned(),
            _ => self
                .position_help(source)
                .unwrap_or_else(|| "it walks a list, ring, set, str, grid or dict".to_owned()),
        };
        let what = self.program.types.a(source.ty);
        let error = Diagnostic::error("type::not_walkable", format!("`for` cannot walk {what}"));
        (self.refuse(error.label(source.span, format!("this is {what}")).help(help)).ty, Role::Item)
    }

    /// Checks code that no jump may leave.
    pub(super) fn forbidding_jumps<T>(
        &mut self,
        what: &'static str,
        check: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let barrier = self.context.barrier.replace(what);
        let loops = std::mem::take(&mut self.context.loops);
        let checked = check(self);
        self.context.barrier = barrier;
        self.context.loops = loops;
        checked
    }

    pub(super) fn comprehension(
        &mut self,
        item: &ast::Expr,
        clauses: &[ast::Clause],
        bracketed: bool,
        hint: Option<Type>,
        span: Span,
    ) -> Expr {
        let hint = self.item_hint(hint);
        let (clauses, item) = self.forbidding_jumps("a comprehension", |this| {
            this.clauses(clauses, false, span, |this| {
                this.record_scope(item.span);
                this.hinted(item, hint)
            })
        });
        let ty = self.program.types.list(item.ty);
        Expr::new(ExprKind::Comprehension { item: Box::new(item), clauses, bracketed }, ty, span)
    }

    pub(super) fn loop_jump(&mut self, is_break: bool, span: Span) -> Expr {
        let (word, kind) =
            if is_break { ("break", ExprKind::Break) } else { ("continue", ExprKind::Continue) };
        match self.context.loops.last_mut() {
            Some(is_left) => *is_left |= is_break,
            None => self.misplaced_jump(
                word,
                "outside a loop",
                "`exit()` ends the program, and `return` a function",
                span,
            ),
        }
        Expr::new(kind, Type::NEVER, span)
    }

    pub(super) fn returning(&mut self, value: Option<&ast::Expr>, span: Span) -> Expr {
        let value = match (self.context.result.filter(|_| self.context.barrier.is_none()), value) {
            (None, _) => {
                self.check_quietly(value);
                self.misplaced_jump(
                    "return",
                    "outside a function",
                    "`exit()` ends the program",
                    span,
                );
                None
            }
            (Some(Type::NOTHING), Some(value)) => {
                self.check_quietly([value]);
                self.context.result = Some(Type::ERROR);
                let error = Diagnostic::error("type::return", "this function has no result type");
                Some(
                    self.refuse(
                        error
                            .label(value.span, "but it returns this")
                            .help("declare its result, as in `fn f() -> int`"),
                    ),
                )
            }
            (Some(Type::NOTHING | Type::ERROR), None) => None,
            (Some(result), None) => {
                let what = self.program.types.a(result);
                let error =
                    Diagnostic::error("type::return", format!("this function must return {what}"));
                Some(
                    self.refuse(
                        error
                            .label(span, "no value")
                            .help("write the value after `return`, on the same line"),
                    ),
                )
            }
            (Some(result), Some(value)) => Some(self.expect(value, result)),
        };
        Expr::new(ExprKind::Return(value.map(Box::new)), Type::NEVER, span)
    }

    fn misplaced_jump(&mut self, word: &str, place: &str, help: &str, span: Span) {
        let (message, help) = match self.context.barrier {
            Some(barrier) => (
                format!("`{word}` cannot leave {barrier}"),
                "write a `for` loop instead, or filter with an `if` clause",
            ),
            None => (format!("`{word}` is {place}"), help),
        };
        self.report(
            Diagnostic::error("flow::jump", message).label(span, "nowhere to go").help(help),
        );
    }
}
