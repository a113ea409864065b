//! sim's grammar, as a pest parser. It reads text that `sim-syntax` has prepared.

#[derive(pest_derive::Parser)]
#[grammar = "sim.pest"]
pub struct Grammar;
