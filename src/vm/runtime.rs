//! What a run starts with, works on, and leaves.

use sim_ir::layout::{Layouts, Slot};
use sim_ir::trace::Hook;
use sim_source::diagnostic::Diagnostic;

use crate::choices::Choices;
use crate::engine::Failure;
use crate::heap::{Heap, OutOfMemory};
use crate::input::Input;
use crate::interrupt::{Interrupt, Reason};
use crate::output::Output;
use crate::view::{Values, View};

pub const DEFAULT_MEMORY_MIB: u64 = 2048;

/// What a run is given.
pub struct Setup<'io> {
    pub input: Input<'io>,
    pub output: Output<'io>,
    pub choices: Choices,
    pub memory_mib: u64,
    /// Whoever owns a clock or a keyboard stops the run through this.
    pub interrupt: Interrupt,
    /// Where `show` draws, if anywhere.
    pub screen: Option<Screen<'io>>,
    pub tracer: Option<&'io mut dyn Tracer>,
}

impl<'io> Setup<'io> {
    /// With seed 0 and the default memory limit.
    pub fn new(input: Input<'io>, output: Output<'io>) -> Self {
        Self {
            input,
            output,
            choices: Choices::seeded(0),
            memory_mib: DEFAULT_MEMORY_MIB,
            interrupt: Interrupt::default(),
            screen: None,
            tracer: None,
        }
    }
}

pub type Screen<'io> = Box<dyn FnMut(&[View]) + 'io>;

/// Receives the hooks of an instrumented program.
pub trait Tracer {
    /// Gives the answer, if the hook asks something.
    fn hook(&mut self, hook: Hook, values: Values, output: &mut Output) -> Result<bool, Fault>;
}

/// What a run leaves.
pub struct Finished<'io> {
    pub outcome: Result<(), Box<Failure>>,
    /// About the input.
    pub warnings: Vec<Diagnostic>,
    pub input: Input<'io>,
    /// Flushed.
    pub output: Output<'io>,
    pub choices: Choices,
    /// How many collections a run that reached its end did not free.
    pub leaked: usize,
    /// How many writes had to copy a shared collection.
    pub copies: usize,
}

/// Everything that a run reads or changes.
pub(crate) struct Runtime<'io> {
    pub heap: Heap,
    /// The top-level variables that functions, or later REPL entries, can reach.
    pub globals: Vec<Slot>,
    pub input: Input<'io>,
    pub output: Output<'io>,
    pub choices: Choices,
    pub screen: Option<Screen<'io>>,
    pub tracer: Option<&'io mut dyn Tracer>,
    pub memory_mib: u64,
}

impl<'io> Runtime<'io> {
    pub fn new(setup: Setup<'io>) -> Self {
        let Setup { input, output, choices, memory_mib, interrupt, screen, tracer } = setup;
        let heap = Heap::new(Layouts::default(), memory_mib.saturating_mul(1 << 20), interrupt);
        Self { heap, globals: Vec::new(), input, output, choices, screen, tracer, memory_mib }
    }
}

/// Why a run stops early. The engine adds where it was.
#[derive(Debug)]
pub enum Fault {
    /// The program called `exit()`.
    Exit,
    OutOfMemory,
    /// Captured output has passed this many bytes.
    OutputLimit(usize),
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
