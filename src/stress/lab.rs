//! One thread's means to make an input and to get the program's answer to it.

use std::io::Cursor;

use sim_source::Sources;
use sim_source::diagnostic::Diagnostic;
use sim_vm::choices::{Choices, Scale};
use sim_vm::engine::Cause;
use sim_vm::input::{GIVEN_UP, Input, MAX_GENERATED_BYTES};

use super::Sample;
use crate::judge::{IsCancelled, Ran, Runner};

const MAX_ANSWER_BYTES: usize = 256 << 20;
/// How many inputs in a row may be discarded.
const MAX_DISCARDS: u32 = 5000;
/// An input that was given up has already had many draws.
const DISCARDS_PER_GIVING_UP: u32 = 25;
/// After this many discards, inputs of any size are tried, since a small one may not exist.
const DISCARDS_AT_ONE_SCALE: u32 = 10;

pub(crate) struct Lab<'a> {
    pub program: Runner,
    /// Without one, inputs are drawn from the program's shapes.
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
pub(crate) enum Setback {
    /// The input does not meet a requirement.
    Discarded(Diagnostic),
    /// The program failed on a valid input.
    ProgramFailed(Box<Sample>, Cause, Diagnostic),
    GeneratorFailed(Diagnostic),
    /// The generator printed what the program cannot read.
    Unreadable(Diagnostic),
    /// With the line that was running, if one was.
    Cancelled(Option<Diagnostic>),
}

impl Lab<'_> {
    /// Applies `attempt` to fresh choices until it gets an input that is not discarded.
    pub fn persist<T>(
        &mut self,
        seed: u64,
        mut scale: Scale,
        is_cancelled: IsCancelled,
        attempt: impl Fn(&mut Self, Choices) -> Result<T, Setback>,
    ) -> Result<T, Setback> {
        let (mut random, mut discards) = (fastrand::Rng::with_seed(seed), 0);
        while !is_cancelled() {
            match attempt(self, Choices::exploring(Vec::new(), random.u64(..), scale)) {
                Err(Setback::Discarded(reason)) if discards < MAX_DISCARDS => {
                    discards += if reason.code == GIVEN_UP { DISCARDS_PER_GIVING_UP } else { 1 };
                }
                outcome => return outcome,
            }
            if discards >= DISCARDS_AT_ONE_SCALE {
                scale.reach =
                    (random.u64(0..=scale.size) >> random.u32(0..4)).max(scale.size.min(1));
            }
        }
        Err(Setback::Cancelled(None))
    }

    pub fn draw(&mut self, choices: Choices, is_cancelled: IsCancelled) -> Result<Sample, Setback> {
        let Some(generator) = &mut self.generator else {
            let mut ran = self.run_program(Input::generated(choices), is_cancelled);
            let (text, choices) = ran.input.take_generated().ok_or(Setback::Cancelled(None))?;
            return self.judge_run(Sample::new(text, choices), &ran);
        };
        let ran = generator.run(text_input(""), choices, MAX_GENERATED_BYTES, is_cancelled);
        match ran.outcome.map_err(|failure| (failure.cause, failure.diagnostic(self.sources))) {
            Ok(()) => Ok(Sample::new(ran.output, ran.choices)),
            Err((Cause::CtrlC, error)) => Err(Setback::Cancelled(Some(error))),
            Err((_, reason)) if is_requirement(&reason) => Err(Setback::Discarded(reason)),
            Err((_, error)) => Err(Setback::GeneratorFailed(error)),
        }
    }

    /// Runs the program on the input's text, which is all that a solution gets to see.
    pub fn answer(
        &mut self,
        sample: Sample,
        is_cancelled: IsCancelled,
    ) -> Result<(Sample, Answer), Setback> {
        let mut ran = self.run_program(text_input(&sample.text), is_cancelled);
        let sample = self.judge_run(sample, &ran)?;
        match ran.warnings.pop_if(|_| self.generator.is_none()) {
            Some(misread) => Err(Setback::Discarded(misread)),
            None => Ok((sample, Answer { output: ran.output, warnings: ran.warnings })),
        }
    }

    pub fn draw_and_answer(
        &mut self,
        choices: Choices,
        is_cancelled: IsCancelled,
    ) -> Result<(Sample, Answer), Setback> {
        let sample = self.draw(choices, is_cancelled)?;
        self.answer(sample, is_cancelled)
    }

    fn run_program(&mut self, input: Input<'static>, is_cancelled: IsCancelled) -> Ran {
        self.program.run(input, Choices::seeded(self.seed), MAX_ANSWER_BYTES, is_cancelled)
    }

    fn judge_run(&self, sample: Sample, ran: &Ran) -> Result<Sample, Setback> {
        let Err(failure) = &ran.outcome else { return Ok(sample) };
        let error = failure.diagnostic(self.sources);
        Err(match failure.cause {
            Cause::CtrlC => Setback::Cancelled(Some(error)),
            Cause::Input if self.generator.is_none() || is_requirement(&error) => {
                Setback::Discarded(error)
            }
            Cause::Input => Setback::Unreadable(error),
            cause => Setback::ProgramFailed(Box::new(sample), cause, error),
        })
    }
}

fn is_requirement(error: &Diagnostic) -> bool {
    matches!(error.code, "input::require" | "input::condition")
}

fn text_input(text: &str) -> Input<'static> {
    Input::from_reader("<generated>".to_owned(), Box::new(Cursor::new(text.to_owned())), false)
}
