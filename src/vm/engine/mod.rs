//! Running the IR: in the interpreter, as compiled code, or first one and then the other.
//!
//! A run that stops early does not unwind. Its heap keeps the counts it had, and is only good
//! for reading values and for being dropped.
#![allow(unsafe_code)]

mod allocation;
mod bytecode;
mod failure;
mod interpreter;
#[cfg_attr(target_family = "wasm", path = "no_jit.rs")]
mod jit;
#[cfg(test)]
mod tests;

use sim_ir::layout::Slot;
use sim_ir::site::{Fragment, Problem};
use sim_ir::{Executable, Program, SiteId};
use sim_source::Span;

use self::bytecode::Bytecode;
pub use self::failure::{Cause, Failure};
use self::jit::Tiers;
use crate::heap::{Handle, Heap};
use crate::input::ReadContext;
use crate::view::char_of;
use crate::{Fault, Finished, Runtime, Setup, format};

/// About how many interpreted instructions take as long as compiling one does.
const HOT: u32 = 4000;
pub const MAX_CALLS: i64 = 2_000_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Engine {
    /// Interpret, and compile what gets hot
    #[default]
    Auto,
    /// Only interpret
    Interpreter,
    /// Compile everything first
    Native,
    /// Compile what has been interpreted this many times. For tests of the hand-over.
    After(u32),
}

/// A program that is ready to run, any number of times. Compiled code is kept between runs.
pub struct Machine {
    program: Executable,
    bytecode: Vec<Bytecode>,
    tiers: Option<Tiers>,
}

/// How a run that did not fail has ended.
#[derive(Debug)]
pub(crate) enum Completion {
    /// With the top level's value, owned, if it has one.
    Reached(Vec<Slot>),
    /// By `exit()`, which does not unwind either, reached from this code at the top level.
    Exited(Span),
}

/// One run. Compiled code reads the first fields.
#[repr(C)]
#[cfg_attr(target_family = "wasm", allow(dead_code))]
struct Run<'m, 'io> {
    calls_left: i64,
    heap: *mut Heap,
    globals: *mut Slot,
    constant_slots: *const Slot,
    interrupt: *const u8,
    /// Below this address, compiled code leaves calls to the interpreter.
    stack_floor: usize,
    /// The result of a helper that preserves every register.
    answer: Slot,
    runtime: &'m mut Runtime<'io>,
    program: &'m Program,
    bytecode: &'m [Bytecode],
    constants: Vec<Slot>,
    stop: Stop,
}

/// Where and why a run has stopped.
#[derive(Default)]
struct Stop {
    site: SiteId,
    /// Without one, the site's own problem is the reason.
    fault: Option<Fault>,
    values: Vec<Slot>,
    /// The calls in progress, innermost first.
    calls: Vec<SiteId>,
}

impl Stop {
    /// Notes a call that was in progress, further out than those so far.
    fn add_call(&mut self, site: SiteId) {
        match self.calls.try_reserve(1) {
            Ok(()) => self.calls.push(site),
            Err(_) => self.fault = Some(Fault::OutOfMemory),
        }
    }
}

/// The run's [`Stop`] has been filled in.
struct Stopped;

impl Run<'_, '_> {
    #[cold]
    fn stop(&mut self, site: SiteId, fault: Option<Fault>, values: &[Slot]) -> Stopped {
        self.stop = Stop { site, fault, values: values.to_vec(), calls: Vec::new() };
        Stopped
    }

    /// The checks before a call. Compiled code has the same ones inline.
    #[inline]
    fn enter(&mut self, function: u32) -> Result<(), Fault> {
        self.runtime.heap.interrupt.check()?;
        if self.calls_left == 0 {
            return Err(Fault::TooManyCalls);
        }
        self.runtime.heap.charge(self.bytecode[function as usize].frame_bytes())?;
        self.calls_left -= 1;
        Ok(())
    }

    #[inline]
    fn leave(&mut self, function: u32) {
        self.calls_left += 1;
        self.runtime.heap.refund(self.bytecode[function as usize].frame_bytes());
    }

    /// As text, the values that the site of the stop shows in its message.
    #[allow(unsafe_op_in_unsafe_fn)]
    unsafe fn reported_texts(&mut self) -> Vec<String> {
        let site = self.program.sites.get(self.stop.site as usize);
        let heap = &mut self.runtime.heap;
        let mut slots = &self.stop.values[..];
        let mut texts = Vec::new();
        match site.filter(|_| self.stop.fault.is_none()).map(|site| &site.problem) {
            Some(Problem::Message { text, .. }) => {
                for fragment in text {
                    let Fragment::Hole(layout) = *fragment else { continue };
                    // With no time or memory to sort a set, any order still describes it.
                    _ = heap.sorted_view(layout, slots);
                    let value = heap.view(layout, slots);
                    texts.push(format::describe(value));
                    slots = &slots[value.slots().len()..];
                }
            }
            Some(Problem::Claim { .. }) if let [message] = *slots => {
                let chars = Handle::from_slot(message).slots(1).iter().copied().map(char_of);
                texts.push(chars.take(2 * failure::MAX_CLAIM_CHARS).collect());
            }
            _ => {}
        }
        texts
    }

