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
pub(crate) struct FastPath<'a> {
    token: Token,
    domain: Domain<'a>,
    /// What is taken off a number that counts from 1.
    base: Slot,
    /// Bits for values from 0 to 127 that are known to be in the domain.
    small: [u64; 2],
}

impl<'a> FastPath<'a> {
    #[inline(always)]
    pub fn of(shape: &ShapeKind, arguments: Arguments<'a>) -> Option<Self> {
        let (token, domain, base) = match *shape {
            ShapeKind::Int(allowed) => (Token::Int, arguments.domain(allowed), 0),
            ShapeKind::Digit(allowed) => (Token::Digit, arguments.domain(allowed), 0),
            ShapeKind::Char(allowed) => (Token::Char, arguments.domain(allowed), 0),
            ShapeKind::Index1(count) => (Token::Int, Domain::numbering(1, arguments.int(count)), 1),
            _ => return None,
        };
        Some(Self { token, domain, base, small: [0; 2] })
    }

    /// Prepares to read many items, without a search of the allowed values for each.
    pub fn for_many(mut self) -> Self {
        let Domain::Among(values) = self.domain else { return self };
        for &value in values.iter().take(128).filter(|value| (0..128).contains(*value)) {
            self.small[value as usize / 64] |= 1 << (value % 64);
        }
        self
    }

    /// The same with nothing borrowed, if its bits or a range can stand for its domain.
    #[cfg(not(target_family = "wasm"))]
    pub fn detached(self) -> Option<FastPath<'static>> {
        let Self { token, domain, base, small } = self.for_many();
        let domain = match domain {
            Domain::Between(first, last) => Domain::Between(first, last),
            Domain::Among(all)
                if all.len() <= 128 && all.iter().all(|it| (0..128).contains(it)) =>
            {
                Domain::Among(&[])
            }
            Domain::Among(_) => return None,
        };
        Some(FastPath { token, domain, base, small })
    }

    #[inline(always)]
    pub fn scan(&self, bytes: &[u8], crosses_lines: bool) -> Option<(Slot, usize)> {
        self.scan_as(self.token, bytes, 0, crosses_lines)
    }

    /// From a position on, and to the position after it.
    #[inline(always)]
    fn scan_as(
        &self,
        token: Token,
        bytes: &[u8],
        mut at: usize,
        crosses_lines: bool,
    ) -> Option<(Slot, usize)> {
        let first = loop {
            match *bytes.get(at)? {
                byte @ b'!'..=b'~' => break byte,
                b' ' => at += 1,
                b'\n' if crosses_lines => at += 1,
                _ => return None,
            }
        };
        let (value, end) = match token {
            Token::Int => short_int(bytes, at).or_else(|| int(bytes, at, first == b'-'))?,
            Token::Digit => (Slot::from(first.is_ascii_digit().then(|| first - b'0')?), at + 1),
            Token::Char => (Slot::from(first), at + 1),
        };
        let is_small = || {
            self.small.get(value as usize / 64).is_some_and(|bits| bits >> (value & 63) & 1 == 1)
        };
        let base = if let Token::Int = token { self.base } else { 0 };
        (matches!(self.domain, Domain::Among(_)) && is_small() || self.domain.contains(value))
            .then_some((value - base, end))
    }
}

/// Fills slots with items of one token for each part. Gives how many whole items it has read, and
/// how many bytes.
pub(super) fn scan_items(
    parts: &[FastPath],
    bytes: &[u8],
    crosses_lines: bool,
    slots: &mut [Slot],
) -> (usize, usize) {
    use Token::{Char, Digit, Int};
    // Where the tokens are constants, nothing has to be chosen for each item.
    macro_rules! scan {
        ($width:expr, $token:expr) => {{
            let parts = &parts[..$width];
            let mut read = (0, 0);
            'items: for item in slots.chunks_exact_mut($width) {
                let mut at = read.1;
                for (slot, part) in item.iter_mut().zip(parts) {
                    let token = $token.unwrap_or(part.token);
                    let Some(found) = part.scan_as(token, bytes, at, crosses_lines) else {
                        break 'items;
                    };
                    (*slot, at) = found;
                }
                read = (read.0 + 1, at);
            }
            read
        }};
    }
    match parts {
        [FastPath { token: Int, .. }] => scan!(1, Some(Int)),
        [FastPath { token: Digit, .. }] => scan!(1, Some(Digit)),
        [FastPath { token: Char, .. }] => scan!(1, Some(Char)),
        [_, _] => scan!(2, None::<Token>),
        _ => scan!(parts.len(), None::<Token>),
    }
}

/// Where the next word lies, if it is ASCII and has arrived whole.
#[inline]
pub(super) fn plain_word(bytes: &[u8], crosses_lines: bool) -> Option<Range<usize>> {
    let start = bytes.iter().position(|&byte| byte != b' ' && (byte != b'\n' || !crosses_lines))?;
    let end = start + bytes[start..].iter().position(|byte| !byte.is_ascii_graphic())?;
    (start < end && matches!(bytes[end], b' ' | b'\n')).then_some(start..end)
}

/// Where in a list some short words were last seen. A list of commands then holds each one once.
pub(super) struct RecentWords(Option<Box<[(u64, usize); 256]>>);

impl RecentWords {
    /// For a list of up to so many words.
    pub fn new(count: usize) -> Self {
        Self((count >= 64).then(|| Box::new([(0, 0); _])))
    }

    /// The index of an equal word, if that is remembered. No byte of a plain word is 0.
    #[inline]
    pub fn find_or_note(&mut self, word: &[u8], index: usize) -> Option<usize> {
        let entries = self.0.as_mut().filter(|_| word.len() <= 8)?;
        let key = word.iter().fold(0, |key, &byte| key << 8 | u64::from(byte));
        let entry = &mut entries[(key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 56) as usize];
        if entry.0 == key {
            return Some(entry.1);
        }
        *entry = (key, index);
        None
    }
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
