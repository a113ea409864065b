//! Kills what a command leaves running outside its process group, as after `setsid`.
//!
//! sim is a Linux subreaper: a descendant whose parent dies becomes a child of sim's main thread.

use std::io;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use process_wrap::std::{ChildWrapper, CommandWrap};
use rustix::process::{self, Pid, Signal, WaitOptions};

/// The children that are not orphans: running commands, and any that sim had from the start.
static KNOWN_CHILDREN: LazyLock<Mutex<Vec<Pid>>> = LazyLock::new(|| {
    // If this is refused, a command's process group is still killed.
    _ = process::set_child_subreaper(Some(process::getpid()));
    Mutex::new(children())
});

fn known_children() -> MutexGuard<'static, Vec<Pid>> {
    KNOWN_CHILDREN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Spawns under the lock, so that no other thread takes the new child for an orphan.
pub(super) fn spawn(command: &mut CommandWrap) -> io::Result<Box<dyn ChildWrapper>> {
    let mut known = known_children();
    let child = command.spawn()?;
    known.extend(Pid::from_raw(child.id().cast_signed()));
    Ok(child)
}

/// Kills all orphans, once the command with this process id has ended.
pub(super) fn kill_after(command: u32) {
    let mut known = known_children();
    known.retain(|child| child.as_raw_pid() != command.cast_signed());
    // Killing an orphan makes orphans of its own children, so repeat until none is found.
    while children().into_iter().filter(|&child| kill_if_orphan(child, &known)).count() > 0 {}
}

fn kill_if_orphan(child: Pid, known: &[Pid]) -> bool {
    let Ok(group) = process::getpgid(Some(child)) else { return false };
    // A child in a running command's group may still be at work for that command.
    let is_orphan =
        !known.contains(&child) && !known.contains(&group) && group != process::getpgrp();
    is_orphan
        && process::kill_process(child, Signal::KILL).is_ok()
        && process::waitpid(Some(child), WaitOptions::empty()).is_ok()
}

fn children() -> Vec<Pid> {
    let path = format!("/proc/self/task/{}/children", std::process::id());
    let list = std::fs::read_to_string(path).unwrap_or_default();
    list.split_whitespace().filter_map(|id| Pid::from_raw(id.parse().ok()?)).collect()
}
