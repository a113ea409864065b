//! Types, and their unification.

use std::rc::Rc;

use hashbrown::HashMap;
use smallvec::{SmallVec, smallvec};

pub const MAX_TYPE_DEPTH: usize = 32;
pub const MAX_TYPE_PARTS: usize = 1000;
/// Inference can build a type far past the limits before they are checked, so walks are bounded.
const FUEL: usize = 8 * MAX_TYPE_PARTS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Type(u32);

impl Type {
    pub const INT: Self = Self(0);
    pub const BOOL: Self = Self(1);
    pub const CHAR: Self = Self(2);
    pub const STR: Self = Self(3);
    pub const POS: Self = Self(4);
    pub const DIR: Self = Self(5);
    /// Of a statement, or a call that gives nothing.
    pub const NOTHING: Self = Self(6);
    /// Of code that does not reach its end.
    pub const NEVER: Self = Self(7);
    /// Of code with an error. It fits everything, so that one mistake gives one message.
    pub const ERROR: Self = Self(8);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Container {
    List,
    Ring,
    Grid,
    Die,
    Set,
    Heap,
}

impl Container {
    pub const ALL: [Self; 6] =
        [Self::List, Self::Ring, Self::Grid, Self::Die, Self::Set, Self::Heap];

    pub fn name(self) -> &'static str {
        ["list", "ring", "grid", "die", "set", "heap"][self as usize]
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|container| container.name() == name)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Int,
    Bool,
    Char,
    Str,
    Pos,
    Dir,
    Nothing,
    Never,
    Error,
    Of(Container, Type),
    Dict(Type, Type),
    Tuple(Rc<[Type]>),
    Struct(usize),
    /// The parameters' types, and then the result's.
    Lambda(Rc<[Type]>),
    Unknown,
}

/// A few types from inside another.
type Inner = SmallVec<[Type; 4]>;

#[derive(Clone, Debug)]
pub struct StructType {
    pub name: String,
    pub fields: Vec<(String, Type)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Excess {
    Depth,
    Parts,
}

/// A point to which unifications can be undone.
#[derive(Clone, Copy)]
pub struct Mark {
    trail: usize,
    types: usize,
}

#[derive(Clone, Debug)]
pub struct Types {
    kinds: Vec<Kind>,
    /// For an unknown type, the type that it turned out to be.
    links: Vec<Option<Type>>,
    trail: Vec<Type>,
    interned: HashMap<Kind, Type>,
    pub structs: Vec<StructType>,
}

impl Default for Types {
    fn default() -> Self {
        use Kind::{Bool, Char, Dir, Error, Int, Never, Nothing, Pos, Str};
        let kinds = vec![Int, Bool, Char, Str, Pos, Dir, Nothing, Never, Error];
        let links = vec![None; kinds.len()];
        Self { kinds, links, trail: Vec::new(), interned: HashMap::new(), structs: Vec::new() }
    }
}

impl Types {
    pub fn unknown(&mut self) -> Type {
        self.push(Kind::Unknown)
    }

    fn push(&mut self, kind: Kind) -> Type {
        self.kinds.push(kind);
        self.links.push(None);
        Type(self.kinds.len() as u32 - 1)
    }

    pub fn compound(&mut self, kind: Kind) -> Type {
        if let Some(&ty) = self.interned.get(&kind) {
            return ty;
        }
        let ty = self.push(kind.clone());
        self.interned.insert(kind, ty);
        ty
    }

    pub fn of(&mut self, container: Container, item: Type) -> Type {
        self.compound(Kind::Of(container, item))
    }

    pub fn list(&mut self, item: Type) -> Type {
        self.of(Container::List, item)
    }

    pub fn tuple(&mut self, parts: impl IntoIterator<Item = Type>) -> Type {
        self.compound(Kind::Tuple(parts.into_iter().collect()))
    }

    /// The type with what is known of its outermost level filled in.
    pub fn head(&self, mut ty: Type) -> Type {
        while let Some(linked) = self.links[ty.0 as usize] {
            ty = linked;
        }
        ty
    }

    pub fn kind(&self, ty: Type) -> Kind {
        self.kinds[self.head(ty).0 as usize].clone()
    }

    /// The type of the items of a list, ring, set, heap or str, or the values of a grid or die.
    pub fn item(&self, ty: Type) -> Option<Type> {
        match self.kind(ty) {
            Kind::Str => Some(Type::CHAR),
            Kind::Of(_, item) => Some(item),
            _ => None,
        }
    }

    pub fn container(&self, ty: Type) -> Option<Container> {
        if let Kind::Of(container, _) = self.kind(ty) { Some(container) } else { None }
    }

