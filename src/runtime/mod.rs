//! What a running program needs, whichever engine runs it.

pub(crate) mod choices;
pub(crate) mod format;
pub(crate) mod heap;
pub(crate) mod input;
pub(crate) mod interrupt;
pub(crate) mod layout;
pub(crate) mod output;
pub(crate) mod shape;
pub(crate) mod view;

use self::heap::OutOfMemory;
use self::interrupt::Reason;
use crate::diagnostic::Diagnostic;

/// Why a run stops early. The engine adds where it was.
#[derive(Debug)]
pub(crate) enum Fault {
    /// The program called `exit()`.
    Exit,
    OutOfMemory,
    TooManyCalls,
    Interrupted(Reason),
    /// The program is at fault. Without a label, the diagnostic gets one on the running code.
    Program(Box<Diagnostic>),
    /// The input is at fault; labelled in the same way.
    Input(Box<Diagnostic>),
    ReadFailed(std::io::Error),
    WriteFailed(std::io::Error),
}

impl From<OutOfMemory> for Fault {
    fn from(_: OutOfMemory) -> Self {
        Self::OutOfMemory
    }
}
