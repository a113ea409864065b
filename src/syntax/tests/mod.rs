//! Tests of the parser, a file a topic.

mod dump;
mod errors;
mod grammar;
mod limits;
mod mutation;
mod recovery;

use sim_source::Sources;
use sim_source::diagnostic::Diagnostic;

use super::{ast, parse};

/// The stack that callers give the parser.
const STACK_BYTES: usize = 256 << 20;

fn parsed(text: &str) -> (Sources, Result<ast::Block, Vec<Diagnostic>>) {
    let mut sources = Sources::default();
    let source = sources.add("test.sim", text);
    (sources, parse(source, text))
}

/// The errors of `text`, as a person sees them.
fn rendered(text: &str) -> String {
    let (sources, result) = parsed(text);
    result.err().iter().flatten().map(|error| error.render(&sources, false)).collect()
}
