//! Values drawn for people, as `show` and the REPL show them.
//!
//! Sharing can make a value astronomically large, so no part is visited unless there is room for it.

mod block;
mod grid;
mod inline;
mod marks;
mod nested;
mod shapes;
#[cfg(test)]
mod tests;

use sim_source::diagnostic::counted;
use sim_vm::view::{Kind, View};

use self::block::{Block, Line};
use self::marks::Marks;

/// The columns between two drawings that stand side by side.
const GUTTER: usize = 3;

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub color: bool,
    /// The terminal's columns and rows, to which each value is cut.
    pub width: usize,
    pub height: usize,
}

/// The columns and rows that a drawing may take.
#[derive(Clone, Copy, Debug)]
struct Room {
    width: usize,
    height: usize,
}

/// The values' drawings, each line ended. Their sets and dicts must be sorted.
pub fn draw(values: &[View], options: &Options) -> String {
    let room = Room { width: options.width.clamp(20, 1000), height: options.height.clamp(6, 1000) };
    let mut page = Block::default();
    let mut shelf = Block::default();
    let mut rest = values;
    while let [value, after @ ..] = rest {
        rest = after;
        let drawing = match value.kind() {
            Kind::Grid { height, width } if !value.is_empty() => {
                let marks = Marks::take(&mut rest, height, width);
                grid::draw(*value, &marks, room)
            }
            _ => nested::draw(*value, room),
        };
        // Words run on like a sentence, and pictures stand side by side, but the two don't mix.
        let is_words = drawing.height() == 1;
        let gap = if is_words { 1 } else { GUTTER };
        if is_words == (shelf.height() == 1) && shelf.width() + gap + drawing.width() <= room.width
        {
            shelf.put_beside(drawing, gap);
        } else {
            page.put_below(std::mem::replace(&mut shelf, drawing));
        }
    }
    page.put_below(shelf);
    page.render(options.color)
}

/// One line that sums a value up in at most `options.width` columns, without a line end.
pub fn summary(value: View, options: &Options) -> String {
    inline::within(value, options.width).line.render(options.color)
}

/// The note on what a drawing leaves out, such as `… 3 more rows`.
fn left_out(count: usize, noun: &str, width: usize) -> Line {
    Line::note(&format!("… {}", counted(count, &format!("more {noun}")))).cut(width)
}
