//! Runs programs one after another on the same globals, and can go back to earlier values.
//!
//! A saved state holds a reference to every collection in the globals, so a program that changes
//! one changes a copy.
#![allow(unsafe_code)]

use std::collections::VecDeque;
use std::ops::Range;

use hashbrown::HashMap;
use sim_ir::Global;
use sim_ir::layout::{Layouts, Slot};
use sim_source::Span;

use crate::choices::Choices;
use crate::engine::{Completion, Failure, Machine};
use crate::heap::{Heap, MAX_HEAP_BYTES, OutOfMemory};
use crate::input::Input;
use crate::output::Output;
use crate::view::View;
use crate::{Fault, Runtime, Setup};

/// Every unsafe block here rests on this: each global in `live`, here or in a saved state, owns a
/// value of its layout on the heap, and the heap's layouts extend those of every saved state.
pub struct Session<'io> {
    runtime: Runtime<'io>,
    /// In the order of their slots. All other slots are 0.
    live: Vec<Global>,
    /// Oldest first.
    saved: VecDeque<State>,
}

struct State {
    live: Vec<Global>,
    slots: Vec<Slot>,
    layouts: Layouts,
    choices: Choices,
}

/// How a run that did not fail has ended.
#[derive(Clone, Copy, Debug)]
pub enum Ending {
    /// With the top level's value, if it has one, in a global that no program names.
    Reached(Option<Global>),
    /// By `exit()`, reached from this code at the top level.
    Exited(Span),
}

fn slots_of(global: &Global, heap: &Heap) -> Range<usize> {
    global.slot..global.slot + heap.layouts()[global.layout].slots
}

impl<'io> Session<'io> {
    pub fn new(setup: Setup<'io>) -> Self {
        Self { runtime: Runtime::new(setup), live: Vec::new(), saved: VecDeque::new() }
    }

