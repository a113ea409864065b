//! A started command together with every process that it starts, so that all end together.

use std::io;
use std::process::{Child, Command};

pub(super) use self::platform::describe;
pub(crate) use self::platform::is_told_to_end;

/// Dropping it ends the command and its descendants.
pub(super) struct Family {
    pub head: Child,
}

impl Family {
    pub fn start(command: &mut Command) -> io::Result<Self> {
        platform::start(command).map(|head| Self { head })
    }
}

impl Drop for Family {
    fn drop(&mut self) {
        platform::end(&mut self.head);
    }
}

/// The command leads a process group of its own, which one signal ends.
#[cfg(unix)]
#[allow(unsafe_code)]
mod platform {
    use std::io;
    use std::os::unix::process::{CommandExt, ExitStatusExt};
    use std::process::{Child, Command, ExitStatus};
    use std::sync::atomic::{AtomicBool, Ordering};
    use std::sync::{Mutex, Once, PoisonError};

    /// The children of sim that are no strays: commands being judged, and any that it began with.
    static SPARED: Mutex<Vec<i32>> = Mutex::new(Vec::new());
    static TOLD_TO_END: AtomicBool = AtomicBool::new(false);

    /// Whether sim was asked to terminate, which it does once its commands are ended.
    pub fn is_told_to_end() -> bool {
        TOLD_TO_END.load(Ordering::Relaxed)
    }

    extern "C" fn note_signal(_: libc::c_int) {
        TOLD_TO_END.store(true, Ordering::Relaxed);
    }

    pub fn start(command: &mut Command) -> io::Result<Child> {
        static PREPARE: Once = Once::new();
        let mut spared = SPARED.lock().unwrap_or_else(PoisonError::into_inner);
        PREPARE.call_once(|| {
            spared.extend(children());
            for signal in [libc::SIGTERM, libc::SIGHUP] {
                // SAFETY: the handler only stores to an atomic. An ignored signal stays ignored.
                unsafe {
                    if libc::signal(signal, note_signal as *const () as usize) == libc::SIG_IGN {
                        libc::signal(signal, libc::SIG_IGN);
                    }
                }
            }
        });
        // Orphans become sim's children, so that even one that left the group is found; and the
        // command dies with sim, even if sim is killed.
        #[cfg(target_os = "linux")]
        // SAFETY: these `prctl` calls take no pointers, and are safe between fork and exec.
        unsafe {
            libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1 as libc::c_ulong);
            command.pre_exec(|| {
                libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as libc::c_ulong);
                Ok(())
            });
        }
        command.process_group(0).spawn().inspect(|head| spared.push(head.id() as i32))
    }

    pub fn end(head: &mut Child) {
        let group = head.id() as i32;
        // SAFETY: `kill` takes no pointers, and the group is the one that `start` made.
        unsafe { libc::kill(-group, libc::SIGKILL) };
        // Both fail only if it has ended already.
        _ = head.kill();
        _ = head.wait();
        let mut spared = SPARED.lock().unwrap_or_else(PoisonError::into_inner);
        spared.retain(|&other| other != group);
        // Ending a stray hands its own children to sim, so look again.
        while children().into_iter().filter(|&child| end_if_stray(child, &spared)).count() > 0 {}
    }

    fn end_if_stray(child: i32, spared: &[i32]) -> bool {
        // SAFETY: no call is given a pointer to write to, and only a child of sim is signalled.
        unsafe {
            let group = libc::getpgid(child);
            let is_stray = !spared.contains(&child) && !spared.contains(&group);
            is_stray
                && group != libc::getpgrp()
                && libc::kill(child, libc::SIGKILL) == 0
                && libc::waitpid(child, std::ptr::null_mut(), 0) == child
        }
    }

    /// The children of the main thread, which is the one that adopts orphans. Only Linux tells.
    fn children() -> Vec<i32> {
        let list =
            std::fs::read_to_string(format!("/proc/self/task/{}/children", std::process::id()));
        list.unwrap_or_default().split_whitespace().filter_map(|id| id.parse().ok()).collect()
    }

    pub fn describe(status: ExitStatus) -> String {
        let name = match status.signal() {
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
}

#[cfg(not(unix))]
mod platform {
    use std::io;
    use std::process::{Child, Command, ExitStatus, Stdio};

    pub fn is_told_to_end() -> bool {
        false
    }

    pub fn start(command: &mut Command) -> io::Result<Child> {
        command.spawn()
    }

    /// `taskkill` finds descendants only while the command itself still runs.
    pub fn end(head: &mut Child) {
        if let Ok(None) = head.try_wait() {
            let arguments = ["/F", "/T", "/PID", &head.id().to_string()];
            let mut taskkill = Command::new("taskkill");
            _ = taskkill.args(arguments).stdout(Stdio::null()).stderr(Stdio::null()).status();
        }
        // Both fail only if it has ended already.
        _ = head.kill();
        _ = head.wait();
    }

    pub fn describe(status: ExitStatus) -> String {
        match status.code().unwrap_or(-1) {
            code @ 0.. => format!("exit code {code}"),
            code => format!("crashed with status {code:#x}"),
        }
    }
}
