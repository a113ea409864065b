//! One function of the library's text, with its attributes.

use std::ops::Range;
use std::sync::OnceLock;

use sim_source::Span;
use sim_syntax::ast;

use super::FILES;
use super::entry::{Entry, Texts};
use super::primitive::Primitive;

const PACKED: &str = "the build script packs the same types";

#[derive(Debug)]
pub struct Definition {
    /// Its place among all definitions.
    pub number: usize,
    pub name: &'static str,
    entry: Entry<'static>,
    signature: OnceLock<Box<ast::Function>>,
    function: OnceLock<Box<ast::Function>>,
}

impl Definition {
    pub(super) fn unpack_all(packed: &'static [u8]) -> Vec<Self> {
        let (count, mut packed) = postcard::take_from_bytes(packed).expect(PACKED);
        let mut all = Vec::with_capacity(count);
        for number in 0..count {
            let entry: Entry;
            (entry, packed) = postcard::take_from_bytes(packed).expect(PACKED);
            all.push(Self {
                number,
                name: entry.name,
                entry,
                signature: OnceLock::new(),
                function: OnceLock::new(),
            });
        }
        all
    }

    fn texts(&self) -> Texts<'static> {
        postcard::from_bytes(self.entry.texts).expect(PACKED)
    }

    pub fn topic(&self) -> &'static str {
        self.texts().topic
    }

    /// `name(parameters) -> result`, as written.
    pub fn heading(&self) -> &'static str {
        self.texts().heading
    }

    /// Which of the [`FILES`] it is in, and the bytes of its name there.
    pub fn location(&self) -> (usize, Range<usize>) {
        let mut start = self.signature().name.span.start as usize;
        let mut file = 0;
        while start >= FILES[file].1.len() {
            start -= FILES[file].1.len();
            file += 1;
        }
        (file, start..start + self.name.len())
    }

    /// The text of a part of its signature.
    pub fn text_in_heading(&self, span: Span) -> &'static str {
        let start = self.signature().name.span.start;
        &self.heading()[(span.start - start) as usize..(span.end - start) as usize]
    }

    /// The function without its body, which choosing among overloads does not need.
    pub fn signature(&self) -> &ast::Function {
        self.signature.get_or_init(|| postcard::from_bytes(self.entry.signature).expect(PACKED))
    }

    pub fn function(&self) -> &ast::Function {
        self.function.get_or_init(|| postcard::from_bytes(self.entry.function).expect(PACKED))
    }

    /// The lines of its manual entry; none if it shares the entry of an overload before it.
    pub fn manual(&self) -> impl Iterator<Item = &'static str> + use<> {
        let lines = self.texts().comment.lines().filter_map(|line| line.strip_prefix("##"));
        lines.map(|line| line.strip_prefix(' ').unwrap_or(line))
    }

    /// Whether it changes its first argument in place.
    pub fn is_verb(&self) -> bool {
        self.entry.is_verb
    }

    /// Whether it gives its list item by item. It then has one `yield`, where the code that
    /// takes the items is put.
    pub fn is_generator(&self) -> bool {
        self.entry.is_generator
    }

    /// The name under which a verb gives a changed copy instead.
    pub fn participle(&self) -> Option<&'static str> {
        self.entry.attributes.participle
    }

    /// For an entry that only the manual has, how it is written.
    pub fn described(&self) -> Option<&'static str> {
        self.entry.attributes.described
    }

    /// Other names that lead to its manual entry.
    pub fn aliases(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.entry.attributes.aliases.unwrap_or("").split_whitespace()
    }

    /// Whether it is a special case that the manual leaves out.
    pub fn is_hidden(&self) -> bool {
        self.name.starts_with('_') || self.entry.attributes.is_hidden
    }

    /// Whether the lowering implements it.
    pub fn is_primitive(&self) -> bool {
        self.primitive().is_some()
    }

    pub fn primitive(&self) -> Option<Primitive> {
        self.entry.attributes.primitive
    }

    pub fn in_place(&self) -> Option<super::InPlace> {
        self.entry.attributes.in_place
    }

    /// Whether it gives one item for each of its first argument.
    pub fn keeps_length(&self) -> bool {
        self.entry.attributes.keeps_length
    }

    pub fn bulk(&self) -> Option<super::Bulk> {
        self.entry.attributes.bulk
    }

    /// Whether it gives the keys of a dict, for which the dict itself can often stand.
    pub fn lists_keys(&self) -> bool {
        self.entry.attributes.lists_keys
    }

    /// Whether it is a look-up that may find nothing.
    pub fn is_partial(&self) -> bool {
        self.entry.attributes.is_partial
    }

    /// Whether, as a verb on a missing dict key, it starts from an empty collection.
    pub fn starts_empty(&self) -> bool {
        self.entry.attributes.starts_empty
    }

    /// Whether it uses random numbers.
    pub fn is_random(&self) -> bool {
        self.entry.attributes.is_random
    }

    pub fn lambda_may_be_random(&self) -> bool {
        self.entry.attributes.lambda_may_be_random
    }

    /// Whether a `for` loop may run between the calls of its lambda.
    pub fn is_lazy(&self) -> bool {
        self.entry.attributes.is_lazy
    }

    /// Whether it is a generator whose list can never be built.
    pub fn is_endless(&self) -> bool {
        self.entry.attributes.is_endless
    }

    /// Whether it walks a comprehension without brackets only until it knows its answer.
    pub fn stops_early(&self) -> bool {
        self.entry.attributes.stops_early
    }

    /// Whether it is tried only if no overload before it fits. A signature that is added to a
    /// released name is, so that it makes no call ambiguous.
    pub fn is_fallback(&self) -> bool {
        self.entry.attributes.is_fallback
    }

    /// Whether it costs as much as copying what its lambda reads, so that a loop which changes
    /// those variables should copy them rather than store every item first.
    pub fn snapshots(&self) -> bool {
        self.entry.attributes.snapshots
    }

    /// Whether, given a range, it gives evenly spaced numbers again.
    pub fn keeps_progression(&self) -> bool {
        self.entry.attributes.keeps_progression
    }
}