    /// Whether `for` gets positions from it that each have a value.
    pub(super) fn walks_positions(&self, collection: Type) -> bool {
        match self.kind(collection) {
            Kind::Dict(key, _) => self.head(key) == Type::POS,
            kind => matches!(kind, Kind::Of(Container::Grid, _)),
        }
    }

    /// The types that lie side by side in a pos, tuple, struct or die.
    pub fn parts(&self, ty: Type) -> Option<Vec<Type>> {
        match self.kind(ty) {
            Kind::Pos => Some(vec![Type::INT; 2]),
            Kind::Tuple(_) | Kind::Struct(_) | Kind::Of(Container::Die, _) => {
                Some(self.expanded(ty).into_vec())
            }
            _ => None,
        }
    }

    fn arguments(&self, ty: Type) -> Inner {
        match self.kind(ty) {
            Kind::Of(_, item) => smallvec![item],
            Kind::Dict(key, value) => smallvec![key, value],
            Kind::Tuple(parts) | Kind::Lambda(parts) => Inner::from_slice(&parts),
            _ => Inner::new(),
        }
    }

    /// The types one level down, as a value holds them.
    fn expanded(&self, ty: Type) -> Inner {
        match self.kind(ty) {
            Kind::Struct(id) => self.structs[id].fields.iter().map(|field| field.1).collect(),
            Kind::Of(Container::Die, face) => smallvec![face; 6],
            _ => self.arguments(ty),
        }
    }

    /// One id for all equal types, once nothing in them is unknown.
    pub fn canonical(&mut self, ty: Type) -> Type {
        let inner: Inner = self.arguments(ty).into_iter().map(|ty| self.canonical(ty)).collect();
        match self.kind(ty) {
            Kind::Of(container, _) => self.of(container, inner[0]),
            Kind::Dict(..) => self.compound(Kind::Dict(inner[0], inner[1])),
            Kind::Tuple(_) => self.tuple(inner),
            Kind::Lambda(_) => self.compound(Kind::Lambda(inner[..].into())),
            _ => self.head(ty),
        }
    }

    pub fn mark(&self) -> Mark {
        Mark { trail: self.trail.len(), types: self.kinds.len() }
    }

    /// How many unknown types have been decided.
    pub fn decisions(&self) -> usize {
        self.trail.len()
    }

    pub fn undo(&mut self, mark: Mark) {
        for ty in self.trail.drain(mark.trail..) {
            self.links[ty.0 as usize] = None;
        }
    }

    /// Like [`Self::undo`], but types that were made since the mark stay decided.
    pub fn undo_older(&mut self, mark: Mark) {
        for ty in self.trail.drain(mark.trail..).filter(|ty| (ty.0 as usize) < mark.types) {
            self.links[ty.0 as usize] = None;
        }
    }

    /// Whether a type that was unknown at the mark has been decided since.
    pub fn decided_since(&self, mark: Mark) -> bool {
        self.trail[mark.trail..].iter().any(|ty| (ty.0 as usize) < mark.types)
    }

    /// Makes two types the same, or changes nothing and gives false.
    pub fn unify(&mut self, a: Type, b: Type) -> bool {
        let mark = self.mark();
        let unified = self.unify_within(a, b, &mut (64 * FUEL));
        if !unified {
            self.undo(mark);
        }
        unified
    }

    fn unify_within(&mut self, a: Type, b: Type, fuel: &mut usize) -> bool {
        let (a, b) = (self.head(a), self.head(b));
        if a == b {
            return true;
        }
        let Some(left) = fuel.checked_sub(64) else { return false };
        *fuel = left;
        match (self.kind(a), self.kind(b)) {
            (Kind::Unknown, Kind::Unknown) => self.link(a.max(b), a.min(b)),
            (Kind::Unknown, _) => self.link(a, b),
            (_, Kind::Unknown) => self.link(b, a),
            (Kind::Error, _) | (_, Kind::Error) => true,
            (Kind::Of(x, _), Kind::Of(y, _)) if x != y => false,
            (Kind::Of(..), Kind::Of(..))
            | (Kind::Dict(..), Kind::Dict(..))
            | (Kind::Tuple(_), Kind::Tuple(_))
            | (Kind::Lambda(_), Kind::Lambda(_)) => {
                let xs = self.arguments(a);
                let ys = self.arguments(b);
                xs.len() == ys.len()
                    && xs.iter().zip(ys).all(|(&x, y)| self.unify_within(x, y, fuel))
            }
            _ => false,
        }
    }

    fn link(&mut self, unknown: Type, ty: Type) -> bool {
        if self.contains(ty, |inner| inner == unknown) {
            return false;
        }
        self.links[unknown.0 as usize] = Some(ty);
        self.trail.push(unknown);
        true
    }

