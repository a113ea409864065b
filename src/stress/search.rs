//! Tries generated inputs on every core. The earliest run that fails wins, not the quickest.

use std::io;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

use sim_source::diagnostic::Diagnostic;
use sim_vm::choices::Scale;
use sim_vm::engine::Cause;

use super::Sample;
use super::lab::{Answer, Lab, Setback};
use crate::judge::{self, Attempt, Failure, IsCancelled, Solution, Strictness};
use crate::stack::with_deep_stack;

/// Inputs reach their full size after this many runs, or after half of all runs.
const GROWING_RUNS: u64 = 200;

pub(crate) struct Stress<'a> {
    pub new_lab: &'a (dyn Fn() -> Option<Lab<'a>> + Sync),
    pub solution: &'a Solution,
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

pub(crate) struct Finding {
    pub sample: Sample,
    pub problem: Problem,
}

pub(crate) enum Problem {
    Command { expected: String, attempt: Attempt, failure: Failure },
    Program(Cause, Diagnostic),
}

/// Why a search ends before its last run.
pub(crate) enum Halt {
    /// With the number of the run, from 1.
    Found(u64, Box<Finding>),
    Setback(Box<Setback>),
    NotStarted(io::Error),
}

impl Stress<'_> {
    pub fn search(&self, runs: u64) -> Result<(), Halt> {
        let (next, earliest) = (AtomicU64::new(0), AtomicU64::new(u64::MAX));
        let work = || {
            let mut lab = (self.new_lab)()?;
            loop {
                let run = next.fetch_add(1, Ordering::Relaxed);
                let is_needless = || earliest.load(Ordering::Relaxed) < run;
                if run >= runs || is_needless() {
                    return None;
                }
                let is_cancelled = || is_needless() || (self.is_stopped)();
                if let Err(halt) = self.try_run(&mut lab, run, runs, &is_cancelled) {
                    earliest.fetch_min(run, Ordering::Relaxed);
                    return Some((run, halt));
                }
                (self.progress)(Progress::Passed);
            }
        };
        let halts = in_parallel(0..self.threads, |_| with_deep_stack(work));
        let is_cancelled = |halt: &Halt| matches!(halt, Halt::Setback(it) if matches!(**it, Setback::Cancelled(_)));
        let first =
            halts.into_iter().flatten().min_by_key(|(run, halt)| (is_cancelled(halt), *run));
        first.map_or(Ok(()), |(_, halt)| Err(halt))
    }

    fn try_run(
        &self,
        lab: &mut Lab,
        run: u64,
        runs: u64,
        is_cancelled: IsCancelled,
    ) -> Result<(), Halt> {
        let mut random =
            fastrand::Rng::with_seed(fastrand::Rng::with_seed(self.seed).u64(..) ^ run);
        let scale = Scale { size: self.size, reach: self.reach(run, runs, &mut random) };
        let drawn = lab.persist(random.u64(..), scale, is_cancelled, |lab, choices| {
            lab.draw_and_answer(choices, is_cancelled)
        });
        let finding = match drawn {
            Ok((sample, answer)) => {
                let problem =
                    self.try_command(&sample, &answer, is_cancelled).map_err(Halt::NotStarted)?;
                problem.map(|problem| Finding { sample, problem })
            }
            Err(Setback::ProgramFailed(sample, cause, error)) => {
                Some(Finding { sample: *sample, problem: Problem::Program(cause, error) })
            }
            Err(setback) => return Err(Halt::Setback(Box::new(setback))),
        };
        match finding {
            Some(finding) => Err(Halt::Found(run + 1, Box::new(finding))),
            None if is_cancelled() => Err(Halt::Setback(Box::new(Setback::Cancelled(None)))),
            None => Ok(()),
        }
    }

    fn reach(&self, run: u64, runs: u64, random: &mut fastrand::Rng) -> u64 {
        let growing = GROWING_RUNS.min(runs.div_ceil(2));
        if run < growing {
            // By the square, since a small input is cheap to run and quick to shrink.
            let grown = u128::from(self.size) * u128::from(run + 1).pow(2);
            grown.div_ceil(u128::from(growing).pow(2)) as u64
        } else if random.bool() {
            self.size
        } else {
            random.u64(self.size.min(1)..=self.size)
        }
    }

    pub(super) fn try_command(
        &self,
        sample: &Sample,
        answer: &Answer,
        is_cancelled: IsCancelled,
    ) -> io::Result<Option<Problem>> {
        if let Some(warning) = answer.warnings.first() {
            self.warning.get_or_init(|| warning.clone());
        }
        let limit = judge::output_limit(answer.output.len());
        let attempt = self.solution.run_on_text(&sample.text, limit, is_cancelled)?;
        let failure = attempt.failure(answer.output.as_bytes(), Strictness::Lenient);
        Ok(failure.map(|failure| Problem::Command {
            expected: answer.output.clone(),
            attempt,
            failure,
        }))
    }
}

/// The results of working on each item in a thread of its own, in order.
pub(super) fn in_parallel<T: Send, R: Send>(
    items: impl Iterator<Item = T>,
    work: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    std::thread::scope(|scope| {
        let work = &work;
        let threads: Vec<_> = items.map(|item| scope.spawn(move || work(item))).collect();
        let results = threads.into_iter().map(|thread| thread.join());
        results
            .map(|result| result.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    })
}
