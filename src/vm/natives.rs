//! Carries out the natives, under the contract of the heap's unsafe functions.
#![allow(unsafe_code, unsafe_op_in_unsafe_fn)]

use std::ops::Range;

use sim_ir::layout::{Form, LayoutId, Layouts, Slot};
use sim_ir::native::Native;

use super::heap::{Handle, Heap, size};
use super::input::{Arguments, ReadContext};
use super::output::Output;
use super::reductions::reduce;
use super::view::{Values, char_of};
use super::{Fault, Runtime, format};

impl Runtime<'_> {
    /// `layouts` are the program's, which the heap has a copy of.
    #[inline]
    pub unsafe fn call(
        &mut self,
        native: &Native,
        layouts: &Layouts,
        arguments: &[Slot],
        results: &mut [Slot],
    ) -> Result<(), Fault> {
        let heap = &mut self.heap;
        let collection = |index: usize| Handle::from_slot(arguments[index]);
        match native {
            Native::Filled(item) => {
                results[0] = heap.repeated(*item, &arguments[1..], size(arguments[0]))?.to_slot()
            }
            Native::Repeated(_) => {
                let list = collection(0);
                let times = size(arguments[1].max(0));
                results[0] = heap
                    .repeated(list.item_layout(), list.slots(heap.stride(list)), times)?
                    .to_slot();
            }
            Native::FilledBytes(_) => {
                results[0] = heap.repeated_bytes(&arguments[1..], size(arguments[0]))?.to_slot()
            }
            Native::RepeatedBytes(_) => {
                let times = size(arguments[1].max(0));
                results[0] = heap.repeated_bytes(collection(0).slots(1), times)?.to_slot();
            }
            Native::Extend(_) => {
                results[0] = heap.extended(collection(0), collection(1))?.to_slot()
            }
            Native::Pad(_) => heap.pad(collection(0), size(arguments[1]), &arguments[2..])?,
            Native::Truncate => heap.truncate(collection(0), arguments[1] as usize),
            Native::Prepend => heap.prepend(collection(0), 1)?,
            Native::Unrotate => heap.unrotate(collection(0))?,
            Native::RotateRun(_) => {
                rotate_run(heap, collection(0), arguments[1]..arguments[2], arguments[3])
            }
            Native::Reduce(reduction) => {
                let result = match collection(0).holds_bytes() {
                    true => reduce(*reduction, collection(0).bytes(), arguments[1]),
                    false => reduce(*reduction, collection(0).slots(1), arguments[1]),
                };
                results.copy_from_slice(&[result.unwrap_or(0), result.is_some().into()]);
            }
            Native::Sort(key) => heap.sort(collection(0), *key)?,
            Native::Compare(layout) | Native::Differ(layout) => {
                let (a, b) = arguments.split_at(arguments.len() / 2);
                results[0] =
                    heap.compare(*layout, a, b, matches!(native, Native::Differ(_)))? as Slot;
            }
            Native::NewTable { key, entry } => results[0] = heap.new_table(*key, *entry)?.to_slot(),
            Native::Index { key, .. } => {
                heap.index_entries(collection(0), *key)?;
                results[0] = arguments[0];
            }
            Native::Find => {
                results[0] = heap
                    .find(collection(0), &arguments[1..])?
                    .map_or(-1, |position| position as Slot)
            }
            Native::FindOrAdd(_) => {
                let (position, is_new) = heap.find_or_add(collection(0), &arguments[1..])?;
                (results[0], results[1]) = (position as Slot, is_new.into());
            }
            Native::Remove => heap.remove(collection(0), &arguments[1..])?,
            Native::Order => heap.sort_table(collection(0))?,
            Native::OrderHeap => heap.sort_binary_heap(collection(0))?,
            Native::Marks => {
                let (marks, base) = heap.lend_marks(size(arguments[0]))?;
                (results[0], results[1]) = (marks.to_slot(), base);
            }
            Native::IsSpace => {
                results[0] = sim_source::text::is_space(char_of(arguments[0])).into()
            }
            Native::IsLetterOrDigit => results[0] = char_of(arguments[0]).is_alphanumeric().into(),
            Native::SquareRoot => results[0] = arguments[0].checked_isqrt().unwrap_or(0),
            Native::Pick(call) => {
                self.choices.set_origin(*call, 0);
                results[0] = self.choices.pick_random(arguments[0] as u64) as Slot
            }
            Native::PickUniform => {
                results[0] = self.choices.pick_uniform(arguments[0] as u64) as Slot
            }
            Native::Write(layout) => write(heap, collection(0), *layout, &arguments[1..])?,
            Native::Print(layout, separator) => {
                if let Some(layout) = layout {
                    print(&mut self.output, heap, *layout, arguments)?;
                }
                self.output.write_str(separator)?;
            }
            Native::Show(layouts) => self.show(layouts, arguments)?,
            Native::Trace(hook, layouts) => {
                if let Some(tracer) = &mut self.tracer {
                    if !layouts.is_empty() {
                        heap.interrupt.check()?;
                    }
                    let values = Values::new(heap, layouts, arguments);
                    results.fill(tracer.hook(*hook, values, &mut self.output)?.into());
                }
            }
            Native::Read(plan) => {
                let arguments =
                    Arguments(Values::detached(heap, layouts, &plan.arguments, arguments));
                let context = ReadContext { heap, output: &mut self.output };
                self.input.read(plan, arguments, results, context)?;
            }
            Native::Reject(plan, condition) => self.input.reject(plan, *condition)?,
            Native::AtEnd => {
                let context = ReadContext { heap, output: &mut self.output };
                results[0] = self.input.at_end(context)?.into();
            }
            Native::Exit => return Err(Fault::Exit),
        }
        Ok(())
    }

    unsafe fn show(&mut self, layouts: &[LayoutId], slots: &[Slot]) -> Result<(), Fault> {
        let Some(screen) = &mut self.screen else { return Ok(()) };
        let mut rest = slots;
        for &layout in layouts {
            let taken = self.heap.sorted_view(layout, rest)?.slots().len();
            rest = &rest[taken..];
        }
        // What was printed before should appear before.
        self.output.flush()?;
        screen(&Values::new(&self.heap, layouts, slots).collect::<Vec<_>>());
        Ok(())
    }
}

