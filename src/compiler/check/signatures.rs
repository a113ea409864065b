//! The types in the library's signatures, which have parameters and stand for several kinds.

use sim_syntax::ast::{TypeName, TypeNameKind};

use super::annotations::simple_type;
use super::types::{Container, Kind, Type, Types};

/// Names that stand for several types, each with how messages and the manual put it.
pub const CLASSES: [(&str, &str); 9] = [
    ("sequence", "a list or ring"),
    ("items", "a list, ring, set or str"),
    ("values", "a list, ring, set, str, grid or die"),
    ("keyed", "a list, ring, str, grid or dict"),
    ("text", "a str or a char"),
    ("offset", "a pos or a dir"),
    ("offsets", "a list of dirs or of offsets"),
    ("starts", "a pos or a list of them"),
    ("step", "a lambda, `to => bool` or `(from, to) => bool`"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    No,
    /// It depends on a type that is not yet known.
    Undecided,
    Yes,
}

/// What the one-letter type parameters of a call stand for.
#[derive(Clone, Debug, Default)]
pub(super) struct TypeArguments(Vec<(u8, Type)>);

pub(super) fn head_name(written: &TypeName) -> &str {
    match &written.kind {
        TypeNameKind::Named(name, _) => &name.text,
        TypeNameKind::Place(inner) => head_name(inner),
        TypeNameKind::Tuple(_) | TypeNameKind::Lambda(..) => "",
    }
}

/// Whether it is a collection of collections of any kind.
pub(super) fn holds_items(written: &TypeName) -> bool {
    matches!(&written.kind, TypeNameKind::Named(_, inner) if inner.iter().any(|it| head_name(it) == "items"))
}

pub(super) fn takes_lambda(written: &TypeName) -> bool {
    matches!(written.kind, TypeNameKind::Lambda(..)) || head_name(written) == "step"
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
            TypeNameKind::Named(name, arguments) => {
                match (name.text.as_bytes(), &all(types, arguments)[..]) {
                    (&[letter], []) => self.parameter(types, letter),
                    (b"dict", &[key, value]) => types.compound(Kind::Dict(key, value)),
                    (_, &[item]) if let Some(container) = Container::named(&name.text) => {
                        types.of(container, item)
                    }
                    _ => simple_type(&name.text).unwrap_or_else(|| types.unknown()),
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
        let (name, arguments) = match (&written.kind, types.kind(actual)) {
            (_, Kind::Error) => return Fit::Yes,
            (TypeNameKind::Place(inner), _) => return self.fit(types, inner, actual),
            (TypeNameKind::Lambda(parameters, result), Kind::Lambda(actual))
                if parameters.len() + 1 == actual.len() =>
            {
                return self.fit_all(types, parameters.iter().chain([&**result]), &actual);
            }
            (TypeNameKind::Lambda(..), _) => return Fit::No,
            (TypeNameKind::Named(name, arguments), _) => (name.text.as_str(), arguments),
            (TypeNameKind::Tuple(_), _) => return self.fit_exactly(types, written, actual),
        };
        let is_class = name == "stored" || CLASSES.iter().any(|class| class.0 == name);
        let inner = match (name, types.kind(actual)) {
            ("list" | "many", Kind::Of(List, item)) => vec![item],
            _ if !is_class => return self.fit_exactly(types, written, actual),
            (_, Kind::Unknown) => return Fit::Undecided,
            ("sequence", Kind::Of(List | Ring, item)) | ("values", Kind::Of(_, item)) => vec![item],
            ("items", Kind::Of(container, item)) if container != Grid && container != Die => {
                vec![item]
            }
            ("stored", Kind::Of(container, item)) if container != Die => vec![item],
            ("items" | "values" | "stored", Kind::Str) => vec![Type::CHAR],
            ("stored", Kind::Dict(key, value)) => vec![types.tuple([key, value])],
            ("keyed", Kind::Of(List | Ring, item)) => vec![Type::INT, item],
            ("keyed", Kind::Str) => vec![Type::INT, Type::CHAR],
            ("keyed", Kind::Of(Grid, cell)) => vec![Type::POS, cell],
            ("keyed", Kind::Dict(key, value)) => vec![key, value],
            ("text", Kind::Str | Kind::Char)
            | ("offset", Kind::Pos | Kind::Dir)
            | ("starts", Kind::Pos)
            | ("step", Kind::Lambda(_)) => vec![],
            ("starts", Kind::Of(List, item)) if types.unify(item, Type::POS) => vec![],
            ("offsets", Kind::Of(List, item)) => match types.kind(item) {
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
        let name = head_name(written);
        let class = CLASSES.iter().find(|class| class.0 == name);
        match (&written.kind, class) {
            (TypeNameKind::Place(inner), _) => self.describe(types, inner),
            (TypeNameKind::Lambda(..), _) => "a lambda, as in `x => ...`".to_owned(),
            (TypeNameKind::Named(_, inner), _) if class.is_some() || name == "list" => {
                let outer = class.map_or("a list", |class| class.1);
                let item =
                    inner.last().map(|item| (head_name(item), self.instantiate(types, item)));
                match item {
                    Some(("items", _)) => format!("{outer} of lists or strs"),
                    Some((_, item)) if types.kind(item) != Kind::Unknown => {
                        format!("{outer} of {}", types.name(item))
                    }
                    _ => outer.to_owned(),
                }
            }
            _ => {
                let ty = self.instantiate(types, written);
                if types.is_open(ty) && !name.is_empty() && name.len() > 1 {
                    format!("a {name}")
                } else {
                    types.a(ty)
                }
            }
        }
    }
}
