//! The one shape that every error and warning takes, from any stage.

mod json;
mod render;
mod shape;
mod snippet;
#[cfg(test)]
mod tests;
mod wording;

pub use self::shape::{Diagnostic, InputExcerpt, Label, MAX_ERRORS, Severity};
pub use self::wording::{counted, shorten, suggest};
