//! Standard streams that wait only briefly, so that a blocked run still notices an interrupt.
//!
//! A wait that times out gives an error of the kind `Interrupted`, and the caller tries again.
//! On Windows they are the ordinary blocking streams.

use std::io::{self, Read, Write};

#[cfg(unix)]
use rustix::event::{PollFd, PollFlags, Timespec};

pub(super) struct PollingStdin;

impl Read for PollingStdin {
    #[cfg(unix)]
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let stdin = rustix::stdio::stdin();
        if !is_ready(PollFd::new(&stdin, PollFlags::IN), 50)? {
            return Err(io::ErrorKind::Interrupted.into());
        }
        Ok(rustix::io::read(stdin, buffer)?)
    }

    #[cfg(not(unix))]
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        io::stdin().read(buffer)
    }
}

/// Gives up on a full pipe once the run is interrupted. It must write in small pieces, which is
/// slower, so it is only for runs with a time limit.
pub(super) struct PollingStdout;

impl Write for PollingStdout {
    #[cfg(unix)]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let stdout = rustix::stdio::stdout();
        if is_ready(PollFd::new(&stdout, PollFlags::OUT), 200)? {
            // A pipe that is ready takes this much without blocking.
            Ok(rustix::io::write(stdout, &bytes[..bytes.len().min(libc::PIPE_BUF)])?)
        } else if super::interrupts::ctrl_c().reason().is_some() {
            Err(io::ErrorKind::TimedOut.into())
        } else {
            Err(io::ErrorKind::Interrupted.into())
        }
    }

    #[cfg(not(unix))]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        io::stdout().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}

/// Waits for less than a second.
#[cfg(unix)]
fn is_ready(stream: PollFd, milliseconds: u16) -> io::Result<bool> {
    let timeout = Timespec { tv_sec: 0, tv_nsec: (i32::from(milliseconds) * 1_000_000).into() };
    Ok(rustix::event::poll(&mut [stream], Some(&timeout))? > 0)
}
