//! Facts of the form `a <= b + gap`, chained. They prove what intervals cannot: that `i + 1` is an
//! index where `i < len - 1`.

use sim_ir::{Binary, Op};

use super::intervals::Interval;
use super::knowledge::{Fact, Knowledge, Number};

/// Gaps that are made of such steps cannot overflow.
const MAX_STEP: i64 = 1 << 32;
/// How many facts a proof may chain, and how many it may look at.
const MAX_CHAIN: usize = 3;
const MAX_TRIES: usize = 24;

/// Some value is at most `above + gap`.
#[derive(Clone, Copy)]
pub(super) struct UpperBound {
    pub above: Number,
    pub gap: i64,
}

impl Knowledge {
    /// The other value and the step, if this one is their sum, wrapped or not.
    pub fn stepped(&self, number: Number) -> Option<(Number, i64)> {
        let (Op::Binary(operation @ (Binary::Add | Binary::Subtract)), [from, step, _]) =
            self.values[number as usize].formula?
        else {
            return None;
        };
        let step = self.bounds(step).constant().filter(|it| (-MAX_STEP..=MAX_STEP).contains(it))?;
        Some((from, if operation == Binary::Add { step } else { -step }))
    }

    /// The value as a base and an offset whose sum does not wrap.
    fn base_and_offset(&self, mut number: Number) -> (Number, i64) {
        let mut offset = 0;
        for _ in 0..MAX_CHAIN {
            let Some((from, step)) = self.stepped(number) else { break };
            let fits = Interval::apply(Binary::Add, self.bounds(from), Interval::new(step, step)).1;
            if !fits && !self.knows(Fact::Exact(number)) {
                break;
            }
            (number, offset) = (from, offset + step);
        }
        (number, offset)
    }

    /// `a <= b + gap` as a fact about their bases. Intervals are enough for constants.
    fn between_bases(&self, a: Number, b: Number, gap: i64) -> Option<(Number, UpperBound)> {
        if self.bounds(a).constant().is_some() || self.bounds(b).constant().is_some() {
            return None;
        }
        let (a, a_offset) = self.base_and_offset(a);
        let (above, b_offset) = self.base_and_offset(b);
        Some((a, UpperBound { above, gap: gap + b_offset - a_offset }))
    }

    pub fn learn_at_most(&mut self, a: Number, b: Number, gap: i64) {
        if let Some((base, upper_bound)) = self.between_bases(a, b, gap) {
            self.add_upper_bound(base, upper_bound);
        }
    }

    pub fn learn_index(&mut self, index: Number) {
        let parts = match self.values[index as usize].formula {
            Some((Op::Cell, [row, _, column])) => &[row, column][..],
            _ => &[index],
        };
        parts.iter().for_each(|&part| self.learn(Fact::Indexes(self.base_and_offset(part).0)));
    }

    pub fn is_at_most(&self, a: Number, b: Number, gap: i64) -> bool {
        self.between_bases(a, b, gap)
            .is_some_and(|(base, wanted)| self.reaches(base, wanted, MAX_CHAIN, &mut { MAX_TRIES }))
    }

    fn reaches(&self, from: Number, wanted: UpperBound, links: usize, tries: &mut usize) -> bool {
        if from == wanted.above {
            return wanted.gap >= 0;
        }
        for known in self.upper_bounds(from) {
            if links == 0 || *tries == 0 {
                break;
            }
            *tries -= 1;
            let rest = UpperBound { gap: wanted.gap - known.gap, ..wanted };
            if self.reaches(known.above, rest, links - 1, tries) {
                return true;
            }
        }
        false
    }
}
