//! What compiled code calls. Each gets the run that is in progress, and reports a fault in it.

use std::mem::{MaybeUninit, offset_of};

use sim_ir::arithmetic::checked;
use sim_ir::layout::{LayoutId, Slot};
use sim_ir::native::Native;
use sim_ir::{Operator, SiteId};

use super::STOPPED;
use crate::engine::{Run, interpreter};
use crate::heap::{Handle, OutOfMemory};
use crate::input::{Arguments, FastPath};
use crate::view::Values;
use crate::{Fault, natives};

pub(super) const CALLS_LEFT: i32 = offset_of!(Run, calls_left) as i32;
pub(super) const HEAP: i32 = offset_of!(Run, heap) as i32;
pub(super) const GLOBALS: i32 = offset_of!(Run, globals) as i32;
pub(super) const CONSTANTS: i32 = offset_of!(Run, constant_slots) as i32;
pub(super) const INTERRUPT: i32 = offset_of!(Run, interrupt) as i32;
pub(super) const STACK_FLOOR: i32 = offset_of!(Run, stack_floor) as i32;
pub(super) const ANSWER: i32 = offset_of!(Run, answer) as i32;

/// The operators that `arithmetic` takes, by number.
pub(super) const SLOW_OPERATORS: [Operator; 3] =
    [Operator::Divide, Operator::Remainder, Operator::Power];

fn or_stop(run: &mut Run, site: Slot, outcome: Result<Slot, impl Into<Fault>>) -> Slot {
    outcome.unwrap_or_else(|fault| {
        run.stop(site as SiteId, Some(fault.into()), &[]);
        STOPPED
    })
}

pub(super) unsafe extern "C" fn unshare(run: &mut Run, collection: Slot, site: Slot) -> Slot {
    let copy = run.runtime.heap.unshare(Handle::from_slot(collection));
    or_stop(run, site, copy.map(Handle::to_slot))
}

pub(super) unsafe extern "C" fn make_room(run: &mut Run, list: Slot, site: Slot) -> Slot {
    let outcome = run.runtime.heap.reserve(Handle::from_slot(list), 1);
    or_stop(run, site, outcome.map(|()| 0))
}

pub(super) unsafe extern "C" fn free(run: &mut Run, collection: Slot) -> Slot {
    run.runtime.heap.free(Handle::from_slot(collection));
    0
}

pub(super) unsafe extern "C" fn rotate_run(
    run: &mut Run,
    list: Slot,
    start: Slot,
    end: Slot,
    k: Slot,
    site: Slot,
) -> Slot {
    natives::rotate_run(&run.runtime.heap, Handle::from_slot(list), start..end, k);
    // The loop around it may not poll.
    let outcome = run.runtime.heap.interrupt.check();
    or_stop(run, site, outcome.map(|()| 0))
}

pub(super) unsafe extern "C" fn new_list(
    run: &mut Run,
    room: Slot,
    len: Slot,
    item: Slot,
    site: Slot,
) -> Slot {
    let list = run.runtime.heap.new_unfilled(LayoutId(item as u32), room, len);
    or_stop(run, site, list.map(Handle::to_slot))
}

pub(super) extern "C" fn out_of_memory(run: &mut Run, site: Slot) -> Slot {
    or_stop(run, site, Err(OutOfMemory))
}

pub(super) extern "C" fn interrupted(run: &mut Run, site: Slot) -> Slot {
    let reason = run.runtime.heap.interrupt.reason().unwrap_or(crate::interrupt::Reason::CtrlC);
    or_stop(run, site, Err(Fault::Interrupted(reason)))
}

/// Gives 1 and leaves the answer in the run, or gives 0.
pub(super) extern "C" fn arithmetic(run: &mut Run, operator: usize, a: Slot, b: Slot) -> Slot {
    checked(SLOW_OPERATORS[operator], a, b).map(|answer| run.answer = answer).is_some().into()
}

/// # Safety
/// `values` points to `count` slots.
pub(super) unsafe extern "C" fn fail(
    run: &mut Run,
    site: Slot,
    values: *const Slot,
    count: usize,
) -> Slot {
    run.stop(site as SiteId, None, std::slice::from_raw_parts(values, count));
    STOPPED
}

