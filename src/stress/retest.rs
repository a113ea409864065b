//! Tells the shrinker which of its candidates still fail as the original input did.

use std::mem::discriminant;
use std::sync::atomic::{AtomicUsize, Ordering};

use sim_tools::verdict::Verdict;
use sim_vm::choices::Choices;
use sim_vm::engine::Cause;

use super::oracle::{CaseError, Oracle};
use super::search::{Counterexample, Problem, Progress, Stress};
use super::shrink::{Property, shrink};
use super::{Sample, parallel};

/// Shrinking stops after this many, since each takes the whole time limit.
const MAX_TIME_OUTS: usize = 8;

impl Stress<'_> {
    /// The smallest input found with the same kind of problem, and whether every idea was tried.
    pub fn shrink(&self, counterexample: Counterexample) -> (Counterexample, bool) {
        let Ok(oracle) = (self.new_oracle)() else { return (counterexample, false) };
        (self.progress)(Progress::Shrunk { words: counterexample.sample.words });
        let mut retester =
            Retester { stress: self, oracle, problem: counterexample.problem, time_outs: 0 };
        let (sample, is_complete) = shrink(&mut retester, counterexample.sample, self.size);
        (Counterexample { sample, problem: retester.problem }, is_complete)
    }
}

struct Retester<'a, 'stress> {
    stress: &'a Stress<'stress>,
    oracle: Oracle<'stress>,
    /// What is wrong with the best input so far.
    problem: Problem,
    time_outs: usize,
}

impl Property for Retester<'_, '_> {
    fn generate(&mut self, choices: Choices) -> Option<Sample> {
        match self.oracle.generate(choices, self.stress.is_stopped) {
            Ok(sample) => Some(sample),
            Err(CaseError::ProgramFailed(sample, cause, _)) => {
                self.time_outs += usize::from(cause == Cause::TimeLimit);
                matches!(self.problem, Problem::Program(..)).then_some(*sample)
            }
            Err(CaseError::GeneratorFailed(error)) => {
                self.time_outs += usize::from(error.code == "limit::time");
                None
            }
            Err(_) => None,
        }
    }

    fn first_failing(&mut self, samples: &[Sample]) -> Option<usize> {
        let stress = self.stress;
        let wanted = &self.problem;
        let answers =
            samples.iter().map(|sample| self.oracle.answer(sample.clone(), stress.is_stopped));
        let winner = AtomicUsize::new(usize::MAX);
        let problems = parallel::map(answers.collect(), |index, answer| {
            let is_cancelled = || winner.load(Ordering::Relaxed) < index || (stress.is_stopped)();
            let problem = match answer {
                Ok((sample, answer)) if matches!(wanted, Problem::Command { .. }) => {
                    // A command that cannot be started now has not failed on this input.
                    stress.try_command(&sample, &answer, &is_cancelled).ok()??
                }
                Err(CaseError::ProgramFailed(_, cause, error)) => Problem::Program(cause, error),
                _ => return None,
            };
            if problem.is_same_kind(wanted) {
                winner.fetch_min(index, Ordering::Relaxed);
            }
            Some(problem)
        });
        for (index, problem) in problems.into_iter().enumerate() {
            let Some(problem) = problem else { continue };
            self.time_outs += usize::from(problem.is_time_out());
            if problem.is_same_kind(&self.problem) {
                self.problem = problem;
                (stress.progress)(Progress::Shrunk { words: samples[index].words });
                return Some(index);
            }
        }
        None
    }

    fn batch_size(&self) -> usize {
        self.stress.threads
    }

    fn is_stopped(&self) -> bool {
        self.time_outs >= MAX_TIME_OUTS || (self.stress.is_stopped)()
    }
}

impl Problem {
    /// Shrinking must not slip from one mistake to another, such as from a wrong answer to a crash.
    fn is_same_kind(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Command { verdict: own, .. }, Self::Command { verdict: other, .. }) => {
                discriminant(own) == discriminant(other)
            }
            (Self::Program(_, own), Self::Program(_, other)) => own.code == other.code,
            _ => false,
        }
    }

    fn is_time_out(&self) -> bool {
        matches!(
            self,
            Self::Program(Cause::TimeLimit, _)
                | Self::Command { verdict: Verdict::TimeLimit(_), .. }
        )
    }
}
