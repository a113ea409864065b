//! The flag by which another thread or a signal handler stops a run.

use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering};

use super::Fault;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    CtrlC = 1,
    TimeLimit = 2,
}

/// Clones share one flag.
#[derive(Clone, Debug, Default)]
pub struct Interrupt(Arc<AtomicU8>);

impl Interrupt {
    pub fn raise(&self, reason: Reason) {
        self.0.store(reason as u8, Ordering::Relaxed);
    }

    pub fn clear(&self) {
        self.0.store(0, Ordering::Relaxed);
    }

    #[inline]
    pub fn reason(&self) -> Option<Reason> {
        match self.0.load(Ordering::Relaxed) {
            0 => None,
            1 => Some(Reason::CtrlC),
            _ => Some(Reason::TimeLimit),
        }
    }

    #[inline]
    pub fn check(&self) -> Result<(), Fault> {
        self.reason().map_or(Ok(()), |reason| Err(Fault::Interrupted(reason)))
    }

    /// The byte that compiled code polls: not zero once raised.
    pub fn address(&self) -> *const u8 {
        self.0.as_ptr()
    }
}
