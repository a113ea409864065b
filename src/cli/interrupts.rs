//! Turning Ctrl-C and time limits into a run's interrupt, also while it waits for input.

use std::io::{self, Read, Write};
use std::sync::{OnceLock, mpsc};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use sim_vm::interrupt::{Interrupt, Reason};

use super::console::Exit;

/// How long a run has to notice Ctrl-C, so that a key held down does not cost a REPL its state.
const GRACE: Duration = Duration::from_secs(1);

/// The flag that Ctrl-C raises from now on. If nothing has cleared it by a later Ctrl-C, the
/// process is stuck where it cannot look, and ends.
pub(super) fn ctrl_c() -> Interrupt {
    static FLAG: OnceLock<Interrupt> = OnceLock::new();
    let install = || {
        let flag = Interrupt::default();
        let (raised, mut raised_at) = (flag.clone(), Instant::now());
        // Without a handler, Ctrl-C still ends the process in the system's own way.
        _ = ctrlc::set_handler(move || {
            if raised.reason() != Some(Reason::CtrlC) {
                raised_at = Instant::now();
                raised.raise(Reason::CtrlC);
            } else if raised_at.elapsed() > GRACE {
                std::process::exit(Exit::CTRL_C.0.into());
            }
        });
        flag
    };
    FLAG.get_or_init(install).clone()
}

/// Raises an interrupt after some time, unless it is dropped first.
pub(super) struct Deadline(Option<(mpsc::Sender<()>, JoinHandle<()>)>);

impl Deadline {
    pub fn start(interrupt: &Interrupt, limit: Option<Duration>) -> Self {
        Self(limit.map(|limit| {
            let ((cancel, cancelled), interrupt) = (mpsc::channel(), interrupt.clone());
            let timer = thread::spawn(move || {
                if cancelled.recv_timeout(limit).is_err() && interrupt.reason().is_none() {
                    interrupt.raise(Reason::TimeLimit);
                }
            });
            (cancel, timer)
        }))
    }
}

impl Drop for Deadline {
    fn drop(&mut self) {
        if let Some((cancel, timer)) = self.0.take() {
            _ = cancel.send(());
            _ = timer.join();
        }
    }
}

/// Standard input that gives up waiting every so often, so that its reader sees an interrupt.
pub(super) struct PatientStdin;

impl Read for PatientStdin {
    #[cfg(unix)]
    #[allow(unsafe_code)]
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut wanted = libc::pollfd { fd: libc::STDIN_FILENO, events: libc::POLLIN, revents: 0 };
        // SAFETY: both calls get valid buffers of the stated sizes.
        let count = unsafe {
            match libc::poll(&raw mut wanted, 1, 50) {
                0 => return Err(io::ErrorKind::Interrupted.into()),
                // A signal ends the wait too, and a read would then block.
                ..0 => -1,
                _ => libc::read(wanted.fd, buffer.as_mut_ptr().cast(), buffer.len()),
            }
        };
        usize::try_from(count).map_err(|_| io::Error::last_os_error())
    }

    #[cfg(not(unix))]
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        io::stdin().read(buffer)
    }
}

/// Standard output that gives up on a full pipe once the run is interrupted. It must write in
/// small pieces, so it is only for runs with a time limit.
pub(super) struct PatientStdout;

impl Write for PatientStdout {
    #[cfg(unix)]
    #[allow(unsafe_code)]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut wanted =
            libc::pollfd { fd: libc::STDOUT_FILENO, events: libc::POLLOUT, revents: 0 };
        // SAFETY: both calls get valid buffers of at least the stated sizes.
        let count = unsafe {
            match libc::poll(&raw mut wanted, 1, 200) {
                0 if ctrl_c().reason().is_some() => return Err(io::ErrorKind::TimedOut.into()),
                ..=0 => return Err(io::ErrorKind::Interrupted.into()),
                _ => libc::write(wanted.fd, bytes.as_ptr().cast(), bytes.len().min(libc::PIPE_BUF)),
            }
        };
        usize::try_from(count).map_err(|_| io::Error::last_os_error())
    }

    #[cfg(not(unix))]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        io::stdout().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}
