//! Runs a command, without a shell, so that it can neither hang sim nor fill its memory.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::family::{self, Family};
use super::{Attempt, Failure, IsCancelled};

const ERROR_BYTES_KEPT: usize = 4000;
const ERROR_LINES_KEPT: usize = 20;
const SHORTEST_PAUSE: Duration = Duration::from_micros(50);
const LONGEST_PAUSE: Duration = Duration::from_millis(5);
/// How long to wait for a pipe that a process beyond our reach may be holding open.
const PIPE_PATIENCE: Duration = Duration::from_secs(2);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Finished,
    Failed(Failure),
    Cancelled,
}

/// A program and its arguments.
pub(crate) struct Solution {
    pub program: OsString,
    pub arguments: Vec<OsString>,
    pub time_limit: Duration,
}

impl Solution {
    pub fn run_on_text(
        &self,
        input: &str,
        output_limit: usize,
        is_cancelled: IsCancelled,
    ) -> io::Result<Attempt> {
        let mut file = tempfile::tempfile().map_err(|error| {
            io::Error::other(format!("there is no temporary file for its input: {error}"))
        })?;
        file.write_all(input.as_bytes())?;
        file.rewind()?;
        self.run(file, output_limit, is_cancelled)
    }

    /// The input is a file, as on a judge, so a command that never reads it blocks nobody.
    pub fn run(
        &self,
        input: File,
        output_limit: usize,
        is_cancelled: IsCancelled,
    ) -> io::Result<Attempt> {
        let mut command = Command::new(&self.program);
        command.args(&self.arguments).stdin(input).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut family = Family::start(&mut command)?;
        let started = Instant::now();
        let (closed, closings) = mpsc::channel();
        let output = Capture::start(family.head.stdout.take(), closed.clone(), move |kept| {
            kept.len() <= output_limit
        })?;
        let errors = Capture::start(family.head.stderr.take(), closed.clone(), |kept| {
            kept.drain(..kept.len().saturating_sub(ERROR_BYTES_KEPT));
            true
        })?;

        let (mut open_pipes, mut pause) = (2, SHORTEST_PAUSE);
        let ending = loop {
            let status = family.head.try_wait()?;
            if is_cancelled() {
                break Ending::Cancelled;
            } else if let Some(status) = status {
                let crash = || Ending::Failed(Failure::Crashed(family::describe(status)));
                break if status.success() { Ending::Finished } else { crash() };
            } else if output.len() > output_limit {
                break Ending::Finished;
            } else if started.elapsed() >= self.time_limit {
                break Ending::Failed(Failure::TimedOut(self.time_limit));
            }
            // Pipes close just before a process ends, so that is the time to look often.
            let has_closed = closings.recv_timeout(pause).is_ok();
            open_pipes -= usize::from(has_closed);
            pause = if has_closed { SHORTEST_PAUSE } else { (2 * pause).min(LONGEST_PAUSE) };
        };
        let time = started.elapsed();
        drop(family);
        (0..open_pipes).all(|_| closings.recv_timeout(PIPE_PATIENCE).is_ok());

        let output = output.take();
        let is_flood = output.len() > output_limit && ending != Ending::Cancelled;
        let ending = if is_flood { Ending::Failed(Failure::Flooded(output_limit)) } else { ending };
        Ok(Attempt { ending, output, errors: last_lines(&errors.take()), time })
    }
}

/// What a thread has read from a pipe so far.
struct Capture(Arc<Mutex<Vec<u8>>>);

impl Capture {
    /// After each read, `keep` may trim what was captured, and says whether to go on.
    fn start(
        pipe: Option<impl Read + Send + 'static>,
        closed: Sender<()>,
        keep: impl Fn(&mut Vec<u8>) -> bool + Send + 'static,
    ) -> io::Result<Self> {
        let mut pipe = pipe.ok_or(io::ErrorKind::BrokenPipe)?;
        let shared = Arc::<Mutex<Vec<u8>>>::default();
        let capture = Self(Arc::clone(&shared));
        std::thread::Builder::new().spawn(move || {
            let mut chunk = [0; 32 << 10];
            loop {
                let count = match pipe.read(&mut chunk) {
                    Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                    Ok(0) | Err(_) => break,
                    Ok(count) => count,
                };
                let mut kept = shared.lock().unwrap_or_else(PoisonError::into_inner);
                kept.extend_from_slice(&chunk[..count]);
                if !keep(&mut kept) || Arc::strong_count(&shared) == 1 {
                    break;
                }
            }
            // Nobody listens if the pipe outlived the attempt.
            _ = closed.send(());
        })?;
        Ok(capture)
    }

    fn len(&self) -> usize {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).len()
    }

    fn take(self) -> Vec<u8> {
        std::mem::take(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

fn last_lines(bytes: &[u8]) -> String {
    let text = String::from_utf8_lossy(bytes);
    let lines: Vec<_> = text.trim_end().lines().collect();
    lines[lines.len().saturating_sub(ERROR_LINES_KEPT)..].join("\n")
}
