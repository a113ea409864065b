//! The IR as text, for whoever works on the compiler.
//!
//! A line is an instruction: its results, its operation, and then its arguments.

use std::fmt::{self, Write};

use crate::layout::{LayoutId, SlotType};
use crate::native::Native;
use crate::{Field, Function, Op, Operand, Program, Test};

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (number, (item, slots)) in self.constants.iter().enumerate() {
            let shown = &slots[..slots.len().min(16)];
            let more = if shown.len() < slots.len() { " and more" } else { "" };
            writeln!(f, "constant {number}: {} {shown:?}{more}", self.layouts.name(*item))?;
        }
        for global in &self.globals {
            writeln!(f, "global {}: {}", global.slot, self.layouts.name(global.layout))?;
        }
        self.functions.iter().try_for_each(|function| self.write_function(f, function))
    }
}

impl Program {
    fn write_function(&self, f: &mut fmt::Formatter, function: &Function) -> fmt::Result {
        write!(f, "fn {}", function.name)?;
        function.parameters.iter().try_for_each(|&it| write!(f, " {}", self.type_name(it)))?;
        write!(f, " ->")?;
        function.results.iter().try_for_each(|&it| write!(f, " {}", self.type_name(it)))?;
        writeln!(f)?;
        let mut depth = 1_usize;
        for inst in &function.code {
            depth = depth.saturating_sub(matches!(inst.op, Op::LoopEnd(_)).into()).max(1);
            let indent = 2 * depth - usize::from(matches!(inst.op, Op::Label(_)));
            writeln!(f, "{:indent$}{}", "", self.instruction_text(inst))?;
            depth += usize::from(inst.op.is_loop_start());
        }
        Ok(())
    }

    pub(crate) fn instruction_text(&self, inst: &crate::Inst) -> String {
        let mut text: String = inst.outs.iter().map(|out| format!("r{out} ")).collect();
        text += if inst.outs.is_empty() { "" } else { "= " };
        text += &self.mnemonic(inst.op);
        for arg in &inst.args {
            _ = match arg {
                Operand::Reg(reg) => write!(text, " r{reg}"),
                Operand::Const(value) => write!(text, " {value}"),
            };
        }
        text
    }

    pub(crate) fn type_name(&self, slot: SlotType) -> String {
        match slot {
            SlotType::Scalar => "scalar".to_owned(),
            SlotType::Sequence(item) => format!("sequence[{}]", self.layouts.name(item)),
            SlotType::Table(entry) => format!("table[{}]", self.layouts.name(entry)),
        }
    }

    pub(crate) fn mnemonic(&self, op: Op) -> String {
        let field = |field: Field| match field.is_byte {
            true => format!("{}.byte", self.layouts.name(field.item)),
            false => format!("{}.{}", self.layouts.name(field.item), field.offset),
        };
        match op {
            Op::Unary(operation) => variant_name(operation),
            Op::Binary(operation) => variant_name(operation),
            Op::Checked(operator, _) => format!("checked {}", operator.symbol()),
            Op::Compare(test) => format!("compare {}", symbol(test)),
            Op::Size(size) => variant_name(size),
            Op::Load(it) => format!("load {}", field(it)),
            Op::Store(it) => format!("store {}", field(it)),
            Op::GetGlobal(number) | Op::SetGlobal(number) | Op::GetConstant(number) => {
                format!("{} #{number}", variant_name(op))
            }
            Op::NewList(item, _) => format!("new_list {}", self.layouts.name(item)),
            Op::Changed { keeps_len: false } => "resized".to_owned(),
            Op::Native(number, _) => match self.natives.get(number as usize) {
                Some(native) => format!("native {}", self.native_text(native)),
                None => format!("native #{number}"),
            },
            Op::Call(number, _) => match self.functions.get(number as usize) {
                Some(function) => format!("call {}", function.name),
                None => format!("call #{number}"),
            },
            Op::Label(label) => format!("L{label}:"),
            Op::Jump(label) => format!("jump L{label}"),
            Op::Branch(test, label) => format!("jump L{label} if {}", symbol(test)),
            Op::LoopStart { is_bounded: true } => "bounded loop".to_owned(),
            Op::LoopStart { is_bounded: false } => "loop".to_owned(),
            Op::LoopEnd(_) => "end".to_owned(),
            Op::Check(test, _) => format!("check {}", symbol(test)),
            Op::Assume(test) => format!("assume {}", symbol(test)),
            _ => variant_name(op),
        }
    }

    fn native_text(&self, native: &Native) -> String {
        let layouts: &[LayoutId] = match native {
            Native::Filled(one) | Native::Sort(one) | Native::Compare(one) | Native::Write(one) => {
                std::slice::from_ref(one)
            }
            Native::NewTable { entry, .. } => std::slice::from_ref(entry),
            Native::Print(layout, _) => layout.as_slice(),
            Native::Show(all) | Native::Trace(_, all) => all,
            Native::Read(plan) => std::slice::from_ref(&plan.layout),
            _ => &[],
        };
        let name = match native {
            Native::Trace(hook, _) => format!("trace {hook:?}"),
            _ => variant_name(native),
        };
        layouts.iter().fold(name, |text, &layout| text + " " + &self.layouts.name(layout))
    }
}

fn symbol(test: Test) -> &'static str {
    match test {
        Test::Equal => "==",
        Test::NotEqual => "!=",
        Test::Less => "<",
        Test::LessOrEqual => "<=",
        Test::Greater => ">",
        Test::GreaterOrEqual => ">=",
        Test::Below => "below",
        Test::NotBelow => "not_below",
    }
}

/// `shift_left` for `ShiftLeft`, whatever fields it has.
fn variant_name(variant: impl fmt::Debug) -> String {
    let mut name = String::new();
    for letter in format!("{variant:?}").chars().take_while(char::is_ascii_alphabetic) {
        name.extend((letter.is_ascii_uppercase() && !name.is_empty()).then_some('_'));
        name.push(letter.to_ascii_lowercase());
    }
    name
}
