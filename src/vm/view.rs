//! A value seen through its layout, for code that shows values rather than computing with them.

use sim_ir::layout::{Form, LayoutId, Slot};

use super::heap::{Handle, Heap};

/// Sets and dicts are seen in key order only after [`Heap::sort_tables_in`].
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub heap: &'a Heap,
    pub layout: LayoutId,
    pub slots: &'a [Slot],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind<'a> {
    Int(i64),
    Bool(bool),
    Char(char),
    /// An index into `DIR_NAMES`.
    Dir(usize),
    Pos(i64, i64),
    Str,
    List,
    Ring,
    Grid {
        height: usize,
        width: usize,
    },
    Set,
    /// Its items are tuples of a key and a value.
    Dict,
    /// Its parts are in the order of `FACE_NAMES`.
    Die,
    Tuple,
    Struct {
        name: &'a str,
        fields: &'a [String],
    },
}

pub fn char_of(slot: Slot) -> char {
    char::from_u32(slot as u32).unwrap_or(char::REPLACEMENT_CHARACTER)
}

impl<'a> View<'a> {
    /// The value that starts `slots`.
    pub fn new(heap: &'a Heap, layout: LayoutId, slots: &'a [Slot]) -> Self {
        Self { heap, layout, slots: &slots[..heap.layouts[layout].slots] }
    }

    pub fn form(self) -> &'a Form {
        &self.heap.layouts[self.layout].form
    }

    pub fn kind(self) -> Kind<'a> {
        match self.form() {
            Form::Int => Kind::Int(self.slots[0]),
            Form::Bool => Kind::Bool(self.slots[0] != 0),
            Form::Char => Kind::Char(char_of(self.slots[0])),
            Form::Dir => Kind::Dir(self.slots[0] as usize),
            Form::Pos => Kind::Pos(self.slots[0], self.slots[1]),
            Form::Str => Kind::Str,
            Form::List(_) => Kind::List,
            Form::Ring(_) => Kind::Ring,
            Form::Grid(_) => {
                let grid = Handle::from_slot(self.slots[0]);
                Kind::Grid { height: grid.height(), width: grid.width() }
            }
            Form::Set(_) => Kind::Set,
            Form::Dict { .. } => Kind::Dict,
            Form::Die(_) => Kind::Die,
            Form::Tuple(_) => Kind::Tuple,
            Form::Struct { name, names, .. } => Kind::Struct { name, fields: names },
        }
    }

    /// The parts of a pos, die, tuple or struct; any other value has none.
    pub fn parts(self) -> impl Iterator<Item = View<'a>> {
        let (layouts, times): (&[LayoutId], _) = match self.form() {
            Form::Pos => (&[LayoutId::INT], 2),
            Form::Die(face) => (std::slice::from_ref(face), 6),
            Form::Tuple(parts) | Form::Struct { fields: parts, .. } => (parts, 1),
            _ => (&[], 0),
        };
        let mut rest = self.slots;
        std::iter::repeat_n(layouts, times).flatten().map(move |&layout| {
            let part = View::new(self.heap, layout, rest);
            rest = &rest[part.slots.len()..];
            part
        })
    }

    fn collection(self) -> Option<Handle> {
        let is_collection = self.heap.layouts[self.layout].collections == [self.layout];
        is_collection.then(|| Handle::from_slot(self.slots[0]))
    }

    /// How many items a collection has; any other value has none.
    pub fn len(self) -> usize {
        self.collection().map_or(0, Handle::len)
    }

    /// What the items of a collection are, even if there are none.
    pub fn item_form(self) -> &'a Form {
        &self.heap.layouts[self.heap.layouts.item(self.layout)].form
    }

    /// The items' slots as they are stored, which for a ring may start at any item.
    pub fn stored_items(self) -> &'a [Slot] {
        self.collection().map_or(&[], |handle| handle.slots(self.heap.stride(handle)))
    }

    /// The item at an index below [`Self::len`]. A grid's cells count in reading order.
    pub fn item(self, index: usize) -> View<'a> {
        let place = match self.form() {
            Form::Ring(_) => Handle::from_slot(self.slots[0]).ring_place(index),
            _ => index,
        };
        let layout = self.heap.layouts.item(self.layout);
        View::new(
            self.heap,
            layout,
            &self.stored_items()[place * self.heap.layouts[layout].slots..],
        )
    }

    pub fn items(self) -> impl DoubleEndedIterator<Item = View<'a>> + ExactSizeIterator {
        (0..self.len()).map(move |index| self.item(index))
    }

    /// The chars of a str.
    pub fn chars(self) -> impl Iterator<Item = char> {
        self.stored_items().iter().copied().map(char_of)
    }
}

/// Several values side by side.
pub struct Values<'a> {
    heap: &'a Heap,
    layouts: std::slice::Iter<'a, LayoutId>,
    slots: &'a [Slot],
}

impl<'a> Values<'a> {
    pub(crate) fn new(heap: &'a Heap, layouts: &'a [LayoutId], slots: &'a [Slot]) -> Self {
        Self { heap, layouts: layouts.iter(), slots }
    }
}

impl<'a> Iterator for Values<'a> {
    type Item = View<'a>;

    fn next(&mut self) -> Option<View<'a>> {
        let value = View::new(self.heap, *self.layouts.next()?, self.slots);
        self.slots = &self.slots[value.slots.len()..];
        Some(value)
    }
}
