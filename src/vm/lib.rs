//! Runs the IR: the heap, input and output, the interpreter and the native engine.
#![deny(clippy::unwrap_used)]

pub mod choices;
pub mod engine;
pub mod format;
pub mod heap;
pub mod input;
pub mod interrupt;
mod natives;
pub mod output;
mod runtime;
pub mod view;

pub use self::runtime::{DEFAULT_MEMORY_MIB, Fault, Finished, Runtime, Screen, Setup, Tracer};
