//! Cheaper ways to compute a value, given what is known of its arguments.

use sim_ir::arithmetic::fold;
use sim_ir::{Binary, Op, Operator, Test, Unary};

use super::intervals::Interval;
use super::knowledge::{Fact, Formula, Knowledge, NONE, Number};

pub(super) enum Simpler {
    Value(Number),
    /// Of arguments that are at hand.
    Formula(Formula),
}

/// What a checked operator computes when it does not fail.
pub(super) fn unchecked(operator: Operator) -> Option<Binary> {
    match operator {
        Operator::Add => Some(Binary::Add),
        Operator::Subtract => Some(Binary::Subtract),
        Operator::Multiply => Some(Binary::Multiply),
        Operator::ShiftLeft => Some(Binary::ShiftLeft),
        Operator::ShiftRight => Some(Binary::ShiftRight),
        _ => None,
    }
}

impl Knowledge {
    pub fn simpler(&mut self, (op, [a, b, c]): Formula) -> Option<Simpler> {
        let constants = [a, b, c].map(|it| self.values.get(it as usize)?.bounds.constant());
        if let Some(folded) = fold(op, |index| constants[index]) {
            return Some(Simpler::Value(self.constant(folded)));
        }
        if let Some(simpler) = self.fold_into_choice(op, [a, b], constants) {
            return Some(simpler);
        }
        match op {
            Op::Copy => Some(Simpler::Value(a)),
            Op::Select
                if let Some((chosen, other)) =
                    self.same_choice(a, b, 1).zip(self.same_choice(a, c, 2))
                    && (chosen, other) != (b, c) =>
            {
                Some(Simpler::Formula((op, [a, chosen, other])))
            }
            Op::Checked(operator, _) => Some(Simpler::Formula((
                Op::Binary(self.proven_safe(operator, a, b)?),
                [a, b, NONE],
            ))),
            Op::Binary(operation) => self.simpler_binary(operation, a, b),
            Op::Unary(Unary::Abs) if self.bounds(a).low >= 0 => Some(Simpler::Value(a)),
            Op::Compare(test) => match self.decide(test, a, b) {
                Some(outcome) => Some(Simpler::Value(self.constant(outcome.into()))),
                None => self
                    .direct_test(test, a, b)
                    .map(|(test, a, b)| Simpler::Formula((Op::Compare(test), [a, b, NONE]))),
            },
            Op::Select if b == c => Some(Simpler::Value(b)),
            Op::Select
                if let Some(simpler) = self.choice_of_bool(a, constants[1], constants[2]) =>
            {
                Some(simpler)
            }
            Op::Select => self
                .bounds(a)
                .constant()
                .map(|condition| Simpler::Value(if condition != 0 { b } else { c })),
            Op::Cell if self.bounds(a).constant() == Some(0) => Some(Simpler::Value(c)),
            Op::Cell => self.beside_known_cell(a, b, c),
            _ => None,
        }
    }

    /// `2 * (if c { 1 } else { -1 })` is `if c { 2 } else { -2 }`.
    fn fold_into_choice(
        &mut self,
        op: Op,
        sides: [Number; 2],
        mut constants: [Option<i64>; 3],
    ) -> Option<Simpler> {
        let side = usize::from(constants[0].is_some());
        let (Op::Select, [condition, yes, no]) = self.values.get(sides[side] as usize)?.formula?
        else {
            return None;
        };
        self.operand(condition)?;
        let [yes, no] = [yes, no].map(|arm| {
            constants[side] = self.bounds(arm).constant();
            fold(op, |index| constants[index])
        });
        Some(Simpler::Formula((Op::Select, [condition, self.constant(yes?), self.constant(no?)])))
    }

    /// What is left of one arm of a choice, which may be a choice by the same condition.
    fn same_choice(&self, condition: Number, value: Number, arm: usize) -> Option<Number> {
        match self.values[value as usize].formula {
            Some((Op::Select, inner)) if inner[0] == condition => {
                self.operand(inner[arm]).map(|_| inner[arm])
            }
            _ => Some(value),
        }
    }

