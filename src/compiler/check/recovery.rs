//! Checking the code around an error, which fills the index but must cause no further errors.

use fixedbitset::FixedBitSet;
use hashbrown::HashSet;
use sim_source::Span;
use sim_source::diagnostic::Diagnostic;
use sim_syntax::ast;

use super::expressions::bare;
use super::tree::{Expr, Role, VariableId};
use super::types::Type;
use super::{Checker, Referent, Want};

#[derive(Clone, Default)]
pub(super) struct Recovery {
    /// Whether the code being checked is only a guess, so that its errors are not reported.
    pub is_quiet: bool,
    /// How many statements with a syntax error have been met.
    pub broken_statements: usize,
    /// The names in those statements, which they may have been meant to declare.
    maybe_declared: HashSet<String>,
    /// The functions and structs among those statements.
    broken_definitions: HashSet<String>,
    /// The variables that were declared in quiet code, which no message points at.
    pub quiet_variables: FixedBitSet,
}

impl Recovery {
    pub fn is_broken_definition(&self, name: &str) -> bool {
        self.broken_definitions.contains(name)
    }

    /// Whether an error may only be due to what a broken statement failed to say.
    pub fn may_follow_on(&self, error: &Diagnostic) -> bool {
        self.broken_statements > 0 && error.code == "type::unknown"
    }

    pub fn note(&mut self, broken: &ast::Broken) {
        self.broken_statements += 1;
        self.maybe_declared.extend(broken.names.iter().cloned());
    }

    pub fn note_definition(&mut self, name: &ast::Name) {
        self.broken_definitions.insert(name.text.clone());
    }
}

impl Checker {
    /// Whether it would be reported that nothing has this name.
    pub(super) fn reports_unknown(&self, name: &str) -> bool {
        self.is_reporting() && !self.recovery.maybe_declared.contains(name)
    }

    /// Checks code without reporting its errors, and without letting it change what is inferred for
    /// the code around it.
    pub(super) fn quietly<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let was_quiet = std::mem::replace(&mut self.recovery.is_quiet, true);
        let mark = self.program.types.mark();
        let result = self.context.result;
        let loops = self.context.loops.clone();
        let checked = check(self);
        self.context.loops = loops;
        self.context.result = result;
        self.program.types.undo_older(mark);
        self.recovery.is_quiet = was_quiet;
        checked
    }

    /// Checks the parts of an expression that is itself an error, such as the arguments of an
    /// unknown function. What they should be is not known, so none of their errors is certain.
    pub(super) fn check_quietly<'a>(&mut self, parts: impl IntoIterator<Item = &'a ast::Expr>) {
        self.quietly(|this| parts.into_iter().for_each(|part| this.any_argument(bare(part))));
    }

    fn any_argument(&mut self, argument: &ast::Expr) {
        match &argument.kind {
            ast::ExprKind::Lambda { parameters, body } => self.scoped(|this| {
                for parameter in parameters {
                    this.bind(parameter, Type::ERROR, Role::Parameter, 0);
                }
                this.record_scope(argument.span);
                this.expression(body, Want::Value);
            }),
            ast::ExprKind::Name(name)
                if self.context.scope.get(name).is_none()
                    && let Some(&id) = self.functions.get(name) =>
            {
                self.refer(argument.span, Referent::Function(id));
            }
            _ => _ = self.range(argument),
        }
    }

    /// What it declares gets the error type, since the rest of its value may be what is missing.
    pub(super) fn broken_statement(&mut self, broken: &ast::Broken, span: Span) -> Expr {
        self.recovery.note(broken);
        let before = self.context.scope.latest;
        if let Some(repaired) = &broken.repaired {
            self.quietly(|this| this.statement(repaired));
        }
        let mut declared: Option<VariableId> = self.context.scope.latest;
        while let Some(id) = declared.filter(|_| declared != before) {
            self.program.variables[id].ty = Type::ERROR;
            declared = self.program.variables[id].previous;
        }
        Expr::error(span)
    }
}
