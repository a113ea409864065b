//! A grid with its row and column numbers, or as much of it as fits.

use std::ops::Range;

use sim_ir::layout::Form;
use sim_vm::view::{Kind, View};

use super::block::{Block, Line, Style};
use super::marks::Marks;
use super::{Room, inline};

/// Columns up to this wide are all given one width, if the grid still fits.
const EVEN_WIDTH: usize = 6;

/// Draws a grid that has cells.
pub(super) fn draw(grid: View, marks: &Marks, room: Room) -> Block {
    let Kind::Grid { height, width } = grid.kind() else { return Block::default() };
    let legend = marks.legend(room.width, room.height / 3);
    let room = Room { height: room.height - legend.height(), ..room };
    let (focus_row, focus_column) = marks.focus().unwrap_or_default();
    let sheet = Sheet { grid, width, focus_column, is_marked: marks.len() > 0 };

    // The rows in sight decide the columns' widths, and those how many lines the numbers take.
    let mut rows = window(height, room.height - 1, focus_row);
    let label_width = digits(height - 1);
    let mut columns = sheet.columns(&rows, room.width.saturating_sub(label_width + 1));
    let is_cut = |rows: &Range<usize>| rows.len() < height || columns.range.len() < width;
    let mut block = columns.numbers(label_width + 1);
    if block.height() + rows.len() + usize::from(is_cut(&rows)) > room.height {
        let Some(lines @ 1..) = room.height.checked_sub(block.height() + 1) else {
            return inline::within(grid, room.width).line.into();
        };
        let inner = window(rows.len(), lines, focus_row - rows.start);
        rows = rows.start + inner.start..rows.start + inner.end;
    }
    let note = is_cut(&rows).then(|| {
        let parts = [("rows", &rows, height), ("columns", &columns.range, width)];
        let parts = parts.iter().filter(|(_, shown, all)| shown.len() < *all);
        let parts = parts.map(|(noun, shown, all)| format!("{noun} {shown:?} of {all}"));
        Line::note(&format!("… only {}", parts.collect::<Vec<_>>().join(", "))).cut(room.width)
    });

    let looks = marks.looks(&rows, &columns.range);
    let widths = std::mem::take(&mut columns.widths);
    for row in rows {
        let mut line = Line::note(&format!("{row:>label_width$}│"));
        for (column, &cell_width) in columns.range.clone().zip(&widths) {
            let mut cell = Line::default();
            cell.append_ending_at(&sheet.cell(row, column).cut(cell_width), cell_width);
            if let Some(look) = looks.get(&(row, column)) {
                line.push(look.open, look.style);
                line.append(&cell.restyled(look.style));
                line.push(look.close, look.style);
            } else {
                line.pad_to(line.width() + columns.before);
                line.append(&cell);
                line.pad_to(line.width() + columns.after);
            }
        }
        block.push(line);
    }
    note.into_iter().for_each(|note| block.push(note));
    block.put_below(legend);
    block
}

/// At most `most` of `count` indexes: the first ones, unless they would hide `focus`.
fn window(count: usize, most: usize, focus: usize) -> Range<usize> {
    let len = count.min(most);
    let start = if focus < len { 0 } else { (focus - len / 2).min(count - len) };
    start..start + len
}

fn digits(number: usize) -> usize {
    number.checked_ilog10().unwrap_or(0) as usize + 1
}

struct Sheet<'a> {
    grid: View<'a>,
    width: usize,
    focus_column: usize,
    is_marked: bool,
}

/// The columns in sight.
struct Columns {
    range: Range<usize>,
    widths: Vec<usize>,
    /// The blanks on either side of a cell, where a mark goes.
    before: usize,
    after: usize,
}

impl Sheet<'_> {
    fn cell(&self, row: usize, column: usize) -> Line {
        inline::cell(self.grid.item(row * self.width + column))
    }

    /// The roomiest spacing at which all columns fit, or else the tightest.
    fn columns(&self, rows: &Range<usize>, room: usize) -> Columns {
        let measure = |column| rows.clone().map(|row| self.cell(row, column).width()).max();
        let measure = |column| measure(column).unwrap_or(0).clamp(1, room.saturating_sub(2).max(1));
        let after = usize::from(self.is_marked);
        if self.width <= room {
            let own: Vec<usize> = (0..self.width).map(measure).collect();
            let widest = own.iter().copied().max().unwrap_or(1);
            let even = if widest <= EVEN_WIDTH { widest } else { 1 };
            let numbered = even.max(digits(self.width - 1).saturating_sub(after));
            for least in [numbered, 1] {
                let widths: Vec<usize> = own.iter().map(|&width| width.max(least)).collect();
                if widths.iter().map(|width| 1 + width + after).sum::<usize>() <= room {
                    return Columns { range: 0..self.width, widths, before: 1, after };
                }
            }
        }
        let is_text = matches!(self.grid.item_form(), Form::Char | Form::Bool | Form::Dir);
        let before = usize::from(self.is_marked || !is_text);
        let fitting = |start: usize| {
            let mut used = 0;
            let widths = (start..self.width).map(measure).take_while(|width| {
                used += before + width + after;
                used <= room
            });
            let widths: Vec<usize> = widths.collect();
            Columns { range: start..start + widths.len(), widths, before, after }
        };
        let first = fitting(0);
        if first.range.contains(&self.focus_column) {
            return first;
        }
        let around = fitting(self.focus_column.saturating_sub(first.range.len() / 2));
        if around.range.contains(&self.focus_column) { around } else { fitting(self.focus_column) }
    }
}

impl Columns {
    /// The column numbers: on one line if there is room, or else written downward, a digit a line.
    fn numbers(&self, indent: usize) -> Block {
        let columns = || self.range.clone().zip(&self.widths);
        let line = |label: &dyn Fn(usize) -> String| {
            let mut line = Line::default();
            let mut end = indent;
            for (column, width) in columns() {
                end += self.before + width;
                line.append_ending_at(&Line::styled(&label(column), Style::FAINT), end);
                end += self.after;
            }
            line.pad_to(end);
            line
        };
        if columns().all(|(column, width)| digits(column) < self.before + width + self.after) {
            return line(&|column| column.to_string()).into();
        }
        let mut block = Block::default();
        for place in (0..digits(self.range.end - 1) as u32).rev().map(|power| 10_usize.pow(power)) {
            block.push(line(&|column| {
                let starts_ten = column % 10 == 0 || column == self.range.start;
                let is_shown = place == 1 || (starts_ten && column >= place);
                if is_shown { (column / place % 10).to_string() } else { String::new() }
            }));
        }
        block
    }
}
