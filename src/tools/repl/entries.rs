//! Gathers lines, typed one by one or pasted together, into whole entries and commands.

use sim_source::text::is_space;
use sim_syntax::{self as syntax, MAX_SOURCE_BYTES, TokenKind};

/// Parsing all of an entry after each line takes quadratic time, so a longer one is not parsed
/// while its brackets are open.
const SHORT_ENTRY_BYTES: usize = 4 << 10;

#[derive(Debug, Default)]
pub struct EntryBuffer {
    pending: String,
    /// How many more brackets its lines open than they close.
    depth: isize,
}

/// Whether a line starts like `:help`, which no line of a program does.
pub(super) fn is_command(line: &str) -> bool {
    line.trim_start_matches(is_space)
        .strip_prefix(':')
        .is_some_and(|rest| !rest.starts_with(is_space))
}

impl EntryBuffer {
    /// The lines of an entry that is not yet complete, each with its newline.
    pub fn pending(&self) -> &str {
        &self.pending
    }

    /// Adds lines that arrived together, and gives what they complete. They stay one entry unless
    /// a command separates them, so that a pasted program is checked as a whole.
    pub fn add(&mut self, lines: &str) -> Vec<String> {
        let mut entries = Vec::new();
        for line in lines.replace("\r\n", "\n").split(['\n', '\r']) {
            if is_command(line) {
                entries.extend(self.take());
                entries.push(line.to_owned());
            } else {
                self.pending.extend([line, "\n"]);
                for token in syntax::tokens(line) {
                    self.depth += isize::from(token.kind == TokenKind::Open);
                    self.depth -= isize::from(token.kind == TokenKind::Close);
                }
            }
        }
        let may_end = self.depth <= 0 || self.pending.len() <= SHORT_ENTRY_BYTES;
        if self.pending.len() > MAX_SOURCE_BYTES || (may_end && syntax::is_complete(&self.pending))
        {
            entries.extend(self.take());
        }
        entries
    }

    /// Takes the pending lines as an entry, complete or not.
    pub fn take(&mut self) -> Option<String> {
        let Self { pending, .. } = std::mem::take(self);
        let entry = pending.trim_start_matches('\n').trim_end_matches(is_space);
        (!entry.is_empty()).then(|| entry.to_owned())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_lasts_until_it_is_complete() {
        let mut buffer = EntryBuffer::default();
        let lines = ["", "fn f() {", "", "}", "1 +", "2", "[", ":help", "a\r\nb\n:vars\nc("];
        let entries: Vec<String> = lines.iter().flat_map(|lines| buffer.add(lines)).collect();
        assert_eq!(entries, ["fn f() {\n\n}", "1 +\n2", "[", ":help", "a\nb", ":vars"]);
        assert_eq!(buffer.pending(), "c(\n");
    }
}
