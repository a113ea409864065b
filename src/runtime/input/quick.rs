//! The plain cases of ints, digits and chars, straight from the bytes that have arrived.
//!
//! Each function gives a value and how many bytes it took. It gives `None` for anything unusual,
//! which the careful reader then reads or explains.

use super::domain::{Arguments, Domain};
use crate::runtime::layout::Slot;
use crate::runtime::shape::ShapeKind;

/// Any number of this many digits fits an int.
const SAFE_DIGITS: usize = 18;

#[derive(Clone, Copy)]
pub(super) enum Token {
    Int,
    Digit,
    Char,
}

#[derive(Clone, Copy)]
pub(super) struct Quick<'a> {
    pub token: Token,
    pub domain: Domain<'a>,
}

impl<'a> Quick<'a> {
    #[inline(always)]
    pub fn of(shape: &ShapeKind, arguments: Arguments<'a>) -> Option<Self> {
        let (token, allowed) = match *shape {
            ShapeKind::Int(allowed) => (Token::Int, allowed),
            ShapeKind::Digit(allowed) => (Token::Digit, allowed),
            ShapeKind::Char(allowed) => (Token::Char, allowed),
            _ => return None,
        };
        Some(Self { token, domain: arguments.domain(allowed) })
    }

    #[inline(always)]
    pub fn scan(self, bytes: &[u8], crosses_lines: bool) -> Option<(Slot, usize)> {
        let mut at = 0;
        let first = loop {
            match *bytes.get(at)? {
                b' ' => at += 1,
                b'\n' if crosses_lines => at += 1,
                byte => break byte,
            }
        };
        let (value, end) = match self.token {
            Token::Int => int(bytes, at, first == b'-')?,
            Token::Digit => (Slot::from(first.is_ascii_digit().then(|| first - b'0')?), at + 1),
            Token::Char => (Slot::from(first.is_ascii_graphic().then_some(first)?), at + 1),
        };
        self.domain.contains(value).then_some((value, end))
    }
}

#[inline(always)]
fn int(bytes: &[u8], at: usize, negative: bool) -> Option<(Slot, usize)> {
    let start = at + usize::from(negative);
    let first = bytes.get(start)?.wrapping_sub(b'0');
    if first > 9 {
        return None;
    }
    let (mut value, mut end) = (Slot::from(first), start + 1);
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
