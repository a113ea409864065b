//! A small language for grid, ring and dice simulation puzzles.

mod diagnostic;
mod runtime;
mod source;
mod syntax;
