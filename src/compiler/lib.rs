//! The stages from a program's text to its IR, in order.

#![deny(clippy::unwrap_used)]

pub mod check;
pub mod instrument;
pub mod library;
pub mod lower;
pub mod optimise;

use sim_ir as ir;
use sim_source::diagnostic::Diagnostic;
use sim_source::{SourceId, Sources};
use sim_syntax as syntax;

use crate::check::{Checked, Checker};
use crate::lower::Storage;

/// A program without errors.
pub struct Analysis {
    pub checker: Checker,
    pub checked: Checked,
}

pub fn analyse(sources: &Sources, id: SourceId) -> Result<Analysis, Vec<Diagnostic>> {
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
