//! Runs bytecode. Frames lie on the heap, so the depth of calls does not depend on the stack.
//!
//! Everything here is unsafe for one reason: it trusts the bytecode, and the values in its frames.
#![allow(unsafe_code, unsafe_op_in_unsafe_fn)]

use sim_ir::arithmetic::checked;
use sim_ir::layout::Slot;

use super::bytecode::{At, Bytecode, Other, Step};
use super::jit::Tiers;
use super::{Run, Stopped};
use crate::Fault;
use crate::heap::{Handle, size};

/// The slots of the function that is running.
#[derive(Clone, Copy)]
struct Frame(*mut Slot);

impl Frame {
    #[inline(always)]
    unsafe fn get(self, at: At) -> Slot {
        *self.0.add(at as usize)
    }

    #[inline(always)]
    unsafe fn set(self, at: At, value: Slot) {
        *self.0.add(at as usize) = value;
    }

    #[inline(always)]
    unsafe fn handle(self, at: At) -> Handle {
        Handle::from_slot(self.get(at))
    }

    #[inline]
    unsafe fn gather(self, slots: &[At], values: &mut Vec<Slot>) {
        values.clear();
        values.extend(slots.iter().map(|&at| self.get(at)));
    }

    #[inline]
    unsafe fn scatter(self, slots: &[At], values: &[Slot]) {
        slots.iter().zip(values).for_each(|(&at, &value)| self.set(at, value));
    }
}

/// A function, and the step of it that runs next.
#[derive(Clone, Copy)]
struct Position {
    function: u32,
    step: u32,
}

/// Why a stretch of plain steps has ended.
enum Event {
    Call(u32, u32),
    Return(u32),
    HotLoop(u32),
    Stop(Option<Fault>),
}

struct Interpreter<'r, 'm, 'io> {
    run: &'r mut Run<'m, 'io>,
    stack: Vec<Slot>,
    callers: Vec<Position>,
    /// Arguments and results on their way; after a stop, the values that its site reports.
    values: Vec<Slot>,
    results: Vec<Slot>,
}

/// Runs a function to its end. With `tiers`, what gets hot is handed to compiled code.
pub(super) unsafe fn interpret(
    run: &mut Run,
    function: u32,
    arguments: &[Slot],
    tiers: Option<&mut Tiers>,
) -> Result<Vec<Slot>, Stopped> {
    let mut interpreter = Interpreter {
        run,
        stack: Vec::new(),
        callers: Vec::new(),
        values: arguments.to_vec(),
        results: Vec::new(),
    };
    let outcome = interpreter.calls(function, tiers);
    if outcome.is_err() {
        let Interpreter { run, callers, .. } = &mut interpreter;
        for caller in callers.iter().rev() {
            run.stop
                .add_call(run.bytecode[caller.function as usize].sites[caller.step as usize - 1]);
        }
    }
    outcome.map(|()| interpreter.values)
}

