//! Going back: after an entry that failed, and for `:undo`.
//!
//! A snapshot holds a count on every collection in the globals, so an entry that changes one
//! changes a copy.

use std::hash::DefaultHasher;

use hashbrown::{HashMap, HashSet};
use sim_compiler::check::Checker;
use sim_compiler::lower::Storage;
use sim_ir::layout::{LayoutId, Layouts, Slot};
use sim_vm::choices::Choices;
use sim_vm::engine::Cause;
use sim_vm::heap::{Heap, MAX_HEAP_BYTES, OutOfMemory};
use sim_vm::input::{Checkpoint, Input};

use super::feed::Feed;
use super::{Halt, Session};

const MAX_UNDO_STEPS: usize = 50;

/// The session as it was before a step.
pub(super) struct Snapshot {
    /// The entry or command that came next.
    pub step: String,
    checker: Checker,
    storage: Storage,
    globals: Vec<Slot>,
    choices: Choices,
    checkpoint: Checkpoint,
    /// The input that the step set aside.
    replaced_input: Option<(Input<'static>, Feed)>,
    held: usize,
    printed: DefaultHasher,
}

/// The layout and the slots of each variable.
fn variables(storage: &Storage) -> impl Iterator<Item = (LayoutId, std::ops::Range<usize>)> {
    storage.globals.values().map(|&(at, layout)| (layout, at..at + storage.layouts[layout].slots))
}

fn release(heap: &mut Heap, storage: &Storage, globals: &[Slot]) {
    variables(storage).for_each(|(layout, slots)| heap.release_values(layout, &globals[slots]));
}

impl Session {
    /// Evaluates an entry so that it can be undone, and changes nothing unless it goes through.
    pub(super) fn step(
        &mut self,
        text: &str,
        work: impl FnOnce(&mut Self) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        let snapshot = self.snapshot(text);
        let outcome = work(self);
        match outcome {
            Ok(()) => {
                self.feed.go_on(&mut self.runtime.input);
                self.release_unreachable();
                match self.held.last().is_some_and(|entry| entry.only_looks) {
                    true => release(&mut self.runtime.heap, &snapshot.storage, &snapshot.globals),
                    false => self.remember(snapshot),
                }
            }
            Err(Halt::Refused | Halt::Quit) => self.restore(snapshot, false),
            Err(Halt::Failed(cause)) => {
                // The counts of the stopped run cannot be trusted, so they are not given back.
                self.storage = Storage::default();
                self.restore(snapshot, cause == Cause::Input);
                self.move_to_fresh_heap();
            }
        }
        outcome
    }

    /// Lets `read` read from elsewhere, as a step.
    pub(super) fn switch_input(&mut self, text: &str, input: Input<'static>, feed: Feed) {
        let mut snapshot = self.snapshot(text);
        snapshot.replaced_input = Some(self.replace_input(input, feed));
        self.remember(snapshot);
    }

    /// Gives back the input that was being read.
    pub(super) fn replace_input(
        &mut self,
        input: Input<'static>,
        feed: Feed,
    ) -> (Input<'static>, Feed) {
        let run = self.feed.run + 1;
        let old = (
            std::mem::replace(&mut self.runtime.input, input),
            std::mem::replace(&mut self.feed, feed),
        );
        self.feed.run = run;
        old
    }

    /// Takes back the last step, and gives its text.
    pub(super) fn undo(&mut self) -> Option<String> {
        let mut snapshot = self.past.pop_back()?;
        let step = std::mem::take(&mut snapshot.step);
        let has_read = snapshot.replaced_input.is_none()
            && !self.runtime.input.text_since(&snapshot.checkpoint).is_empty();
        self.restore(snapshot, has_read);
        Some(step)
    }

