//! Balances the brackets of any text, and decides which of its line ends count.
//!
//! Indentation tells where a missing bracket belongs. Here the `(` ends before `b`, the inner `{`
//! before `c`, and the `}` closes the function:
//!
//! ```text
//! fn f() {
//!     if a {
//!         print(1
//!         b
//!     c
//! }
//! ```

use super::Piece;
use crate::limits::MAX_NESTING;
use crate::prepare::{closer_of, continues_line, indent_of};
use crate::token::{TokenKind, tokens};

/// What a token becomes if the grammar has no use for it. No rule accepts it.
const STRAY: &str = "$";

/// A token other than a space, a comment or a line end.
struct Word<'a> {
    piece: Piece<'a>,
    /// If it is the first of its line, the offset at which the line before ends.
    line_end_before: Option<usize>,
    /// That of its line. For an opening bracket, that of the line where its statement starts.
    indent: usize,
    has_partner: bool,
}

/// None if the brackets are nested past the limit.
pub(super) fn balance(text: &str) -> Option<Vec<Piece<'_>>> {
    let mut words = words(text);
    pair_brackets(&mut words)?;
    Some(close_brackets(&words, text.len()))
}

fn words(text: &str) -> Vec<Word<'_>> {
    let mut words = Vec::new();
    let mut line_end_before = None;
    let mut indent = indent_of(text);
    for token in tokens(text) {
        let spelling = match token.kind {
            TokenKind::Space | TokenKind::Comment => continue,
            TokenKind::LineEnd => {
                line_end_before = Some(token.bytes.start);
                indent = indent_of(&text[token.bytes.end..]);
                continue;
            }
            TokenKind::Stray | TokenKind::UnclosedText => STRAY,
            _ => &text[token.bytes.clone()],
        };
        words.push(Word {
            piece: Piece { kind: token.kind, text: spelling, origin: token.bytes, contents: 0..0 },
            line_end_before: line_end_before.take(),
            indent,
            has_partner: false,
        });
    }
    words
}

/// Marks the brackets that have a partner, and makes strays of the closing ones that have none.
fn pair_brackets(words: &mut [Word]) -> Option<()> {
    let braces = words.iter().filter(|word| matches!(word.piece.text, "{" | "}"));
    let mut missing_braces: isize = braces.map(|word| word.piece.kind.depth_change()).sum();
    let mut open = Vec::new();
    let mut indent = words.first().map_or(0, |first| first.indent);
    for at in 0..words.len() {
        let is_continuation = at > 0 && continues(&words[at - 1].piece);
        if words[at].line_end_before.is_some() && !is_continuation {
            indent = words[at].indent;
        }
        match words[at].piece.kind.depth_change() {
            1 if open.len() == MAX_NESTING => return None,
            1 => {
                words[at].indent = indent;
                open.push(at);
            }
            -1 => match level_closed_by(&words[at], &open, words, &mut missing_braces) {
                Some(level) => {
                    indent = words[open[level]].indent;
                    words[open[level]].has_partner = true;
                    words[at].has_partner = true;
                    open.truncate(level);
                }
                None => {
                    words[at].piece.kind = TokenKind::Stray;
                    words[at].piece.text = STRAY;
                }
            },
            _ => {}
        }
    }
    Some(())
}

/// Which of the `open` brackets is the partner of `closer`. Indentation is trusted only while the
/// text has more `{` than `}`, or fewer.
fn level_closed_by(
    closer: &Word,
    open: &[usize],
    words: &[Word],
    missing_braces: &mut isize,
) -> Option<usize> {
    let ends_interpolation = closer.piece.kind == TokenKind::InterpolationClose;
    for (level, opener) in open.iter().map(|&at| &words[at]).enumerate().rev() {
        if opener.piece.kind == TokenKind::InterpolationOpen {
            return ends_interpolation.then_some(level);
        }
        let fits = closer_of(opener.piece.text) == closer.piece.text;
        let starts_line = closer.line_end_before.is_some();
        match (fits, opener.piece.opens_braces()) {
            _ if ends_interpolation => {}
            (false, false) => {}
            (false, true) => return None,
            (true, true) if starts_line && *missing_braces > 0 && closer.indent < opener.indent => {
                *missing_braces -= 1;
            }
            (true, true) if starts_line && *missing_braces < 0 && closer.indent > opener.indent => {
                *missing_braces += 1;
                return None;
            }
            (true, _) => return Some(level),
        }
    }
    None
}

