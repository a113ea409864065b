//! Drawings of values that are built straight on a heap.

use sim_ir::layout::{Form, LayoutId, Layouts, Slot};
use sim_vm::heap::Heap;
use sim_vm::interrupt::Interrupt;
use unicode_width::UnicodeWidthStr;

use super::*;

const SCREEN: Options = Options { color: false, width: 60, height: 16 };

#[derive(Clone)]
struct Value(LayoutId, Vec<Slot>);

/// Builds values and never frees one, so counts don't matter.
struct Studio(std::cell::RefCell<Heap>);

impl Studio {
    fn new() -> Self {
        Self(Heap::new(Layouts::default(), 1 << 30, Interrupt::default()).into())
    }

    fn value(&self, form: Form, slots: &[Slot]) -> Value {
        Value(self.0.borrow_mut().layouts.add(form), slots.to_vec())
    }

    fn ints(&self, numbers: impl IntoIterator<Item = Slot>) -> Vec<Value> {
        numbers.into_iter().map(|number| self.value(Form::Int, &[number])).collect()
    }

    fn chars(&self, text: &str) -> Vec<Value> {
        text.chars().map(|ch| self.value(Form::Char, &[ch as Slot])).collect()
    }

    fn pos(&self, row: Slot, column: Slot) -> Value {
        self.value(Form::Pos, &[row, column])
    }

    fn parts(&self, form: impl Fn(Vec<LayoutId>) -> Form, parts: &[Value]) -> Value {
        let slots: Vec<Slot> = parts.iter().flat_map(|part| part.1.clone()).collect();
        self.value(form(parts.iter().map(|part| part.0).collect()), &slots)
    }

    fn record(&self, name: &str, fields: &[(&str, Value)]) -> Value {
        let (names, parts): (Vec<_>, Vec<_>) =
            fields.iter().map(|(name, part)| (name.to_string(), part.clone())).unzip();
        self.parts(
            |fields| Form::Struct { name: name.into(), names: names.clone(), fields },
            &parts,
        )
    }

    fn collection(&self, form: impl Fn(LayoutId) -> Form, items: &[Value]) -> Value {
        let item = items.first().map_or(LayoutId::INT, |item| item.0);
        let slots: Vec<Slot> = items.iter().flat_map(|item| item.1.clone()).collect();
        let handle = self.0.borrow_mut().repeated(item, &slots, 1).unwrap();
        self.value(form(item), &[handle.to_slot()])
    }

    fn list(&self, items: &[Value]) -> Value {
        self.collection(Form::List, items)
    }

    fn ring(&self, items: &[Value]) -> Value {
        self.collection(Form::Ring, items)
    }

    fn text(&self, text: &str) -> Value {
        self.collection(|_| Form::Str, &self.chars(text))
    }

    fn dict(&self, pairs: impl IntoIterator<Item = (Value, Value)>) -> Value {
        let pairs: Vec<[Value; 2]> = pairs.into_iter().map(Into::into).collect();
        let entries: Vec<Value> = pairs.iter().map(|pair| self.parts(Form::Tuple, pair)).collect();
        let (key, value) = (pairs[0][0].0, pairs[0][1].0);
        self.collection(|entry| Form::Dict { key, value, entry }, &entries)
    }

    fn grid(&self, width: usize, cells: &[Value]) -> Value {
        let grid = self.collection(Form::Grid, cells);
        let handle = sim_vm::heap::Handle::from_slot(grid.1[0]);
        self.0.borrow_mut().shape_as_grid(handle, cells.len() / width, width).unwrap();
        grid
    }

    fn draw(&self, values: &[Value], options: &Options) -> String {
        let heap = self.0.borrow();
        let views: Vec<View> =
            values.iter().map(|value| View::new(&heap, value.0, &value.1)).collect();
        draw(&views, options)
    }