impl Interpreter<'_, '_, '_> {
    /// Adds a frame, with `values` for its parameters.
    fn push_frame(&mut self, code: &Bytecode) -> Result<(), Fault> {
        self.callers.try_reserve(1).map_err(|_| Fault::OutOfMemory)?;
        let base = self.stack.len();
        if self.stack.capacity() - base < code.frame_slots() {
            self.stack
                .try_reserve_exact(code.frame_slots() + base / 4)
                .map_err(|_| Fault::OutOfMemory)?;
        }
        self.stack.extend_from_slice(&self.values);
        self.stack.resize(base + code.allocation.slot_count as usize, 0);
        self.stack.extend_from_slice(&code.constants);
        Ok(())
    }

    fn frame(&mut self, code: &Bytecode) -> Frame {
        let base = self.stack.len() - code.frame_slots();
        Frame(self.stack[base..].as_mut_ptr())
    }

    unsafe fn calls(
        &mut self,
        function: u32,
        mut tiers: Option<&mut Tiers>,
    ) -> Result<(), Stopped> {
        let bytecode = self.run.bytecode;
        let mut at = Position { function, step: 0 };
        self.push_frame(&bytecode[function as usize])
            .map_err(|fault| self.run.stop(0, Some(fault), &[]))?;
        loop {
            let code = &bytecode[at.function as usize];
            let frame = self.frame(code);
            let fuel = tiers.as_mut().map_or(&mut [][..], |tiers| tiers.loop_fuel(at.function));
            let event = self.steps(code, frame, &mut at.step, fuel);
            let site = code.sites[at.step as usize - 1];
            match event {
                Event::Stop(fault) => return Err(self.run.stop(site, fault, &self.values)),
                Event::HotLoop(number) => {
                    let Step::Repeat(_, start) = code.steps[at.step as usize - 1] else { continue };
                    let exit = tiers
                        .as_mut()
                        .and_then(|tiers| tiers.run_loop(self.run, at.function, number, frame.0));
                    at.step = exit.transpose()?.map_or(start, |label| code.labels[label as usize]);
                }
                Event::Call(callee, transfer) => {
                    let transfer = &code.transfers[transfer as usize];
                    frame.gather(&transfer.arguments, &mut self.values);
                    self.run
                        .enter(callee)
                        .map_err(|fault| self.run.stop(site, Some(fault), &[]))?;
                    match tiers
                        .as_mut()
                        .and_then(|tiers| tiers.run_function(self.run, callee, &mut self.values))
                    {
                        Some(outcome) => {
                            outcome.inspect_err(|_| self.run.stop.add_call(site))?;
                            self.run.leave(callee);
                            frame.scatter(&transfer.results, &self.values);
                        }
                        None => {
                            self.push_frame(&bytecode[callee as usize])
                                .map_err(|fault| self.run.stop(site, Some(fault), &[]))?;
                            self.callers.push(std::mem::replace(
                                &mut at,
                                Position { function: callee, step: 0 },
                            ));
                        }
                    }
                }
                Event::Return(transfer) => {
                    frame.gather(&code.transfers[transfer as usize].arguments, &mut self.values);
                    let Some(caller) = self.callers.pop() else { return Ok(()) };
                    self.run.leave(at.function);
                    self.stack.truncate(self.stack.len() - code.frame_slots());
                    at = caller;
                    let code = &bytecode[at.function as usize];
                    if let Step::Other(Other::Call(_, transfer)) = code.steps[at.step as usize - 1]
                    {
                        self.frame(code)
                            .scatter(&code.transfers[transfer as usize].results, &self.values);
                    }
                }
            }
        }
    }

    /// Runs steps within one frame. A loop is hot once its `fuel` is spent.
    #[inline(never)]
    unsafe fn steps(
        &mut self,
        code: &Bytecode,
        frame: Frame,
        resume: &mut u32,
        fuel: &mut [u32],
    ) -> Event {
        let run = &mut *self.run;
        let first = code.steps.as_ptr();
        let mut next = first.wrapping_add(*resume as usize);
        macro_rules! or_stop {
            ($result:expr) => {
                match $result {
                    Ok(value) => value,
                    Err(fault) => break Event::Stop(Some(fault.into())),
                }
            };
        }
        macro_rules! arithmetic {
            ($to:expr, $a:expr, $b:expr, $operation:expr) => {
                match $operation(frame.get($a), frame.get($b)) {
                    Some(result) => frame.set($to, result),
                    None => {
                        frame.gather(&[$a, $b], &mut self.values);
                        break Event::Stop(None);
                    }
                }
            };
        }
        macro_rules! jump_if {
            ($condition:expr, $target:expr) => {
                if $condition {
                    // Keeps this a branch that the processor can predict, and not a select.
                    std::sync::atomic::compiler_fence(std::sync::atomic::Ordering::SeqCst);
                    next = first.wrapping_add($target as usize);
                }
            };
        }
        let event = loop {
            // Every jump leads to a step, and the last step never falls through.
            let step = &*next;
            next = next.wrapping_add(1);
            match *step {
                Step::Copy(to, a) => frame.set(to, frame.get(a)),
                Step::Add(to, a, b) => frame.set(to, frame.get(a).wrapping_add(frame.get(b))),
                Step::Subtract(to, a, b) => frame.set(to, frame.get(a).wrapping_sub(frame.get(b))),
                Step::CheckedAdd(to, a, b) => arithmetic!(to, a, b, Slot::checked_add),
                Step::Select(to, condition, yes, no) => {
                    frame.set(to, frame.get(if frame.get(condition) != 0 { yes } else { no }))
                }
                Step::Cell(to, row, width, column) => frame.set(
                    to,
                    frame.get(row).wrapping_mul(frame.get(width)).wrapping_add(frame.get(column)),
                ),
                Step::Load(to, a, index) => {
                    frame.set(to, *frame.handle(a).slot(frame.get(index), 1, 0))
                }
                Step::Store(a, index, value) => {
                    *frame.handle(a).slot(frame.get(index), 1, 0) = frame.get(value)
                }
                Step::LoadPart(to, a, index, stride, offset) => frame
                    .set(to, *frame.handle(a).slot(frame.get(index), stride.into(), offset.into())),
                Step::Unshare(to, a) => {
                    frame.set(to, or_stop!(run.runtime.heap.unshare(frame.handle(a))).to_slot())
                }
                Step::IfEqual(a, b, target) => jump_if!(frame.get(a) == frame.get(b), target),
                Step::IfNotEqual(a, b, target) => jump_if!(frame.get(a) != frame.get(b), target),
                Step::IfLessOrEqual(a, b, target) => jump_if!(frame.get(a) <= frame.get(b), target),
                Step::IfNotBelow(a, b, target) => {
                    jump_if!(frame.get(a) as u64 >= frame.get(b) as u64, target)
                }
                Step::Repeat(number, target) => {
                    or_stop!(run.runtime.heap.interrupt.check());
                    match fuel.get_mut(number as usize) {
                        Some(0) => break Event::HotLoop(number),
                        Some(left) => *left -= 1,
                        None => {}
                    }
                    next = first.wrapping_add(target as usize);
                }
                Step::Other(ref other) => match *other {
                    Other::And(to, a, b) => frame.set(to, frame.get(a) & frame.get(b)),
                    Other::Binary(operation, to, a, b) => {
                        frame.set(to, operation.apply(frame.get(a), frame.get(b)))
                    }
                    Other::Unary(operation, to, a) => frame.set(to, operation.apply(frame.get(a))),
                    Other::CheckedSubtract(to, a, b) => arithmetic!(to, a, b, Slot::checked_sub),
                    Other::CheckedMultiply(to, a, b) => arithmetic!(to, a, b, Slot::checked_mul),
                    Other::Checked(operator, to, a, b) => {
                        arithmetic!(to, a, b, |a, b| checked(operator, a, b))
                    }
                    Other::Compare(test, to, a, b) => {
                        frame.set(to, test.holds(frame.get(a), frame.get(b)).into())
                    }
                    Other::Len(to, a) => frame.set(to, frame.handle(a).len() as Slot),
                    Other::Height(to, a) => frame.set(to, frame.handle(a).height() as Slot),
                    Other::Width(to, a) => frame.set(to, frame.handle(a).width() as Slot),
                    Other::IsShared(to, a) => frame.set(to, frame.handle(a).is_shared().into()),
                    Other::RingIndex(to, a, index) => {
                        frame.set(to, frame.handle(a).wrapped_ring_index(frame.get(index)))
                    }
                    Other::StorePart(a, index, value, stride, offset) => {
                        *frame.handle(a).slot(frame.get(index), stride.into(), offset.into()) =
                            frame.get(value)
                    }
                    Other::LoadByte(to, a, index) => {
                        frame.set(to, frame.handle(a).bytes()[frame.get(index) as usize].into())
                    }
                    Other::StoreByte(a, index, value) => {
                        debug_assert!(i8::try_from(frame.get(value)).is_ok());
                        frame.handle(a).bytes_mut()[frame.get(index) as usize] =
                            frame.get(value) as i8
                    }
                    Other::GetGlobal(to, slot) => frame.set(to, run.runtime.globals[slot as usize]),
                    Other::SetGlobal(slot, a) => run.runtime.globals[slot as usize] = frame.get(a),
                    Other::GetConstant(to, number) => frame.set(to, run.constants[number as usize]),

                    Other::NewList(to, room, len, item) => {
                        frame.set(
                            to,
                            or_stop!(run.runtime.heap.new_unfilled(
                                item,
                                frame.get(room),
                                frame.get(len)
                            ))
                            .to_slot(),
                        );
                    }
                    Other::Reshape(to, a, height, width) => {
                        or_stop!(run.runtime.heap.shape_as_grid(
                            frame.handle(a),
                            size(frame.get(height)),
                            size(frame.get(width))
                        ));
                        frame.set(to, frame.get(a));
                    }
                    Other::Retain(a) => frame.handle(a).retain(),
                    Other::Release(a) => run.runtime.heap.release(frame.handle(a)),
                    Other::Append(to, a) => {
                        frame.set(to, or_stop!(run.runtime.heap.append(frame.handle(a))) as Slot)
                    }
                    Other::Shorten(a, len) => frame.handle(a).shorten(frame.get(len) as usize),
                    Other::DropFirst(a, stride) => frame.handle(a).drop_first(1, stride as usize),
                    Other::TurnTo(a, position) => {
                        frame.handle(a).turn_to(frame.get(position) as usize)
                    }

                    Other::Jump(target) => next = first.wrapping_add(target as usize),
                    Other::IfLess(a, b, target) => jump_if!(frame.get(a) < frame.get(b), target),
                    Other::IfBelow(a, b, target) => {
                        jump_if!((frame.get(a) as u64) < frame.get(b) as u64, target)
                    }
                    Other::Native(number, transfer) => {
                        let transfer = &code.transfers[transfer as usize];
                        frame.gather(&transfer.arguments, &mut self.values);
                        self.results.resize(transfer.results.len(), 0);
                        or_stop!(run.runtime.call(
                            &run.program.natives[number as usize],
                            &run.program.layouts,
                            &self.values,
                            &mut self.results
                        ));
                        frame.scatter(&transfer.results, &self.results);
                    }
                    Other::Call(callee, transfer) => break Event::Call(callee, transfer),
                    Other::Return(transfer) => break Event::Return(transfer),
                    Other::Fail(transfer) => {
                        frame
                            .gather(&code.transfers[transfer as usize].arguments, &mut self.values);
                        break Event::Stop(None);
                    }
                },
            }
        };
        *resume = ((next.addr() - first.addr()) / size_of::<Step>()) as u32;
        event
    }
}
