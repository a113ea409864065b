//! The optimiser may run a movable operation before the test that guards it, on any ints at all.

use sim_ir::layout::LayoutId;
use sim_ir::native::Native;
use sim_ir::site::Problem;
use sim_ir::{Binary, Executable, Function, Inst, Op, Operand, Program, Site, Test, Unary};
use sim_source::Span;

use super::{Engine, Machine};
use crate::Setup;
use crate::input::Input;
use crate::output::Output;

const EDGES: [i64; 10] = [i64::MIN, -(1 << 40), -65, -1, 0, 1, 8, 64, 1 << 40, i64::MAX];

/// What an operation gives on every pair of edge values, the second both as a constant and not.
fn results(op: Op, arity: usize, engine: Engine) -> String {
    let mut code = Vec::new();
    for (a, b) in EDGES.into_iter().flat_map(|a| EDGES.map(|b| (a, b))) {
        code.push(Inst::new(Op::Copy, &[0], &[Operand::Const(a)]));
        code.push(Inst::new(Op::Copy, &[1], &[Operand::Const(b)]));
        for second in [Operand::Reg(1), Operand::Const(b)] {
            code.push(Inst::new(op, &[2], &[Operand::Reg(0), second, Operand::Reg(0)][..arity]));
            code.push(Inst::new(Op::Native(0, 0), &[], &[Operand::Reg(2)]));
        }
    }
    code.push(Inst::new(Op::Return, &[], &[]));
    let program = Program {
        functions: vec![Function { registers: 3, code, ..Function::default() }],
        natives: vec![Native::Print(Some(LayoutId::INT), "\n")],
        sites: vec![Site { span: Span::default(), inlined: None, problem: Problem::Reported }],
        ..Program::default()
    };
    sim_ir::verify(&program).unwrap();
    // SAFETY: it is verified, and has no collections.
    let mut machine = Machine::new(unsafe { Executable::new(program) }, engine);
    let input = Input::from_reader(String::new(), Box::new(std::io::empty()), false);
    let mut finished = machine.run(Setup::new(input, Output::captured(1 << 20)));
    finished.outcome.unwrap();
    finished.output.take_captured()
}

#[test]
fn both_engines_agree_on_every_movable_operation_whatever_it_is_given() {
    let unary = Unary::ALL.map(|it| (Op::Unary(it), 1));
    let binary = Binary::ALL.map(|it| (Op::Binary(it), 2));
    let tests = Test::ALL.map(|it| (Op::Compare(it), 2));
    let all = [&unary[..], &binary, &tests, &[(Op::Select, 3), (Op::Cell, 3)]].concat();
    for (op, arity) in all.into_iter().filter(|(op, _)| op.is_movable()) {
        let expected = results(op, arity, Engine::Interpreter);
        assert_eq!(expected.lines().count(), 2 * EDGES.len().pow(2));
        assert_eq!(results(op, arity, Engine::Native), expected, "{op:?}");
    }
}
