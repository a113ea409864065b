//! The types in the library's signatures, which have parameters and stand for several kinds.

use sim_syntax::ast::{Parameter, TypeName, TypeNameKind};

use super::annotations::BuiltinType;
use super::types::{Container, Kind, Type, Types};
use crate::library::classes::Class;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    No,
    /// It depends on a type that is not yet known.
    Undecided,
    Yes,
}

/// What the one-letter type parameters of a call stand for.
#[derive(Clone, Debug, Default)]
pub(super) struct TypeArguments(smallvec::SmallVec<[(u8, Type); 4]>);

/// What a name in a signature's type stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Head {
    /// One letter, such as `T`.
    Parameter(u8),
    Class(Class),
    Builtin(BuiltinType),
}

/// The outermost name of a type, past any `&`. None for a tuple or a lambda.
pub(super) fn head(written: &TypeName) -> Option<Head> {
    match &written.kind {
        TypeNameKind::Named(name, _) => match name.text.as_bytes() {
            &[letter] => Some(Head::Parameter(letter)),
            _ => BuiltinType::named(&name.text)
                .map(Head::Builtin)
                .or_else(|| Class::named(&name.text).map(Head::Class)),
        },
        TypeNameKind::Place(inner) => head(inner),
        TypeNameKind::Tuple(_) | TypeNameKind::Lambda(..) => None,
    }
}

pub(super) fn is_class(written: &TypeName, class: Class) -> bool {
    head(written) == Some(Head::Class(class))
}

/// Whether it is a collection of collections of any kind.
pub(super) fn holds_items(written: &TypeName) -> bool {
    matches!(&written.kind, TypeNameKind::Named(_, inner) if inner.iter().any(|it| is_class(it, Class::Items)))
}

pub(super) fn takes_lambda(written: &TypeName) -> bool {
    matches!(written.kind, TypeNameKind::Lambda(..)) || is_class(written, Class::Step)
}

/// The `T` of `many[T]`.
pub(super) fn repeated_item(written: &TypeName) -> Option<&TypeName> {
    match &written.kind {
        TypeNameKind::Named(_, inner) if is_class(written, Class::Many) => inner.first(),
        _ => None,
    }
}

pub(super) fn annotation(parameter: &Parameter) -> &TypeName {
    parameter.annotation.as_ref().expect("the library's parameters have types")
}

/// The item type, if a participle for lists and rings is given a set, a heap or a str.
pub(super) fn listed_item(types: &Types, written: &TypeName, actual: Type) -> Option<Type> {
    let is_listed =
        matches!(types.kind(actual), Kind::Str | Kind::Of(Container::Set | Container::Heap, _));
    types.item(actual).filter(|_| is_listed && is_class(written, Class::Sequence))
}

impl TypeArguments {
    /// The type that is written, with a fresh unknown for each parameter not yet seen.
    pub fn instantiate(&mut self, types: &mut Types, written: &TypeName) -> Type {
        let mut all = |types: &mut Types, all: &[TypeName]| -> Vec<Type> {
            all.iter().map(|it| self.instantiate(types, it)).collect()
        };
        match &written.kind {
            TypeNameKind::Tuple(parts) => {
                let parts = all(types, parts);
                types.tuple(parts)
            }
            TypeNameKind::Named(_, arguments) => {
                match (head(written), &all(types, arguments)[..]) {
                    (Some(Head::Parameter(letter)), []) => self.parameter(types, letter),
                    (Some(Head::Builtin(BuiltinType::Dict)), &[key, value]) => {
                        types.compound(Kind::Dict(key, value))
                    }
                    (Some(Head::Builtin(BuiltinType::Of(container))), &[item]) => {
                        types.of(container, item)
                    }
                    (Some(Head::Builtin(BuiltinType::Simple(ty))), _) => ty,
                    _ => types.unknown(),
                }
            }
            TypeNameKind::Place(inner) => self.instantiate(types, inner),
            TypeNameKind::Lambda(..) => types.unknown(),
        }
    }

    fn parameter(&mut self, types: &mut Types, letter: u8) -> Type {
        self.0.iter().find(|known| known.0 == letter).map(|known| known.1).unwrap_or_else(|| {
            let ty = types.unknown();
            self.0.push((letter, ty));
            ty
        })
    }

