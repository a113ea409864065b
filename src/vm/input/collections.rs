//! Reads lists, rings and grids, and checks how they lie on the input's lines.

use sim_ir::layout::{LayoutId, Slot};
use sim_ir::shape::{Shape, ShapeKind};
use sim_source::diagnostic::{Diagnostic, counted};
use sim_source::text::is_space;
use smallvec::SmallVec;

use super::fast_path::{FastPath, RecentWords, plain_word, scan_items};
use super::parser::Parser;
use crate::Fault;
use crate::heap::{List, Value, size};

/// A size in the input earns room for this many items. The rest must arrive first.
const TRUSTED_ITEMS: usize = 256;

/// A run of items that must lie on one line.
#[derive(Clone, Copy)]
enum Run {
    Ring,
    /// Counted from 0.
    Row(usize),
}

impl Parser<'_, '_, '_> {
    pub fn list(&mut self, count: Slot, item: &Shape, layout: LayoutId) -> Result<List, Fault> {
        let mut list = List::new(self.context.heap, layout, size(count).min(TRUSTED_ITEMS))?;
        while self.push_plain_items(&mut list, item, size(count))? < size(count) {
            self.push_item(&mut list, item).map_err(|fault| {
                self.within(fault, format!("item {} of {count}", list.len() + 1))
            })?;
        }
        Ok(list)
    }

    pub fn open_list(&mut self, item: &Shape, layout: LayoutId) -> Result<List, Fault> {
        let mut list = List::new(self.context.heap, layout, 0)?;
        let ends_at_blank_line = item.contains(|kind| {
            use ShapeKind::{Grid, Paragraph, Picture};
            matches!(kind, Grid { size: None, .. } | Picture | Paragraph(_))
        });
        if !ends_at_blank_line {
            self.stream.open_list_start.get_or_insert(self.stream.offset());
        }
        loop {
            self.push_plain_items(&mut list, item, usize::MAX)?;
            if self.stream.is_spent(self.context)? {
                return Ok(list);
            }
            self.push_some_input(&mut list, item)
                .map_err(|fault| self.within(fault, format!("item {}", list.len() + 1)))?;
        }
    }

    pub fn ring(&mut self, count: Slot, item: &Shape, layout: LayoutId) -> Result<List, Fault> {
        let mut ring = List::new(self.context.heap, layout, size(count).min(TRUSTED_ITEMS))?;
        if count > 0 {
            self.skip_gap()?;
            self.push_run(&mut ring, item, count, Run::Ring)?;
        }
        Ok(ring)
    }

    pub fn grid(
        &mut self,
        (height, width): (Slot, Slot),
        cell: &Shape,
        layout: LayoutId,
        out: &mut Value,
    ) -> Result<(), Fault> {
        let room = size(height.saturating_mul(width)).min(TRUSTED_ITEMS);
        let mut cells = List::new(self.context.heap, layout, room)?;
        // Where the first row is followed by more, which makes this a grid on one line.
        let mut second_row = None;
        for row in 0..if width == 0 { 0 } else { size(height) } {
            self.stay_in_paragraph(|| format!("row {}", row + 1))?;
            if second_row.is_none() && !self.skip_gap()? && row > 0 {
                let message =
                    format!("expected {}, but the input ends after {row}", counted(height, "row"));
                let error = Diagnostic::error("input::ended", message)
                    .help("check that the input is whole, and that the grid's height is right");
                return Err(self.missing(error, "the input ends here"));
            }
            match (self.push_run(&mut cells, cell, width, Run::Row(row)), second_row) {
                (Err(Fault::Input(error)), Some(extra)) if error.code == "input::short_line" => {
                    return Err(self.too_long(Run::Row(0), width, extra));
                }
                (result, _) => result?,
            }
            if height > 1 && second_row.is_none() && self.stream.skip_blanks(self.context)? {
                if row > 0 {
                    return Err(self.too_long(Run::Row(row), width, self.stream.offset()));
                }
                second_row = Some(self.stream.offset());
            }
        }
        Ok(out.add_grid(self.context.heap, cells, size(height), size(width))?)
    }

    pub fn open_grid(
        &mut self,
        cell: &Shape,
        layout: LayoutId,
        out: &mut Value,
    ) -> Result<(), Fault> {
        self.start_token(|| "a grid".to_owned())?;
        let mut cells = List::new(self.context.heap, layout, 0)?;
        let margin =
            matches!(cell.unconstrained().kind, ShapeKind::Char(_)).then(|| self.stream.column());
        let outer = std::mem::replace(&mut self.one_line, true);
        loop {
            self.push_plain_items(&mut cells, cell, usize::MAX)?;
            if !self.stream.skip_blanks(self.context)? {
                break;
            }
            self.push_some_input(&mut cells, cell)?;
        }
        self.one_line = outer;
        let (mut height, width) = (1, cells.len());
        while self.next_row()? {
            self.stream.skip_blanks(self.context)?;
            if let Some(margin) = margin.filter(|&margin| margin != self.stream.column()) {
                return Err(self.uneven_margin(height, margin));
            }
            self.push_run(&mut cells, cell, width as Slot, Run::Row(height))?;
            if self.stream.skip_blanks(self.context)? {
                return Err(self.too_long(Run::Row(height), width as Slot, self.stream.offset()));
            }
            height += 1;
        }
        Ok(out.add_grid(self.context.heap, cells, height, width)?)
    }

    pub fn picture(&mut self, layout: LayoutId, out: &mut Value) -> Result<(), Fault> {
        self.skip_blank_lines()?;
        if self.stream.line_is_spent(self.context)? {
            return Err(self.ended("a picture"));
        }
        // Each row ends in a line end here, until the width is known.
        let mut text = List::new(self.context.heap, layout, 0)?;
        let (mut height, mut width) = (0, 0);
        while height == 0 || self.next_row()? {
            let start = text.len();
            while let Some(ch) = self.stream.take_if(|ch| ch != '\n', self.context)? {
                if ch == '\t' {
                    return Err(self.tab_in_picture());
                }
                text.push_plain(self.context.heap, &[if is_space(ch) { ' ' } else { ch } as Slot])?;
            }
            (height, width) = (height + 1, width.max(text.len() - start));
            text.push_plain(self.context.heap, &['\n' as Slot])?;
        }
        let heap = &mut *self.context.heap;
        let mut cells = List::new(heap, layout, width.saturating_mul(height))?;
        let mut column = 0;
        for index in 0..text.len() {
            let ch = text.slots(heap)[index];
            if ch == '\n' as Slot {
                (column..width).try_for_each(|_| cells.push_plain(heap, &[' ' as Slot]))?;
                column = 0;
            } else {
                cells.push_plain(heap, &[ch])?;
                column += 1;
            }
        }
        text.free(heap);
        Ok(out.add_grid(heap, cells, height, width)?)
    }

    /// From the end of a line, moves to the start of the next, and tells whether that has text.
    fn next_row(&mut self) -> Result<bool, Fault> {
        Ok(!self.one_line
            && self.stream.take_if(|ch| ch == '\n', self.context)?.is_some()
            && !self.stream.line_is_spent(self.context)?)
    }

    fn push_run(
        &mut self,
        list: &mut List,
        item: &Shape,
        count: Slot,
        run: Run,
    ) -> Result<(), Fault> {
        let outer = std::mem::replace(&mut self.one_line, true);
        let (start, end) = (list.len(), list.len().saturating_add(size(count)));
        while self.push_plain_items(list, item, end)? < end {
            let found = list.len() - start;
            let is_spent = self.stream.line_is_spent(self.context)?;
            self.push_item(list, item).map_err(|fault| match (&fault, run) {
                (Fault::Input(_), _) if is_spent && list.len() > 0 => {
                    self.too_short(run, count, found, item)
                }
                (_, Run::Ring) => self.within(fault, format!("item {} of {count}", found + 1)),
                (_, Run::Row(row)) => {
                    self.within(fault, format!("row {}, cell {}", row + 1, found + 1))
                }
            })?;
        }
        self.one_line = outer;
        if item.is_glyph() {
            let next = self.stream.peek(self.context)?;
            if !next.is_none_or(is_space) && next != self.stop {
                return Err(self.too_long(run, count, self.stream.offset()));
            }
        }
        Ok(())
    }

    /// Whether the fast paths may pass a line end. They would not notice a blank line.
    fn may_cross_lines(&self) -> bool {
        !self.one_line && !self.in_paragraph
    }

    /// Adds the items that need no care until the list has `len`, and gives its length.
    pub fn push_plain_items(
        &mut self,
        list: &mut List,
        item: &Shape,
        len: usize,
    ) -> Result<usize, Fault> {
        let parts = match &item.kind {
            _ if self.survey.is_some() => return Ok(list.len()),
            ShapeKind::Word(None) if self.stop.is_none() => {
                return self.push_plain_words(list, len);
            }
            ShapeKind::Parts(parts) => parts,
            _ => std::slice::from_ref(item),
        };
        let parts: Option<SmallVec<[FastPath; 4]>> = parts
            .iter()
            .map(|part| FastPath::of(&part.kind, self.arguments).map(FastPath::for_many))
            .collect();
        let Some(parts) = parts.filter(|it| !it.is_empty()) else { return Ok(list.len()) };
        let crosses_lines = self.may_cross_lines();
        // It stops when the list is full too. The next item is then read with care, and makes room.
        list.fill_room(self.context.heap, len, |slots| {
            let (items, bytes) = scan_items(&parts, self.stream.arrived(), crosses_lines, slots);
            self.stream.advance(bytes);
            items
        });
        Ok(list.len())
    }

    fn push_plain_words(&mut self, list: &mut List, len: usize) -> Result<usize, Fault> {
        let arrived = self.stream.arrived();
        let mut rest = arrived;
        let crosses_lines = self.may_cross_lines();
        let mut recent = RecentWords::new(len.saturating_sub(list.len()));
        for index in list.len()..len {
            let Some(word) = plain_word(rest, crosses_lines) else { break };
            match recent.find_or_note(&rest[word.clone()], index) {
                Some(earlier) => list.push_str_again(self.context.heap, earlier)?,
                None => list.push_ascii(self.context.heap, &rest[word.clone()])?,
            }
            rest = &rest[word.end..];
        }
        self.stream.advance(arrived.len() - rest.len());
        Ok(list.len())
    }

    pub fn push_item(&mut self, list: &mut List, item: &Shape) -> Result<(), Fault> {
        self.context.heap.interrupt.check()?;
        let mut value = Value::new(self.context.heap);
        self.value(item, list.item_layout(self.context.heap), &mut value)?;
        Ok(list.push(self.context.heap, value)?)
    }

    /// Adds an item of a collection that only the input ends, so the item must take some of it.
    pub fn push_some_input(&mut self, list: &mut List, item: &Shape) -> Result<(), Fault> {
        let start = self.stream.offset();
        self.push_item(list, item)?;
        if self.stream.offset() > start {
            return Ok(());
        }
        let whole = if self.in_paragraph { "paragraph" } else { "`..`" };
        let error = Diagnostic::error("run::empty_shape", format!("this {whole} would never end"))
            .label(item.span, "has a size of 0, so it reads nothing");
        Err(Fault::Program(Box::new(error)))
    }

    /// Says which part of the item an input fault lies in, unless a part of that part has.
    pub fn within(&self, fault: Fault, part: String) -> Fault {
        match fault {
            Fault::Input(error) if error.notes.is_empty() => {
                Fault::Input(Box::new(error.note(format!("in `{}`, at {part}", self.plan.name))))
            }
            other => other,
        }
    }

    fn too_short(&self, run: Run, count: Slot, found: usize, item: &Shape) -> Fault {
        let (whole, noun, rule) = run.words();
        let message = format!("{whole} has {}, but needs {count}", counted(found, noun));
        let help = match item.unconstrained().kind {
            ShapeKind::Int(_) if found == 1 => {
                format!("{rule}; for digits with no spaces between them, use the shape `digit`")
            }
            _ => rule.to_owned(),
        };
        let error = Diagnostic::error("input::short_line", message).help(help);
        self.missing(error, &format!("{} missing", counted(count - found as Slot, noun)))
    }

    fn too_long(&mut self, run: Run, count: Slot, extra: usize) -> Fault {
        let (whole, noun, rule) = run.words();
        let message = format!("{whole} has more than {}", counted(count, noun));
        let (word, offsets) = self.stream.word_at(extra, self.context);
        let help =
            if word.starts_with([',', ';']) { "remove the commas or semicolons" } else { rule };
        self.fault(Diagnostic::error("input::long_line", message).help(help), offsets, "too much")
    }

    fn uneven_margin(&self, row: usize, margin: usize) -> Fault {
        let column = self.stream.column();
        let offset = self.stream.offset();
        let message =
            format!("row {} starts in column {column}, but row 1 in column {margin}", row + 1);
        let error = Diagnostic::error("input::uneven_rows", message)
            .help("if spaces are cells too, use the shape `picture`");
        self.fault(error, offset..offset, "starts here")
    }

    fn tab_in_picture(&self) -> Fault {
        let error = Diagnostic::error("input::tab", "a tab in a picture could be any width")
            .help("replace it with spaces");
        self.fault(error, self.stream.offset() - 1..self.stream.offset(), "a tab")
    }
}

impl Run {
    /// What to call the run and its items, and the rule for its line.
    fn words(self) -> (String, &'static str, &'static str) {
        match self {
            Self::Ring => ("the ring".to_owned(), "item", "a ring lies on one line"),
            Self::Row(row) => (
                format!("row {}", row + 1),
                "cell",
                "a grid lies one row a line, or all on one line; check this row and the width",
            ),
        }
    }
}
