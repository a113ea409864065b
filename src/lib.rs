//! A small language for grid, ring and dice simulation puzzles.

mod diagnostic;
mod habits;
mod runtime;
mod source;
mod syntax;
mod text;