    /// A choice between 1 and 0 is its condition, or the opposite.
    fn choice_of_bool(
        &mut self,
        condition: Number,
        yes: Option<i64>,
        no: Option<i64>,
    ) -> Option<Simpler> {
        let test = match (yes?, no?) {
            (1, 0) => Test::NotEqual,
            (0, 1) => Test::Equal,
            _ => return None,
        };
        Some(Simpler::Formula((Op::Compare(test), [condition, self.constant(0), NONE])))
    }

    /// For a test of a comparison's result against 0: that comparison itself.
    pub fn direct_test(&self, test: Test, a: Number, b: Number) -> Option<(Test, Number, Number)> {
        let Some((Op::Compare(inner), [x, y, _])) = self.values[a as usize].formula else {
            return None;
        };
        let is_usable =
            matches!(test, Test::Equal | Test::NotEqual) && self.bounds(b).constant() == Some(0);
        (is_usable && self.operand(x).is_some() && self.operand(y).is_some())
            .then(|| (inner.is(test == Test::NotEqual), x, y))
    }

    fn proven_safe(&self, operator: Operator, a: Number, b: Number) -> Option<Binary> {
        let (x, y) = (self.bounds(a), self.bounds(b));
        match operator {
            Operator::Divide if y.low > 0 => Some(Binary::FloorDivide),
            Operator::Remainder if y.low > 0 => Some(Binary::FloorRemainder),
            _ => unchecked(operator).filter(|&it| {
                Interval::apply(it, x, y).1 || self.knows(Fact::Succeeded(operator, a, b))
            }),
        }
    }

    fn simpler_binary(&mut self, operation: Binary, a: Number, b: Number) -> Option<Simpler> {
        use Binary::{
            Add, And, FloorDivide, FloorRemainder, Max, Min, Multiply, Or, ShiftLeft, ShiftRight,
            Subtract, UnsignedDivide, Xor,
        };
        let x = self.bounds(a);
        let right = self.bounds(b).constant();
        let (operation, a, constant) = match (operation, right) {
            (_, None) if operation.commutes() && x.constant().is_some() => {
                return Some(Simpler::Formula((Op::Binary(operation), [b, a, NONE])));
            }
            (Add | Subtract | Or | Xor | ShiftLeft | ShiftRight, Some(0))
            | (Multiply | FloorDivide | UnsignedDivide, Some(1)) => return Some(Simpler::Value(a)),
            (Add | Subtract, Some(step))
                if let Some((from, back)) = self.stepped(a)
                    && step == if operation == Add { -back } else { back }
                    && self.operand(from).is_some() =>
            {
                return Some(Simpler::Value(from));
            }
            (Multiply | And, Some(0)) => return Some(Simpler::Value(b)),
            (Subtract, _) if a == b => return Some(Simpler::Value(self.constant(0))),
            (Subtract, _) => return self.added_to(a, b).map(Simpler::Value),
            (Min | Max, _) => {
                let is_less = self
                    .decide(Test::LessOrEqual, a, b)
                    .or_else(|| self.decide(Test::Less, a, b))?;
                return Some(Simpler::Value(if is_less == (operation == Min) { a } else { b }));
            }
            (FloorRemainder, _) if self.decide(Test::Below, a, b) == Some(true) => {
                return Some(Simpler::Value(a));
            }
            (FloorDivide | FloorRemainder, Some(divisor))
                if let Some((base, factor)) = self.multiple(a, divisor) =>
            {
                match operation {
                    FloorDivide => (Multiply, base, factor / divisor),
                    _ => return Some(Simpler::Value(self.constant(0))),
                }
            }
            (FloorRemainder, Some(divisor)) if divisor.count_ones() == 1 => (And, a, divisor - 1),
            (FloorDivide, Some(divisor)) if divisor.count_ones() == 1 => {
                (ShiftRight, a, divisor.trailing_zeros().into())
            }
            (FloorDivide, Some(divisor)) if x.low >= 0 => (Binary::DivideNatural, a, divisor),
            (And, Some(mask @ 1..)) if mask & mask.wrapping_add(1) == 0 && x.is_within(0, mask) => {
                return Some(Simpler::Value(a));
            }
            _ => return None,
        };
        Some(Simpler::Formula((Op::Binary(operation), [a, self.constant(constant), NONE])))
    }

