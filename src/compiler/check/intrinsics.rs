//! The constructs that only the library may use. They are written like calls.

use sim_source::Span;
use sim_source::diagnostic::Diagnostic;
use sim_syntax::ast;

use super::Checker;
use super::access::accessed;
use super::annotations::BuiltinType;
use super::tree::{Access, Expr, ExprKind};
use super::types::{Container, Kind, Type};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Intrinsic {
    /// `yield(x)` gives a generator's next item.
    Yield,
    /// `fail(message, [help])` is an error.
    Fail,
    /// `missing(message, [help])` is an error that `??` covers.
    Missing,
    /// `_at(xs, i)` is an item by its index in storage, unchecked.
    At,
    /// `_values(c)` walks a grid's or a die's values, or a dict's entries.
    Values,
    /// The condition `_given(parameter)`: whether an optional argument was passed.
    Given,
    /// The condition `_is(x, ring)`: whether a variable is of this built-in type.
    Is,
    /// The condition `_takes_both(step)`: whether a lambda has two parameters.
    TakesBoth,
}

impl Intrinsic {
    fn named(name: &str) -> Option<Self> {
        Some(match name {
            "yield" => Self::Yield,
            "fail" => Self::Fail,
            "missing" => Self::Missing,
            "_at" => Self::At,
            "_values" => Self::Values,
            "_given" => Self::Given,
            "_is" => Self::Is,
            "_takes_both" => Self::TakesBoth,
            _ => return None,
        })
    }
}

impl Checker {
    /// The value of a condition that the types of an instance decide.
    pub(super) fn static_condition(&mut self, condition: &ast::Expr) -> Option<bool> {
        let (intrinsic, arguments) = match &condition.kind {
            _ if !self.in_library() => return None,
            ast::ExprKind::Unary(ast::UnaryOp::Not, inner) => {
                return self.static_condition(inner).map(|it| !it);
            }
            ast::ExprKind::Call(name, arguments) => (Intrinsic::named(&name.text)?, arguments),
            _ => return None,
        };
        let (subject, others) = arguments.split_first()?;
        let ast::ExprKind::Name(subject) = &subject.kind else { return None };
        let ty = self.program.variables[self.context.scope.get(subject)?].ty;
        match (intrinsic, self.program.types.kind(ty), others) {
            (Intrinsic::Given, kind, []) => Some(kind != Kind::Nothing),
            (Intrinsic::TakesBoth, Kind::Lambda(types), []) => Some(types.len() == 3),
            (Intrinsic::Is, _, [wanted]) => Some(self.is_of_type(ty, wanted)),
            _ => None,
        }
    }

    fn is_of_type(&mut self, ty: Type, wanted: &ast::Expr) -> bool {
        if let ast::ExprKind::Name(name) = &wanted.kind
            && let Some(builtin) = BuiltinType::named(name)
        {
            return builtin.includes(&self.program.types, ty);
        }
        let error =
            Diagnostic::error("name::unknown_type", "`_is` takes the name of a built-in type");
        self.report(error.label(wanted.span, "not a type"));
        false
    }

    /// The call of a lambda parameter or an intrinsic, if this is one.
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
        let intrinsic = Intrinsic::named(&name.text)?;
        Some(match (intrinsic, written) {
            (Intrinsic::Yield, [item]) => {
                Expr::new(ExprKind::Yield(Box::new(self.value(item))), Type::NOTHING, span)
            }
            (Intrinsic::Fail | Intrinsic::Missing, _) => {
                let texts = written.iter().map(|text| self.expect(text, Type::STR)).collect();
                Expr::new(
                    ExprKind::Fail { texts, is_look_up: intrinsic == Intrinsic::Missing },
                    Type::NEVER,
                    span,
                )
            }
            (Intrinsic::At, [base, index]) => {
                let base = self.value(base);
                let index = self.expect(index, Type::INT);
                let item = self.stored_item(base.ty);
                accessed(base, Access::Stored(Box::new(index)), item, span)
            }
            (Intrinsic::Values, [collection]) => {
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

#[cfg(test)]
mod tests {
    use sim_source::SourceId;

    use super::*;
    use crate::check::signatures::TypeArguments;

    #[test]
    fn is_refuses_a_name_that_is_no_type() {
        for (name, errors) in [("list", &[][..]), ("lsit", &["name::unknown_type"])] {
            let text = format!("let xs = [1]\nif _is(xs, {name}) {{}} else {{ unknown }}");
            let mut checker = Checker::default();
            checker.context.library = Some(TypeArguments::default());
            checker.top_level(&sim_syntax::parse(SourceId::LIBRARY, &text).unwrap());
            let first: Vec<_> = checker.diagnostics.iter().map(|it| it.code).take(1).collect();
            assert_eq!(first, errors);
        }
    }
}
