//! Cuts the few lines that a diagnostic shows out of a source, made short and safe to print.
//!
//! miette prints lines whole, counts columns in bytes and panics on a far one, so it only ever
//! sees a snippet, which knows its true line and column.

use std::ops::Range;

use miette::{LabeledSpan, MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents};

use super::{InputExcerpt, Label, shorten};
use crate::{Source, Sources};

/// A longer line keeps only what is within `REACH` characters of a label's ends.
const LONGEST_LINE: usize = 100;
const REACH: usize = 32;
/// A taller label marks only its first line.
const TALLEST_LABEL: usize = 5;
/// Labels with at most this many line ends between them share a snippet.
const NEAR_LINES: usize = 3;
const MOST_LABELS: usize = 20;
const LONGEST_MESSAGE: usize = 2_000;

#[derive(Debug)]
pub(super) struct Snippet {
    /// `name:line:column`.
    title: String,
    /// The number of the first line of `text`, from 1.
    first_line: usize,
    text: String,
    pub labels: Vec<LabeledSpan>,
}

/// Bytes of a text, and what to say about them.
type Mark<'a> = (Range<usize>, &'a str);

impl Snippet {
    /// A snippet for each group of labels that lie close together, the primary label's first.
    pub fn of_labels(labels: &[Label], sources: &Sources) -> Vec<Self> {
        let mut groups: Vec<(&Source, Vec<Mark>)> = Vec::new();
        for label in labels.iter().take(MOST_LABELS) {
            let Some(source) = sources.get(label.span.source) else { continue };
            let mark = (markable(&source.text, label.span.bytes()), label.text.as_str());
            let is_near = |(other, _): &Mark| {
                let gap = other.end.min(mark.0.end)..other.start.max(mark.0.start);
                source.text.get(gap).is_none_or(|gap| gap.matches('\n').nth(NEAR_LINES).is_none())
            };
            let group = groups
                .iter_mut()
                .find(|(other, marks)| std::ptr::eq(*other, source) && marks.iter().any(is_near));
            match group {
                Some((_, marks)) => marks.push(mark),
                None => groups.push((source, vec![mark])),
            }
        }
        groups.iter().map(|(source, marks)| Self::of_source(source, marks)).collect()
    }

    /// The marked lines, with one more on each side unless it is blank.
    fn of_source(source: &Source, marks: &[Mark]) -> Self {
        let text = source.text.as_str();
        let first = line_at(text, marks.iter().map(|(bytes, _)| bytes.start).min().unwrap_or(0));
        let last = line_at(text, marks.iter().map(|(bytes, _)| bytes.end).max().unwrap_or(0));
        let neighbor = |offset: Option<usize>| {
            let line = line_at(text, offset.filter(|&offset| offset < text.len())?);
            (!text[line.clone()].trim().is_empty()).then_some(line)
        };
        let start = neighbor(first.start.checked_sub(1)).unwrap_or(first).start;
        let end = neighbor(Some(last.end + 1)).unwrap_or(last).end;

        let (line, column) = source.line_and_column(marks[0].0.start as u32);
        let title = format!("{}:{line}:{column}", source.name);
        let marks: Vec<_> = marks
            .iter()
            .map(|(bytes, say)| (bytes.start - start..bytes.end - start, *say))
            .collect();
        Self::new(&title, source.line_and_column(start as u32).0, &text[start..end], &marks)
    }

    pub fn of_input(input: &InputExcerpt) -> Self {
        let title = format!("{}:{}:{}", input.name, input.line, input.column);
        let mark = (markable(&input.text, input.marked.clone()), input.label.as_str());
        Self::new(&title, input.line, &input.text, &[mark])
    }

