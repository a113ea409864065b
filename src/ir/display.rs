//! The IR as text, for whoever works on the compiler.

use std::fmt;

use super::{Function, Op, Operand};

impl fmt::Display for Function {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut depth = 1;
        for inst in &self.code {
            depth -= usize::from(matches!(inst.op, Op::LoopEnd(_)));
            let indent = 2 * depth - usize::from(matches!(inst.op, Op::Label(_)));
            write!(f, "{:indent$}", "")?;
            inst.outs.iter().try_for_each(|out| write!(f, "r{out} "))?;
            write!(f, "{}{:?}", if inst.outs.is_empty() { "" } else { "= " }, inst.op)?;
            for arg in &inst.args {
                match arg {
                    Operand::Reg(reg) => write!(f, " r{reg}")?,
                    Operand::Const(value) => write!(f, " {value}")?,
                }
            }
            writeln!(f)?;
            depth += usize::from(inst.op == Op::LoopStart);
        }
        Ok(())
    }
}
