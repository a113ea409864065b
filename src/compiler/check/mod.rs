//! From the syntax tree to the typed tree: names, types and effects.

mod access;
mod annotations;
mod builtins;
mod calls;
mod control;
mod declarations;
pub mod effects;
mod expressions;
mod instances;
mod interactive;
mod messages;
mod operators;
mod scope;
mod shapes;
mod signatures;
mod statements;
pub mod tree;
pub mod types;
mod unread;
mod uses;

use hashbrown::HashMap;
use sim_source::Span;
use sim_source::diagnostic::{Diagnostic, MAX_ERRORS};
use sim_syntax::ast;

pub use self::interactive::Referent;
use self::scope::Scope;
pub use self::shapes::shape_forms;
pub use self::signatures::CLASSES;
use self::signatures::TypeArguments;
use self::tree::{Expr, ExprKind, FunctionId, Program, VariableId};
use self::types::Type;

/// Checks a program, or the entries of a REPL one after another.
#[derive(Clone, Default)]
pub struct Checker {
    pub program: Program,
    /// In the REPL, names can be defined again and a last expression is a value to show.
    pub is_interactive: bool,
    functions: HashMap<String, FunctionId>,
    structs: HashMap<String, usize>,
    instances: HashMap<(usize, Vec<Type>), usize>,
    context: Context,
    diagnostics: Vec<Diagnostic>,
    /// Types that were not yet fully known when their expression was checked.
    open_types: Vec<(Type, Span)>,
    /// Types that were found within the limits, and up to how many decisions that holds.
    bounded_until: HashMap<Type, usize>,
    /// Functions and structs that were refused, so that their uses are not refused too.
    misplaced: Vec<String>,
    /// Variables that were reported as unknown.
    unknown_names: Vec<String>,
    /// Variables that this text declares somewhere, for telling "not here" from "nowhere".
    first_variable: VariableId,
    /// In the REPL, what the names in the text stand for.
    mentions: Vec<(Span, Referent)>,
}

/// Where the checker is.
#[derive(Clone, Default)]
struct Context {
    scope: Scope,
    /// The result type of the function being checked.
    result: Option<Type>,
    /// For each loop around, whether a `break` leaves it.
    loops: Vec<bool>,
    /// The lambda or comprehension around, which no jump may leave.
    barrier: Option<&'static str>,
    /// The variables that `for` clauses around are walking.
    walked: Vec<(VariableId, Span)>,
    /// Inside the library, what its type parameters stand for.
    library: Option<TypeArguments>,
}

/// What the surroundings want of an expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Want {
    Effect,
    Value,
    /// Only a hint: the caller reports a mismatch.
    Type(Type),
}

pub struct Checked {
    /// The top-level statements, as a block.
    pub main: Expr,
    pub warnings: Vec<Diagnostic>,
}

impl Checker {
    /// After an error the checker is spoilt; the REPL goes back to a clone.
    pub fn check(&mut self, block: &ast::Block) -> Result<Checked, Vec<Diagnostic>> {
        let (first_function, first_call) = (self.program.functions.len(), self.program.calls.len());
        self.first_variable = self.program.variables.len();
        let statements = self.top_level(block);
        let ty = statements
            .last()
            .map(|last| last.ty)
            .filter(|&ty| self.is_interactive && ty != Type::NEVER);
        let main = Expr::new(ExprKind::Block(statements), ty.unwrap_or(Type::NOTHING), block.span);
        self.close_open_types();
        self.check_effects(&main, first_function);
        if self.diagnostics.is_empty() {
            self.instantiate_calls(first_call);
        }
        if self.diagnostics.is_empty() {
            uses::record(&mut self.program, &main);
            for id in first_function..self.program.functions.len() {
                let body = self.program.functions[id].body.clone();
                uses::record(&mut self.program, &body);
            }
            let mut warnings =
                unread::warnings(&self.program, &main, first_function, self.is_interactive);
            warnings.truncate(MAX_ERRORS);
            return Ok(Checked { main, warnings });
        }
        let mut errors = std::mem::take(&mut self.diagnostics);
        errors.sort_by_key(|error| error.labels.first().map(|label| label.span.start));
        errors.truncate(MAX_ERRORS);
        Err(errors)
    }

    /// The top-level variables that can be named now, oldest first.
    pub fn visible_variables(&self) -> Vec<VariableId> {
        let is_visible =
            |&id: &VariableId| self.context.scope.get(&self.program.variables[id].name) == Some(id);
        self.program.globals.iter().copied().filter(is_visible).collect()
    }

    /// Whether no more errors will be shown, so that costly advice can be skipped.
    fn has_enough_errors(&self) -> bool {
        self.diagnostics.len() >= MAX_ERRORS
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        if !self.has_enough_errors() && !self.diagnostics.contains(&diagnostic) {
            self.diagnostics.push(diagnostic);
        }
    }

    /// Reports an error, and gives what stands in for the faulty expression.
    fn refuse(&mut self, diagnostic: Diagnostic) -> Expr {
        let span = diagnostic.labels.first().map(|label| label.span).unwrap_or_default();
        self.report(diagnostic);
        Expr::error(span)
    }

    fn in_library(&self) -> bool {
        self.context.library.is_some()
    }

    /// Keeps a type within the limits, now and once it is fully known.
    fn bounded(&mut self, ty: Type, span: Span) -> Type {
        let head = self.program.types.head(ty);
        let now = self.program.types.decisions();
        if self.in_library() || ty <= Type::ERROR || self.bounded_until.get(&head) >= Some(&now) {
            return ty;
        }
        if let Some(excess) = self.program.types.excess(ty) {
            // A type that grew out of a refused one is no news.
            if self.diagnostics.is_empty() || !self.program.types.has_error(ty) {
                self.report(messages::type_too_large(excess, span));
            }
            return Type::ERROR;
        }
        let is_open = self.program.types.is_open(ty);
        self.open_types.extend(is_open.then_some((ty, span)));
        self.bounded_until.insert(head, if is_open { now } else { usize::MAX });
        ty
    }

    fn close_open_types(&mut self) {
        // Another error may well be why a type was never found.
        let had_errors = !self.diagnostics.is_empty();
        for (ty, span) in std::mem::take(&mut self.open_types) {
            if let Some(excess) = self.program.types.excess(ty) {
                return self.report(messages::type_too_large(excess, span));
            }
            if !had_errors && self.program.types.is_open(ty) {
                self.report(messages::type_never_known(&self.program.types, ty, span));
                self.program.types.spoil(ty);
            }
        }
    }
}
