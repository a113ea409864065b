//! From text to a syntax tree: tokens, then layout, then the grammar, then the tree.

#![deny(clippy::unwrap_used)]

pub mod ast;
mod build;
mod explain;
pub mod habits;
mod layout;
mod limits;
mod mistake;
#[cfg(test)]
mod tests;
mod token;

use pest::Parser;
use sim_grammar::{Grammar, Rule};
use sim_source::diagnostic::{Diagnostic, MAX_ERRORS};
use sim_source::{SourceId, Sources, Span, text};

use self::layout::{Fault, Layout};
pub use self::limits::MAX_SOURCE_BYTES;
use self::mistake::Mistake;
pub use self::token::{KEYWORDS, Token, TokenKind, tokens};

/// Each error costs another pass over the text, so a huge text gets fewer of them reported.
const REPARSE_BUDGET: usize = MAX_SOURCE_BYTES;

/// Decodes a program file and adds it to `sources`.
pub fn load(sources: &mut Sources, name: &str, bytes: &[u8]) -> Result<SourceId, Diagnostic> {
    if bytes.len() > MAX_SOURCE_BYTES {
        return Err(limits::too_large(&format!("`{name}`")));
    }
    let readable = match text::decode(bytes) {
        Ok(text) => return Ok(sources.add(name, text)),
        Err(readable) => readable,
    };
    let (line, end) = (readable.matches('\n').count() + 1, readable.len());
    let span = Span::new(sources.add(name, readable + "\u{FFFD}"), end..end);
    Err(Diagnostic::error("syntax::encoding", "the file is not UTF-8")
        .label(span, format!("line {line} cannot be read from here on"))
        .help("save the file as UTF-8"))
}

/// The syntax tree of `text`, whose lines end in LF, or its errors in source order.
pub fn parse(source: SourceId, text: &str) -> Result<ast::Block, Vec<Diagnostic>> {
    // A file within the limit can grow by half on its way from UTF-16, and `load` let it pass.
    if text.len() > MAX_SOURCE_BYTES && 2 * text.encode_utf16().count() > MAX_SOURCE_BYTES {
        return Err(vec![limits::too_large("the program")]);
    }
    let mut layout = Layout::new(source, text);
    let mut errors = Vec::new();
    if let Some(fault) = layout.fault.take() {
        errors = explain::fault(&layout, fault);
    } else if let Some(program) = parse_past_errors(&layout, &mut errors)
        && errors.is_empty()
    {
        return Ok(program);
    }
    errors.sort_by_key(|error| error.labels.first().map(|label| label.span.start));
    errors.truncate(MAX_ERRORS);
    Err(errors)
}

/// Blanks each statement that the grammar refuses and tries again, to find the other errors.
fn parse_past_errors(layout: &Layout, errors: &mut Vec<Diagnostic>) -> Option<ast::Block> {
    let mut prepared = layout.prepared_text();
    for _ in 0..(REPARSE_BUDGET / (prepared.len() + 1)).clamp(1, 2 * MAX_ERRORS) {
        let failure = match Grammar::parse(Rule::program, &prepared) {
            Ok(mut pairs) => return build::program(layout, pairs.next()?, errors),
            Err(failure) => failure,
        };
        let mistake = Mistake::at(layout, explain::offset(&failure));
        // An `else` is orphaned when the `if` before it was blanked.
        if errors.is_empty() || mistake.spelling() != "else" {
            errors.push(explain::mistake(&mistake, &failure));
        }
        let statement = mistake.statement_bytes();
        if prepared[statement.clone()].trim().is_empty() {
            break;
        }
        prepared.replace_range(statement.clone(), &" ".repeat(statement.len()));
    }
    None
}

/// Whether a REPL entry could end here: no bracket is open, and no operator waits for its value.
pub fn is_complete(text: &str) -> bool {
    let layout = Layout::new(SourceId::default(), text);
    match layout.fault {
        Some(Fault::LeftOpen(_)) => false,
        Some(Fault::Unmatched(_) | Fault::PastLimit(_)) => true,
        None => !layout.wants_more(),
    }
}