/// Notes a call that was in progress when the run stopped.
pub(super) extern "C" fn unwind(run: &mut Run, site: Slot) -> Slot {
    run.stop.add_call(site as SiteId);
    STOPPED
}

/// # Safety
/// `buffer` has room for the results, and then holds the arguments.
#[inline(never)]
pub(super) unsafe extern "C" fn native(
    run: &mut Run,
    native: &Native,
    buffer: *mut Slot,
    results: usize,
    arguments: usize,
    site: Slot,
) -> Slot {
    let (results, arguments) =
        std::slice::from_raw_parts_mut(buffer, results + arguments).split_at_mut(results);
    let outcome = run.runtime.call(native, &run.program.layouts, arguments, results);
    or_stop(run, site, outcome.map(|()| 0))
}

/// The same for `Native::Write`, which for a short text takes less time than choosing a native.
pub(super) unsafe extern "C" fn write(
    run: &mut Run,
    native: &Native,
    buffer: *mut Slot,
    _results: usize,
    arguments: usize,
    site: Slot,
) -> Slot {
    let (&Native::Write(layout), [text, value @ ..]) =
        (native, std::slice::from_raw_parts(buffer, arguments))
    else {
        unreachable!("not a write")
    };
    let outcome = natives::write(&mut run.runtime.heap, Handle::from_slot(*text), layout, value);
    or_stop(run, site, outcome.map(|()| 0))
}

/// The same for `Native::Read`, which for one plain token takes less time than choosing a native.
pub(super) unsafe extern "C" fn read(
    run: &mut Run,
    read: &Native,
    buffer: *mut Slot,
    results: usize,
    arguments: usize,
    site: Slot,
) -> Slot {
    if let Native::Read(plan) = read {
        let slots = std::slice::from_raw_parts(buffer.add(results), arguments);
        let values =
            Values::detached(&run.runtime.heap, &run.program.layouts, &plan.arguments, slots);
        if let Some(value) = run.runtime.input.read_plain(plan, Arguments(values)) {
            *buffer = value;
            return 0;
        }
    }
    native(run, read, buffer, results, arguments, site)
}

/// Gives 1 and the value of the next token, if that is plain and allowed; or else 0.
pub(super) extern "C" fn read_prepared(
    run: &mut Run,
    path: &FastPath,
    value: &mut MaybeUninit<Slot>,
) -> Slot {
    run.runtime.input.read_by(path).map(|found| value.write(found)).is_some().into()
}

/// `Native::Find` or `Native::FindOrAdd`, which searches spend their time in. Gives one more than
/// the position, or 0; and that doubled, plus 1 if the entry is new.
///
/// Unless it is 0, `SLOTS` repeats `slots`, so that the loops over a short key are unrolled.
///
/// # Safety
/// `key` points to `slots` slots.
pub(super) unsafe extern "C" fn look_up<const ADDS: bool, const SLOTS: usize>(
    run: &mut Run,
    table: Slot,
    key: *const Slot,
    slots: usize,
    site: Slot,
) -> Slot {
    let key = std::slice::from_raw_parts(key, if SLOTS == 0 { slots } else { SLOTS });
    let table = Handle::from_slot(table);
    let heap = &mut run.runtime.heap;
    let found = match ADDS {
        true => heap.find_or_add(table, key).map(|(at, is_new)| 2 * (at + 1) + usize::from(is_new)),
        false => heap.find(table, key).map(|at| at.map_or(0, |at| 2 * (at + 1))),
    };
    or_stop(run, site, found.map(|answer| answer as Slot))
}

/// A call that meets a limit, has no stack left, or is of a function that is not compiled.
///
/// # Safety
/// `buffer` holds the function's arguments, and has room for its results.
pub(super) unsafe extern "C" fn interpret(
    run: &mut Run,
    number: Slot,
    buffer: *mut Slot,
    site: Slot,
) -> Slot {
    let (number, function) = (number as u32, &run.program.functions[number as usize]);
    if let Err(fault) = run.enter(number) {
        return or_stop(run, site, Err(fault));
    }
    let buffer = std::slice::from_raw_parts_mut(
        buffer,
        function.parameters.len().max(function.results.len()),
    );
    let Ok(results) =
        interpreter::interpret(run, number, &buffer[..function.parameters.len()], None)
    else {
        return unwind(run, site);
    };
    buffer[..results.len()].copy_from_slice(&results);
    run.leave(number);
    0
}
