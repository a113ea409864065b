//! Runs a sim program many times in this process, each time under a time limit of its own.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use sim_source::diagnostic::Diagnostic;
use sim_vm::choices::Choices;
use sim_vm::engine::{self, Machine};
use sim_vm::input::Input;
use sim_vm::interrupt::{Interrupt, Reason};
use sim_vm::output::Output;
use sim_vm::{Finished, Setup};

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
        let setup = Setup {
            choices,
            memory_mib: self.memory_mib,
            interrupt: interrupt.clone(),
            ..Setup::new(input, output)
        };
        let (started, limit) = (Instant::now(), self.time_limit.unwrap_or(Duration::MAX));
        let (finished, time) = std::thread::scope(|scope| {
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
            (self.machine.run(setup), started.elapsed())
        });
        let Finished { outcome, warnings, input, mut output, choices, .. } = finished;
        let output = output.take_captured();
        Ran { outcome, output, warnings, input, choices, time }
    }
}
