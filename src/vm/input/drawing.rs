//! Draws one item's value from its shape, and writes the text that reads back as that value.

use sim_ir::layout::{LayoutId, Slot};
use sim_ir::shape::{Allowed, Argument, Shape, ShapeKind, TextPiece};
use sim_source::text::is_space;
use smallvec::{SmallVec, smallvec};

use super::domain::{Arguments, Domain, chars_of};
use super::generator::{Generator, discard};
use super::page::Gap;
use super::{MAX_GENERATED_BYTES, copy_item, part_layout, text_parts};
use crate::Fault;
use crate::heap::{Handle, Heap};
use crate::view::char_of;

const LONGEST_WORD: u64 = 5;
/// A space comes last, since a row may not end in one.
const PICTURE_CELLS: [char; 3] = ['.', '#', ' '];

pub(super) struct Drawing<'a> {
    pub generator: &'a mut Generator,
    pub heap: &'a mut Heap,
    pub arguments: Arguments<'a>,
    /// Inside a row, a ring or a text shape, where no line may end.
    pub one_line: bool,
    /// The next character of the text shape, which a word cannot hold.
    pub stop: Option<char>,
}

impl Drawing<'_> {
    pub fn value(
        &mut self,
        shape: &Shape,
        layout: LayoutId,
        out: &mut [Slot],
    ) -> Result<(), Fault> {
        let (arguments, item_layout) = (self.arguments, self.heap.layouts.item(layout));
        out[0] = match &shape.kind {
            ShapeKind::Int(Allowed::Any) => self.open_int(0, shape)?,
            ShapeKind::Int(Allowed::Range { start, end: None, .. }) => {
                self.open_int(arguments.0[*start], shape)?
            }
            ShapeKind::Int(allowed) => self.int(arguments.domain(*allowed), shape)?,
            ShapeKind::Digit(allowed) => {
                let domain = arguments.domain(*allowed);
                let digit = self.one_of((0..=9).filter(|&digit| domain.contains(digit)), shape)?;
                self.glyph(char::from(b'0' + digit as u8), shape).map(|_| digit)?
            }
            ShapeKind::Char(allowed) => self.char(*allowed, shape)?,
            ShapeKind::Word(among) => self.word(*among, shape)?,
            ShapeKind::Line if self.generator.page.start_line_shape() => {
                self.heap.new_str("")?.to_slot()
            }
            ShapeKind::Line => self.word(None, shape).inspect(|_| self.end_line(Gap::Line))?,
            ShapeKind::Index1(count) => {
                self.int(Domain::numbering(1, arguments.0[*count]), shape)? - 1
            }
            ShapeKind::RangeChoice { range, base } => {
                let (numbers, first) = arguments.numbered(*range, *base);
                first + (self.int(numbers, shape)? - base)
            }
            ShapeKind::Choice { list, base } => {
                let list = arguments.list(*list);
                let number = self.int(Domain::numbering(*base, list.len() as i64), shape)?;
                copy_item(self.heap, list, (number - base) as usize, out);
                return Ok(());
            }
            ShapeKind::Pos { base, size } => {
                for (slot, axis) in out.iter_mut().zip(arguments.axes(*base, *size)) {
                    *slot = match size {
                        Some(_) => self.int(axis, shape)?,
                        None => self.open_int(*base, shape)?,
                    } - base;
                }
                return Ok(());
            }
            ShapeKind::Parts(parts) => {
                return parts.iter().enumerate().try_for_each(|(index, part)| {
                    let (layout, offset) = part_layout(self.heap, layout, index);
                    self.value(part, layout, &mut out[offset..])
                });
            }
            ShapeKind::Text(pieces) => return self.text(pieces, layout, out),
            ShapeKind::List { count, item } => {
                let len = match count {
                    Some(count) => arguments.size(*count, shape)?,
                    None => self.open_length(),
                };
                let list = self.list(len, item, item_layout)?;
                self.generator.has_more = count.map_or(Some(false), |_| self.generator.has_more);
                list.to_slot()
            }
            ShapeKind::Ring { count, item } => {
                let ring = self.heap.new_list(item_layout, 0)?;
                self.push_row(ring, item, arguments.size(*count, shape)?)?;
                ring.to_slot()
            }
            ShapeKind::Grid { size: Some((height, width)), cell } => {
                let size = (arguments.size(*height, shape)?, arguments.size(*width, shape)?);
                self.grid(size, cell, item_layout)?.to_slot()
            }
            ShapeKind::Grid { size: None, cell } => {
                let size = self.open_size();
                self.grid(size, cell, item_layout)
                    .inspect(|_| self.end_line(Gap::BlankLine))?
                    .to_slot()
            }
            ShapeKind::Picture => self.picture(shape)?.to_slot(),
        };
        Ok(())
    }

    fn open_int(&mut self, start: i64, shape: &Shape) -> Result<i64, Fault> {
        let step = self.generator.choices.pick_open(i64::MAX.abs_diff(start));
        self.write_int(start.wrapping_add_unsigned(step), shape)
    }

    fn int(&mut self, domain: Domain, shape: &Shape) -> Result<i64, Fault> {
        let value = match domain {
            Domain::Between(first, last) if first <= last => {
                nearest_zero(first, last, self.generator.choices.pick(last.abs_diff(first)))
            }
            Domain::Between(..) => return Err(self.nothing_fits(shape)),
            Domain::Among(values) => self.one_of(values.iter().copied(), shape)?,
        };
        self.write_int(value, shape)
    }

    fn char(&mut self, allowed: Allowed, shape: &Shape) -> Result<Slot, Fault> {
        let is_readable = |&code: &Slot| {
            char::from_u32(code as u32).is_some_and(|ch| !is_space(ch) && !ch.is_control())
        };
        let code = match (allowed, self.arguments.domain(allowed)) {
            (Allowed::Any, _) => self.one_of('a' as Slot..='z' as Slot, shape)?,
            (_, Domain::Among(codes)) => {
                self.one_of(codes.iter().copied().filter(is_readable), shape)?
            }
            (_, Domain::Between(first, last)) => {
                let size = self.generator.choices.size().min(char::MAX.into()) as Slot;
                let last = if last == Slot::MAX { first + size } else { last };
                self.one_of((first..=last).filter(is_readable), shape)?
            }
        };
        self.glyph(char_of(code), shape)
    }

    fn word(&mut self, among: Option<Argument>, shape: &Shape) -> Result<Slot, Fault> {
        let stop = self.stop;
        let belongs = |ch: char| !is_space(ch) && Some(ch) != stop;
        let word: String = if let Some(list) = among {
            let chars = |word| chars_of(word).iter().copied().map(char_of);
            let words = self.arguments.list(list).slots(1).iter().copied();
            let fits = |&word: &Slot| chars(word).len() > 0 && chars(word).all(belongs);
            chars(self.one_of(words.filter(fits), shape)?).collect()
        } else {
            let len = 1 + self.generator.choices.pick(LONGEST_WORD - 1);
            let letters = ('a'..='z').filter(|&ch| belongs(ch));
            (0..len).map(|_| self.one_of(letters.clone(), shape)).collect::<Result<_, _>>()?
        };
        self.claim_token(shape)?;
        self.generator.page.token(&word);
        Ok(self.heap.new_str(&word)?.to_slot())
    }

    fn text(
        &mut self,
        pieces: &[TextPiece],
        whole: LayoutId,
        out: &mut [Slot],
    ) -> Result<(), Fault> {
        let outer = (self.one_line, self.stop);
        self.one_line = true;
        self.generator.page.settle();
        for (piece, part) in pieces.iter().zip(text_parts(self.heap, pieces, whole)) {
            self.generator.page.join();
            match piece {
                TextPiece::Literal(text) => self.generator.page.token(text),
                TextPiece::Shape(shape) => {
                    self.stop = part.stop.or(outer.1);
                    self.value(shape, part.layout, &mut out[part.offset..])?;
                }
            }
        }
        self.generator.page.leave(Gap::Space);
        (self.one_line, self.stop) = outer;
        Ok(())
    }

    fn list(&mut self, len: usize, item: &Shape, layout: LayoutId) -> Result<Handle, Fault> {
        let list = self.heap.new_list(layout, 0)?;
        if is_one_token(item) {
            return self.push_row(list, item, len).map(|()| list);
        }
        for _ in 0..len {
            self.end_line(Gap::Line);
            self.push_item(list, item)?;
        }
        self.end_line(Gap::Line);
        Ok(list)
    }

    fn grid(&mut self, size: (usize, usize), cell: &Shape, of: LayoutId) -> Result<Handle, Fault> {
        let (cells, (height, width)) = (self.heap.new_list(of, 0)?, size);
        for _ in 0..height {
            self.check_length(cell)?;
            self.push_row(cells, cell, width)?;
        }
        self.end_line(Gap::Line);
        self.heap.shape_as_grid(cells, height, width)?;
        Ok(cells)
    }

    fn picture(&mut self, shape: &Shape) -> Result<Handle, Fault> {
        let (cells, (height, width)) = (self.heap.new_list(LayoutId::CHAR, 0)?, self.open_size());
        for _ in 0..height {
            self.end_line(Gap::Line);
            for column in 1..=width {
                let kinds = PICTURE_CELLS.len() - usize::from(column == width);
                let cell = self.one_of(PICTURE_CELLS[..kinds].iter().copied(), shape)?;
                let cell = self.glyph(cell, shape)?;
                self.heap.push(cells, &[cell])?;
            }
        }
        self.end_line(Gap::BlankLine);
        self.heap.shape_as_grid(cells, height, width)?;
        Ok(cells)
    }

    /// Adds items that get a line to themselves, even if there are none.
    fn push_row(&mut self, list: Handle, item: &Shape, len: usize) -> Result<(), Fault> {
        self.end_line(Gap::Line);
        if len == 0 && !self.one_line {
            self.generator.page.leave_empty_line();
        }
        let outer = std::mem::replace(&mut self.one_line, true);
        for index in 0..len {
            if index > 0 && !is_one_token(item) {
                self.generator.page.leave(Gap::Space);
            }
            self.push_item(list, item)?;
        }
        self.one_line = outer;
        self.generator.page.leave(if outer { Gap::Space } else { Gap::Line });
        Ok(())
    }

    fn push_item(&mut self, list: Handle, item: &Shape) -> Result<(), Fault> {
        self.check_length(item)?;
        let mut value: SmallVec<[Slot; 8]> = smallvec![0; self.heap.stride(list)];
        self.value(item, list.item_layout(), &mut value)?;
        Ok(self.heap.push(list, &value)?)
    }

    fn open_length(&mut self) -> usize {
        let least = match self.generator.has_more {
            Some(false) => return 0,
            has_more => u64::from(has_more.is_some()),
        };
        self.generator.choices.pick_open(u64::from(u32::MAX)).max(least) as usize
    }

    fn open_size(&mut self) -> (usize, usize) {
        let mut side = || 1 + self.generator.choices.pick_open(i32::MAX as u64) as usize;
        (if self.one_line { 1 } else { side() }, side())
    }

    fn one_of<T>(
        &mut self,
        mut values: impl Iterator<Item = T> + Clone,
        shape: &Shape,
    ) -> Result<T, Fault> {
        let last = values.clone().count().saturating_sub(1);
        let index = self.generator.choices.pick(last as u64);
        values.nth(index as usize).ok_or_else(|| self.nothing_fits(shape))
    }

    fn end_line(&mut self, gap: Gap) {
        if !self.one_line {
            self.generator.page.leave(gap);
        }
    }

    fn write_int(&mut self, value: i64, shape: &Shape) -> Result<i64, Fault> {
        self.claim_token(shape)?;
        self.generator.page.token(itoa::Buffer::new().format(value));
        Ok(value)
    }

    fn glyph(&mut self, glyph: char, shape: &Shape) -> Result<Slot, Fault> {
        self.claim_token(shape)?;
        self.generator.page.glyph(glyph);
        Ok(glyph as Slot)
    }

    fn claim_token(&mut self, shape: &Shape) -> Result<(), Fault> {
        if self.generator.has_more.take() == Some(false) {
            return Err(discard("this reads past the end of the input".to_owned(), shape.span));
        }
        self.check_length(shape)
    }

    fn check_length(&self, shape: &Shape) -> Result<(), Fault> {
        if self.generator.page.len() > MAX_GENERATED_BYTES {
            let reason = format!("the input grew past {} MiB", MAX_GENERATED_BYTES >> 20);
            return Err(discard(reason, shape.span));
        }
        self.heap.interrupt.check()
    }

    fn nothing_fits(&self, shape: &Shape) -> Fault {
        discard(format!("nothing can be written as {}", self.arguments.describe(shape)), shape.span)
    }
}

