//! A small language for grid, ring and dice simulation puzzles.

mod diagnostic;
mod source;
mod syntax;
