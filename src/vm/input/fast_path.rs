//! The plain cases of ints, digits and chars, straight from the bytes that have arrived.
//!
//! Each function gives a value and how many bytes it took. It gives `None` for anything unusual,
//! which the careful reader then reads or explains.

use std::ops::Range;

use sim_ir::layout::Slot;
use sim_ir::shape::ShapeKind;

use super::domain::{Arguments, Domain};

/// Any number of this many digits fits an int.
const SAFE_DIGITS: usize = 18;

#[derive(Clone, Copy)]
pub(super) enum Token {
    Int,
    Digit,
    Char,
}

#[derive(Clone, Copy)]
pub(super) struct FastPath<'a> {
    pub token: Token,
    pub domain: Domain<'a>,
    /// Bits for values from 0 to 127 that are known to be in the domain.
    small: [u64; 2],
}

impl<'a> FastPath<'a> {
    #[inline(always)]
    pub fn of(shape: &ShapeKind, arguments: Arguments<'a>) -> Option<Self> {
        let (token, allowed) = match *shape {
            ShapeKind::Int(allowed) => (Token::Int, allowed),
            ShapeKind::Digit(allowed) => (Token::Digit, allowed),
            ShapeKind::Char(allowed) => (Token::Char, allowed),
            _ => return None,
        };
        Some(Self { token, domain: arguments.domain(allowed), small: [0; 2] })
    }

    /// Prepares to read many items, without a search of the allowed values for each.
    pub fn for_many(mut self) -> Self {
        let Domain::Among(values) = self.domain else { return self };
        for &value in values.iter().take(128).filter(|value| (0..128).contains(*value)) {
            self.small[value as usize / 64] |= 1 << (value % 64);
        }
        self
    }

    #[inline(always)]
    pub fn scan(&self, bytes: &[u8], crosses_lines: bool) -> Option<(Slot, usize)> {
        let mut at = 0;
        let first = loop {
            match *bytes.get(at)? {
                b' ' => at += 1,
                b'\n' if crosses_lines => at += 1,
                byte => break byte,
            }
        };
        let (value, end) = match self.token {
            Token::Int => short_int(bytes, at).or_else(|| int(bytes, at, first == b'-'))?,
            Token::Digit => (Slot::from(first.is_ascii_digit().then(|| first - b'0')?), at + 1),
            Token::Char => (Slot::from(first.is_ascii_graphic().then_some(first)?), at + 1),
        };
        let is_small = || {
            self.small.get(value as usize / 64).is_some_and(|bits| bits >> (value & 63) & 1 == 1)
        };
        (matches!(self.domain, Domain::Among(_)) && is_small() || self.domain.contains(value))
            .then_some((value, end))
    }
}

/// Where the next word lies, if it is ASCII and has arrived whole.
#[inline]
pub(super) fn plain_word(bytes: &[u8], crosses_lines: bool) -> Option<Range<usize>> {
    let start = bytes.iter().position(|&byte| byte != b' ' && (byte != b'\n' || !crosses_lines))?;
    let end = start + bytes[start..].iter().position(|byte| !byte.is_ascii_graphic())?;
    (start < end && matches!(bytes[end], b' ' | b'\n')).then_some(start..end)
}

#[inline(always)]
fn int(bytes: &[u8], at: usize, negative: bool) -> Option<(Slot, usize)> {
    let start = at + usize::from(negative);
    let first = bytes.get(start)?.wrapping_sub(b'0');
    if first > 9 {
        return None;
    }
    let mut value = Slot::from(first);
    let mut end = start + 1;
    let after = loop {
        let byte = *bytes.get(end)?;
        if !byte.is_ascii_digit() {
            break byte;
        }
        value = value.wrapping_mul(10).wrapping_add(Slot::from(byte - b'0'));
        end += 1;
    };
    let longest = if first == 0 { 1 } else { SAFE_DIGITS };
    let plain = matches!(after, b' ' | b'\n') && end - start <= longest;
    plain.then_some((if negative { value.wrapping_neg() } else { value }, end))
}

/// Up to seven digits, side by side in one word, so that mixed lengths mispredict no branch.
#[inline(always)]
fn short_int(bytes: &[u8], at: usize) -> Option<(Slot, usize)> {
    const ONES: u64 = 0x0101_0101_0101_0101;
    let word = u64::from_le_bytes(*bytes.get(at..)?.first_chunk()?);
    let digits = word ^ (ONES * 0x30);
    let others = (digits | digits.wrapping_add(ONES * 0x76)) & (ONES * 0x80);
    let len = others.trailing_zeros() / 8;
    let after = (word >> (8 * (len & 7))) as u8;
    let has_leading_zero = (digits as u8 == 0) & (len > 1);
    if !(1..8).contains(&len) | has_leading_zero | ((after != b' ') & (after != b'\n')) {
        return None;
    }
    let digits = digits << (64 - 8 * len);
    let twos = (digits.wrapping_mul(1 + (10 << 8)) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (twos.wrapping_mul(1 + (100 << 16)) >> 16) & 0x0000_ffff_0000_ffff;
    Some(((fours.wrapping_mul(1 + (10_000 << 32)) >> 32) as Slot, at + len as usize))
}
