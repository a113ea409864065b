//! Turning Ctrl-C and time limits into a run's interrupt.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{LazyLock, Once, mpsc};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use sim_source::diagnostic::Diagnostic;
use sim_vm::interrupt::{Interrupt, Reason};

use super::console::Exit;
use crate::judge::remove_scratch_folders;
#[cfg(unix)]
use crate::signals;
use crate::stack::{cannot_spawn, helper_thread};
use crate::stopwatch::{READING_INTERVAL, Stopwatch};

/// How long a run has to notice Ctrl-C, so that holding the key down does not end a REPL session.
const GRACE_MILLISECONDS: u64 = 1000;

/// What Ctrl-C changes. A signal handler may use all of it.
struct CtrlC {
    flag: Interrupt,
    start: Instant,
    /// In milliseconds from the start.
    raised_at: AtomicU64,
}

static CTRL_C: LazyLock<CtrlC> = LazyLock::new(|| CtrlC {
    flag: Interrupt::default(),
    start: Instant::now(),
    raised_at: AtomicU64::new(0),
});

impl CtrlC {
    /// Raises the flag. If an earlier press has left it raised, the process is stuck where it does
    /// not check the flag, and `exit` is called.
    fn press(&self, exit: fn(i32) -> !) {
        let now = self.start.elapsed().as_millis() as u64;
        if self.flag.reason() != Some(Reason::CtrlC) {
            self.raised_at.store(now, Ordering::Relaxed);
            self.flag.raise(Reason::CtrlC);
        } else if now.saturating_sub(self.raised_at.load(Ordering::Relaxed)) > GRACE_MILLISECONDS {
            exit(Exit::CTRL_C.0.into());
        }
    }
}

/// The flag that Ctrl-C raises from now on.
pub(super) fn ctrl_c() -> Interrupt {
    fn clean_up_and_exit(code: i32) -> ! {
        remove_scratch_folders();
        std::process::exit(code)
    }
    // Without a handler, Ctrl-C still ends the process in the system's own way.
    catch_once(|| _ = ctrlc::set_handler(|| CTRL_C.press(clean_up_and_exit)))
}

/// For a command that makes no scratch folder, before it calls [`ctrl_c`]. Only their removal needs
/// the thread that `ctrlc` starts, which takes a twelfth of the time of a short run.
#[cfg(unix)]
pub(super) fn catch_ctrl_c_without_thread() {
    extern "C" fn handle(_: libc::c_int) {
        CTRL_C.press(signals::exit_at_once);
    }
    #[allow(unsafe_code)]
    // SAFETY: `CTRL_C` is initialised by then, so the handler only reads the clock, uses atomics
    // and calls `_exit`.
    catch_once(|| _ = unsafe { libc::signal(libc::SIGINT, handle as *const () as usize) });
}

fn catch_once(install: fn()) -> Interrupt {
    static INSTALLED: Once = Once::new();
    let flag = CTRL_C.flag.clone();
    INSTALLED.call_once(|| {
        #[cfg(unix)]
        if signals::is_ctrl_c_ignored() {
            return;
        }
        install();
    });
    flag
}

/// Raises an interrupt after some time, unless it is dropped first.
pub(super) struct Deadline(Option<(mpsc::Sender<()>, JoinHandle<()>)>);

impl Deadline {
    pub fn start(interrupt: &Interrupt, limit: Option<Duration>) -> Result<Self, Diagnostic> {
        let Some(limit) = limit else { return Ok(Self(None)) };
        let (cancel, cancelled) = mpsc::channel();
        let interrupt = interrupt.clone();
        let wait = move || {
            let mut stopwatch = Stopwatch::start();
            while stopwatch.elapsed() < limit {
                if cancelled.recv_timeout(READING_INTERVAL.min(limit)).is_ok() {
                    return;
                }
            }
            if interrupt.reason().is_none() {
                interrupt.raise(Reason::TimeLimit);
            }
        };
        let timer = helper_thread().and_then(|thread| thread.spawn(wait)).map_err(cannot_spawn)?;
        Ok(Self(Some((cancel, timer))))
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