    pub fn input(&mut self) -> &mut Input<'io> {
        &mut self.runtime.input
    }

    pub fn output(&mut self) -> &mut Output<'io> {
        &mut self.runtime.output
    }

    /// The program must have been compiled for the globals that there are. After a failure there
    /// are none, until a saved state is restored.
    pub fn run(&mut self, machine: &mut Machine) -> Result<Ending, Box<Failure>> {
        let program = machine.program();
        self.keep_only(&program.inherited);
        assert!(self.live == program.inherited, "the program inherits a global with no value");
        assert!(program.layouts.extends(self.runtime.heap.layouts()));
        self.live.clear();
        // SAFETY: the two assertions.
        let completion = unsafe { machine.run_in(&mut self.runtime) };
        let completion = completion.inspect_err(|_| self.runtime.globals.clear())?;

        let program = machine.program();
        let slots = &mut self.runtime.globals;
        // A global that the run did not reach is still 0.
        let is_assigned = |global: &&Global| {
            program.layouts[global.layout].handles.iter().all(|at| slots[global.slot + at] != 0)
        };
        self.live.extend(program.globals.iter().filter(is_assigned));
        Ok(match completion {
            Completion::Exited(span) => Ending::Exited(span),
            Completion::Reached(value) => {
                let result = program.result.map(|layout| Global { slot: slots.len(), layout });
                self.live.extend(result);
                slots.extend(value);
                Ending::Reached(result)
            }
        })
    }

    /// Frees every global but these, which are in the order of their slots.
    pub fn keep_only(&mut self, kept: &[Global]) {
        let Runtime { heap, globals, .. } = &mut self.runtime;
        let is_kept = |global: &Global| {
            kept.binary_search_by_key(&global.slot, |it| it.slot)
                .is_ok_and(|at| kept[at] == *global)
        };
        for global in self.live.extract_if(.., |global| !is_kept(global)) {
            let value = &mut globals[slots_of(&global, heap)];
            // SAFETY: it was live, and no longer is.
            unsafe { heap.release_values(global.layout, value) };
            value.fill(0);
        }
    }

    /// Puts the sets and dicts in a global in key order, which may take long.
    pub fn sort(&mut self, global: Global) -> Result<(), Fault> {
        assert!(self.live.contains(&global));
        let Runtime { heap, globals, .. } = &mut self.runtime;
        // SAFETY: it is live.
        unsafe { heap.sorted_view(global.layout, &globals[global.slot..]) }.map(drop)
    }

    pub fn view(&self, global: Global) -> View<'_> {
        assert!(self.live.contains(&global));
        // SAFETY: it is live.
        unsafe { self.runtime.heap.view(global.layout, &self.runtime.globals[global.slot..]) }
    }

    /// Saves the globals and the state of `random`.
    pub fn save(&mut self) {
        let Runtime { heap, globals, choices, .. } = &self.runtime;
        for global in &self.live {
            // SAFETY: it is live.
            unsafe { heap.retain_values(global.layout, &globals[slots_of(global, heap)]) };
        }
        self.saved.push_back(State {
            live: self.live.clone(),
            slots: globals.clone(),
            layouts: heap.layouts().clone(),
            choices: choices.clone(),
        });
    }

    /// Goes back to the newest saved state, which is then no longer saved.
    pub fn restore(&mut self) {
        let Some(state) = self.saved.pop_back() else { return };
        self.keep_only(&[]);
        self.live = state.live;
        self.runtime.globals = state.slots;
        self.runtime.choices = state.choices;
        self.runtime.heap.set_layouts(&state.layouts);
    }

    pub fn forget_newest(&mut self) {
        let state = self.saved.pop_back();
        self.release(state);
    }

    pub fn forget_oldest(&mut self) {
        let state = self.saved.pop_front();
        self.release(state);
    }

    fn release(&mut self, state: Option<State>) {
        let Some(State { live, slots, .. }) = state else { return };
        let heap = &mut self.runtime.heap;
        for global in &live {
            // SAFETY: it was live in a state that is no longer saved.
            unsafe { heap.release_values(global.layout, &slots[slots_of(global, heap)]) };
        }
    }

    /// Whether more than a quarter of the memory limit is in use.
    pub fn is_crowded(&mut self) -> bool {
        let roomy = self.memory_limit() / 4 * 3;
        let heap = &mut self.runtime.heap;
        let is_short = |heap: &Heap| (heap.bytes_left() as u64) < roomy;
        is_short(heap) && (!heap.reclaim() || is_short(heap))
    }

    fn memory_limit(&self) -> u64 {
        self.runtime.memory_mib.saturating_mul(1 << 20).min(MAX_HEAP_BYTES)
    }

    /// Leaves behind whatever a run that stopped early was still holding. If there is no memory
    /// for the move, the old heap stays: reference counts that are too high only waste room.
    pub fn move_to_fresh_heap(&mut self) {
        let old = &self.runtime.heap;
        let mut fresh =
            Heap::new(old.layouts().clone(), self.memory_limit(), old.interrupt.clone());
        let mut moved = HashMap::new();
        let adopt = |(live, slots): (&Vec<Global>, &Vec<Slot>)| {
            let mut slots = slots.clone();
            for global in live {
                let value = &mut slots[slots_of(global, old)];
                // SAFETY: it is live on the old heap, whose layouts the fresh one has.
                unsafe { fresh.adopt(old, global.layout, value, &mut moved) }?;
            }
            Ok(slots)
        };
        let saved = self.saved.iter().map(|state| (&state.live, &state.slots));
        let all = saved.chain([(&self.live, &self.runtime.globals)]);
        let Ok::<Vec<_>, OutOfMemory>(adopted) = all.map(adopt).collect() else { return };
        let saved = self.saved.iter_mut().map(|state| &mut state.slots);
        for (old, new) in saved.chain([&mut self.runtime.globals]).zip(adopted) {
            *old = new;
        }
        self.runtime.heap = fresh;
    }
}
