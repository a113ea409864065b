//! The whole public API: check a program, or run it on a reader and a writer.

use std::fmt;
use std::io::{Read, Write};

use crate::compile::{Analysis, analyse, with_deep_stack};
use crate::diagnostic::Diagnostic;
use crate::engine::{Engine, Machine};
use crate::runtime::choices::Choices;
use crate::runtime::input::Input;
use crate::runtime::interrupt::Interrupt;
use crate::runtime::output::Output;
use crate::runtime::{DEFAULT_MEMORY_MIB, Runtime};
use crate::source::Sources;
use crate::{lower, syntax};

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

    fn add(&mut self, diagnostics: &[Diagnostic], sources: &Sources) {
        self.text.extend(diagnostics.iter().map(|diagnostic| diagnostic.render(sources, false)));
    }

    fn analyse(&mut self, sources: &mut Sources, name: &str, source: &str) -> Option<Analysis> {
        let loaded = syntax::load(sources, name, source.as_bytes()).map_err(|error| vec![error]);
        let analysis = loaded.and_then(|id| analyse(sources, id));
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
    let mut report = Report::default();
    with_deep_stack(|| drop(report.analyse(&mut Sources::default(), name, source)));
    report
}

/// Checks a program and runs it, with seed 0, the default memory limit and no time limit.
/// `show` draws nothing.
pub fn run(name: &str, source: &str, input: impl Read, output: impl Write) -> Report {
    let (mut report, mut sources) = (Report::default(), Sources::default());
    with_deep_stack(|| {
        let Some(analysis) = report.analyse(&mut sources, name, source) else { return };
        let (input, output) = (
            Input::from_reader("input".to_owned(), Box::new(input), false),
            Output::new(Box::new(output)),
        );
        let mut runtime = Runtime::new(
            input,
            output,
            Choices::seeded(0),
            DEFAULT_MEMORY_MIB,
            Interrupt::default(),
        );
        let outcome = Machine::new(analysis.to_ir(lower::Options::default()), Engine::Auto)
            .run_to_end(&mut runtime);
        report.add(&runtime.input.take_warnings(), &sources);
        if let Err(failure) = outcome
            && failure.cause.exit_code() != 0
        {
            report.exit_code = failure.cause.exit_code();
            report.add(&[failure.diagnostic(&sources)], &sources);
        }
    });
    report
}