    /// Whether the type or one inside it passes the test. One too large to search counts too.
    pub fn contains(&self, ty: Type, test: impl Fn(Type) -> bool) -> bool {
        let mut waiting: Inner = smallvec![ty];
        for _ in 0..FUEL {
            let Some(next) = waiting.pop() else { return false };
            if test(self.head(next)) {
                return true;
            }
            waiting.extend(self.arguments(next));
        }
        true
    }

    pub fn is_open(&self, ty: Type) -> bool {
        self.contains(ty, |inner| self.kind(inner) == Kind::Unknown)
    }

    /// Whether two types without unknown parts are the same.
    pub fn are_equal(&self, a: Type, b: Type) -> bool {
        let is_same_outside = match (self.kind(a), self.kind(b)) {
            (Kind::Of(x, _), Kind::Of(y, _)) => x == y,
            (Kind::Tuple(xs), Kind::Tuple(ys)) => xs.len() == ys.len(),
            (Kind::Dict(..), Kind::Dict(..)) => true,
            (x, y) => x == y,
        };
        is_same_outside
            && self
                .arguments(a)
                .into_iter()
                .zip(self.arguments(b))
                .all(|(x, y)| self.are_equal(x, y))
    }

    /// Turns what is unknown in a type into the error type. The type must be within the limits.
    pub fn poison(&mut self, ty: Type) {
        if self.kind(ty) == Kind::Unknown {
            self.unify(ty, Type::ERROR);
        }
        for inner in self.arguments(ty) {
            self.poison(inner);
        }
    }

    pub fn has_error(&self, ty: Type) -> bool {
        self.contains(ty, |inner| inner == Type::ERROR)
    }

    pub fn holds_itself(&self, ty: Type) -> bool {
        let mut waiting = self.expanded(ty);
        let mut seen = hashbrown::HashSet::new();
        while let Some(next) = waiting.pop().filter(|_| seen.len() < FUEL) {
            if seen.insert(next) {
                waiting.extend(self.expanded(next));
            }
        }
        seen.contains(&ty)
    }

    /// The limit that a type is past, if any. A die counts as its six faces.
    pub fn excess(&self, ty: Type) -> Option<Excess> {
        let mut waiting = vec![(ty, 1)];
        let mut parts = 0;
        while let Some((next, depth)) = waiting.pop() {
            let inner = self.expanded(next);
            parts += usize::from(inner.is_empty());
            if depth > MAX_TYPE_DEPTH && !inner.is_empty() {
                return Some(Excess::Depth);
            } else if parts + waiting.len() > MAX_TYPE_PARTS {
                return Some(Excess::Parts);
            }
            waiting.extend(inner.into_iter().map(|ty| (ty, depth + 1)));
        }
        None
    }

    /// The type as a program would write it, with `_` for what is unknown, and shortened.
    pub fn name(&self, ty: Type) -> String {
        self.name_with(ty, "_")
    }

    /// The same, with `unknown` for what is unknown.
    pub fn name_with(&self, ty: Type, unknown: &str) -> String {
        let mut text = String::new();
        self.write_name(ty, unknown, &mut text);
        text
    }

    fn write_name(&self, ty: Type, unknown: &str, text: &mut String) {
        let (open, close) = match self.kind(ty) {
            Kind::Of(container, _) => (format!("{}[", container.name()), "]"),
            Kind::Dict(..) => ("dict[".to_owned(), "]"),
            Kind::Tuple(_) => ("(".to_owned(), ")"),
            Kind::Struct(id) => return text.push_str(&self.structs[id].name),
            Kind::Lambda(_) => return text.push_str("lambda"),
            Kind::Unknown => return text.push_str(unknown),
            _ => {
                let names = ["int", "bool", "char", "str", "pos", "dir", "nothing", "nothing", "_"];
                return text.push_str(names[self.head(ty).0 as usize]);
            }
        };
        text.push_str(&open);
        for (i, inner) in self.arguments(ty).into_iter().enumerate() {
            text.push_str(if i == 0 { "" } else { ", " });
            if text.len() > 80 {
                text.push('…');
                break;
            }
            self.write_name(inner, unknown, text);
        }
        text.push_str(close);
    }

    /// `an int`, `a list[pos]`, `a tuple (int, char)`.
    pub fn a(&self, ty: Type) -> String {
        let name = self.name(ty);
        match self.kind(ty) {
            Kind::Nothing | Kind::Never => name,
            Kind::Unknown => "a value of unknown type".to_owned(),
            Kind::Tuple(_) => format!("a tuple {name}"),
            _ if name.starts_with(['i', 'A', 'E', 'I', 'O']) => format!("an {name}"),
            _ => format!("a {name}"),
        }
    }
}
