//! A small language for grid, ring and dice simulation puzzles.

mod diagnostic;
mod draw;
mod habits;
mod judge;
mod runtime;
mod source;
mod syntax;
mod text;
