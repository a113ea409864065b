//! Looks for an input on which a command disagrees with a sim program, and makes it small.

mod edits;
mod lab;
mod search;
mod shrink;
mod trials;

use sim_vm::choices::{Choice, Choices};

pub(crate) use self::lab::{Lab, Setback};
pub(crate) use self::search::{Finding, Halt, Problem, Progress, Stress};

/// A generated input, with the choices that give it.
#[derive(Clone, Debug)]
pub(crate) struct Sample {
    pub text: String,
    /// How many words of it white space separates.
    pub words: usize,
    record: Vec<Choice>,
}

impl Sample {
    fn new(text: String, choices: Choices) -> Self {
        Self { words: text.split_whitespace().count(), text, record: choices.into_record() }
    }

    /// No input has an endless chain of simpler ones, so shrinking ends.
    fn is_simpler_than(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(|it| it.record.iter().map(|choice| choice.value));
        let by_length = (self.words, own.len()).cmp(&(other.words, others.len()));
        by_length.then_with(|| own.cmp(others)).is_lt()
    }
}