/// A bracket that is open.
struct Level<'w, 'a> {
    opener: &'w Word<'a>,
    /// The opener's index among the balanced pieces.
    index: usize,
    /// Whether the indentation tells where it ends.
    is_indented: bool,
    /// Whether something directly in it takes a block, as `if` does.
    takes_block: bool,
}

impl Level<'_, '_> {
    /// Whether its closing bracket is missing, and belongs before `word`.
    fn ends_before(&self, word: &Word) -> bool {
        let closes_outer = word.has_partner && word.piece.kind.depth_change() < 0;
        let is_dedented = word.line_end_before.is_some() && word.indent <= self.opener.indent;
        let is_outer_block =
            word.piece.opens_braces() && !self.opener.piece.opens_braces() && !self.takes_block;
        !self.opener.has_partner
            && (closes_outer || is_dedented && self.is_indented || is_outer_block)
    }

    fn close<'a>(self, closer: Piece<'a>, pieces: &mut Vec<Piece<'a>>) {
        pieces[self.index].contents = self.index + 1..pieces.len();
        pieces.push(closer);
    }

    fn close_at(self, offset: usize, pieces: &mut Vec<Piece>) {
        let closer = Piece::inserted(closer_of(self.opener.piece.text), offset);
        self.close(closer, pieces);
    }
}

/// The words, with the missing closing brackets and the line ends that end a statement.
fn close_brackets<'a>(words: &[Word<'a>], text_end: usize) -> Vec<Piece<'a>> {
    let last_definition = words.iter().rposition(|word| matches!(word.piece.text, "fn" | "struct"));
    let mut pieces: Vec<Piece> = Vec::with_capacity(words.len());
    let mut open: Vec<Level> = Vec::new();
    for (at, word) in words.iter().enumerate() {
        while let Some(level) = open.pop_if(|level| level.ends_before(word)) {
            level.close_at(word.line_end_before.unwrap_or(word.piece.origin.start), &mut pieces);
        }
        let next = words.get(at + 1);
        if let (Some(offset), Some(last)) = (word.line_end_before, pieces.last())
            && open.last().is_none_or(|level| level.opener.piece.opens_braces())
            && starts_statement(last, &word.piece, next.map(|next| &next.piece))
        {
            pieces.push(Piece::inserted("\n", offset));
        }
        if let Some(level) = open.last_mut() {
            level.takes_block |= matches!(word.piece.text, "if" | "match" | "??");
        }
        if word.piece.kind.depth_change() > 0 {
            // A block that is typed with no indentation stays open, unless it would then swallow
            // a definition.
            let is_flat = word.piece.opens_braces()
                && last_definition < Some(at)
                && next.is_some_and(|it| it.line_end_before.is_some() && it.indent <= word.indent);
            let index = pieces.len();
            open.push(Level { opener: word, index, is_indented: !is_flat, takes_block: false });
        }
        match open.pop_if(|_| word.piece.kind.depth_change() < 0) {
            Some(level) => level.close(word.piece.clone(), &mut pieces),
            None => pieces.push(word.piece.clone()),
        }
    }
    while let Some(level) = open.pop() {
        level.close_at(text_end, &mut pieces);
    }
    pieces
}

fn continues(piece: &Piece) -> bool {
    continues_line(piece.kind, piece.text)
}

/// Whether the line that begins with `first` and `second`, after one that ends in `last`, starts a
/// statement. An unfinished `let a =` does not take the next line if that cannot be a value.
fn starts_statement(last: &Piece, first: &Piece, second: Option<&Piece>) -> bool {
    match first.text {
        "let" | "fn" | "struct" | "for" | "while" | "loop" | "repeat" | "read" | "require"
        | "assert" => last.text != "=>",
        "else" | "{" => false,
        "." if second.is_some_and(|second| second.kind == TokenKind::Name) => false,
        _ => !continues(last),
    }
}