    /// Named argument lists for `show`.
    fn samples(&self) -> Vec<(&'static str, Vec<Value>)> {
        let board = self.grid(4, &self.ints([1, 0, 12, 3, 0, 0, -5, 3, 7, 7, 0, 3]));
        let big = self.grid(200, &self.ints((0..40_000).map(|cell| cell % 7)));
        let east = self.value(Form::Dir, &[2]);
        let wheel = |count| self.ring(&self.ints(0..count));
        let die = self.parts(|faces| Form::Die(faces[0]), &self.ints(1..=6));
        let edge = self.list(&[self.pos(0, 3), self.pos(1, 3), self.pos(2, 3), self.pos(3, 3)]);
        let shark = self.record("Shark", &[("at", self.pos(1, 2)), ("heading", east.clone())]);
        let state = [("board", board.clone()), ("이름", self.text("상어")), ("cube", die.clone())];
        let flags = [1, 0, 0, 1].map(|truth| self.value(Form::Bool, &[truth]));
        let piles = [self.list(&[]), self.list(&self.ints(1..3)), self.list(&self.ints(0..50))];
        let squares = |count| {
            self.dict(self.ints(0..count).into_iter().zip(self.ints((0..count).map(|n| n * n))))
        };
        let regions = self.list(&[self.list(&[self.pos(0, 0), self.pos(1, 0)]), edge.clone()]);
        let mut shared = self.list(&self.ints(0..100));
        for _ in 0..30 {
            shared = self.list(&vec![shared; 100]);
        }
        vec![
            ("words", vec![self.text("turn"), self.pos(1, -2), east.clone(), shark.clone()]),
            ("escapes", vec![self.text("a\n\x1b[2J\"{\u{202e}\u{301}"), self.chars("'").remove(0)]),
            ("grid", vec![board.clone()]),
            (
                "cells",
                vec![
                    self.grid(2, &flags),
                    self.grid(3, &piles),
                    self.grid(1, std::slice::from_ref(&east)),
                ],
            ),
            ("wide chars", vec![self.grid(3, &self.chars("가.#a나\x07"))]),
            ("no cells", vec![self.grid(3, &[]), self.ring(&[]), self.pos(0, 0)]),
            ("two-digit columns", vec![self.grid(12, &self.ints((0..24).map(|n| n % 3)))]),
            ("a map", vec![self.grid(120, &self.chars(&"#..".repeat(80)))]),
            ("marks", vec![board.clone(), self.pos(1, 3), east, edge, self.pos(9, 9)]),
            ("regions", vec![board.clone(), regions]),
            ("a big grid", vec![big.clone()]),
            ("a mark far away", vec![big, self.pos(150, 120)]),
            ("wheels", (1..=6).map(wheel).collect()),
            ("larger wheels", vec![wheel(8), wheel(12), wheel(17)]),
            ("a long ring", vec![wheel(40)]),
            ("gears", vec![self.list(&vec![self.ring(&self.chars("10101111")); 11])]),
            ("boards", vec![self.list(&vec![board; 4])]),
            ("die", vec![die]),
            ("struct", vec![self.record("State", &state)]),
            ("structs", vec![self.list(&vec![shark; 3])]),
            ("dicts", vec![squares(4), squares(100)]),
            ("a long list", vec![self.list(&self.ints(0..300))]),
            ("a long str", vec![self.text(&"가나다 ".repeat(12))]),
            ("shared 10^62 times", vec![shared]),
        ]
    }
}

#[test]
fn drawings() {
    let studio = Studio::new();
    let drawn = studio.samples().into_iter();
    let drawn =
        drawn.map(|(name, values)| format!("--- {name}\n{}", studio.draw(&values, &SCREEN)));
    insta::assert_snapshot!(drawn.collect::<String>());
}

#[test]
fn colour_follows_the_value() {
    let studio = Studio::new();
    let values = [studio.grid(4, &studio.ints([0, 1, 2, 1])), studio.pos(0, 2)];
    let drawn = studio.draw(&values, &Options { color: true, ..SCREEN });
    insta::assert_snapshot!(drawn.replace('\x1b', "␛"));
}

#[test]
fn drawings_fit_every_terminal_and_send_it_no_controls() {
    let studio = Studio::new();
    for (name, values) in studio.samples() {
        for (width, height) in [(20, 6), (21, 7), (33, 9), (47, 30), (80, 24), (200, 6)] {
            let options = Options { color: false, width, height };
            let drawn = studio.draw(&values, &options);
            let context = format!("{name} in {width} by {height}:\n{drawn}");
            assert!(drawn.lines().all(|line| line.width() <= width), "{context}");
            assert!(!drawn.contains(|ch: char| ch.is_control() && ch != '\n'), "{context}");
            assert!(studio.draw(&values[..1], &options).lines().count() <= height, "{context}");
        }
    }
}
