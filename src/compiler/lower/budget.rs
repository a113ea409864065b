//! The limit on the size of the IR. Inlining multiplies, so a short program can ask for any size.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use sim_ir::{self as ir, Inst, Op, Operand, Site};
use sim_source::Span;

use super::Lowerer;
use super::code::message;

#[cfg(panic = "abort")]
compile_error!("the lowering gives up by unwinding");

const MAX_BYTES: usize = 512 << 20;

#[derive(Clone, Copy, Default)]
pub(super) struct Budget {
    spent: usize,
    /// The program's own code that was reached last.
    at: Span,
}

struct Exhausted(Span);

impl Budget {
    /// Past the limit this unwinds, which spares every step of the lowering a `Result`.
    pub fn spend(&mut self, instructions: usize, operands: usize) {
        self.spent += instructions * size_of::<Inst>() + operands * size_of::<Operand>();
        if self.spent > MAX_BYTES {
            resume_unwind(Box::new(Exhausted(self.at)));
        }
    }
}

impl Lowerer<'_> {
    pub(super) fn spend_on_value(&mut self, slots: usize, span: Span) {
        self.code.budget.at = self.frames[self.frame].call_span.unwrap_or(span);
        self.code.budget.spend(0, slots);
    }

    /// If the work passes the limit, the program becomes one that only says so.
    pub(super) fn within_budget(&mut self, work: impl FnOnce(&mut Self)) {
        let Err(payload) = catch_unwind(AssertUnwindSafe(|| work(self))) else { return };
        let Exhausted(span) = *payload.downcast().unwrap_or_else(|other| resume_unwind(other));
        let problem = message(
            "limit::code_size",
            "the compiled program would be larger than the limit of 512 MiB",
            &[],
            Some(
                "move repeated or deeply nested code into functions, and keep wide tuples in lists",
            ),
        );
        let code = vec![Inst::new(Op::Fail(0), &[], &[])];
        self.out = ir::Program {
            functions: vec![ir::Function {
                parameters: 0,
                results: 0,
                registers: 0,
                labels: 0,
                code,
            }],
            sites: vec![Site { span, inlined: None, problem }],
            ..ir::Program::default()
        };
    }
}
