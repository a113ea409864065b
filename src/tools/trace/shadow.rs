//! The recorder's own copy of a value, and the edits that keep the page's copy equal to it.
//!
//! Holding on to the value itself would make the program copy it at every write. Items are taken
//! as they are stored, so a ring that turns changes one number, and no set has to be sorted.

use std::ops::Range;

use sim_ir::layout::{Form, Slot};

use sim_vm::view::{Kind, View};

/// How much the edits of one step may take.
const MAX_STEP_BYTES: usize = 16 << 20;
/// A shadow's own size, in slots.
const OVERHEAD: usize = size_of::<Shadow>() / size_of::<Slot>();
/// Plain items are compared this many at a time.
const STRETCH: usize = 128;
/// JavaScript would round a larger int.
const MAX_EXACT: u64 = (1 << 53) - 1;

/// The value does not fit in what is left of the recorder's memory, or in one step.
pub(super) struct TooLarge;

pub(super) struct Shadow {
    /// The numbers before a grid's or a ring's items.
    heading: [usize; 2],
    /// How many items or parts it has.
    len: usize,
    /// Its items or parts: here if none of them holds a collection, and else in `inner`.
    slots: Vec<Slot>,
    inner: Vec<Shadow>,
}

/// A value as the page has it: a single number, or a row of items or parts.
#[derive(Clone, Copy)]
struct Row<'a> {
    view: View<'a>,
    is_collection: bool,
    is_plain: bool,
}

impl<'a> Row<'a> {
    fn of(view: View<'a>) -> Self {
        let layouts = view.layouts();
        let item = layouts.item(view.layout());
        Self {
            view,
            is_collection: item != view.layout(),
            is_plain: layouts[item].handles.is_empty(),
        }
    }

    /// The numbers before the items, and how many of them there are.
    fn heading(self) -> ([usize; 2], usize) {
        match self.view.kind() {
            Kind::Grid { height, width } => ([height, width], 2),
            Kind::Ring => ([self.view.turn(), 0], 1),
            _ => ([0, 0], 0),
        }
    }

    fn len(self) -> usize {
        if self.is_collection { self.view.len() } else { self.view.parts().count() }
    }

    fn slots(self) -> &'a [Slot] {
        if self.is_collection { self.view.stored_items() } else { self.view.slots() }
    }

    /// The slots that an item of a collection takes.
    fn stride(self) -> usize {
        let layouts = self.view.layouts();
        layouts[layouts.item(self.view.layout())].slots
    }

    fn items(self, positions: Range<usize>) -> impl Iterator<Item = View<'a>> {
        let parts = self.view.parts().take(positions.end).skip(positions.start);
        let positions = if self.is_collection { positions } else { 0..0 };
        parts.chain(positions.map(move |position| self.view.stored_item(position)))
    }

    /// Where the item that a program's index names is stored.
    fn position_of(self, index: View) -> Option<usize> {
        let len = self.len();
        let position = match (self.view.kind(), index.kind()) {
            (Kind::Grid { width, .. }, Kind::Pos(row, column)) => {
                row.checked_mul(width as i64)?.checked_add(column)?
            }
            (Kind::Ring, Kind::Int(index)) => {
                let first = self.heading().0[0] as i64;
                (index.checked_rem_euclid(len as i64)? + first) % len as i64
            }
            (Kind::List | Kind::Tuple | Kind::Struct { .. }, Kind::Int(index)) => index,
            _ => return None,
        };
        usize::try_from(position).ok().filter(|&position| position < len)
    }
}

impl Shadow {
    /// The slots that it counts for.
    fn weight(&self) -> usize {
        OVERHEAD + self.slots.len() + self.inner.iter().map(Self::weight).sum::<usize>()
    }

    fn equals(&self, view: View) -> bool {
        let row = Row::of(view);
        (self.heading, self.len) == (row.heading().0, row.len())
            && if row.is_plain {
                self.slots == row.slots()
            } else {
                self.inner.iter().zip(row.items(0..self.len)).all(|(old, new)| old.equals(new))
            }
    }

    fn has_item(&self, position: usize, item: View) -> bool {
        match self.inner.get(position) {
            Some(inner) => inner.equals(item),
            None => self.slots[position * item.slots().len()..].starts_with(item.slots()),
        }
    }
}

