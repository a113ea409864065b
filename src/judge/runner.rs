//! Runs a sim program many times in this process, each time under a time limit of its own.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use crate::diagnostic::Diagnostic;
use crate::engine::{self, Machine};
use crate::runtime::Runtime;
use crate::runtime::choices::Choices;
use crate::runtime::input::Input;
use crate::runtime::interrupt::{Interrupt, Reason};
use crate::runtime::output::Output;

const PAUSE: Duration = Duration::from_millis(10);

/// Asked again and again, from any thread, whether the work is still wanted.
pub(crate) type IsCancelled<'a> = &'a (dyn Fn() -> bool + Sync);

pub(crate) struct Runner {
    pub machine: Machine,
    pub memory_mib: u64,
    pub time_limit: Option<Duration>,
}

/// What a run leaves.
pub(crate) struct Ran {
    /// A run that was cancelled fails as if by Ctrl-C.
    pub outcome: Result<(), Box<engine::Failure>>,
    pub output: String,
    pub warnings: Vec<Diagnostic>,
    pub input: Input<'static>,
    pub choices: Choices,
    pub time: Duration,
}

impl Runner {
    pub fn run(
        &mut self,
        input: Input<'static>,
        choices: Choices,
        output_limit: usize,
        is_cancelled: IsCancelled,
    ) -> Ran {
        let (interrupt, output) = (Interrupt::default(), Output::captured(output_limit));
        let mut runtime = Runtime::new(input, output, choices, self.memory_mib, interrupt.clone());
        let (started, limit) = (Instant::now(), self.time_limit.unwrap_or(Duration::MAX));
        let (outcome, time) = std::thread::scope(|scope| {
            let (_running, ended) = mpsc::channel::<()>();
            scope.spawn(move || {
                while ended.recv_timeout(PAUSE.min(limit)) == Err(RecvTimeoutError::Timeout) {
                    if is_cancelled() {
                        return interrupt.raise(Reason::CtrlC);
                    } else if started.elapsed() >= limit {
                        return interrupt.raise(Reason::TimeLimit);
                    }
                }
            });
            (self.machine.run_to_end(&mut runtime).map(drop), started.elapsed())
        });
        let Runtime { mut input, mut output, choices, .. } = runtime;
        let (output, warnings) = (output.take_captured(), input.take_warnings());
        Ran { outcome, output, warnings, input, choices, time }
    }
}
