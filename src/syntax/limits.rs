//! The limits on a source, which keep every later stage's recursion shallow.

use sim_source::Span;
use sim_source::diagnostic::Diagnostic;

pub const MAX_SOURCE_BYTES: usize = 1 << 20;
pub(super) const MAX_NESTING: usize = 200;
pub(super) const MAX_CHAIN: usize = 1_000;
pub(super) const MAX_DEPTH: usize = 2_000;

pub(super) fn is_too_large(text: &str) -> bool {
    // A file within the limit can grow by half on its way from UTF-16, and `load` lets it pass.
    text.len() > MAX_SOURCE_BYTES && 2 * text.encode_utf16().count() > MAX_SOURCE_BYTES
}

pub(super) fn too_large(what: &str) -> Diagnostic {
    Diagnostic::error("limit::source_size", format!("{what} is larger than the limit of 1 MiB"))
        .help("keep data out of the program, and `read` it from the input")
}

pub(super) fn too_nested(span: Span) -> Diagnostic {
    Diagnostic::error("limit::nesting", "brackets and blocks are nested past the limit of 200")
        .label(span, "this opens level 201")
        .help("name the inner parts with `let`, or move them into a function")
}

pub(super) fn too_long(links: &str, span: Span) -> Diagnostic {
    Diagnostic::error("limit::chain", format!("a chain of {links} is past the limit of 1,000"))
        .label(span, "this is number 1,001")
        .help("split it into several statements, or loop over a list")
}

pub(super) fn too_deep(span: Span) -> Diagnostic {
    Diagnostic::error(
        "limit::depth",
        "nesting and chains together are past the depth limit of 2,000",
    )
    .label(span, "too deep from here on")
    .help("name the inner parts with `let`")
}