/// Brings shadows up to date, and writes what it did as JSON edits, each after a comma.
pub(super) struct Editor {
    pub edits: Vec<u8>,
    /// How many more slots all shadows together may take.
    room: usize,
    /// The way from the array of variables to the array being edited.
    path: Vec<usize>,
}

impl Editor {
    pub fn new(room: usize) -> Self {
        Self { edits: Vec::new(), room, path: Vec::new() }
    }

    /// Makes a variable's shadow equal to its value, or else drops it. If there are `indexes`,
    /// nothing has changed but what they lead to.
    pub fn assign(
        &mut self,
        variable: usize,
        shadow: &mut Option<Shadow>,
        value: View,
        indexes: &[View],
    ) -> Result<(), TooLarge> {
        let mark = self.edits.len();
        self.path.clear();
        let room = self.room;
        let result = match shadow {
            Some(old) => self.update(old, variable, value, indexes),
            None => self.copy(value).inspect_err(|_| self.room = room).and_then(|copy| {
                *shadow = Some(copy);
                self.splice(variable, 1, [value])
            }),
        };
        if result.is_err() {
            self.edits.truncate(mark);
            self.room += shadow.take().map_or(0, |old| old.weight());
        }
        result
    }

    /// Gives a variable a few words in position of its value.
    pub fn describe(&mut self, variable: usize, description: &str) {
        let edit = serde_json::json!([variable, 1, [{ "large": description }]]);
        self.edits.extend(format!(",{edit}").bytes());
    }

    /// Updates the value at `position` of the array at `self.path`.
    fn update(
        &mut self,
        shadow: &mut Shadow,
        position: usize,
        value: View,
        indexes: &[View],
    ) -> Result<(), TooLarge> {
        let row = Row::of(value);
        if row.is_plain && !row.is_collection {
            if shadow.slots != value.slots() {
                shadow.slots.copy_from_slice(value.slots());
                self.splice(position, 1, [value])?;
            }
            return Ok(());
        }
        let outside = self.path.len();
        self.path.push(position);
        let (heading, count) = row.heading();
        let is_reshaped = (heading, row.len()) != (shadow.heading, shadow.len);
        if heading != shadow.heading {
            shadow.heading = heading;
            self.open_edit(0, count);
            heading[..count].iter().for_each(|&number| self.number(number));
            self.close(b"]]");
        }
        self.path.extend((count > 0).then_some(count));

        let written = indexes.first().filter(|_| !is_reshaped).and_then(|&it| row.position_of(it));
        match written {
            _ if row.len() != shadow.len => self.resize(shadow, row)?,
            Some(position) => {
                self.update_items(shadow, row, position..position + 1, &indexes[1..])?
            }
            None => self.update_items(shadow, row, 0..row.len(), &[])?,
        }
        self.path.truncate(outside);
        Ok(())
    }

    fn update_items(
        &mut self,
        shadow: &mut Shadow,
        row: Row,
        positions: Range<usize>,
        indexes: &[View],
    ) -> Result<(), TooLarge> {
        if !row.is_plain {
            return (positions.clone().zip(row.items(positions)))
                .try_for_each(|(at, item)| self.update(&mut shadow.inner[at], at, item, indexes));
        }
        let stride = row.stride();
        let new = row.slots();
        let slots_of = |items: &Range<usize>| items.start * stride..items.end * stride;
        let differs = |shadow: &Shadow, items: Range<usize>| {
            shadow.slots[slots_of(&items)] != new[slots_of(&items)]
        };
        let mut at = positions.start;
        while at < positions.end {
            let stretch = at..positions.end.min(at + STRETCH);
            let first_change = differs(shadow, stretch.clone())
                .then(|| stretch.clone().find(|&it| differs(shadow, it..it + 1)));
            let Some(start) = first_change.flatten() else {
                at = stretch.end;
                continue;
            };
            // A few equal items cost less than the start of another edit.
            at = start + 1;
            while let Some(next) =
                (at..positions.end.min(at + 4)).find(|&it| differs(shadow, it..it + 1))
            {
                at = next + 1;
            }
            let changed = slots_of(&(start..at));
            shadow.slots[changed.clone()].copy_from_slice(&new[changed]);
            self.splice(start, at - start, row.items(start..at))?;
        }
        Ok(())
    }