unsafe fn print(
    output: &mut Output,
    heap: &mut Heap,
    layout: LayoutId,
    value: &[Slot],
) -> Result<(), Fault> {
    heap.sort_tables_in(layout, value)?;
    format::print(output, heap.view(layout, value), &heap.interrupt)
}

/// Adds the text that `print` writes to the end of an unshared str.
#[inline]
pub(crate) unsafe fn write(
    heap: &mut Heap,
    target: Handle,
    layout: LayoutId,
    value: &[Slot],
) -> Result<(), Fault> {
    match heap.layouts()[layout].form {
        Form::Int => Ok(heap.push_ascii(target, itoa::Buffer::new().format(value[0]).as_bytes())?),
        Form::Char => Ok(heap.push(target, &value[..1])?),
        Form::Str if value[0] != target.to_slot() => {
            Ok(heap.push_all(target, Handle::from_slot(value[0]).slots(1))?)
        }
        _ => write_formatted(heap, target, layout, value),
    }
}

#[inline(never)]
unsafe fn write_formatted(
    heap: &mut Heap,
    target: Handle,
    layout: LayoutId,
    value: &[Slot],
) -> Result<(), Fault> {
    let mut text = Output::captured(heap.bytes_left() / size_of::<Slot>());
    match print(&mut text, heap, layout, value) {
        Ok(()) => push_text(heap, target, &text.take_captured()),
        Err(Fault::OutputLimit(_)) if heap.reclaim() => {
            write_formatted(heap, target, layout, value)
        }
        Err(Fault::OutputLimit(_)) => Err(Fault::OutOfMemory),
        Err(other) => Err(other),
    }
}

unsafe fn push_text(heap: &mut Heap, target: Handle, text: &str) -> Result<(), Fault> {
    heap.reserve(target, text.chars().count())?;
    Ok(text.chars().try_for_each(|ch| heap.push(target, &[ch as Slot]))?)
}

pub(crate) unsafe fn rotate_run(heap: &Heap, list: Handle, run: Range<Slot>, k: Slot) {
    let stride = heap.stride(list);
    let k = k.checked_rem_euclid(run.end - run.start).unwrap_or(0);
    let [start, end, k] = [run.start, run.end, k].map(|items| items as usize * stride);
    rotate_right(&mut list.slots_mut(stride)[start..end], k);
}

/// The standard library's takes longer to set up than a short run takes to move.
fn rotate_right(slots: &mut [Slot], k: usize) {
    const SHORT: usize = 16;
    if slots.len() > SHORT {
        return slots.rotate_right(k);
    }
    let (mut old, len) = ([0; SHORT], slots.len());
    slots.iter().enumerate().for_each(|(at, &slot)| {
        old[if at + k < len { at + k } else { at + k - len } % SHORT] = slot
    });
    slots.copy_from_slice(&old[..len]);
}
