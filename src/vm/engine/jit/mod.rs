//! The native engine: which code is compiled when, and the way into it.
//!
//! Its unsafe functions take a run of the program that the code was compiled from, and values of
//! the types that the IR gives them.
#![allow(unsafe_code, unsafe_op_in_unsafe_fn)]

mod calls;
mod compiler;
mod constants;
mod cost;
mod helpers;
mod isolation;
mod memory;
mod operations;
mod polling;
mod reads;
mod rotations;
mod small_lists;
mod speculation;
mod tables;
mod translate;
mod versioning;

use sim_ir::layout::Slot;

use self::compiler::Compiler;
use self::constants::Constants;
use super::bytecode::Bytecode;
use super::{Run, Stopped};

/// Stack that compiled code leaves for its helpers and the interpreter.
const STACK_MARGIN: usize = 16 << 20;
/// Deeper recursion goes on in the interpreter, whose frames are all that the limit counts.
const STACK_USE: usize = 64 << 20;

/// Takes the run and a buffer. A function finds its arguments there, leaves its results there and
/// gives 0. A loop finds its interpreter frame there, and gives the label that it leaves by.
type Entry = unsafe extern "C" fn(*mut Run, *mut Slot) -> i64;
/// What either gives when the run has stopped.
const STOPPED: i64 = -1;

pub(super) fn stack_floor() -> usize {
    let usable =
        stacker::remaining_stack().unwrap_or(0).saturating_sub(STACK_MARGIN).min(STACK_USE);
    (&raw const usable).addr() - usable
}

/// The state of every function and loop.
pub(super) struct Tiers {
    /// Made when it is first needed, and `None` inside where Cranelift has no back end.
    compiler: Option<Option<Compiler>>,
    functions: Vec<Tier>,
}

struct Tier {
    /// Calls, and rounds of each loop, that are still to be interpreted.
    fuel: u32,
    loop_fuel: Vec<u32>,
    entry: Option<Entry>,
    loop_entries: Vec<Option<(Entry, Constants)>>,
}

impl Tiers {
    /// Code is compiled once it has been interpreted this many times.
    pub fn new(bytecode: &[Bytecode], fuel: u32) -> Self {
        let tier = |code: &Bytecode| Tier {
            fuel,
            loop_fuel: vec![fuel; code.loops.len()],
            entry: None,
            loop_entries: code.loops.iter().map(|_| None).collect(),
        };
        Self { compiler: None, functions: bytecode.iter().map(tier).collect() }
    }

    pub fn loop_fuel(&mut self, function: u32) -> &mut [u32] {
        &mut self.functions[function as usize].loop_fuel
    }

    fn compiler(&mut self) -> Option<&mut Compiler> {
        self.compiler.get_or_insert_with(Compiler::new).as_mut()
    }

    /// Runs a function as compiled code, if it is hot and can be compiled. `values` are its
    /// arguments, and then its results.
    pub unsafe fn run_function(
        &mut self,
        run: &mut Run,
        number: u32,
        values: &mut Vec<Slot>,
    ) -> Option<Result<(), Stopped>> {
        let tier = &mut self.functions[number as usize];
        if tier.fuel > 0 {
            tier.fuel -= 1;
            return None;
        }
        let entry = tier.entry.or_else(|| self.compiler()?.function(run, number));
        let tier = &mut self.functions[number as usize];
        (tier.entry, tier.fuel) = (entry, if entry.is_some() { 0 } else { u32::MAX });
        let entry = entry?;
        let function = &run.program.functions[number as usize];
        values.resize(function.parameters.len().max(function.results.len()), 0);
        let status = entry(run, values.as_mut_ptr());
        values.truncate(function.results.len());
        Some(if status == STOPPED { Err(Stopped) } else { Ok(()) })
    }

    /// Runs the rest of a hot loop as compiled code, and gives the label that it leaves by.
    pub unsafe fn run_loop(
        &mut self,
        run: &mut Run,
        function: u32,
        number: u32,
        frame: *mut Slot,
    ) -> Option<Result<u32, Stopped>> {
        let compiled = match self.functions[function as usize].loop_entries[number as usize].take()
        {
            Some(known) if known.1.hold_in(frame) => Some(known),
            // Constants that have failed once are not tried again.
            outdated => {
                let frame = (function == 0 && outdated.is_none()).then_some(frame.cast_const());
                self.compiler().and_then(|it| it.hot_loop(run, function, number, frame))
            }
        };
        let entry = compiled.as_ref().map(|compiled| compiled.0);
        let tier = &mut self.functions[function as usize];
        tier.loop_entries[number as usize] = compiled;
        tier.loop_fuel[number as usize] = if entry.is_some() { 0 } else { u32::MAX };
        let status = entry?(run, frame);
        Some(if status == STOPPED { Err(Stopped) } else { Ok(status as u32) })
    }
}
