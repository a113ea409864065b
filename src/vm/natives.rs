//! Carries out the natives.

use sim_ir::layout::{LayoutId, Slot};
use sim_ir::native::Native;

use super::heap::Handle;
use super::input::ReadContext;
use super::view::{Values, View, char_of};
use super::{Fault, Runtime, format};

impl Runtime<'_> {
    #[inline]
    pub fn call(
        &mut self,
        native: &Native,
        arguments: &[Slot],
        results: &mut [Slot],
    ) -> Result<(), Fault> {
        let heap = &mut self.heap;
        let collection = |index: usize| Handle::from_slot(arguments[index]);
        match native {
            Native::Filled(item) => {
                results[0] = heap.repeated(*item, &arguments[1..], arguments[0] as usize)?.to_slot()
            }
            Native::Repeated => {
                let (list, times) = (collection(0), arguments[1].max(0) as usize);
                results[0] = heap
                    .repeated(list.item_layout(), list.slots(heap.stride(list)), times)?
                    .to_slot();
            }
            Native::Extend => {
                let items = collection(1).slots(heap.stride(collection(1)));
                heap.push_all(collection(0), items)?;
                heap.retain_values(collection(1).item_layout(), items);
            }
            Native::Truncate => heap.truncate(collection(0), arguments[1] as usize),
            Native::Prepend => heap.prepend(collection(0), 1)?,
            Native::Settle => heap.settle(collection(0))?,
            Native::RotateRun => {
                let stride = heap.stride(collection(0));
                let [start, end, k] = [1, 2, 3].map(|index| arguments[index] as usize * stride);
                rotate_right(&mut collection(0).slots_mut(stride)[start..end], k);
            }
            Native::Sort(key) => heap.sort(collection(0), *key)?,
            Native::Compare(layout) => {
                let (a, b) = arguments.split_at(arguments.len() / 2);
                results[0] = heap.compare(*layout, a, b)? as Slot;
            }
            Native::NewTable { key, entry } => results[0] = heap.new_table(*key, *entry)?.to_slot(),
            Native::Find => {
                results[0] =
                    heap.find(collection(0), &arguments[1..])?.map_or(-1, |place| place as Slot)
            }
            Native::FindOrAdd => {
                let (place, is_new) = heap.find_or_add(collection(0), &arguments[1..])?;
                (results[0], results[1]) = (place as Slot, is_new.into());
            }
            Native::Remove => heap.remove(collection(0), &arguments[1..])?,
            Native::Order => heap.sort_table(collection(0))?,
            Native::Marks => {
                let (marks, base) = heap.lend_marks(arguments[0] as usize)?;
                (results[0], results[1]) = (marks.to_slot(), base);
            }
            Native::IsSpace => {
                results[0] = sim_source::text::is_space(char_of(arguments[0])).into()
            }
            Native::SquareRoot => results[0] = arguments[0].checked_isqrt().unwrap_or(0),
            Native::Pick => results[0] = self.choices.pick_random(arguments[0] as u64) as Slot,
            Native::Write(layout) => format::append(heap, collection(0), *layout, &arguments[1..])?,
            Native::Print(layout, separator) => {
                if let Some(layout) = layout {
                    format::print(&mut self.output, heap, *layout, arguments)?;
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
                let context = ReadContext { heap, output: &mut self.output };
                self.input.read(plan, arguments, results, context)?;
            }
            Native::Reject(plan, condition) => {
                let context = ReadContext { heap, output: &mut self.output };
                self.input.reject(plan, *condition, context)?;
            }
            Native::AtEnd => {
                let context = ReadContext { heap, output: &mut self.output };
                results[0] = self.input.at_end(context)?.into();
            }
            Native::Exit => return Err(Fault::Exit),
        }
        Ok(())
    }

    fn show(&mut self, layouts: &[LayoutId], mut slots: &[Slot]) -> Result<(), Fault> {
        let Some(screen) = &mut self.screen else { return Ok(()) };
        let mut values = Vec::new();
        for &layout in layouts {
            let value;
            (value, slots) = slots.split_at(self.heap.layouts[layout].slots);
            self.heap.sort_tables_in(layout, value)?;
            values.push((layout, value));
        }
        // What was printed before should appear before.
        self.output.flush()?;
        screen(
            &values
                .iter()
                .map(|&(layout, value)| View::new(&self.heap, layout, value))
                .collect::<Vec<_>>(),
        );
        Ok(())
    }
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
