//! Runs a command, without a shell, so that it can neither hang sim nor fill its memory.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use sim_tools::verdict::{Attempt, Limits, Verdict};

use super::IsCancelled;
use super::process_tree::{self, ProcessTree};
use crate::stack::helper_thread;

const STDERR_BYTES_KEPT: usize = 4000;
const STDERR_LINES_KEPT: usize = 20;
const SHORTEST_PAUSE: Duration = Duration::from_micros(50);
const LONGEST_PAUSE: Duration = Duration::from_millis(5);
/// How long to wait for a pipe that a process which could not be killed may be holding open.
const PIPE_TIMEOUT: Duration = Duration::from_secs(2);

/// A program and its arguments.
pub(crate) struct Solution {
    pub program: OsString,
    pub arguments: Vec<OsString>,
}

impl Solution {
    pub fn run_on_text(
        &self,
        input: &str,
        limits: Limits,
        is_cancelled: IsCancelled,
    ) -> io::Result<Option<Attempt>> {
        let mut file = tempfile::tempfile().map_err(|error| {
            io::Error::other(format!("there is no temporary file for its input: {error}"))
        })?;
        file.write_all(input.as_bytes())?;
        file.rewind()?;
        self.run(file, limits, is_cancelled)
    }

    /// Gives `None` if the run was cancelled. The input is a file, as on a judge, so a command
    /// that never reads it does not block sim.
    pub fn run(
        &self,
        input: File,
        limits: Limits,
        is_cancelled: IsCancelled,
    ) -> io::Result<Option<Attempt>> {
        let mut command = Command::new(&self.program);
        command.args(&self.arguments).stdin(input).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut tree = ProcessTree::spawn(command)?;
        let started = Instant::now();
        let (closed, closings) = mpsc::channel();
        let output = Capture::start(tree.take_stdout(), closed.clone(), move |kept| {
            kept.len() <= limits.output_bytes
        })?;
        let stderr = Capture::start(tree.take_stderr(), closed.clone(), |kept| {
            kept.drain(..kept.len().saturating_sub(STDERR_BYTES_KEPT));
            true
        })?;

        let flood = Verdict::OutputLimit { bytes: limits.output_bytes };
        let mut open_pipes = 2;
        let mut pause = SHORTEST_PAUSE;
        let failure = loop {
            let status = tree.try_wait()?;
            if is_cancelled() {
                return Ok(None);
            } else if let Some(status) = status {
                let crash = || Verdict::RunTimeError(Some(process_tree::describe(status)));
                break (!status.success()).then(crash);
            } else if output.len() > limits.output_bytes {
                break Some(flood.clone());
            } else if started.elapsed() >= limits.time {
                break Some(Verdict::TimeLimit(limits.time));
            }
            // Pipes close just before a process ends, so that is the time to poll often.
            let has_closed = closings.recv_timeout(pause).is_ok();
            open_pipes -= usize::from(has_closed);
            pause = if has_closed { SHORTEST_PAUSE } else { (2 * pause).min(LONGEST_PAUSE) };
        };
        let time = started.elapsed();
        drop(tree);
        while open_pipes > 0 && closings.recv_timeout(PIPE_TIMEOUT).is_ok() {
            open_pipes -= 1;
        }

        let output = output.take()?;
        // A flood closes the pipe, so the command may have died of SIGPIPE before it was seen.
        let failure = if output.len() > limits.output_bytes { Some(flood) } else { failure };
        Ok(Some(Attempt { failure, output, stderr: last_lines(&stderr.take()?), time }))
    }
}

/// What a thread has read from a pipe so far, or `None` once there was no memory for it.
struct Capture(Arc<Mutex<Option<Vec<u8>>>>);

impl Capture {
    /// After each read, `keep` may trim what was captured, and says whether to go on.
    fn start(
        pipe: Option<impl Read + Send + 'static>,
        closed: Sender<()>,
        keep: impl Fn(&mut Vec<u8>) -> bool + Send + 'static,
    ) -> io::Result<Self> {
        let mut pipe = pipe.ok_or(io::ErrorKind::BrokenPipe)?;
        let shared = Arc::new(Mutex::new(Some(Vec::new())));
        let capture = Self(Arc::clone(&shared));
        helper_thread()?.spawn(move || {
            let mut chunk = [0; 32 << 10];
            loop {
                let count = match pipe.read(&mut chunk) {
                    Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                    Ok(0) | Err(_) => break,
                    Ok(count) => count,
                };
                let mut captured = shared.lock().unwrap_or_else(PoisonError::into_inner);
                captured.take_if(|kept| kept.try_reserve(count).is_err());
                let Some(kept) = &mut *captured else { break };
                kept.extend_from_slice(&chunk[..count]);
                if !keep(kept) || Arc::strong_count(&shared) == 1 {
                    break;
                }
            }
            // Nobody listens if the pipe outlived the attempt.
            _ = closed.send(());
        })?;
        Ok(capture)
    }

    fn len(&self) -> usize {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).as_ref().map_or(0, Vec::len)
    }

    fn take(self) -> io::Result<Vec<u8>> {
        let kept = self.0.lock().unwrap_or_else(PoisonError::into_inner).take();
        kept.ok_or_else(|| io::ErrorKind::OutOfMemory.into())
    }
}

fn last_lines(bytes: &[u8]) -> String {
    let text = String::from_utf8_lossy(bytes);
    let lines: Vec<_> = text.trim_end().lines().collect();
    lines[lines.len().saturating_sub(STDERR_LINES_KEPT)..].join("\n")
}
