//! Values as text: in the form that judges expect, and briefly for error messages.

use std::ops::Range;

use sim_ir::layout::{DIR_NAMES, Form, LayoutId, Slot};

use super::Fault;
use super::heap::{Handle, Heap};
use super::output::Output;
use super::view::{Kind, View, char_of};

/// After this many characters, a description leaves out the items that remain.
const DESCRIPTION_CHARS: usize = 50;
/// How many plain items are written between two looks at the interrupt.
const ITEMS_PER_POLL: usize = 4096;

/// Writes a value as `print` does, without the line end.
pub fn print(
    output: &mut Output,
    heap: &mut Heap,
    layout: LayoutId,
    value: &[Slot],
) -> Result<(), Fault> {
    heap.sort_tables_in(layout, value)?;
    write_value(output, View::new(heap, layout, value))
}

/// Adds the text that [`print`] writes to the end of an unshared str.
pub fn append(
    heap: &mut Heap,
    target: Handle,
    layout: LayoutId,
    value: &[Slot],
) -> Result<(), Fault> {
    match heap.layouts[layout].form {
        Form::Int => push_text(heap, target, itoa::Buffer::new().format(value[0])),
        Form::Char => Ok(heap.push(target, &value[..1])?),
        Form::Str if value[0] != target.to_slot() => {
            Ok(heap.push_all(target, Handle::from_slot(value[0]).slots(1))?)
        }
        _ => {
            let mut text = Output::captured(heap.bytes_left() / size_of::<Slot>());
            print(&mut text, heap, layout, value).map_err(|fault| match fault {
                Fault::WriteFailed(_) => Fault::OutOfMemory,
                other => other,
            })?;
            push_text(heap, target, &text.take_captured())
        }
    }
}

fn push_text(heap: &mut Heap, target: Handle, text: &str) -> Result<(), Fault> {
    heap.reserve(target, text.chars().count())?;
    Ok(text.chars().try_for_each(|ch| heap.push(target, &[ch as Slot]))?)
}

fn write_value(output: &mut Output, value: View) -> Result<(), Fault> {
    match value.kind() {
        Kind::Int(number) => output.write_int(number),
        Kind::Bool(truth) => output.write_str(if truth { "true" } else { "false" }),
        Kind::Char(ch) => output.write_char(ch),
        Kind::Dir(dir) => output.write_str(DIR_NAMES[dir]),
        Kind::Pos(..) | Kind::Die | Kind::Tuple | Kind::Struct { .. } => {
            value.parts().enumerate().try_for_each(|(index, part)| {
                output.write_str(if index > 0 { " " } else { "" })?;
                write_value(output, part)
            })
        }
        Kind::Str | Kind::List | Kind::Ring | Kind::Set | Kind::Dict => {
            let separator = match value.item_form() {
                Form::Char => "",
                Form::Int | Form::Bool | Form::Dir | Form::Str => " ",
                _ => "\n",
            };
            write_items(output, value, 0..value.len(), separator)
        }
        Kind::Grid { height, width } => {
            let separator = if *value.item_form() == Form::Char { "" } else { " " };
            (0..height).try_for_each(|row| {
                value.heap.interrupt.check()?;
                output.write_str(if row > 0 { "\n" } else { "" })?;
                write_items(output, value, row * width..(row + 1) * width, separator)
            })
        }
    }
}

fn write_items(
    output: &mut Output,
    collection: View,
    indexes: Range<usize>,
    separator: &str,
) -> Result<(), Fault> {
    let (interrupt, item) = (&collection.heap.interrupt, collection.item_form());
    if matches!(item, Form::Int | Form::Char) && collection.kind() != Kind::Ring {
        let runs = collection.stored_items()[indexes].chunks(ITEMS_PER_POLL);
        return runs.enumerate().try_for_each(|(index, run)| {
            interrupt.check()?;
            if index > 0 {
                output.write_str(separator)?;
            }
            match item {
                Form::Int => output.write_ints(run),
                _ => run.iter().try_for_each(|&slot| output.write_char(char_of(slot))),
            }
        });
    }
    indexes.clone().try_for_each(|index| {
        interrupt.check()?;
        output.write_str(if index > indexes.start { separator } else { "" })?;
        write_value(output, collection.item(index))
    })
}

/// A value much as a program would write it, shortened to fit in a message.
pub fn describe(heap: &mut Heap, layout: LayoutId, value: &[Slot]) -> String {
    // If there is no time or memory to sort a set, its items in any order still describe it.
    let _ = heap.sort_tables_in(layout, value);
    describe_view(View::new(heap, layout, value))
}

pub fn describe_view(value: View) -> String {
    let mut description = Description::default();
    description.value(value);
    description.0
}

#[derive(Default)]
struct Description(String);

impl Description {
    fn value(&mut self, value: View) {
        match value.kind() {
            Kind::Int(number) => self.0 += itoa::Buffer::new().format(number),
            Kind::Bool(truth) => self.0 += &truth.to_string(),
            Kind::Char(ch) => self.quoted('\'', std::iter::once(ch)),
            Kind::Dir(dir) => self.0 += DIR_NAMES[dir],
            Kind::Pos(row, column) => self.0 += &format!("pos({row}, {column})"),
            Kind::Str => self.quoted('"', value.chars()),
            Kind::List => self.series("[", value.items(), "]", Self::value),
            Kind::Ring => self.series("ring([", value.items(), "])", Self::value),
            Kind::Set => self.series("set([", value.items(), "])", Self::value),
            Kind::Dict => self.series("dict([", value.items(), "])", Self::value),
            Kind::Grid { height, width } => self.series("grid([", 0..height, "])", |this, row| {
                let cells = (0..width).map(|column| value.item(row * width + column));
                this.series("[", cells, "]", Self::value);
            }),
            Kind::Die => self.series("die(", value.parts(), ")", Self::value),
            Kind::Tuple => self.series("(", value.parts(), ")", Self::value),
            Kind::Struct { name, .. } => {
                self.series(&format!("{name}("), value.parts(), ")", Self::value);
            }
        }
    }

    fn is_full(&self) -> bool {
        self.0.chars().count() >= DESCRIPTION_CHARS
    }

    fn series<T>(
        &mut self,
        open: &str,
        items: impl Iterator<Item = T>,
        close: &str,
        write: impl Fn(&mut Self, T),
    ) {
        self.0 += open;
        for (index, item) in items.enumerate() {
            self.0 += if index > 0 { ", " } else { "" };
            if self.is_full() {
                self.0.push('…');
                break;
            }
            write(self, item);
        }
        self.0 += close;
    }

    fn quoted(&mut self, quote: char, chars: impl Iterator<Item = char>) {
        self.0.push(quote);
        for (index, ch) in chars.enumerate() {
            if index > 0 && self.is_full() {
                self.0.push('…');
                break;
            }
            match ch {
                '\'' | '"' if ch != quote => self.0.push(ch),
                '{' | '}' if quote == '"' => self.0.extend(['\\', ch]),
                _ => self.0.extend(ch.escape_debug()),
            }
        }
        self.0.push(quote);
    }
}
