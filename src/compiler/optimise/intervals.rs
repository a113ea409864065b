//! Bounds on ints, which prove overflow and bounds checks needless.

use sim_ir::{Binary, MAX_LEN, Test};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Interval {
    pub low: i64,
    pub high: i64,
}

impl Interval {
    pub const ANY: Self = Self::new(i64::MIN, i64::MAX);
    pub const SIZE: Self = Self::new(0, MAX_LEN);

    pub const fn new(low: i64, high: i64) -> Self {
        Self { low, high }
    }

    /// The smallest that holds all the values, if there are any.
    pub fn around<'a>(values: impl IntoIterator<Item = &'a i64>) -> Option<Self> {
        values.into_iter().map(|&it| Self::new(it, it)).reduce(Self::join)
    }

    pub fn constant(self) -> Option<i64> {
        (self.low == self.high).then_some(self.low)
    }

    pub fn is_within(self, low: i64, high: i64) -> bool {
        low <= self.low && self.high <= high
    }

    /// Contradicting bounds only arise in code that never runs, where either will do.
    pub fn meet(self, other: Self) -> Self {
        let met = Self::new(self.low.max(other.low), self.high.min(other.high));
        if met.low <= met.high { met } else { self }
    }

    pub fn join(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    /// The bounds of the true result, cut to an int's; and whether nothing had to be cut.
    pub fn apply(operation: Binary, a: Self, b: Self) -> (Self, bool) {
        let corners = |f: fn(i128, i128) -> i128| {
            let all = [(a.low, b.low), (a.low, b.high), (a.high, b.low), (a.high, b.high)]
                .map(|(a, b)| f(a.into(), b.into()));
            (all.into_iter().fold(i128::MAX, i128::min), all.into_iter().fold(i128::MIN, i128::max))
        };
        let (low, high) = match operation {
            Binary::Add => corners(|a, b| a + b),
            Binary::Subtract => corners(|a, b| a - b),
            Binary::Multiply => corners(|a, b| a * b),
            Binary::Min => corners(i128::min),
            Binary::Max => corners(i128::max),
            Binary::ShiftLeft if b.is_within(0, 63) => corners(|a, b| a << b),
            Binary::ShiftRight if b.is_within(0, 63) => corners(|a, b| a >> b),
            Binary::FloorDivide if b.low > 0 => corners(i128::div_euclid),
            Binary::DivideNatural | Binary::UnsignedDivide if a.low >= 0 && b.low > 0 => {
                corners(i128::div_euclid)
            }
            Binary::FloorRemainder if b.high > 0 => (0, i128::from(b.high) - 1),
            Binary::And if a.low >= 0 && b.low >= 0 => (0, a.high.min(b.high).into()),
            Binary::And if a.low >= 0 || b.low >= 0 => {
                (0, if a.low >= 0 { a.high } else { b.high }.into())
            }
            Binary::Or | Binary::Xor if a.low >= 0 && b.low >= 0 => {
                (0, ((a.high | b.high) as u128 + 1).next_power_of_two() as i128 - 1)
            }
            _ => return (Self::ANY, false),
        };
        let cut = |bound: i128| bound.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
        (
            Self::new(cut(low), cut(high)),
            i128::from(cut(low)) == low && i128::from(cut(high)) == high,
        )
    }

    /// What is left of `self` where `self test other` holds.
    pub fn given(self, test: Test, other: Self) -> Self {
        let allowed = match test {
            Test::Equal => other,
            Test::NotEqual if other.constant() == Some(self.low) => {
                Self::new(self.low.saturating_add(1), i64::MAX)
            }
            Test::NotEqual if other.constant() == Some(self.high) => {
                Self::new(i64::MIN, self.high.saturating_sub(1))
            }
            Test::Less => Self::new(i64::MIN, other.high.saturating_sub(1)),
            Test::LessOrEqual => Self::new(i64::MIN, other.high),
            Test::Greater => Self::new(other.low.saturating_add(1), i64::MAX),
            Test::GreaterOrEqual => Self::new(other.low, i64::MAX),
            Test::NotEqual | Test::Below | Test::NotBelow => Self::ANY,
        };
        self.meet(allowed)
    }
}