fn is_one_token(shape: &Shape) -> bool {
    use ShapeKind::{Char, Choice, Digit, Index1, Int, RangeChoice, Word};
    matches!(
        shape.kind,
        Int(_) | Digit(_) | Char(_) | Word(_) | Index1(_) | Choice { .. } | RangeChoice { .. }
    )
}

/// The range's values by their distance from 0, so that shrinking gives 0, then 1, then -1.
fn nearest_zero(first: i64, last: i64, index: u64) -> i64 {
    let both_ways = (-i128::from(first)).min(last.into());
    let index = i128::from(index);
    (if index <= 2 * both_ways {
        if index % 2 == 1 { (index + 1) / 2 } else { -index / 2 }
    } else if both_ways == i128::from(last) {
        i128::from(last) - index
    } else {
        i128::from(first) + index
    }) as i64
}

#[cfg(test)]
mod tests {
    use super::nearest_zero;

    #[test]
    fn every_value_of_a_range_has_one_index_and_smaller_ones_come_first() {
        for (first, last) in (-4..=4).flat_map(|first| (first..=4).map(move |last| (first, last))) {
            let mut expected: Vec<i64> = (first..=last).collect();
            expected.sort_by_key(|value| (value.abs(), -value));
            let indexes = 0..expected.len() as u64;
            assert!(indexes.map(|index| nearest_zero(first, last, index)).eq(expected));
        }
        assert_eq!(nearest_zero(i64::MIN, i64::MAX, u64::MAX), i64::MIN);
    }
}
