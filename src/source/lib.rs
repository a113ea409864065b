//! What every stage shares: source texts, spans into them, and diagnostics.
#![deny(clippy::unwrap_used)]

pub mod diagnostic;
mod span;
pub mod text;

pub use self::span::{Source, SourceId, Sources, Span};
