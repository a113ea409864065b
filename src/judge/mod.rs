//! Runs a solution on one input and judges what it prints, for `sim test` and `sim stress`.

mod compare;
mod family;
mod process;
mod runner;

use std::fmt;
use std::time::Duration;

use self::compare::{Difference, first_difference};
pub(crate) use self::compare::{Strictness, shown_text};
pub(crate) use self::family::is_told_to_end;
pub(crate) use self::process::{Ending, Solution};
pub(crate) use self::runner::{IsCancelled, Ran, Runner};

/// For each case, unless `--time-limit` says otherwise.
pub(crate) const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(10);

/// How a solution did on one input.
#[derive(Clone, Debug)]
pub(crate) struct Attempt {
    pub ending: Ending,
    pub output: Vec<u8>,
    /// The last of its standard error.
    pub errors: String,
    pub time: Duration,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Failure {
    WrongAnswer(Difference),
    /// How it ended, such as `exit code 1`.
    Crashed(String),
    TimedOut(Duration),
    Flooded(usize),
}

impl Attempt {
    /// What is wrong, if anything. An attempt that was cancelled is not judged.
    pub fn failure(&self, expected: &[u8], strictness: Strictness) -> Option<Failure> {
        match &self.ending {
            Ending::Finished => {
                first_difference(expected, &self.output, strictness).map(Failure::WrongAnswer)
            }
            Ending::Failed(failure) => Some(failure.clone()),
            Ending::Cancelled => None,
        }
    }

    /// The lines that explain a failure, each with its end.
    pub fn details(&self, failure: &Failure) -> String {
        match failure {
            Failure::WrongAnswer(difference) => difference.to_string(),
            _ if self.errors.is_empty() => String::new(),
            _ => format!("its standard error ends with:\n{}", shown_text(&self.errors)),
        }
    }
}

/// How much a solution may print when the answer has this many bytes.
pub(crate) fn output_limit(expected_bytes: usize) -> usize {
    expected_bytes.saturating_mul(2).saturating_add(16 << 20)
}

impl fmt::Display for Failure {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::WrongAnswer(_) => write!(out, "wrong answer"),
            Self::Crashed(how) => write!(out, "{how}"),
            Self::TimedOut(limit) => write!(out, "timed out after {} s", limit.as_secs_f64()),
            Self::Flooded(limit) => write!(out, "printed more than {} MiB", limit >> 20),
        }
    }
}
