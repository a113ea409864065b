//! Reads a small function back from its text, so that a test of one pass can be written as IR.

use sim_source::Span;

use crate::layout::{Form, LayoutId, SlotType};
use crate::native::Native;
use crate::site::Problem;
use crate::{
    Binary, Field, Function, Inst, Op, Operand, Operator, Program, Site, Size, Test, Unary,
};

const LABELS: u32 = 8;

/// A program of one function, written as it is displayed. It can have collections of `int`,
/// `char` and `pos`, and the labels `L0` to `L7`. The error is the line that was not understood.
pub fn assemble(text: &str) -> Result<Program, &str> {
    let mut program = Program {
        natives: vec![
            Native::Print(Some(LayoutId::INT), "\n"),
            Native::Pick(Span::default()),
            Native::RotateRun(LayoutId::INT),
        ],
        sites: vec![Site { span: Span::default(), inlined: None, problem: Problem::Reported }],
        ..Program::default()
    };
    let items = [LayoutId::INT, LayoutId::CHAR, program.layouts.add(Form::Pos)];
    let types = [&items.map(SlotType::Sequence)[..], &[SlotType::Scalar]].concat();
    let ops: Vec<_> =
        ops(&program, items).into_iter().map(|it| (program.mnemonic(it), it)).collect();

    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let heading = lines.next().unwrap_or_default();
    let (parameters, results) = heading.split_once("->").ok_or(heading)?;
    let types_in = |names: &mut dyn Iterator<Item = &str>| {
        let named = |name| types.iter().copied().find(|&it| program.type_name(it) == name);
        names.map(named).collect::<Option<Vec<_>>>().ok_or(heading)
    };
    let mut words = parameters.split_whitespace().skip(1);
    let mut function = Function {
        name: words.next().ok_or(heading)?.to_owned(),
        parameters: types_in(&mut words)?,
        results: types_in(&mut results.split_whitespace())?,
        labels: LABELS,
        ..Function::default()
    };
    function.code = lines.map(|it| instruction(it, &ops).ok_or(it)).collect::<Result<_, _>>()?;
    let registers = function.code.iter().flat_map(|it| it.used().chain(it.outs.iter().copied()));
    function.registers = registers.fold(function.parameters.len() as u32, |n, it| n.max(it + 1));
    program.functions.push(function);
    Ok(program)
}

fn instruction(line: &str, ops: &[(String, Op)]) -> Option<Inst> {
    let (outs, rest) = line.split_once(" = ").unwrap_or(("", line));
    let operands = |text: &str| -> Option<Vec<Operand>> {
        let operand = |word: &str| match word.strip_prefix('r') {
            Some(number) => number.parse().ok().map(Operand::Reg),
            None => word.parse().ok().map(Operand::Const),
        };
        text.split_whitespace().map(operand).collect()
    };
    let outs: Vec<_> = operands(outs)?.into_iter().map(Operand::reg).collect::<Option<_>>()?;
    ops.iter().find_map(|(mnemonic, op)| {
        Some(Inst::new(*op, &outs, &operands(rest.strip_prefix(mnemonic)?)?))
    })
}

/// Every operation that can be written.
fn ops(program: &Program, items: [LayoutId; 3]) -> Vec<Op> {
    let mut ops = vec![Op::Copy, Op::Select, Op::Cell, Op::IsShared, Op::RingIndex, Op::Retain];
    ops.extend([Op::Release, Op::Unshare(0), Op::Append(0), Op::Shorten, Op::Cold, Op::Return]);
    ops.extend([Op::LoopEnd(0), Op::Fail(0)]);
    ops.extend((0..program.natives.len() as u32).map(|number| Op::Native(number, 0)));
    ops.extend([Size::Len, Size::Height, Size::Width].map(Op::Size));
    ops.extend(Unary::ALL.map(Op::Unary));
    ops.extend(Binary::ALL.map(Op::Binary));
    ops.extend(Operator::ALL.map(|operator| Op::Checked(operator, 0)));
    for flag in [false, true] {
        ops.extend([Op::LoopStart { is_bounded: flag }, Op::Changed { keeps_len: flag }]);
    }
    for test in Test::ALL {
        ops.extend([Op::Compare(test), Op::Check(test, 0), Op::Assume(test)]);
        ops.extend((0..LABELS).map(|label| Op::Branch(test, label)));
    }
    ops.extend((0..LABELS).flat_map(|label| [Op::Label(label), Op::Jump(label)]));
    for item in items {
        let stride = program.layouts[item].slots;
        let fields = (0..stride).map(|offset| Field::first(item, stride).after(offset));
        ops.extend(fields.flat_map(|field| [Op::Load(field), Op::Store(field)]));
        ops.push(Op::NewList(item, 0));
    }
    ops
}
