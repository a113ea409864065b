//! Finds the first difference between two outputs, and shows it with its white space visible.

use std::fmt;

use unicode_width::UnicodeWidthStr;

const CHARS_BEFORE: usize = 30;
const CHARS_SHOWN: usize = 64;
const LINES_SHOWN: usize = 30;
const LINE_CHARS_SHOWN: usize = 160;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strictness {
    /// Blanks at the end of a line, and blank lines at the end, do not count.
    Lenient,
    Exact,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    /// Both count from 1.
    pub line: usize,
    pub column: usize,
    /// The two lines around the difference, as they are shown.
    expected: String,
    actual: String,
    /// How many screen columns of those come before the difference.
    indent: usize,
}

pub fn first_difference(
    expected: &[u8],
    actual: &[u8],
    strictness: Strictness,
) -> Option<Difference> {
    let mut expected = lines(expected, strictness);
    let mut actual = lines(actual, strictness);
    let pairs = std::iter::repeat_with(|| (expected.next(), actual.next()));
    let mut pairs = pairs.take_while(|pair| *pair != (None, None)).enumerate();
    let (index, (expected, actual)) = pairs.find(|(_, (expected, actual))| expected != actual)?;

    let [expected, actual] = [expected, actual].map(|line| line.map(String::from_utf8_lossy));
    let [left, right] = [&expected, &actual].map(|line| line.as_deref().unwrap_or("").chars());
    let same = left.clone().zip(right).take_while(|(left, right)| left == right).count();
    let skipped = same.saturating_sub(CHARS_BEFORE);
    let lead = if skipped > 0 { "…" } else { "" };
    let show = |line: Option<&str>| match line {
        None => "(end of output)".to_owned(),
        Some("") => "(empty line)".to_owned(),
        Some(line) => lead.to_owned() + &cut(line.chars().skip(skipped), CHARS_SHOWN, visible),
    };
    let before: String = left.take(same).skip(skipped).map(visible).collect();
    Some(Difference {
        line: index + 1,
        column: same + 1,
        expected: show(expected.as_deref()),
        actual: show(actual.as_deref()),
        indent: lead.width() + before.width(),
    })
}

fn lines(text: &[u8], strictness: Strictness) -> impl Iterator<Item = &[u8]> {
    let trim = match strictness {
        Strictness::Lenient => <[u8]>::trim_ascii_end,
        Strictness::Exact => <[u8]>::as_ref,
    };
    trim(text).split_inclusive(|&byte| byte == b'\n').map(trim)
}

fn visible(ch: char) -> String {
    match ch {
        ' ' => "·".to_owned(),
        '\t' => "→".to_owned(),
        '\n' => "↵".to_owned(),
        _ => escaped(ch),
    }
}

/// Escapes characters that are invisible or that control the terminal.
fn escaped(ch: char) -> String {
    match ch {
        '\\' | '\'' | '"' | '\t' => ch.to_string(),
        _ => ch.escape_debug().to_string(),
    }
}

fn cut(mut chars: impl Iterator<Item = char>, most: usize, show: fn(char) -> String) -> String {
    let start: String = chars.by_ref().take(most).map(show).collect();
    start + chars.next().map_or("", |_| "…")
}

/// An input or an output as an indented block: shortened, and safe to write to a terminal.
pub fn excerpt(text: &str) -> String {
    if text.trim_ascii().is_empty() {
        return "    (nothing)\n".to_owned();
    }
    let mut lines = text.lines();
    let mut block = String::new();
    for line in lines.by_ref().take(LINES_SHOWN) {
        block += format!("    {}", cut(line.chars(), LINE_CHARS_SHOWN, escaped)).trim_end();
        block.push('\n');
    }
    match lines.count() {
        0 => block,
        more => block + &format!("    … and {more} more lines\n"),
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "first difference, at line {}, column {}:", self.line, self.column)?;
        writeln!(out, "    expected  {}", self.expected)?;
        writeln!(out, "    actual    {}", self.actual)?;
        writeln!(out, "              {}^", " ".repeat(self.indent))
    }
}

#[cfg(test)]
mod tests {
    use super::Strictness::{Exact, Lenient};
    use super::*;

    fn position(expected: &str, actual: &str, strictness: Strictness) -> Option<(usize, usize)> {
        first_difference(expected.as_bytes(), actual.as_bytes(), strictness)
            .map(|difference| (difference.line, difference.column))
    }

    #[test]
    fn only_trailing_white_space_is_forgiven() {
        for (actual, lenient, exact) in [
            ("1 2\n3\n", None, None),
            ("1 2 \r\n3\n", None, Some((1, 4))),
            ("1 2\n3", None, Some((2, 2))),
            ("1 2\n3\n \n\n", None, Some((3, 1))),
            ("1  2\n3\n", Some((1, 3)), Some((1, 3))),
            (" 1 2\n3\n", Some((1, 1)), Some((1, 1))),
            ("1 2\n\n3\n", Some((2, 1)), Some((2, 1))),
            ("1 2\n3\n4\n", Some((3, 1)), Some((3, 1))),
            ("", Some((1, 1)), Some((1, 1))),
        ] {
            assert_eq!(position("1 2\n3\n", actual, Lenient), lenient, "{actual:?}");
            assert_eq!(position("1 2\n3\n", actual, Exact), exact, "{actual:?}");
        }
    }

    #[test]
    fn a_difference_far_into_a_line_is_shown_with_its_surroundings() {
        let start = "점 ".repeat(5000);
        let expected = start.clone() + "1\t2";
        let actual = start + "1\u{a0}2\x1b";
        let difference = first_difference(expected.as_bytes(), actual.as_bytes(), Lenient).unwrap();
        let near = "·".to_owned() + &"점·".repeat(14);
        let lines = [
            "first difference, at line 1, column 10002:".to_owned(),
            format!("    expected  …{near}1→2"),
            format!("    actual    …{near}1\\u{{a0}}2\\u{{1b}}"),
            format!("{}^\n", " ".repeat(14 + 45)),
        ];
        assert_eq!(difference.to_string(), lines.join("\n"));
    }
}
