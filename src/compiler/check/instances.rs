//! Checking the library's bodies, once for each choice of types that a program makes.

use std::rc::Rc;

use sim_source::Span;
use sim_syntax::ast;

use super::access::accessed;
use super::signatures::TypeArguments;
use super::tree::{Access, BuiltinCall, CallId, Expr, ExprKind, Instance};
use super::types::{Container, Kind, Type};
use super::{Checker, Context, uses};
use crate::library::Definition;

impl Checker {
    /// Gives each of these calls its instance, and so on for the calls in those.
    pub(super) fn instantiate_calls(&mut self, first: CallId) {
        for id in first..self.program.calls.len() {
            let BuiltinCall { definition, types, .. } = self.program.calls[id].clone();
            let types: Vec<Type> =
                types.into_iter().map(|ty| self.program.types.canonical(ty)).collect();
            if definition.is_primitive() {
                continue;
            }
            let key = (definition.number, types);
            let instance = self
                .instances
                .get(&key)
                .copied()
                .unwrap_or_else(|| self.instantiate(definition, &key.1));
            self.instances.insert(key, instance);
            self.program.calls[id].instance = instance;
        }
    }

    fn instantiate(&mut self, definition: &Definition, types: &[Type]) -> usize {
        let function = definition.function();
        let mut known = TypeArguments::default();
        let written = function
            .parameters
            .iter()
            .map(|it| it.annotation.as_ref())
            .chain([function.result.as_ref()]);
        for (written, &ty) in written.zip(types).filter(|pair| *pair.1 != Type::NOTHING) {
            written.map(|written| known.fit(&mut self.program.types, written, ty));
        }
        let is_generator = definition.is_generator();
        let gives = if is_generator { Type::NOTHING } else { types[types.len() - 1] };
        let context = Context { result: Some(gives), library: Some(known), ..Context::default() };
        let (outer, first_call) =
            (std::mem::replace(&mut self.context, context), self.program.calls.len());
        let (parameters, body) = self.parameters_and_body(function, types, gives);
        self.context = outer;
        if self.diagnostics.is_empty() {
            self.instantiate_calls(first_call);
        }
        if self.diagnostics.is_empty() {
            uses::record(&mut self.program, &body);
        }
        for error in self.diagnostics.iter_mut().filter(|error| error.notes.is_empty()) {
            error.notes.push(format!("this is a fault in sim's own `{}`", definition.heading()));
        }
        self.program.instances.push(Rc::new(Instance { parameters, body, is_generator }));
        self.program.instances.len() - 1
    }

    /// The value of a condition that the types of an instance decide.
    pub(super) fn static_condition(&self, condition: &ast::Expr) -> Option<bool> {
        let (name, arguments) = match &condition.kind {
            _ if !self.in_library() => return None,
            ast::ExprKind::Unary(ast::UnaryOp::Not, inner) => {
                return self.static_condition(inner).map(|it| !it);
            }
            ast::ExprKind::Call(name, arguments) => (name.text.as_str(), arguments),
            _ => return None,
        };
        let word = |index: usize| match &arguments.get(index)?.kind {
            ast::ExprKind::Name(word) => Some(word.as_str()),
            _ => None,
        };
        let ty = self.program.variables[self.context.scope.get(word(0)?)?].ty;
        match (name, self.program.types.kind(ty)) {
            ("_given", kind) => Some(kind != Kind::Nothing),
            ("_takes_both", Kind::Lambda(types)) => Some(types.len() == 3),
            ("_is", Kind::Struct(_)) => Some(false),
            ("_is", _) => Some(self.program.types.name(ty).split('[').next() == word(1)),
            _ => None,
        }
    }

    /// The library's own constructs, which are written like calls.
    pub(super) fn library_form(
        &mut self,
        name: &ast::Name,
        written: &[ast::Expr],
        span: Span,
    ) -> Option<Expr> {
        if let Some(id) = self.context.scope.get(&name.text)
            && let Kind::Lambda(types) = self.program.types.kind(self.program.variables[id].ty)
        {
            let arguments = written
                .iter()
                .zip(types.iter())
                .map(|(argument, &ty)| self.expect(argument, ty))
                .collect();
            return Some(Expr::new(
                ExprKind::CallLambda(id, arguments),
                types[types.len() - 1],
                span,
            ));
        }
        Some(match (name.text.as_str(), written) {
            ("yield", [item]) => {
                Expr::new(ExprKind::Yield(Box::new(self.value(item))), Type::NOTHING, span)
            }
            ("fail" | "missing", _) => {
                let texts = written.iter().map(|text| self.expect(text, Type::STR)).collect();
                Expr::new(
                    ExprKind::Fail { texts, is_look_up: name.text == "missing" },
                    Type::NEVER,
                    span,
                )
            }
            ("_at", [base, index]) => {
                let (base, index) = (self.value(base), self.expect(index, Type::INT));
                let item = self.stored_item(base.ty);
                accessed(base, Access::Stored(Box::new(index)), item, span)
            }
            ("_values", [collection]) => {
                let collection = self.value(collection);
                if !matches!(
                    self.program.types.kind(collection.ty),
                    Kind::Of(Container::Grid | Container::Die, _) | Kind::Dict(..)
                ) {
                    return Some(collection);
                }
                let item = self.stored_item(collection.ty);
                Expr::new(
                    ExprKind::Values(Box::new(collection)),
                    self.program.types.list(item),
                    span,
                )
            }
            _ => return None,
        })
    }

    fn stored_item(&mut self, collection: Type) -> Type {
        match self.program.types.kind(collection) {
            Kind::Dict(key, value) => self.program.types.tuple([key, value]),
            _ => self.program.types.item(collection).unwrap_or(Type::ERROR),
        }
    }
}
