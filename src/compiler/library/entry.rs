//! A built-in as the build script hands it to the crate.

use serde::{Deserialize, Serialize};

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Entry<'a> {
    pub name: &'a str,
    pub topic: &'a str,
    /// The `##` lines above it, and the `#:` lines after those.
    pub manual: &'a str,
    pub attributes: &'a str,
    /// `name(parameters) -> result`, as written.
    pub heading: &'a str,
    pub is_generator: bool,
    /// Its packed syntax tree, without the statements and with them.
    pub signature: &'a [u8],
    pub function: &'a [u8],
}
