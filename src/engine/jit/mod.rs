use super::bytecode::Bytecode;
use super::{Run, Stopped};
pub(super) struct Tiers;
pub(super) fn stack_floor() -> usize {
    0
}
impl Tiers {
    pub fn new(_: &[Bytecode], _: bool) -> Self {
        Self
    }
    pub fn loop_fuel(&mut self, _: u32) -> &mut [u32] {
        &mut []
    }
    pub fn run_loop(
        &mut self,
        _: &mut Run,
        _: u32,
        _: u32,
        _: *mut i64,
    ) -> Option<Result<u32, Stopped>> {
        None
    }
    pub fn run_function(
        &mut self,
        _: &mut Run,
        _: u32,
        _: &mut Vec<i64>,
    ) -> Option<Result<(), Stopped>> {
        None
    }
}
