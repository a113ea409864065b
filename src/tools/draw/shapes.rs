//! A ring as a wheel, and a die as its net. Each is drawn whole or not at all.

use std::f64::consts::TAU;

use sim_ir::layout::FACE_NAMES;
use sim_vm::view::View;

use super::block::{Block, Line, Style};
use super::{Room, inline};

/// Item 0 is under the pointer at 12 o'clock, and each row below has an item on either side.
pub(super) fn wheel(ring: View, room: Room) -> Option<Block> {
    let count = ring.len();
    let rows = count / 2 + 1;
    if rows >= room.height {
        return None;
    }
    let cells: Vec<Line> = ring.items().map(inline::cell).collect();
    let cell_width = cells.iter().map(Line::width).max()?;
    // A terminal's cells are about twice as high as wide.
    let radius = if count < 3 { 0 } else { (rows - 1).max(2) + cell_width.div_ceil(2) + 1 };
    if 2 * radius + cell_width > room.width {
        return None;
    }
    let place = |line: &mut Line, item: &Line, column: usize| {
        line.append_ending_at(item, column + (cell_width + item.width()).div_ceil(2));
    };
    let mut block = Block::default();
    let mut pointer = Line::default();
    place(&mut pointer, &Line::styled("▼", Style::BOLD), radius);
    block.push(pointer);
    for row in 0..rows {
        let mut line = Line::default();
        if row == 0 || 2 * row == count {
            place(&mut line, &cells[row], radius);
        } else {
            // Rows are evenly spaced where a circle's crowd at the poles, so the sine is flattened.
            let bulge = (TAU * row as f64 / count as f64).sin().powf(0.7);
            let offset = ((radius as f64 * bulge).round() as usize).max(cell_width / 2 + 1);
            place(&mut line, &cells[count - row], radius - offset);
            if row == rows / 2 && offset > cell_width / 2 + 1 {
                place(&mut line, &Line::note("↻"), radius);
            }
            place(&mut line, &cells[row], radius + offset);
        }
        block.push(line);
    }
    Some(block)
}

/// The faces unfolded around the top one, each under its name.
pub(super) fn net(die: View, room: Room) -> Option<Block> {
    const TOP: usize = 0;
    const NORTH: usize = 1;
    const EAST: usize = 2;
    const WEST: usize = 3;
    const SOUTH: usize = 4;
    const BOTTOM: usize = 5;

    let faces: Vec<Line> = die.parts().map(inline::cell).collect();
    let width = faces.iter().map(|face| face.width() + 2).max()?.max("bottom".len() + 1);
    let edge = |face: usize| format!("{:─^width$}", FACE_NAMES[face]);
    let blank = " ".repeat(width + 1);
    let plain = "─".repeat(width);
    let row = |indent: &str, shown: &[usize]| {
        let mut line = Line::note(&format!("{indent}│"));
        for &face in shown {
            let start = line.width();
            line.append_ending_at(&faces[face], start + (width + faces[face].width()) / 2);
            line.pad_to(start + width);
            line.push("│", Style::FAINT);
        }
        line
    };
    let mut block = Block::default();
    for line in [
        Line::note(&format!("{blank}┌{}┐", edge(NORTH))),
        row(&blank, &[NORTH]),
        Line::note(&format!("┌{}┼{}┼{}┬{}┐", edge(WEST), edge(TOP), edge(EAST), edge(BOTTOM))),
        row("", &[WEST, TOP, EAST, BOTTOM]),
        Line::note(&format!("└{plain}┼{}┼{plain}┴{plain}┘", edge(SOUTH))),
        row(&blank, &[SOUTH]),
        Line::note(&format!("{blank}└{plain}┘")),
    ] {
        block.push(line);
    }
    (block.width() <= room.width && block.height() <= room.height).then_some(block)
}