    fn build_constants(&mut self) -> Result<(), Fault> {
        for (item, items) in &self.program.constants {
            // SAFETY: the items of a constant hold no collections.
            self.constants.push(unsafe { self.runtime.heap.repeated(*item, items, 1) }?.to_slot());
        }
        self.constant_slots = self.constants.as_ptr();
        Ok(())
    }
}

impl Machine {
    pub fn new(program: Executable, engine: Engine) -> Self {
        let bytecode: Vec<Bytecode> = program.functions.iter().map(Bytecode::new).collect();
        let tiers = match engine {
            Engine::Interpreter => None,
            Engine::Auto => Some(Tiers::new(&bytecode, HOT)),
            Engine::Native => Some(Tiers::new(&bytecode, 0)),
            Engine::After(runs) => Some(Tiers::new(&bytecode, runs)),
        };
        Self { program, bytecode, tiers }
    }

    pub fn program(&self) -> &Program {
        &self.program
    }

    /// Runs the top level. Output may still be buffered afterwards.
    ///
    /// # Safety
    /// The runtime's globals hold a value for each one that the program inherits.
    #[allow(unsafe_op_in_unsafe_fn)]
    pub(crate) unsafe fn run_in(
        &mut self,
        runtime: &mut Runtime,
    ) -> Result<Completion, Box<Failure>> {
        runtime.heap.set_layouts(&self.program.layouts);
        runtime.globals.resize(self.program.global_slots, 0);
        let mut run = Run {
            calls_left: MAX_CALLS,
            heap: &raw mut runtime.heap,
            globals: runtime.globals.as_mut_ptr(),
            constant_slots: std::ptr::null(),
            interrupt: runtime.heap.interrupt.address(),
            stack_floor: jit::stack_floor(),
            answer: 0,
            runtime,
            program: &self.program,
            bytecode: &self.bytecode,
            constants: Vec::new(),
            stop: Stop::default(),
        };
        let outcome =
            run.build_constants().map_err(|fault| run.stop(0, Some(fault), &[])).and_then(|()| {
                let mut results = Vec::new();
                match self
                    .tiers
                    .as_mut()
                    .and_then(|tiers| tiers.run_function(&mut run, 0, &mut results))
                {
                    Some(outcome) => outcome.map(|()| results),
                    None => interpreter::interpret(&mut run, 0, &[], self.tiers.as_mut()),
                }
            });
        match outcome {
            Ok(results) => {
                for &constant in &run.constants {
                    run.runtime.heap.release(Handle::from_slot(constant));
                }
                run.runtime.heap.release_marks();
                Ok(Completion::Reached(results))
            }
            Err(Stopped) if matches!(run.stop.fault, Some(Fault::Exit)) => {
                let site =
                    &run.program.sites[*run.stop.calls.last().unwrap_or(&run.stop.site) as usize];
                Ok(Completion::Exited(site.outermost_span()))
            }
            Err(Stopped) => {
                let texts = run.reported_texts();
                Err(Box::new(Failure::at(run.stop, &texts, run.program, run.runtime)))
            }
        }
    }

    /// Runs the whole program. What it printed is written whatever happens.
    pub fn run<'io>(&mut self, setup: Setup<'io>) -> Finished<'io> {
        assert!(self.program.inherited.is_empty(), "an entry of the REPL runs in its session");
        let mut runtime = Runtime::new(setup);
        // SAFETY: it inherits nothing.
        let outcome = unsafe { self.run_in(&mut runtime) };
        let Runtime { mut heap, mut input, mut output, choices, memory_mib, .. } = runtime;
        let has_reached_end = matches!(outcome, Ok(Completion::Reached(_)));
        let leaked = if has_reached_end { heap.live } else { 0 };
        // So every test that runs a program is a test for leaks too.
        debug_assert!(leaked == 0, "{leaked} collections have leaked");
        let written = match has_reached_end {
            true => input.finish(ReadContext { heap: &mut heap, output: &mut output }),
            false => output.flush(),
        };
        let written = written.map_err(|fault| Box::new(Failure::of(fault, memory_mib)));
        let warnings = input.take_warnings();
        let outcome = outcome.and(written);
        Finished { outcome, warnings, input, output, choices, leaked, copies: heap.copies }
    }
}
