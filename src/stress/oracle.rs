//! Generates inputs, and gets the sim program's answers to them. Each thread has its own oracle.

use std::io::Cursor;

use sim_source::Sources;
use sim_source::diagnostic::Diagnostic;
use sim_vm::choices::{Choices, Scale};
use sim_vm::engine::Cause;
use sim_vm::input::{GIVEN_UP, Input, MAX_GENERATED_BYTES};

use super::Sample;
use crate::judge::{IsCancelled, Run, Runner};

const MAX_ANSWER_BYTES: usize = 256 << 20;
/// How many inputs in a row may be discarded.
const MAX_DISCARDS: u32 = 5000;
/// Giving up on an item's `if` takes many tries, so it counts as this many discards.
const DISCARDS_PER_GIVING_UP: u32 = 25;
/// After this many discards, inputs of any size are tried, since a small one may not exist.
const DISCARDS_AT_ONE_SCALE: u32 = 10;

pub(crate) struct Oracle<'a> {
    pub program: Runner,
    /// Without one, inputs are generated from the program's shapes.
    pub generator: Option<Runner>,
    pub sources: &'a Sources,
    /// For the program's own `random`.
    pub seed: u64,
}

/// The program's output for an input.
pub(crate) struct Answer {
    pub output: String,
    pub warnings: Vec<Diagnostic>,
}

/// Why there is no input, or no answer to one.
pub(crate) enum CaseError {
    /// The input does not meet a requirement.
    Discarded(Diagnostic),
    /// The program failed on a valid input.
    ProgramFailed(Box<Sample>, Cause, Diagnostic),
    GeneratorFailed(Diagnostic),
    /// The generator printed what the program cannot read.
    Unreadable(Diagnostic),
    /// With the line that was running, if one was.
    Cancelled(Option<Diagnostic>),
    /// Nothing could be run, as when the system denies a thread.
    CannotRun(Diagnostic),
}

impl Oracle<'_> {
    /// Applies `attempt` to fresh choices until it gets an input that is not discarded.
    pub fn retry_discarded<T>(
        &mut self,
        seed: u64,
        mut scale: Scale,
        is_cancelled: IsCancelled,
        attempt: impl Fn(&mut Self, Choices) -> Result<T, CaseError>,
    ) -> Result<T, CaseError> {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut discards = 0;
        while !is_cancelled() {
            match attempt(self, Choices::exploring(Vec::new(), random.u64(..), scale)) {
                Err(CaseError::Discarded(reason)) if discards < MAX_DISCARDS => {
                    discards += if reason.code == GIVEN_UP { DISCARDS_PER_GIVING_UP } else { 1 };
                }
                outcome => return outcome,
            }
            if discards >= DISCARDS_AT_ONE_SCALE {
                scale.reach =
                    (random.u64(0..=scale.size) >> random.u32(0..4)).max(scale.size.min(1));
            }
        }
        Err(CaseError::Cancelled(None))
    }

    pub fn generate(
        &mut self,
        choices: Choices,
        is_cancelled: IsCancelled,
    ) -> Result<Sample, CaseError> {
        let Some(generator) = &mut self.generator else {
            let mut run = self.run_program(Input::generated(choices), is_cancelled)?;
            let (text, choices) = run.input.take_generated().ok_or(CaseError::Cancelled(None))?;
            return self.classify(Sample::new(text, choices), &run);
        };
        let run = generator
            .run(text_input(""), choices, MAX_GENERATED_BYTES, is_cancelled)
            .map_err(CaseError::CannotRun)?;
        match run.outcome.map_err(|failure| (failure.cause, failure.diagnostic(self.sources))) {
            Ok(()) => Ok(Sample::new(run.output, run.choices)),
            Err((Cause::CtrlC, error)) => Err(CaseError::Cancelled(Some(error))),
            Err((_, reason)) if is_requirement(&reason) => Err(CaseError::Discarded(reason)),
            Err((_, error)) => Err(CaseError::GeneratorFailed(error)),
        }
    }

    /// Runs the program on the input's text, which is all that a solution gets to see.
    pub fn answer(
        &mut self,
        sample: Sample,
        is_cancelled: IsCancelled,
    ) -> Result<(Sample, Answer), CaseError> {
        let mut run = self.run_program(text_input(&sample.text), is_cancelled)?;
        let sample = self.classify(sample, &run)?;
        // A warning means that text generated from the shapes does not read back as it was meant.
        match run.warnings.pop_if(|_| self.generator.is_none()) {
            Some(misread) => Err(CaseError::Discarded(misread)),
            None => Ok((sample, Answer { output: run.output, warnings: run.warnings })),
        }
    }

    pub fn generate_and_answer(
        &mut self,
        choices: Choices,
        is_cancelled: IsCancelled,
    ) -> Result<(Sample, Answer), CaseError> {
        let sample = self.generate(choices, is_cancelled)?;
        self.answer(sample, is_cancelled)
    }

    fn run_program(
        &mut self,
        input: Input<'static>,
        is_cancelled: IsCancelled,
    ) -> Result<Run, CaseError> {
        self.program
            .run(input, Choices::seeded(self.seed), MAX_ANSWER_BYTES, is_cancelled)
            .map_err(CaseError::CannotRun)
    }

    /// Gives the sample back if the program ran to its end on it.
    fn classify(&self, sample: Sample, run: &Run) -> Result<Sample, CaseError> {
        let Err(failure) = &run.outcome else { return Ok(sample) };
        let error = failure.diagnostic(self.sources);
        Err(match failure.cause {
            Cause::CtrlC => CaseError::Cancelled(Some(error)),
            Cause::Input if self.generator.is_none() || is_requirement(&error) => {
                CaseError::Discarded(error)
            }
            Cause::Input => CaseError::Unreadable(error),
            cause => CaseError::ProgramFailed(Box::new(sample), cause, error),
        })
    }
}

fn is_requirement(error: &Diagnostic) -> bool {
    matches!(error.code, "input::require" | "input::condition")
}

fn text_input(text: &str) -> Input<'static> {
    Input::from_reader("<generated>".to_owned(), Box::new(Cursor::new(text.to_owned())), false)
}
