//! Tells the shrinker which of its candidates still fail as the first finding did.

use std::mem::discriminant;
use std::sync::atomic::{AtomicUsize, Ordering};

use sim_vm::choices::Choices;
use sim_vm::engine::Cause;

use super::Sample;
use super::lab::{Lab, Setback};
use super::search::{Finding, Problem, Progress, Stress, in_parallel};
use super::shrink::{Subject, shrink};
use crate::judge::Failure;

/// Each of these costs the whole time limit.
const MAX_TIME_OUTS: usize = 8;

impl Stress<'_> {
    /// The smallest input found with the same kind of problem, and whether every idea was tried.
    pub fn shrink(&self, finding: Finding) -> (Finding, bool) {
        let Some(lab) = (self.new_lab)() else { return (finding, false) };
        (self.progress)(Progress::Shrunk { words: finding.sample.words });
        let mut trials = Trials { stress: self, lab, problem: finding.problem, time_outs: 0 };
        let (sample, is_complete) = shrink(&mut trials, finding.sample, self.size);
        (Finding { sample, problem: trials.problem }, is_complete)
    }
}

struct Trials<'a, 'stress> {
    stress: &'a Stress<'stress>,
    lab: Lab<'stress>,
    /// What is wrong with the best input so far.
    problem: Problem,
    time_outs: usize,
}

impl Subject for Trials<'_, '_> {
    fn draw(&mut self, choices: Choices) -> Option<Sample> {
        match self.lab.draw(choices, self.stress.is_stopped) {
            Ok(sample) => Some(sample),
            Err(Setback::ProgramFailed(sample, cause, _)) => {
                self.time_outs += usize::from(cause == Cause::TimeLimit);
                matches!(self.problem, Problem::Program(..)).then_some(*sample)
            }
            Err(Setback::GeneratorFailed(error)) => {
                self.time_outs += usize::from(error.code == "limit::time");
                None
            }
            Err(_) => None,
        }
    }

    fn first_failing(&mut self, samples: &[Sample]) -> Option<usize> {
        let (stress, wanted) = (self.stress, &self.problem);
        let answers =
            samples.iter().map(|sample| self.lab.answer(sample.clone(), stress.is_stopped));
        let winner = AtomicUsize::new(usize::MAX);
        let problems = in_parallel(answers.enumerate(), |(index, answer)| {
            let is_cancelled = || winner.load(Ordering::Relaxed) < index || (stress.is_stopped)();
            let problem = match answer {
                Ok((sample, answer)) if matches!(wanted, Problem::Command { .. }) => {
                    // A command that cannot be started now has not failed on this input.
                    stress.try_command(&sample, &answer, &is_cancelled).ok()??
                }
                Err(Setback::ProgramFailed(_, cause, error)) => Problem::Program(cause, error),
                _ => return None,
            };
            if problem.is_like(wanted) {
                winner.fetch_min(index, Ordering::Relaxed);
            }
            Some(problem)
        });
        for (index, problem) in problems.into_iter().enumerate() {
            let Some(problem) = problem else { continue };
            self.time_outs += usize::from(problem.is_time_out());
            if problem.is_like(&self.problem) {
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
    fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Command { failure: own, .. }, Self::Command { failure: other, .. }) => {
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
                | Self::Command { failure: Failure::TimedOut(_), .. }
        )
    }
}
