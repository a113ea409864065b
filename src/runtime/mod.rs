//! What a running program needs, whichever engine runs it.

pub(crate) mod choices;
pub(crate) mod format;
pub(crate) mod heap;
pub(crate) mod input;
pub(crate) mod interrupt;
pub(crate) mod layout;
pub(crate) mod natives;
pub(crate) mod output;
pub(crate) mod shape;
pub(crate) mod view;

use self::choices::Choices;
use self::heap::{Heap, OutOfMemory};
use self::input::Input;
use self::interrupt::{Interrupt, Reason};
use self::layout::{Layouts, Slot};
use self::output::Output;
use self::view::View;
use crate::diagnostic::Diagnostic;
use crate::trace::Recorder;

pub(crate) const DEFAULT_MEMORY_MIB: u64 = 2048;

/// Everything that a run reads or changes.
pub(crate) struct Runtime<'io> {
    pub heap: Heap,
    /// The top-level variables that functions, or later REPL entries, can reach.
    pub globals: Vec<Slot>,
    pub input: Input<'io>,
    pub output: Output<'io>,
    pub choices: Choices,
    /// Where `show` draws, if anywhere.
    pub screen: Option<Screen<'io>>,
    pub recorder: Option<Box<Recorder>>,
    pub memory_mib: u64,
}

pub(crate) type Screen<'io> = Box<dyn FnMut(&[View]) + 'io>;

impl<'io> Runtime<'io> {
    pub fn new(
        input: Input<'io>,
        output: Output<'io>,
        choices: Choices,
        memory_mib: u64,
        interrupt: Interrupt,
    ) -> Self {
        let heap = Heap::new(Layouts::default(), memory_mib.saturating_mul(1 << 20), interrupt);
        Self {
            heap,
            globals: Vec::new(),
            input,
            output,
            choices,
            screen: None,
            recorder: None,
            memory_mib,
        }
    }
}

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
