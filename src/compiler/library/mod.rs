//! The built-ins, each defined once, in sim: signature, description, example and body.
//!
//! `##` lines above a function are its manual, `#:` lines its attributes, and `#!` names a file's
//! topic. `build.rs` parses the files, and a definition is unpacked when a program needs it.

pub(crate) mod classes;
mod definition;
mod entry;
mod files;
pub mod manual;
pub(crate) mod primitive;
pub(crate) mod shapes;

use std::sync::OnceLock;

use hashbrown::HashMap;
use smallvec::SmallVec;

pub use self::definition::Definition;
pub use self::entry::{Bulk, InPlace};
pub use self::files::FILES;

/// One way to call a name: a definition itself, or the participle derived from a verb.
#[derive(Clone, Copy, Debug)]
pub struct Overload {
    pub definition: &'static Definition,
    pub is_participle: bool,
}

/// Most names have one.
type Overloads = SmallVec<[Overload; 1]>;

impl Overload {
    pub fn name(self) -> &'static str {
        self.definition.participle().filter(|_| self.is_participle).unwrap_or(self.definition.name)
    }

    pub fn is_verb(self) -> bool {
        self.definition.is_verb() && !self.is_participle
    }
}

pub fn definitions() -> &'static [Definition] {
    static ALL: OnceLock<Vec<Definition>> = OnceLock::new();
    ALL.get_or_init(|| Definition::unpack_all(include_bytes!(concat!(env!("OUT_DIR"), "/library"))))
}

fn index() -> &'static HashMap<&'static str, Overloads> {
    static INDEX: OnceLock<HashMap<&str, Overloads>> = OnceLock::new();
    INDEX.get_or_init(|| {
        let mut index: HashMap<&str, Overloads> = HashMap::with_capacity(256);
        for definition in definitions().iter().filter(|it| it.described().is_none()) {
            let participle = definition.participle().map(|_| true);
            for is_participle in [false].into_iter().chain(participle) {
                let overload = Overload { definition, is_participle };
                index.entry(overload.name()).or_default().push(overload);
            }
        }
        index
    })
}

/// The ways to call a name, in the order in which they are tried. Private names start with `_`.
pub fn overloads(name: &str) -> &'static [Overload] {
    index().get(name).map_or(&[], Overloads::as_slice)
}

/// Every built-in function that a program can call, sorted.
pub fn function_names() -> Vec<&'static str> {
    let defined = index().keys().copied().filter(|name| !name.starts_with('_'));
    let mut names: Vec<_> = defined.chain(["print", "show", "found", "exit"]).collect();
    names.sort_unstable();
    names
}
