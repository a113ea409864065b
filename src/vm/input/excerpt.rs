//! Cuts the piece of an input line that a message shows.

use std::ops::Range;

use sim_source::diagnostic::InputExcerpt;

const CHARS_BEFORE: usize = 40;
const CHARS_MARKED: usize = 40;
const CHARS_AFTER: usize = 24;

/// The line and column at which a text starts, both from 1.
#[derive(Clone, Copy)]
pub(super) struct LineColumn {
    pub line: usize,
    pub column: usize,
}

impl LineColumn {
    pub const FIRST: Self = Self { line: 1, column: 1 };

    pub fn after(self, text: &str) -> Self {
        let Some(last_end) = text.rfind('\n') else {
            return Self { column: self.column + text.chars().count(), ..self };
        };
        // Counting in bytes lets the compiler compare many at once.
        let count = |run: &[u8]| run.iter().map(|&byte| u8::from(byte == b'\n')).sum::<u8>();
        let ends: usize = text.as_bytes().chunks(128).map(|run| usize::from(count(run))).sum();
        Self { line: self.line + ends, column: text[last_end..].chars().count() }
    }
}

pub(super) fn excerpt(
    name: &str,
    window: &str,
    origin: LineColumn,
    marked: Range<usize>,
    label: String,
) -> InputExcerpt {
    let (before, rest) = window.split_at(marked.start);
    let LineColumn { line, column } = origin.after(before);
    let mut shown: Vec<char> = before.chars().rev().take((column - 1).min(CHARS_BEFORE)).collect();
    if shown.len() < column - 1 {
        shown.push('…');
    }
    let mut text: String = shown.into_iter().rev().map(visible).collect();

    let mut rest = rest.char_indices().take_while(|&(_, ch)| ch != '\n').peekable();
    let start = text.len();
    let inside = std::iter::from_fn(|| rest.next_if(|&(at, _)| at < marked.len()));
    text.extend(inside.take(CHARS_MARKED).map(|(_, ch)| visible(ch)));
    let marked = start..text.len();
    text.extend(rest.by_ref().take(CHARS_AFTER).map(|(_, ch)| visible(ch)));
    text.extend(rest.next().map(|_| '…'));
    InputExcerpt { name: name.to_owned(), line, column, text, marked, label }
}

/// Control characters in the input must not reach the terminal.
fn visible(ch: char) -> char {
    if ch.is_control() && ch != '\t' { char::REPLACEMENT_CHARACTER } else { ch }
}
