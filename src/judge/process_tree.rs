//! A command and its descendants, which are killed together: a process group on Unix, and a job
//! object on Windows.

use std::io;
use std::process::{ChildStderr, ChildStdout, Command, ExitStatus};

use process_wrap::std::{ChildWrapper, CommandWrap};

/// Dropping it kills the command and its descendants.
pub(super) struct ProcessTree(Box<dyn ChildWrapper>);

impl ProcessTree {
    pub fn spawn(command: Command) -> io::Result<Self> {
        let mut command = CommandWrap::from(command);
        #[cfg(windows)]
        command.wrap(process_wrap::std::JobObject);
        #[cfg(unix)]
        {
            super::termination::catch_signals();
            command.wrap(process_wrap::std::ProcessGroup::leader());
        }
        cfg_select! {
            target_os = "linux" => {
                // The command dies with sim, even if sim gets SIGKILL.
                command.wrap(process_wrap::std::PropagateThreadDeath::new(libc::SIGKILL)?);
                super::orphans::spawn(&mut command).map(Self)
            }
            _ => { command.spawn().map(Self) }
        }
    }

    pub fn take_stdout(&mut self) -> Option<ChildStdout> {
        self.0.stdout().take()
    }

    pub fn take_stderr(&mut self) -> Option<ChildStderr> {
        self.0.stderr().take()
    }

    /// The status of the command itself, once it has ended. The wrapper's own `try_wait` loses
    /// that status while another process of the group is alive.
    pub fn try_wait(&mut self) -> io::Result<Option<ExitStatus>> {
        self.0.inner_mut().try_wait()
    }
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        // These calls fail only for processes that have already ended.
        _ = self.0.start_kill();
        if let Ok(None) = self.try_wait() {
            // The command may have moved to another group.
            _ = self.0.inner_mut().kill();
        }
        #[cfg(target_os = "linux")]
        super::orphans::kill_after(self.0.id());
    }
}

/// How a command that failed has ended.
#[cfg(unix)]
pub(super) fn describe(status: ExitStatus) -> String {
    let name = match std::os::unix::process::ExitStatusExt::signal(&status) {
        None => return format!("exit code {}", status.code().unwrap_or(-1)),
        Some(libc::SIGSEGV) => "SIGSEGV, a bad memory access or a stack overflow",
        Some(libc::SIGBUS) => "SIGBUS, a bad memory access",
        Some(libc::SIGABRT) => "SIGABRT, a failed assertion or an uncaught exception",
        Some(libc::SIGFPE) => "SIGFPE, such as a division by zero",
        Some(libc::SIGILL) => "SIGILL, an illegal instruction",
        Some(libc::SIGKILL) => "SIGKILL, perhaps for want of memory",
        Some(other) => return format!("crashed with signal {other}"),
    };
    format!("crashed with {name}")
}

#[cfg(not(unix))]
pub(super) fn describe(status: ExitStatus) -> String {
    match status.code().unwrap_or(-1) {
        code @ 0.. => format!("exit code {code}"),
        code => format!("crashed with status {code:#x}"),
    }
}
