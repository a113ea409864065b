//! A strict reader of puzzle input: exact lines, single spaces, and every number within its limits.

use std::ops::RangeInclusive;

pub type Limits = RangeInclusive<i64>;
pub type Board = Vec<Vec<i64>>;

pub struct Lines<'a>(std::str::SplitTerminator<'a, char>);

impl<'a> Lines<'a> {
    pub fn check(input: &'a str, rules: fn(&mut Lines)) {
        assert!(input.ends_with('\n'), "the last line has no end");
        let mut lines = Self(input.split_terminator('\n'));
        rules(&mut lines);
        assert_eq!(lines.0.next(), None, "a line is left over");
    }

    pub fn words(&mut self, count: i64) -> Vec<&'a str> {
        let line = self.0.next().expect("a line is missing");
        let words: Vec<_> = line.split(' ').collect();
        assert_eq!(words.len() as i64, count, "the number of words in {line:?}");
        words
    }

    /// A line of `count` characters from `allowed`, with no spaces.
    pub fn chars(&mut self, count: i64, allowed: &str) -> &'a str {
        let line = self.words(1)[0];
        assert_eq!(line.len() as i64, count, "the length of {line:?}");
        assert!(line.chars().all(|ch| allowed.contains(ch)), "{line:?} is not of {allowed:?}");
        line
    }

    /// A line with one number for each of the limits.
    pub fn numbers<const N: usize>(&mut self, limits: [Limits; N]) -> [i64; N] {
        let words = self.words(N as i64);
        std::array::from_fn(|index| number(words[index], &limits[index]))
    }

    pub fn one(&mut self, limits: Limits) -> i64 {
        self.numbers([limits])[0]
    }

    pub fn row(&mut self, count: i64, limits: Limits) -> Vec<i64> {
        self.words(count).into_iter().map(|word| number(word, &limits)).collect()
    }

    pub fn board(&mut self, height: i64, width: i64, limits: Limits) -> Board {
        (0..height).map(|_| self.row(width, limits.clone())).collect()
    }

    /// `count` lines of numbers.
    pub fn table<const N: usize>(&mut self, count: i64, limits: [Limits; N]) -> Vec<[i64; N]> {
        (0..count).map(|_| self.numbers(limits.clone())).collect()
    }
}

pub fn number(word: &str, limits: &Limits) -> i64 {
    let value: i64 = word.parse().unwrap_or_else(|_| panic!("{word:?} is not a number"));
    assert_eq!(value.to_string(), word, "a number is not written plainly");
    assert!(limits.contains(&value), "{value} is not in {limits:?}");
    value
}
