//! Styled text that knows its width on a terminal, in lines and in rectangles of lines.

use unicode_width::UnicodeWidthChar;

/// The parameters of a terminal's "select graphic rendition" sequence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Style(pub &'static str);

impl Style {
    pub const PLAIN: Self = Self("");
    pub const FAINT: Self = Self("2");
    pub const BOLD: Self = Self("1");
}

#[derive(Clone, Debug, Default)]
pub(super) struct Line {
    chars: Vec<(char, Style)>,
    width: usize,
}

fn width_of(ch: char) -> usize {
    ch.width().unwrap_or(0)
}

impl Line {
    pub fn styled(text: &str, style: Style) -> Self {
        let mut line = Self::default();
        line.push(text, style);
        line
    }

    pub fn plain(text: &str) -> Self {
        Self::styled(text, Style::PLAIN)
    }

    /// Text that is about the value rather than a part of it.
    pub fn note(text: &str) -> Self {
        Self::styled(text, Style::FAINT)
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn push(&mut self, text: &str, style: Style) {
        self.chars.extend(text.chars().map(|ch| (ch, style)));
        self.width += text.chars().map(width_of).sum::<usize>();
    }

    pub fn append(&mut self, other: &Self) {
        self.chars.extend(&other.chars);
        self.width += other.width;
    }

    pub fn pad_to(&mut self, width: usize) {
        self.push(&" ".repeat(width.saturating_sub(self.width)), Style::PLAIN);
    }

    /// Appends `other` so that it ends at column `end`, if there is room.
    pub fn append_ending_at(&mut self, other: &Self, end: usize) {
        self.pad_to(end.saturating_sub(other.width));
        self.append(other);
    }

    pub fn restyled(mut self, style: Style) -> Self {
        self.chars.iter_mut().for_each(|(_, old)| *old = style);
        self
    }

    /// The line itself if it fits, or else as much as does, ending in `…`.
    pub fn cut(mut self, width: usize) -> Self {
        if self.width > width {
            while self.width >= width
                && let Some((ch, _)) = self.chars.pop()
            {
                self.width -= width_of(ch);
            }
            self.push("…", Style::FAINT);
        }
        self
    }

    pub fn render(&self, color: bool) -> String {
        let end = self.chars.iter().rposition(|&cell| cell != (' ', Style::PLAIN));
        let mut text = String::new();
        for run in self.chars[..end.map_or(0, |last| last + 1)].chunk_by(|a, b| a.1 == b.1) {
            let chars: String = run.iter().map(|&(ch, _)| ch).collect();
            match run[0].1 {
                Style(codes) if color && !codes.is_empty() => {
                    text += &format!("\x1b[{codes}m{chars}\x1b[0m");
                }
                _ => text += &chars,
            }
        }
        if !color {
            text.truncate(text.trim_end_matches(' ').len());
        }
        text
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Block {
    lines: Vec<Line>,
}

impl Block {
    pub fn width(&self) -> usize {
        self.lines.iter().map(Line::width).max().unwrap_or(0)
    }

    pub fn height(&self) -> usize {
        self.lines.len()
    }

    pub fn push(&mut self, line: Line) {
        self.lines.push(line);
    }

    pub fn put_below(&mut self, other: Self) {
        self.lines.extend(other.lines);
    }

    /// Puts `other` to the right, with the tops level. An empty block needs no gap.
    pub fn put_beside(&mut self, other: Self, gap: usize) {
        let start = if self.lines.is_empty() { 0 } else { self.width() + gap };
        self.lines.resize_with(self.height().max(other.height()), Line::default);
        for (line, addition) in self.lines.iter_mut().zip(&other.lines) {
            line.pad_to(start);
            line.append(addition);
        }
    }

    pub fn render(&self, color: bool) -> String {
        self.lines.iter().map(|line| line.render(color) + "\n").collect()
    }
}

impl From<Line> for Block {
    fn from(line: Line) -> Self {
        Self { lines: vec![line] }
    }
}
