//! A built-in as the build script hands it to the crate.

use serde::{Deserialize, Serialize};

use super::primitive::Primitive;

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Entry<'a> {
    pub name: &'a str,
    /// Its packed [`Texts`].
    pub texts: &'a [u8],
    #[serde(borrow)]
    pub attributes: Attributes<'a>,
    pub is_verb: bool,
    pub is_generator: bool,
    /// Its packed syntax tree, without the statements and with them.
    pub signature: &'a [u8],
    pub function: &'a [u8],
}

/// What only the manual and messages need.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Texts<'a> {
    pub topic: &'a str,
    /// The comment lines above it.
    pub comment: &'a str,
    /// `name(parameters) -> result`, as written.
    pub heading: &'a str,
}

/// What its `#:` lines say. The methods of `Definition` explain each.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Attributes<'a> {
    pub participle: Option<&'a str>,
    pub described: Option<&'a str>,
    pub aliases: Option<&'a str>,
    pub primitive: Option<Primitive>,
    pub is_hidden: bool,
    pub is_partial: bool,
    pub starts_empty: bool,
    pub is_random: bool,
    pub lambda_may_be_random: bool,
    pub is_lazy: bool,
    pub is_endless: bool,
    pub stops_early: bool,
    pub is_fallback: bool,
    pub snapshots: bool,
    pub keeps_progression: bool,
    pub in_place: Option<InPlace>,
    pub lists_keys: bool,
    pub keeps_length: bool,
    pub bulk: Option<Bulk>,
}

/// Which rectangles of a grid a verb can change where they lie.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum InPlace {
    Always,
    IfSquare,
}

/// What the runtime can do in a built-in's place, for many stored numbers.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Bulk {
    Sum,
    Min,
    Max,
    Count,
}