    /// Whether a type fits what is written. The caller undoes the unifications if not.
    pub fn fit(&mut self, types: &mut Types, written: &TypeName, actual: Type) -> Fit {
        use Container::{Die, Grid, List, Ring};
        let arguments = match (&written.kind, types.kind(actual)) {
            (_, Kind::Error) => return Fit::Yes,
            (TypeNameKind::Place(inner), _) => return self.fit(types, inner, actual),
            (TypeNameKind::Lambda(parameters, result), Kind::Lambda(actual))
                if parameters.len() + 1 == actual.len() =>
            {
                return self.fit_all(types, parameters.iter().chain([&**result]), &actual);
            }
            (TypeNameKind::Lambda(..), _) => return Fit::No,
            (TypeNameKind::Named(_, arguments), _) => arguments,
            (TypeNameKind::Tuple(_), _) => return self.fit_exactly(types, written, actual),
        };
        let class = match (head(written), types.kind(actual)) {
            (
                Some(Head::Builtin(BuiltinType::Of(List)) | Head::Class(Class::Many)),
                Kind::Of(List, item),
            ) => return self.fit_all(types, arguments, &[item]),
            (Some(Head::Class(class)), _) if class != Class::Many => class,
            _ => return self.fit_exactly(types, written, actual),
        };
        let inner = match (class, types.kind(actual)) {
            (_, Kind::Unknown) => return Fit::Undecided,
            (Class::Sequence, Kind::Of(List | Ring, item)) | (Class::Values, Kind::Of(_, item)) => {
                vec![item]
            }
            (Class::Items, Kind::Of(container, item)) if container != Grid && container != Die => {
                vec![item]
            }
            (Class::Stored, Kind::Of(container, item)) if container != Die => vec![item],
            (Class::Items | Class::Values | Class::Stored, Kind::Str) => vec![Type::CHAR],
            (Class::Stored, Kind::Dict(key, value)) => vec![types.tuple([key, value])],
            (Class::Keyed, Kind::Of(List | Ring, item)) => vec![Type::INT, item],
            (Class::Keyed, Kind::Str) => vec![Type::INT, Type::CHAR],
            (Class::Keyed, Kind::Of(Grid, cell)) => vec![Type::POS, cell],
            (Class::Keyed, Kind::Dict(key, value)) => vec![key, value],
            (Class::Text, Kind::Str | Kind::Char)
            | (Class::Offset, Kind::Pos | Kind::Dir)
            | (Class::Starts, Kind::Pos)
            | (Class::Step, Kind::Lambda(_)) => vec![],
            (Class::Starts, Kind::Of(List, item)) if types.unify(item, Type::POS) => vec![],
            (Class::Offsets, Kind::Of(List, item)) => match types.kind(item) {
                Kind::Pos | Kind::Dir | Kind::Error => vec![],
                Kind::Unknown => return Fit::Undecided,
                _ => return Fit::No,
            },
            _ => return Fit::No,
        };
        self.fit_all(types, arguments, &inner)
    }

    fn fit_all<'a>(
        &mut self,
        types: &mut Types,
        written: impl IntoIterator<Item = &'a TypeName>,
        actual: &[Type],
    ) -> Fit {
        written
            .into_iter()
            .zip(actual)
            .map(|(written, &actual)| self.fit(types, written, actual))
            .min()
            .unwrap_or(Fit::Yes)
    }

    fn fit_exactly(&mut self, types: &mut Types, written: &TypeName, actual: Type) -> Fit {
        let expected = self.instantiate(types, written);
        match types.kind(actual) {
            Kind::Unknown if holds_items(written) => Fit::Undecided,
            _ if types.unify(expected, actual) => Fit::Yes,
            _ => Fit::No,
        }
    }

    /// What a parameter takes, in words.
    pub fn describe(&mut self, types: &mut Types, written: &TypeName) -> String {
        let outer = match head(written) {
            Some(Head::Class(class)) => class.meaning(),
            Some(Head::Builtin(BuiltinType::Of(Container::List))) => Some("a list"),
            _ => None,
        };
        match (&written.kind, outer) {
            (TypeNameKind::Place(inner), _) => self.describe(types, inner),
            (TypeNameKind::Lambda(..), _) => "a lambda, as in `x => ...`".to_owned(),
            (TypeNameKind::Named(_, inner), Some(outer)) => match inner.last() {
                Some(item) if is_class(item, Class::Items) => format!("{outer} of lists or strs"),
                Some(item)
                    if let item = self.instantiate(types, item)
                        && types.kind(item) != Kind::Unknown =>
                {
                    format!("{outer} of {}", types.name(item))
                }
                _ => outer.to_owned(),
            },
            (kind, _) => {
                let ty = self.instantiate(types, written);
                let is_parameter = matches!(head(written), Some(Head::Parameter(_)));
                match kind {
                    TypeNameKind::Named(name, _) if types.is_open(ty) && !is_parameter => {
                        format!("a {}", name.text)
                    }
                    _ => types.a(ty),
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_known(written: &TypeName) -> bool {
        match &written.kind {
            TypeNameKind::Named(_, inner) => head(written).is_some() && inner.iter().all(is_known),
            TypeNameKind::Tuple(parts) => parts.iter().all(is_known),
            TypeNameKind::Lambda(inputs, result) => inputs.iter().all(is_known) && is_known(result),
            TypeNameKind::Place(inner) => is_known(inner),
        }
    }

    /// A misspelt name would otherwise fit any type.
    #[test]
    fn every_type_in_a_signature_is_known() {
        for definition in crate::library::definitions() {
            let signature = definition.signature();
            let mut types = signature.parameters.iter().map(annotation).chain(&signature.result);
            assert!(types.all(is_known), "{}", definition.name);
        }
    }
}