    fn snapshot(&mut self, step: &str) -> Snapshot {
        let runtime = &mut self.runtime;
        for (layout, slots) in variables(&self.storage) {
            runtime.heap.retain_values(layout, &runtime.globals[slots]);
        }
        Snapshot {
            step: step.to_owned(),
            checker: self.checker.clone(),
            storage: self.storage.clone(),
            globals: runtime.globals.clone(),
            choices: runtime.choices.clone(),
            checkpoint: runtime.input.checkpoint(),
            replaced_input: None,
            held: self.held.len(),
            printed: self.printed.get(),
        }
    }

    fn restore(&mut self, snapshot: Snapshot, input_was_touched: bool) {
        release(&mut self.runtime.heap, &self.storage, &self.runtime.globals);
        (self.checker, self.storage) = (snapshot.checker, snapshot.storage);
        (self.runtime.globals, self.runtime.choices) = (snapshot.globals, snapshot.choices);
        if let Some((input, feed)) = snapshot.replaced_input {
            self.replace_input(input, feed);
        }
        self.runtime.input.rewind(&snapshot.checkpoint);
        self.feed.go_back(&mut self.runtime.input, input_was_touched);
        self.held.truncate(snapshot.held);
        self.printed.set(snapshot.printed);
    }

    fn remember(&mut self, snapshot: Snapshot) {
        self.past.push_back(snapshot);
        self.forget_oldest_while(|session| session.past.len() > MAX_UNDO_STEPS);
    }

    /// Old values count against the memory limit, so they give way once a quarter of it is in use.
    pub(super) fn make_room(&mut self) {
        let roomy = self.memory_limit() / 4 * 3;
        self.forget_oldest_while(|session| (session.runtime.heap.bytes_left() as u64) < roomy);
    }

    fn forget_oldest_while(&mut self, test: impl Fn(&Self) -> bool) {
        while test(self)
            && let Some(oldest) = self.past.pop_front()
        {
            release(&mut self.runtime.heap, &oldest.storage, &oldest.globals);
        }
    }

    fn memory_limit(&self) -> u64 {
        self.settings.memory_mib.saturating_mul(1 << 20).min(MAX_HEAP_BYTES)
    }

    /// Frees the variables whose names mean something else now, unless a function uses them.
    fn release_unreachable(&mut self) {
        let visible: HashSet<usize> = self.checker.visible_variables().into_iter().collect();
        let (runtime, variables) = (&mut self.runtime, &self.checker.program.variables);
        self.storage.globals.retain(|id, &mut (at, layout)| {
            let is_reachable = visible.contains(id) || variables[*id].captured_at.is_some();
            if !is_reachable {
                let slots = at..at + runtime.heap.layouts[layout].slots;
                runtime.heap.release_values(layout, &runtime.globals[slots]);
            }
            is_reachable
        });
    }

    /// Leaves behind whatever a run that stopped early was still holding. If there is no memory
    /// for the move, the old heap stays: counts that are too high only waste room.
    pub(super) fn move_to_fresh_heap(&mut self) {
        self.settings.interrupt.clear();
        let old = &self.runtime.heap;
        let layouts: Layouts = old.layouts.clone();
        let mut fresh = Heap::new(layouts, self.memory_limit(), old.interrupt.clone());
        let mut moved = HashMap::new();
        let mut adopt = |(storage, globals): (&Storage, &Vec<Slot>)| {
            let mut globals = globals.clone();
            for (layout, slots) in variables(storage) {
                fresh.adopt(old, layout, &mut globals[slots], &mut moved)?;
            }
            Ok(globals)
        };
        let past = self.past.iter().map(|snapshot| (&snapshot.storage, &snapshot.globals));
        let all = past.chain([(&self.storage, &self.runtime.globals)]);
        let Ok::<Vec<_>, OutOfMemory>(adopted) = all.map(&mut adopt).collect() else { return };
        let past = self.past.iter_mut().map(|snapshot| &mut snapshot.globals);
        past.chain([&mut self.runtime.globals]).zip(adopted).for_each(|(old, new)| *old = new);
        self.runtime.heap = fresh;
    }
}
