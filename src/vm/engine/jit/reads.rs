//! A `read` of one token whose shape is the same every time: what it allows is worked out once.

use cranelift_codegen::ir::{Block, InstBuilder};
use sim_ir::shape::ReadPlan;
use sim_ir::{Inst, Operand};

use super::helpers;
use super::translate::Translator;
use crate::input::{Arguments, FastPath};
use crate::view::Values;

impl Translator<'_, '_, '_> {
    /// Gives the block that a plain token leads to, with its value in the scratch buffer. The code
    /// goes on in another, for all else.
    pub fn try_prepared_read(&mut self, plan: &ReadPlan, inst: &Inst) -> Option<Block> {
        let layouts = &self.run.program.layouts;
        let known = |(argument, &layout): (&Operand, _)| match argument {
            Operand::Const(value) => Some(*value).filter(|_| !layouts.is_collection(layout)),
            Operand::Reg(reg) => Some(self.run.constants[*self.constant_lists.get(reg)? as usize]),
        };
        let slots: Vec<_> =
            inst.args.iter().zip(&plan.arguments).map(known).collect::<Option<_>>()?;
        // SAFETY: they are the plan's arguments, and the run holds its constants.
        let values =
            unsafe { Values::detached(&self.run.runtime.heap, layouts, &plan.arguments, &slots) };
        let fast_path = Box::new(FastPath::of(&plan.shape.kind, Arguments(values))?.detached()?);
        let address = self.int((&raw const *fast_path).expose_provenance() as i64);
        self.compiler.fast_paths.push(fast_path);
        let buffer = self.spill(&[], 0);
        let is_read = self.helper(helpers::read_prepared as *const (), &[address, buffer]);
        let done = self.next_block();
        let otherwise = self.cold_block();
        self.builder.ins().brif(is_read, done, &[], otherwise, &[]);
        self.switch_to(otherwise);
        Some(done)
    }
}
