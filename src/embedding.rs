//! The whole public API: check a program, or run it on a reader and a writer.

use std::fmt;
use std::io::{Read, Write};

use sim_compiler::{ValidProgram, lower, validate};
use sim_source::Sources;
use sim_source::diagnostic::Diagnostic;
use sim_syntax as syntax;
use sim_vm::Setup;
use sim_vm::engine::{Engine, Machine};
use sim_vm::input::Input;
use sim_vm::output::Output;

use crate::stack::with_deep_stack;

/// How a check or a run went. It displays as its errors and warnings, without colour.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Report {
    exit_code: u8,
    text: String,
}

impl Report {
    /// What the `sim` command would exit with: 0 if there was no error.
    pub fn exit_code(&self) -> u8 {
        self.exit_code
    }

    /// Has `work` fill in a report, on a stack that is deep enough.
    fn of(work: impl FnOnce(&mut Self)) -> Self {
        let mut report = Self::default();
        if let Err(error) = with_deep_stack(|| work(&mut report)) {
            report.exit_code = 1;
            report.add(&[error], &Sources::default());
        }
        report
    }

    fn add(&mut self, diagnostics: &[Diagnostic], sources: &Sources) {
        self.text.extend(diagnostics.iter().map(|diagnostic| diagnostic.render(sources, false)));
    }

    fn analyse(&mut self, sources: &mut Sources, name: &str, source: &str) -> Option<ValidProgram> {
        let loaded = syntax::load(sources, name, source.as_bytes()).map_err(|error| vec![error]);
        let analysis = loaded.and_then(|id| validate(sources, id));
        self.add(
            analysis.as_ref().map_or_else(|errors| errors, |analysis| &analysis.checked.warnings),
            sources,
        );
        self.exit_code = if analysis.is_ok() { 0 } else { 3 };
        analysis.ok()
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// Checks a program without running it. `name` stands for its file in messages.
pub fn check(name: &str, source: &str) -> Report {
    Report::of(|report| drop(report.analyse(&mut Sources::default(), name, source)))
}

/// Checks a program and runs it, with seed 0, the default memory limit and no time limit.
/// `show` draws nothing.
pub fn run(name: &str, source: &str, input: impl Read, output: impl Write) -> Report {
    Report::of(|report| {
        let mut sources = Sources::default();
        let Some(analysis) = report.analyse(&mut sources, name, source) else { return };
        let input = Input::from_reader("input".to_owned(), Box::new(input), false);
        let mut machine = Machine::new(analysis.to_ir(lower::Options::default()), Engine::Auto);
        let finished = machine.run(Setup::new(input, Output::new(Box::new(output))));
        report.add(&finished.warnings, &sources);
        if let Err(failure) = finished.outcome
            && failure.cause.exit_code() != 0
        {
            report.exit_code = failure.cause.exit_code();
            report.add(&[failure.diagnostic(&sources)], &sources);
        }
    })
}