    /// Replaces what lies between the items that are the same at both ends.
    fn resize(&mut self, shadow: &mut Shadow, row: Row) -> Result<(), TooLarge> {
        let old_len = shadow.len;
        let new_len = row.len();
        let stride = row.stride();
        let shorter = old_len.min(new_len);
        // Pushing and popping are common, and these comparisons are quick.
        let common = shorter * stride;
        let (head, tail) = if row.is_plain && shadow.slots[..common] == row.slots()[..common] {
            (shorter, 0)
        } else if row.is_plain
            && shadow.slots.ends_with(&row.slots()[(new_len - shorter) * stride..])
        {
            (0, shorter)
        } else {
            let is_kept =
                |old: usize, new: usize| row.items(new..new + 1).all(|it| shadow.has_item(old, it));
            let head = (0..shorter).take_while(|&at| is_kept(at, at)).count();
            let ends = (1..=shorter - head).take_while(|&at| is_kept(old_len - at, new_len - at));
            (head, ends.count())
        };
        let removed = head..old_len - tail;
        let added = head..new_len - tail;
        if row.is_plain {
            self.room = (self.room + removed.len() * stride)
                .checked_sub(added.len() * stride)
                .ok_or(TooLarge)?;
            let slots = &row.slots()[added.start * stride..added.end * stride];
            shadow
                .slots
                .splice(removed.start * stride..removed.end * stride, slots.iter().copied());
        } else {
            self.room += shadow.inner.drain(removed.clone()).map(|it| it.weight()).sum::<usize>();
            let room = self.room;
            let copies: Result<Vec<_>, _> =
                row.items(added.clone()).map(|it| self.copy(it)).collect();
            shadow.inner.splice(head..head, copies.inspect_err(|_| self.room = room)?);
        }
        // What is not counted must not be held on to.
        shadow.slots.shrink_to(2 * shadow.slots.len());
        shadow.inner.shrink_to(2 * shadow.inner.len());
        shadow.len = new_len;
        self.splice(head, removed.len(), row.items(added))
    }

    fn copy(&mut self, value: View) -> Result<Shadow, TooLarge> {
        let row = Row::of(value);
        let len = row.len();
        let slots = if row.is_plain { row.slots() } else { &[] };
        self.room = self.room.checked_sub(OVERHEAD + slots.len()).ok_or(TooLarge)?;
        let inner = row.items(0..if row.is_plain { 0 } else { len }).map(|item| self.copy(item));
        let inner = inner.collect::<Result<_, _>>()?;
        Ok(Shadow { heading: row.heading().0, len, slots: slots.to_vec(), inner })
    }

    fn splice<'a>(
        &mut self,
        start: usize,
        count: usize,
        items: impl IntoIterator<Item = View<'a>>,
    ) -> Result<(), TooLarge> {
        self.open_edit(start, count);
        items.into_iter().try_for_each(|item| self.value(item))?;
        self.close(b"]]");
        Ok(())
    }

    fn open_edit(&mut self, start: usize, count: usize) {
        self.edits.extend(b",[");
        for at in 0..self.path.len() {
            self.number(self.path[at]);
        }
        self.number(start);
        self.number(count);
        self.edits.push(b'[');
    }

    /// Writes a value and a comma.
    fn value(&mut self, value: View) -> Result<(), TooLarge> {
        if self.edits.len() > MAX_STEP_BYTES {
            return Err(TooLarge);
        }
        if matches!(value.form(), Form::Int | Form::Bool | Form::Char | Form::Dir) {
            match value.slots()[0] {
                large if large.unsigned_abs() > MAX_EXACT => {
                    self.edits.extend(format!("\"{large}\",").bytes())
                }
                small => self.number(small),
            }
            return Ok(());
        }
        let row = Row::of(value);
        let (heading, count) = row.heading();
        if count > 0 {
            self.edits.push(b'[');
            heading[..count].iter().for_each(|&number| self.number(number));
        }
        self.edits.push(b'[');
        row.items(0..row.len()).try_for_each(|item| self.value(item))?;
        self.close(if count > 0 { b"]]," } else { b"]," });
        Ok(())
    }

    fn number(&mut self, number: impl itoa::Integer) {
        self.edits.extend(itoa::Buffer::new().format(number).bytes());
        self.edits.push(b',');
    }

    fn close(&mut self, brackets: &[u8]) {
        self.edits.pop_if(|last| *last == b',');
        self.edits.extend(brackets);
    }
}
