//! The limit on the size of the IR. Inlining multiplies, so a short program can ask for any size.
//!
//! Running out is sticky. From then on the builder keeps nothing and every expression is skipped,
//! so the lowering soon returns in the ordinary way.

use sim_ir::layout::Layouts;
use sim_ir::site::Site;
use sim_ir::{Function, Inst, Op, Program};
use sim_source::Span;

use super::emit::message;

const MAX_BYTES: usize = 512 << 20;

#[derive(Clone, Copy, Default)]
pub(super) struct Budget {
    spent: usize,
    /// The program's own code that was reached last while there was room.
    at: Span,
}

/// The IR would pass the limit, somewhere in this code.
#[derive(Clone, Copy, Debug)]
pub struct TooLarge(Span);

impl Budget {
    pub fn spend(&mut self, bytes: usize) {
        self.spent = self.spent.saturating_add(bytes);
    }

    pub fn refund(&mut self, bytes: usize) {
        if !self.is_exhausted() {
            self.spent -= bytes;
        }
    }

    pub fn reach(&mut self, span: Span) {
        if !self.is_exhausted() {
            self.at = span;
        }
    }

    pub fn is_exhausted(&self) -> bool {
        self.spent > MAX_BYTES
    }

    pub fn check(&self) -> Result<(), TooLarge> {
        if self.is_exhausted() { Err(TooLarge(self.at)) } else { Ok(()) }
    }
}

impl TooLarge {
    /// A program that only reports this, since the limit is one of a run.
    pub fn into_program(self, layouts: Layouts) -> Program {
        let problem = message(
            "limit::code_size",
            "the compiled program would be larger than the limit of 512 MiB",
            &[],
            Some(
                "move repeated or deeply nested code into functions, and keep wide tuples in lists",
            ),
        );
        let code = vec![Inst::new(Op::Fail(0), &[], &[])];
        Program {
            functions: vec![Function { code, ..Function::default() }],
            sites: vec![Site { span: self.0, inlined: None, problem }],
            layouts,
            ..Program::default()
        }
    }
}
