//! Gives an innermost loop its own copy of each value that it brings in.
//!
//! Cranelift's allocator keeps a value in one place for as long as it can. One that also lives
//! across a call elsewhere in the function then ends up on the stack in the hottest loop too.

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, InstBuilder, Value};
use hashbrown::{HashMap, HashSet};
use sim_ir::{Inst, Label, Op, Reg};

use super::translate::{Register, Translator};

/// What the code around an isolated loop had.
pub(super) struct Surroundings {
    registers: Vec<(Reg, Register)>,
    labels: HashMap<Label, Block>,
}

impl Translator<'_, '_, '_> {
    /// Before a loop with no loop in it.
    pub fn isolate(&mut self, body: &[Inst]) -> Option<Surroundings> {
        if body.iter().any(|inst| matches!(inst.op, Op::Call(..))) {
            return None;
        }
        let assigned: HashSet<Reg> = body.iter().flat_map(|it| it.outs.iter().copied()).collect();
        let mut seen = HashSet::new();
        let mut registers = Vec::new();
        for inst in body {
            for reg in inst.used().filter(|&reg| seen.insert(reg)) {
                let value = self.get(reg.into());
                let copy = self.opaque_copy(value);
                let inner = match assigned.contains(&reg) {
                    true => Register::Changing(self.builder.declare_var(I64)),
                    false => Register::Fixed(None),
                };
                registers.extend(self.registers.insert(reg, inner).map(|outer| (reg, outer)));
                self.set(reg, copy);
            }
            seen.extend(inst.outs.iter().copied());
        }
        Some(Surroundings { registers, labels: std::mem::take(&mut self.labels) })
    }

    /// After the loop. Each way out of it copies back what it has changed.
    pub fn rejoin(&mut self, Surroundings { registers, labels }: Surroundings) {
        let mut exits: Vec<_> = std::mem::replace(&mut self.labels, labels).into_iter().collect();
        exits.sort_unstable();
        for (label, block) in exits {
            self.switch_to(block);
            for &(reg, outer) in &registers {
                if let [Register::Changing(inner), Register::Changing(outer)] =
                    [self.registers[&reg], outer]
                {
                    let value = self.builder.use_var(inner);
                    let copy = self.opaque_copy(value);
                    self.builder.def_var(outer, copy);
                }
            }
            let target = self.label(label);
            self.builder.ins().jump(target, &[]);
        }
        self.registers.extend(registers);
    }

    /// Cranelift has no move, and would fold an addition of 0 into the value's uses.
    fn opaque_copy(&mut self, value: Value) -> Value {
        self.builder.ins().rotr_imm_u(value, 0)
    }
}
