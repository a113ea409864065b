//! Splits the index of a cell into the start of its row and a column, where a loop stays in one
//! row. The product can then be hoisted.

use sim_ir::{Binary, Function, Inst, Op};

pub(super) fn split_cells(function: &mut Function) {
    let partners = function.loop_partners();
    let input = function.take_code();
    // For each register, the start of the last loop with no loop in it that assigns it.
    let mut assigned_in = vec![None; function.registers as usize];
    let mut innermost = None;
    for (at, inst) in input.iter().enumerate() {
        match inst.op {
            Op::LoopStart { .. } => {
                let body = &input[at + 1..partners[at]];
                innermost = body.iter().all(|inst| !inst.op.is_loop_start()).then_some(at);
                for &out in innermost.iter().flat_map(|_| body).flat_map(|inst| &inst.outs) {
                    assigned_in[out as usize] = innermost;
                }
            }
            Op::LoopEnd(_) => innermost = None,
            Op::Cell if innermost.is_some() => {
                let mut factors = inst.args[..2].iter().filter_map(|arg| arg.reg());
                if factors.all(|reg| assigned_in[reg as usize] != innermost) {
                    let start = function.new_register();
                    function.code.extend([
                        Inst::new(Op::Binary(Binary::Multiply), &[start], &inst.args[..2]),
                        Inst::new(
                            Op::Binary(Binary::Add),
                            &inst.outs,
                            &[start.into(), inst.args[2]],
                        ),
                    ]);
                    continue;
                }
            }
            _ => {}
        }
        function.code.push(inst.clone());
    }
}
