//! What is known at one point of a function, with a log by which it can be forgotten again.

use hashbrown::{HashMap, HashSet};
use sim_ir::{Op, Operand, Operator, Reg, Region, Test};

use super::differences::UpperBound;
use super::intervals::Interval;

/// Names a value, whichever registers hold it.
pub(super) type Number = u32;
pub(super) const NONE: Number = Number::MAX;

/// An operation with the numbers of its arguments, padded with `NONE`.
pub(super) type Formula = (Op, [Number; 3]);

#[derive(Clone, Copy)]
pub(super) struct Value {
    pub bounds: Interval,
    /// The register to read it from, while that still holds it.
    home: Reg,
    pub formula: Option<Formula>,
    /// The index of the newest of its upper bounds.
    upper_bound: Option<u32>,
    /// Collections with the same number here have the same length; and the same height and width.
    pub len_of: Number,
    pub sides_of: Number,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Fact {
    /// With `Less`, `LessOrEqual`, `NotEqual`, `Below` or `NotBelow`.
    Holds(Test, Number, Number),
    Succeeded(Operator, Number, Number),
    /// The formula of this value did not wrap.
    Exact(Number),
    /// In this epoch of sharing.
    Unshared(Number, Number),
    /// This value, or one at a fixed distance, is an index, a row or a column of some collection.
    Indexes(Number),
}

/// A part of the state that code can change. Each change gives it a fresh number, which is part
/// of every formula and fact that depends on it.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Epoch {
    Items,
    ItemsOf(Region),
    Globals,
    Sharing,
}

enum Undo {
    Register(Reg, Number),
    Home(Number, Reg),
    Bounds(Number, Interval),
    Fact(Fact),
    UpperBound(Number),
    Epoch(Epoch, Number),
}

pub(super) struct Knowledge {
    registers: Vec<Number>,
    pub values: Vec<Value>,
    /// Never forgotten: a formula means the same everywhere, whether or not a register holds it.
    pub formulas: HashMap<Formula, Number>,
    constants: HashMap<i64, Number>,
    facts: HashSet<Fact>,
    /// Each with the index of the one before it for the same value.
    upper_bounds: Vec<(UpperBound, Option<u32>)>,
    epochs: HashMap<Epoch, Number>,
    log: Vec<Undo>,
}

impl Knowledge {
    /// With room for what most code of that many instructions needs.
    pub fn new(registers: u32, instructions: usize) -> Self {
        let mut knowledge = Self {
            registers: vec![NONE; registers as usize],
            values: Vec::with_capacity(instructions),
            formulas: HashMap::with_capacity(instructions / 4),
            constants: HashMap::new(),
            facts: HashSet::new(),
            upper_bounds: Vec::new(),
            epochs: HashMap::new(),
            log: Vec::with_capacity(instructions),
        };
        knowledge.fresh();
        knowledge
    }

    pub fn mark(&self) -> usize {
        self.log.len()
    }

    pub fn roll_back_to(&mut self, mark: usize) {
        for undo in self.log.drain(mark..).rev() {
            match undo {
                Undo::Register(reg, number) => self.registers[reg as usize] = number,
                Undo::Home(number, reg) => self.values[number as usize].home = reg,
                Undo::Bounds(number, bounds) => self.values[number as usize].bounds = bounds,
                Undo::Fact(fact) => _ = self.facts.remove(&fact),
                Undo::UpperBound(number) => {
                    self.values[number as usize].upper_bound =
                        self.upper_bounds.pop().and_then(|last| last.1)
                }
                Undo::Epoch(epoch, number) => _ = self.epochs.insert(epoch, number),
            }
        }
    }

    pub fn fresh(&mut self) -> Number {
        let number = self.values.len() as Number;
        self.values.push(Value {
            bounds: Interval::ANY,
            home: Reg::MAX,
            formula: None,
            upper_bound: None,
            len_of: number,
            sides_of: number,
        });
        number
    }

    /// A new collection with some of the sizes of an old one.
    pub fn successor(&mut self, old: Number, keeps_len: bool) -> Number {
        let new = self.fresh();
        let old = self.values[old as usize];
        self.values[new as usize].sides_of = old.sides_of;
        if keeps_len {
            self.values[new as usize].len_of = old.len_of;
        }
        new
    }

    pub fn constant(&mut self, value: i64) -> Number {
        self.constants.get(&value).copied().unwrap_or_else(|| {
            let number = self.fresh();
            self.values[number as usize].bounds = Interval::new(value, value);
            self.constants.insert(value, number);
            number
        })
    }

    pub fn result_of(&mut self, formula: Formula) -> Number {
        let fresh = self.values.len() as Number;
        let number = *self.formulas.entry(formula).or_insert(fresh);
        if number == fresh {
            self.fresh();
            self.values[fresh as usize].formula = Some(formula);
        }
        number
    }

    pub fn held(&self, reg: Reg) -> Option<Number> {
        Some(self.registers[reg as usize]).filter(|&number| number != NONE)
    }

    pub fn number(&mut self, operand: Operand) -> Number {
        match operand {
            Operand::Const(value) => self.constant(value),
            Operand::Reg(reg) => {
                let number = self.held(reg).unwrap_or_else(|| self.fresh());
                self.assign(reg, number);
                number
            }
        }
    }

    /// How to get a value without computing it.
    pub fn operand(&self, number: Number) -> Option<Operand> {
        let value = &self.values[number as usize];
        let is_home = self.registers.get(value.home as usize) == Some(&number);
        value.bounds.constant().map(Operand::Const).or(is_home.then_some(Operand::Reg(value.home)))
    }

