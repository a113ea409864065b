//! The places where a run can stop, and what to say there.

use std::rc::Rc;

use sim_source::Span;

use crate::Operator;
use crate::layout::LayoutId;

pub type SiteId = u32;

#[derive(Clone, Debug)]
pub struct Site {
    /// Always in the program: inside a built-in, it is the call.
    pub span: Span,
    /// The calls of inlined functions that lead here, innermost first.
    pub inlined: Option<Rc<InlinedCall>>,
    pub problem: Problem,
}

impl Site {
    /// The place in the function that everything here was inlined into.
    pub fn outermost_span(&self) -> Span {
        let calls = std::iter::successors(self.inlined.as_deref(), |call| call.outer.as_deref());
        calls.last().map_or(self.span, |call| call.span)
    }
}

#[derive(Debug)]
pub struct InlinedCall {
    pub name: String,
    pub span: Span,
    pub outer: Option<Rc<InlinedCall>>,
}

/// Each comes with the values that are named here.
#[derive(Clone, Debug)]
pub enum Problem {
    /// Whatever fault the runtime reports.
    Reported,
    /// The same, at a call of this function.
    Call(String),
    /// Both operands.
    Arithmetic(Operator),
    /// The index and the length of a "list", "str" or "ring".
    Index(&'static str),
    /// The index and the size along a grid's "row" or "column".
    Axis(&'static str),
    /// The values of its holes.
    Message { code: &'static str, text: Vec<Fragment>, help: Option<String> },
    /// A failed `require` or `assert`, with its str if it has one.
    Claim { blames_input: bool },
}

#[derive(Clone, Debug)]
pub enum Fragment {
    Text(String),
    /// A value, as a program would write it.
    Hole(LayoutId),
}

impl Problem {
    /// About how much memory its text takes.
    pub fn text_bytes(&self) -> usize {
        match self {
            Self::Call(name) => name.len(),
            Self::Message { text, help, .. } => {
                size_of_val(&text[..]) + help.as_ref().map_or(0, String::len)
            }
            _ => 0,
        }
    }
}