    /// The index of a cell as one step from that of a cell which is at hand.
    fn beside_known_cell(&mut self, row: Number, width: Number, column: Number) -> Option<Simpler> {
        let known = |row, column| {
            self.formulas
                .get(&(Op::Cell, [row, width, column]))
                .copied()
                .filter(|&cell| self.operand(cell).is_some())
        };
        if let Some((from, step)) = self.stepped(column)
            && let Some(cell) = known(row, from)
        {
            return Some(Simpler::Formula((
                Op::Binary(Binary::Add),
                [cell, self.constant(step), NONE],
            )));
        }
        let (from, step @ (1 | -1)) = self.stepped(row)? else { return None };
        let operation = if step == 1 { Binary::Add } else { Binary::Subtract };
        Some(Simpler::Formula((Op::Binary(operation), [known(from, column)?, width, NONE])))
    }

    /// If `sum` is `part + rest`: `rest`.
    fn added_to(&self, sum: Number, part: Number) -> Option<Number> {
        match self.values[sum as usize].formula {
            Some((Op::Binary(Binary::Add), [x, rest, _])) if x == part => {
                self.operand(rest).map(|_| rest)
            }
            _ => None,
        }
    }

    /// If the value is `base * factor`, and the divisor divides that constant factor.
    fn multiple(&self, number: Number, divisor: i64) -> Option<(Number, i64)> {
        let Some((Op::Binary(Binary::Multiply), [base, factor, _])) =
            self.values[number as usize].formula
        else {
            return None;
        };
        // A checked product keeps its sides as they were written, for its error.
        let is_swapped = self.bounds(base).constant().is_some();
        let [base, factor] = if is_swapped { [factor, base] } else { [base, factor] };
        let factor =
            self.bounds(factor).constant().filter(|factor| divisor > 0 && factor % divisor == 0)?;
        (self.knows(Fact::Exact(number)) && self.operand(base).is_some()).then_some((base, factor))
    }

    /// Notes the bounds of a value that has just been computed.
    pub fn bound_result(&mut self, result: Number, (op, [a, b, c]): Formula) {
        let bounds = match op {
            Op::Binary(operation) => {
                match Interval::apply(operation, self.bounds(a), self.bounds(b)) {
                    (bounds, true) => {
                        match operation {
                            Binary::Multiply => self.learn(Fact::Exact(result)),
                            Binary::FloorRemainder => self.learn_at_most(result, b, -1),
                            Binary::Min => {
                                [a, b].into_iter().for_each(|it| self.learn_at_most(result, it, 0))
                            }
                            _ => {}
                        }
                        bounds
                    }
                    _ => return,
                }
            }
            Op::Checked(operator, _) => {
                let Some(operation) = unchecked(operator) else { return };
                self.learn(Fact::Succeeded(operator, a, b));
                self.learn(Fact::Exact(result));
                Interval::apply(operation, self.bounds(a), self.bounds(b)).0
            }
            Op::Unary(Unary::RowStep | Unary::ColumnStep) => Interval::new(-1, 1),
            Op::Unary(Unary::Popcount) => Interval::new(0, 64),
            Op::Unary(Unary::Abs) if self.bounds(a).low > i64::MIN => {
                Interval::new(0, self.bounds(a).high.max(-self.bounds(a).low))
            }
            Op::RingIndex if self.decide(Test::Below, b, c) == Some(true) => {
                return self.assume(Test::Below, result, c);
            }
            Op::Compare(_) => Interval::new(0, 1),
            Op::Select => self.bounds(b).join(self.bounds(c)),
            Op::Size(_) => Interval::SIZE,
            _ => return,
        };
        self.narrow(result, bounds);
    }
}
