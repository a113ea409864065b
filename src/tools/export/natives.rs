//! The calls of the C++ runtime that stand for the IR's natives.

use sim_ir::layout::LayoutId;
use sim_ir::native::{Native, Reduction};
use sim_ir::shape::ReadPlan;
use sim_ir::{Inst, SiteId};

use super::expression::Kind;
use super::flatten::Flattener;
use super::operations::call;
use super::shapes::Reader;
use super::types::parts;
use super::{Role, layout_checks, literals};

impl Flattener<'_, '_> {
    pub fn native(&mut self, inst: &Inst, number: u32, site: SiteId, args: &[Kind]) -> Vec<String> {
        let program = self.unit.program;
        let native = &program.natives[number as usize];
        let first_item = inst.args.first().map_or(LayoutId::INT, |&it| self.item_of(it));
        // A set's key is its whole entry, and a dict's the first part.
        let key = || match program.layouts[first_item].slots == args.len() - 1 {
            true => first_item,
            false => parts(&program.layouts, first_item).first().map_or(first_item, |it| it.1),
        };
        let types = &mut self.unit.types;
        match *native {
            Native::Sort(layout) | Native::Compare(layout) | Native::Differ(layout) => {
                types.note_compared(layout)
            }
            Native::Find | Native::FindOrAdd(_) | Native::Remove => types.note_compared(key()),
            Native::Order | Native::OrderHeap => types.note_compared(first_item),
            Native::Write(layout) | Native::Print(Some(layout), _) => types.note_printed(layout),
            _ => {}
        }
        // A call whose arguments end in the slots of one value.
        let mut with_value = |function, plain: usize, layout| {
            let value = Kind::Term(types.value(layout, &args[plain..]));
            call(function, &[&args[..plain], &[value]].concat())
        };
        let action = match native {
            Native::Filled(item) => with_value("filled_list", 1, *item),
            Native::Repeated(_) => call("repeat_list", args),
            Native::FilledBytes(_) | Native::RepeatedBytes(_) => {
                unreachable!("an export's cells are not narrowed")
            }
            Native::Extend(_) => call("extend_list", args),
            Native::Pad(item) => with_value("pad_list", 2, *item),
            Native::Truncate => call("truncate_list", args),
            Native::Prepend => call("prepend", args),
            Native::Unrotate => call("unrotate", args),
            Native::RotateRun(_) => call("rotate_run", args),
            Native::Sort(key) if *key == first_item => call("sort_items", args),
            Native::Sort(_) => call("sort_by_first", args),
            Native::Reduce(Reduction::Sum) => call("sum_items", args),
            Native::Reduce(Reduction::Min) => call("least_item", args),
            Native::Reduce(Reduction::Max) => call("greatest_item", args),
            Native::Reduce(Reduction::Count) => call("count_items", args),
            Native::Compare(layout) | Native::Differ(layout) => {
                let (a, b) = args.split_at(args.len() / 2);
                let equality = if let Native::Differ(_) = native { ", true" } else { "" };
                format!(
                    "compare({}, {}{equality})",
                    types.value(*layout, a),
                    types.value(*layout, b)
                )
            }
            Native::NewTable { entry, .. } => format!("new_list<{}>(0, 0)", types.name(*entry)),
            // The index is made when it is needed.
            Native::Index { .. } => call("as_table", args),
            Native::Find => with_value("find_key", 1, key()),
            Native::FindOrAdd(_) => with_value("add_key", 1, key()),
            Native::Remove => with_value("remove_key", 1, key()),
            Native::Order => call("sort_table", args),
            Native::OrderHeap => call("sort_heap", args),
            Native::Marks => call("lend_marks", args),
            Native::IsSpace => call("is_space", args),
            Native::IsLetterOrDigit => call("is_letter_or_digit", args),
            Native::SquareRoot => call("square_root", args),
            Native::Pick(_) | Native::PickUniform => call("random_up_to", args),
            Native::Write(layout) => with_value("write_value", 1, *layout),
            Native::Print(Some(layout), separator) => {
                format!("print({}, {})", types.value(*layout, args), literals::text(separator))
            }
            Native::Print(None, text) => format!("put_text(Stdout(), {})", literals::text(text)),
            Native::Show(_) | Native::Trace(..) => return Vec::new(),
            Native::Read(plan) => return self.read(inst, plan, args),
            Native::Reject(_, condition) => {
                let line = self.unit.line_of(*condition);
                format!("fail({line}, \"the input does not meet its condition\", BAD_INPUT)")
            }
            Native::AtEnd => format!("is_at_end({})", self.unit.line(site)),
            Native::Exit => {
                let end = self.unit.end_of_run();
                return vec![match self.is_top_level {
                    true => format!("return {end};"),
                    false => format!("std::exit({end});"),
                }];
            }
        };
        vec![self.deliver(&inst.outs, &action)]
    }

    fn read(&mut self, inst: &Inst, plan: &ReadPlan, args: &[Kind]) -> Vec<String> {
        let mut statements = Vec::new();
        let line = self.unit.line_of(plan.span);
        if self.reading_line.replace(line) != Some(line) || plan.first {
            statements.push(format!("start_reading({line});"));
        }
        let mut value = Reader::new(&mut self.unit.types, args).value(&plan.shape, plan.layout);
        // Alone, `Char(read_char());` would be a declaration.
        if !inst.outs.iter().any(|&out| self.is_read(out)) {
            value = format!("static_cast<void>({value})");
        }
        statements.push(self.deliver_with(&inst.outs, &value, |this, value, offset| {
            this.unit.types.load(value, plan.layout, offset).unconverted()
        }));
        if self.unit.role == (Role::Validator { is_strict: true }) {
            statements.push(layout_checks::statement(plan, args));
        }
        statements
    }
}
