//! The stack that compiling and running a program needs.

/// The stages recurse over trees as deep as the limits allow, and compiled code calls itself.
/// Only the pages that are touched cost anything.
const STACK_BYTES: usize = 256 << 20;

/// Runs work that compiles or runs a program. Every thread that does so goes through here.
pub(crate) fn with_deep_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(STACK_BYTES / 2, STACK_BYTES, work)
}
