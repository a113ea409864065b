//! Stands in for the native engine on WebAssembly, where a program cannot write code for itself.
#![allow(unsafe_code)]

use sim_ir::layout::Slot;

use super::bytecode::Bytecode;
use super::{Run, Stopped};

pub(super) fn stack_floor() -> usize {
    0
}

/// Nothing ever gets hot.
pub(super) struct Tiers;

impl Tiers {
    pub fn new(_: &[Bytecode], _: u32) -> Self {
        Self
    }

    pub fn loop_fuel(&mut self, _: u32) -> &mut [u32] {
        &mut []
    }

    pub unsafe fn run_function(
        &mut self,
        _: &mut Run,
        _: u32,
        _: &mut Vec<Slot>,
    ) -> Option<Result<(), Stopped>> {
        None
    }

    pub unsafe fn run_loop(
        &mut self,
        _: &mut Run,
        _: u32,
        _: u32,
        _: *mut Slot,
    ) -> Option<Result<u32, Stopped>> {
        None
    }
}
