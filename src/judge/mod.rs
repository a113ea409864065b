//! Runs a solution on one input under limits, for `sim test` and `sim stress`.

mod command;
#[cfg(target_os = "linux")]
mod orphans;
mod process_tree;
mod program;
mod termination;

use std::time::Duration;

pub(crate) use self::command::Solution;
pub(crate) use self::program::{Run, Runner};
pub(crate) use self::termination::is_termination_requested;

/// For each case, unless `--time-limit` says otherwise.
pub(crate) const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(10);

/// Polled during a run, from any thread. Once it gives `true`, the run is stopped.
pub(crate) type IsCancelled<'a> = &'a (dyn Fn() -> bool + Sync);