    pub fn assign(&mut self, reg: Reg, number: Number) {
        if self.registers[reg as usize] != number {
            self.log.push(Undo::Register(
                reg,
                std::mem::replace(&mut self.registers[reg as usize], number),
            ));
        }
        if self.operand(number).is_none() {
            self.move_home(number, reg);
        }
    }

    pub fn move_home(&mut self, number: Number, reg: Reg) {
        self.log.push(Undo::Home(
            number,
            std::mem::replace(&mut self.values[number as usize].home, reg),
        ));
    }

    pub fn bounds(&self, number: Number) -> Interval {
        self.values[number as usize].bounds
    }

    pub fn narrow(&mut self, number: Number, bounds: Interval) {
        let old = self.bounds(number);
        if old.meet(bounds) != old {
            self.log.push(Undo::Bounds(number, old));
            self.values[number as usize].bounds = old.meet(bounds);
        }
    }

    pub fn epoch(&self, epoch: Epoch) -> Number {
        self.epochs.get(&epoch).copied().unwrap_or(0)
    }

    pub fn end_epoch(&mut self, epoch: Epoch) {
        let next = self.fresh();
        self.log.push(Undo::Epoch(epoch, self.epochs.insert(epoch, next).unwrap_or(0)));
    }

    pub fn learn(&mut self, fact: Fact) {
        if self.facts.insert(fact) {
            self.log.push(Undo::Fact(fact));
        }
    }

    pub fn knows(&self, fact: Fact) -> bool {
        self.facts.contains(&fact)
    }

    pub fn add_upper_bound(&mut self, number: Number, upper_bound: UpperBound) {
        let older =
            self.values[number as usize].upper_bound.replace(self.upper_bounds.len() as u32);
        self.upper_bounds.push((upper_bound, older));
        self.log.push(Undo::UpperBound(number));
    }

    /// Newest first.
    pub fn upper_bounds(&self, number: Number) -> impl Iterator<Item = UpperBound> {
        let entry = |index: Option<u32>| index.map(|index| self.upper_bounds[index as usize]);
        std::iter::successors(entry(self.values[number as usize].upper_bound), move |it| {
            entry(it.1)
        })
        .map(|it| it.0)
    }

    pub fn is_unshared(&self, collection: Number) -> bool {
        self.knows(Fact::Unshared(collection, self.epoch(Epoch::Sharing)))
    }

    pub fn learn_unshared(&mut self, collection: Number) {
        self.learn(Fact::Unshared(collection, self.epoch(Epoch::Sharing)));
    }

    pub fn assume(&mut self, test: Test, a: Number, b: Number) {
        let mirrored = match test {
            Test::Greater => return self.assume(Test::Less, b, a),
            Test::GreaterOrEqual => return self.assume(Test::LessOrEqual, b, a),
            Test::Equal => {
                self.assume(Test::LessOrEqual, a, b);
                return self.assume(Test::LessOrEqual, b, a);
            }
            Test::Below if self.bounds(b).low >= 0 => {
                self.narrow(a, Interval::new(0, i64::MAX));
                return self.assume(Test::Less, a, b);
            }
            Test::Less => Test::Greater,
            Test::LessOrEqual => Test::GreaterOrEqual,
            Test::NotEqual => Test::NotEqual,
            Test::Below | Test::NotBelow => return self.learn(Fact::Holds(test, a, b)),
        };
        self.narrow(a, self.bounds(a).given(test, self.bounds(b)));
        self.narrow(b, self.bounds(b).given(mirrored, self.bounds(a)));
        if test != Test::NotEqual && !self.knows(Fact::Holds(test, a, b)) {
            self.learn_at_most(a, b, if test == Test::Less { -1 } else { 0 });
        }
        self.learn(Fact::Holds(test, a, b));
    }

    pub fn decide(&self, test: Test, a: Number, b: Number) -> Option<bool> {
        if self.proves(test, a, b) {
            Some(true)
        } else {
            self.proves(test.negated(), a, b).then_some(false)
        }
    }

    fn proves(&self, test: Test, a: Number, b: Number) -> bool {
        let (x, y) = (self.bounds(a), self.bounds(b));
        let is_known = |a, b| self.knows(Fact::Holds(test, a, b));
        match test {
            Test::Less => x.high < y.low || is_known(a, b) || self.is_at_most(a, b, -1),
            Test::LessOrEqual => {
                a == b
                    || x.high <= y.low
                    || is_known(a, b)
                    || self.knows(Fact::Holds(Test::Less, a, b))
                    || self.is_at_most(a, b, 0)
            }
            Test::Greater => self.proves(Test::Less, b, a),
            Test::GreaterOrEqual => self.proves(Test::LessOrEqual, b, a),
            Test::Equal => {
                self.proves(Test::LessOrEqual, a, b) && self.proves(Test::LessOrEqual, b, a)
            }
            Test::NotEqual => {
                is_known(a, b)
                    || is_known(b, a)
                    || self.proves(Test::Less, a, b)
                    || self.proves(Test::Less, b, a)
            }
            Test::Below => x.low >= 0 && self.proves(Test::Less, a, b) || is_known(a, b),
            Test::NotBelow => {
                y.low >= 0 && (x.high < 0 || self.proves(Test::LessOrEqual, b, a)) || is_known(a, b)
            }
        }
    }
}
