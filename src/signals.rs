//! Undoes what a parent process or the system's defaults would do to sim with signals.

/// For the start of the command.
#[allow(unsafe_code)]
pub(crate) fn prepare() {
    extern "C" fn do_nothing(_: libc::c_int) {}
    // SAFETY: the one handler does nothing.
    unsafe {
        // While this is ignored, the system discards the exit status of every command.
        libc::signal(libc::SIGCHLD, libc::SIG_DFL);
        // A write past `ulimit -f` then fails like any other, and its temporary file is removed.
        // Commands would inherit an ignored signal, and do not inherit a handler.
        libc::signal(libc::SIGXFSZ, do_nothing as *const () as usize);
    }
}

/// Whether Ctrl-C is not meant for sim, as in a script's background job.
#[allow(unsafe_code)]
pub(crate) fn is_ctrl_c_ignored() -> bool {
    // SAFETY: zeros are a valid `sigaction`, and without a new action the call only reads.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGINT, std::ptr::null(), &raw mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}

/// An exit that a signal handler may take: nothing is flushed or dropped.
#[allow(unsafe_code)]
pub(crate) fn exit_at_once(code: i32) -> ! {
    // SAFETY: it has no preconditions.
    unsafe { libc::_exit(code) }
}
