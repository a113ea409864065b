//! Runs the IR: the heap, input and output, the interpreter and the native engine.
#![deny(clippy::unwrap_used)]

pub mod choices;
pub mod engine;
pub mod format;
mod heap;
pub mod input;
pub mod interrupt;
mod natives;
pub mod output;
mod reductions;
mod runtime;
mod session;

pub use self::heap::view;
use self::runtime::Runtime;
pub use self::runtime::{DEFAULT_MEMORY_MIB, Fault, Finished, Screen, Setup, Tracer};
pub use self::session::{Ending, Session};