    fn new(title: &str, first_line: usize, lines: &str, marks: &[Mark]) -> Self {
        let mut ends: Vec<_> =
            marks.iter().flat_map(|(bytes, _)| [bytes.start, bytes.end]).collect();
        ends.sort_unstable();

        // Where each character that is kept, and each cut, stood and now stands.
        let mut moves = Vec::new();
        let mut text = String::new();
        let mut put = |from: usize, character: char| {
            moves.push((from, text.len()));
            text.push(character);
        };
        let mut line_start = 0;
        for line in lines.split('\n') {
            let on_line = ends.iter().filter_map(|end| end.checked_sub(line_start));
            let mut done = 0;
            for piece in kept_pieces(line, on_line.filter(|&end| end <= line.len())) {
                if piece.start > done {
                    put(line_start + done, '…');
                }
                let start = piece.start.max(done);
                for (at, character) in line[start..piece.end].char_indices() {
                    put(line_start + start + at, visible(character));
                }
                done = piece.end;
            }
            if done < line.len() {
                put(line_start + done, '…');
            }
            put(line_start + line.len(), '\n');
            line_start += line.len() + 1;
        }

        let moved = |offset| moves[moves.partition_point(|&(from, _)| from < offset)].1;
        let labels = marks.iter().map(|(bytes, say)| {
            let say = (!say.is_empty()).then(|| printable(say));
            LabeledSpan::new_with_span(say, moved(bytes.start)..moved(bytes.end))
        });
        Self {
            title: title.chars().map(visible).collect(),
            first_line,
            labels: labels.collect(),
            text,
        }
    }
}

impl SourceCode for Snippet {
    /// The whole snippet, whatever is asked for, so that miette draws all its labels in one box.
    fn read_span<'a>(
        &'a self,
        _: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let title = self.title.clone();
        let whole = (0..self.text.len()).into();
        let line = self.first_line.saturating_sub(1);
        let lines = self.text.lines().count();
        Ok(Box::new(MietteSpanContents::new_named(
            title,
            self.text.as_bytes(),
            whole,
            line,
            0,
            lines,
        )))
    }
}

/// The bytes to mark for `bytes`: whole characters of `text`, on few lines, with no last line end.
fn markable(text: &str, bytes: Range<usize>) -> Range<usize> {
    let start = text.floor_char_boundary(bytes.start);
    let marked = text[start..text.ceil_char_boundary(bytes.end).max(start)].trim_end_matches('\n');
    let is_tall = marked.lines().nth(TALLEST_LABEL).is_some();
    start..if is_tall { line_at(text, start).end } else { start + marked.len() }
}

/// The line that holds `offset`, without its end.
fn line_at(text: &str, offset: usize) -> Range<usize> {
    let (before, after) = text.split_at(offset);
    before.rfind('\n').map_or(0, |at| at + 1)..offset + after.find('\n').unwrap_or(after.len())
}

/// The parts of `line` to show so that the ascending `offsets` are seen. They may overlap.
fn kept_pieces(line: &str, offsets: impl Iterator<Item = usize>) -> Vec<Range<usize>> {
    let forward = |from: usize, count| {
        line[from..].char_indices().nth(count).map_or(line.len(), |(at, _)| from + at)
    };
    let backward =
        |from: usize| line[..from].char_indices().nth_back(REACH).map_or(0, |(at, _)| at);
    let head = 0..forward(0, LONGEST_LINE);
    let mut pieces: Vec<_> = offsets.map(|at| backward(at)..forward(at, REACH)).collect();
    if pieces.is_empty() || head.end == line.len() {
        pieces.clear();
        pieces.push(head);
    }
    pieces
}

/// Words of a diagnostic, which may quote anything, made safe to print. Line ends stay.
pub(super) fn printable(text: &str) -> String {
    let lines = shorten(text, LONGEST_MESSAGE).replace('\t', "\\t");
    lines.chars().map(|next| if next == '\n' { next } else { visible(next) }).collect()
}

/// A stand-in for a character that would command the terminal or reorder the line.
fn visible(character: char) -> char {
    const CONTROL_PICTURES: u32 = 0x2400;
    match character {
        '\t' => character,
        '\0'..' ' => char::from_u32(CONTROL_PICTURES + u32::from(character)).unwrap_or('\u{FFFD}'),
        '\u{7F}'..='\u{9F}' | '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}' => '\u{FFFD}',
        _ => character,
    }
}
