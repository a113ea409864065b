//! Tries generated inputs on every core. The earliest run that fails wins, not the quickest.

use std::io;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use sim_source::diagnostic::Diagnostic;
use sim_tools::verdict::{Attempt, Limits, Strictness, Verdict};
use sim_vm::choices::Scale;
use sim_vm::engine::Cause;

use super::oracle::{Answer, CaseError, Oracle};
use super::{Sample, parallel};
use crate::judge::{IsCancelled, Solution};
use crate::stack::worker_thread;

/// Inputs reach their full size after this many runs, or after half of all runs.
const GROWING_RUNS: u64 = 200;

pub(crate) struct Stress<'a> {
    pub new_oracle: &'a (dyn Fn() -> Result<Oracle<'a>, CaseError> + Sync),
    pub solution: &'a Solution,
    pub time_limit: Duration,
    pub seed: u64,
    pub size: u64,
    pub threads: usize,
    pub is_stopped: IsCancelled<'a>,
    pub progress: &'a (dyn Fn(Progress) + Sync),
    /// One of the program's warnings about a generator's input, if there were any.
    pub warning: OnceLock<Diagnostic>,
}

pub(crate) enum Progress {
    Passed,
    Shrunk { words: usize },
}

pub(crate) struct Counterexample {
    pub sample: Sample,
    pub problem: Problem,
}

pub(crate) enum Problem {
    /// The command was not accepted.
    Command { expected: String, attempt: Attempt, verdict: Verdict },
    /// The sim program itself failed.
    Program(Cause, Diagnostic),
}

/// Why a search ends before its last run.
pub(crate) enum Stop {
    /// With the number of the run, from 1.
    Found(u64, Box<Counterexample>),
    NoCase(Box<CaseError>),
    CannotStart(io::Error),
}

impl From<CaseError> for Stop {
    fn from(error: CaseError) -> Self {
        Self::NoCase(Box::new(error))
    }
}

impl Stop {
    pub fn is_cancelled(&self) -> bool {
        matches!(self, Self::NoCase(error) if matches!(**error, CaseError::Cancelled(_)))
    }
}

impl Stress<'_> {
    pub fn search(&self, runs: u64) -> Result<(), Stop> {
        let next = AtomicU64::new(0);
        let earliest = AtomicU64::new(u64::MAX);
        let work = || {
            let mut oracle = match (self.new_oracle)() {
                Ok(oracle) => oracle,
                Err(error) => return Some((0, error.into())),
            };
            loop {
                let run = next.fetch_add(1, Ordering::Relaxed);
                let is_needless = || earliest.load(Ordering::Relaxed) < run;
                if run >= runs || is_needless() {
                    return None;
                }
                let is_cancelled = || is_needless() || (self.is_stopped)();
                if let Err(stop) = self.try_run(&mut oracle, run, runs, &is_cancelled) {
                    earliest.fetch_min(run, Ordering::Relaxed);
                    return Some((run, stop));
                }
                (self.progress)(Progress::Passed);
            }
        };
        let others = (1..self.threads).map_while(|_| worker_thread());
        let stops = parallel::on_threads(others, work).into_iter().flatten();
        let first = stops.min_by_key(|(run, stop)| (stop.is_cancelled(), *run));
        first.map_or(Ok(()), |(_, stop)| Err(stop))
    }

    fn try_run(
        &self,
        oracle: &mut Oracle,
        run: u64,
        runs: u64,
        is_cancelled: IsCancelled,
    ) -> Result<(), Stop> {
        let mut random =
            fastrand::Rng::with_seed(fastrand::Rng::with_seed(self.seed).u64(..) ^ run);
        let scale = Scale { size: self.size, reach: self.reach(run, runs, &mut random) };
        let generated =
            oracle.retry_discarded(random.u64(..), scale, is_cancelled, |oracle, choices| {
                oracle.generate_and_answer(choices, is_cancelled)
            });
        let counterexample = match generated {
            Ok((sample, answer)) => {
                let problem =
                    self.try_command(&sample, &answer, is_cancelled).map_err(Stop::CannotStart)?;
                problem.map(|problem| Counterexample { sample, problem })
            }
            Err(CaseError::ProgramFailed(sample, cause, error)) => {
                Some(Counterexample { sample: *sample, problem: Problem::Program(cause, error) })
            }
            Err(error) => return Err(error.into()),
        };
        match counterexample {
            Some(counterexample) => Err(Stop::Found(run + 1, Box::new(counterexample))),
            None if is_cancelled() => Err(CaseError::Cancelled(None).into()),
            None => Ok(()),
        }
    }

    /// How large the input of this run may be.
    fn reach(&self, run: u64, runs: u64, random: &mut fastrand::Rng) -> u64 {
        let growing = GROWING_RUNS.min(runs.div_ceil(2));
        if run < growing {
            // Quadratic growth, since a small input is cheap to run and quick to shrink.
            let grown = u128::from(self.size) * u128::from(run + 1).pow(2);
            grown.div_ceil(u128::from(growing).pow(2)) as u64
        } else if random.bool() {
            self.size
        } else {
            random.u64(self.size.min(1)..=self.size)
        }
    }

    /// Gives `None` if the command was accepted, or cancelled.
    pub(super) fn try_command(
        &self,
        sample: &Sample,
        answer: &Answer,
        is_cancelled: IsCancelled,
    ) -> io::Result<Option<Problem>> {
        if let Some(warning) = answer.warnings.first() {
            self.warning.get_or_init(|| warning.clone());
        }
        let expected = answer.output.as_bytes();
        let limits = Limits::for_answer(expected, self.time_limit);
        let Some(attempt) = self.solution.run_on_text(&sample.text, limits, is_cancelled)? else {
            return Ok(None);
        };
        Ok(match attempt.verdict(expected, Strictness::Lenient) {
            Verdict::Accepted => None,
            verdict => Some(Problem::Command { expected: answer.output.clone(), attempt, verdict }),
        })
    }
}
