//! The stages from a program's text to its IR, in order.

use crate::check::{Checked, Checker};
use crate::diagnostic::Diagnostic;
use crate::lower::{self, Storage};
use crate::source::{SourceId, Sources};
use crate::{ir, optimise, syntax};

/// The stages recurse over trees as deep as the limits allow, and compiled code calls itself.
/// Only the pages that are touched cost anything.
const STACK_BYTES: usize = 256 << 20;

/// Runs work that compiles or runs a program. Every thread that does so goes through here.
pub(crate) fn with_deep_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(STACK_BYTES / 2, STACK_BYTES, work)
}

/// A program without errors.
pub(crate) struct Analysis {
    pub checker: Checker,
    pub checked: Checked,
}

pub(crate) fn analyse(sources: &Sources, id: SourceId) -> Result<Analysis, Vec<Diagnostic>> {
    let block = syntax::parse(id, sources.get(id).map_or("", |source| &source.text))?;
    let mut checker = Checker::default();
    let checked = checker.check(&block)?;
    Ok(Analysis { checker, checked })
}

impl Analysis {
    pub fn to_ir(&self, options: lower::Options) -> ir::Program {
        let mut program = lower::lower(
            &self.checker.program,
            &self.checked.main,
            options,
            &mut Storage::default(),
        );
        optimise::optimise(&mut program);
        program
    }
}
