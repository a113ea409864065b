//! Puts a number in place of a size that a whole class of collections shares: the 8 of every gear,
//! or the `m` of every row. It is a constant, or what the top level has read or computed once.

use hashbrown::{HashMap, HashSet};
use sim_ir::{Binary, Function, Inst, MAX_LEN, Op, Operand, Program, Reg, Size, Test};

use super::edits::Edits;
use super::flow::{Flow, Source};

/// A size that is taken from another is mostly settled in the second round.
const MAX_ROUNDS: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Known {
    /// No member has been made yet.
    Nothing,
    /// A constant, or a register of the top level; 0 if that is negative.
    Is(Operand),
    Varies,
}

pub(super) fn share_sizes(program: &mut Program, flow: &Flow, edits: &mut [Edits]) {
    let top_level = TopLevel::of(program);
    let sizes = solve(program, flow, &top_level);
    for &((number, at), class) in &flow.mentions {
        let function = &mut program.functions[number];
        let Op::Size(size) = function.code[at].op else { continue };
        let Known::Is(known) = sizes[class][size as usize] else { continue };
        let mut code = Vec::new();
        let value = match known {
            Operand::Const(..=MAX_LEN) => known,
            Operand::Reg(reg) if number == 0 && top_level.fixed[&reg] < at => known,
            Operand::Reg(reg)
                if number > 0
                    && let Some(&slot) = top_level.slots.get(&reg) =>
            {
                let value = function.new_register();
                code.push(Inst::new(Op::GetGlobal(slot), &[value], &[]));
                value.into()
            }
            _ => continue,
        };
        let size = function.code[at].outs[0];
        code.extend([
            Inst::new(Op::Binary(Binary::Max), &[size], &[value, Operand::Const(0)]),
            Inst::new(Op::Assume(Test::LessOrEqual), &[], &[size.into(), Operand::Const(MAX_LEN)]),
        ]);
        edits[number].insert(at, code);
    }
}

/// For each class that is its own root, what is known of each of its sizes.
fn solve(program: &Program, flow: &Flow, top_level: &TopLevel) -> Vec<[Known; 3]> {
    let at_first = |is_foreign| [if is_foreign { Known::Varies } else { Known::Nothing }; 3];
    let mut sizes: Vec<_> = flow.with_contents(&flow.foreign).into_iter().map(at_first).collect();
    let measured: HashMap<_, _> = flow.mentions.iter().copied().collect();
    let definitions: Vec<_> = program.functions.iter().map(only_definitions).collect();
    let known_of = |number: usize, operand: Operand, sizes: &[[Known; 3]]| {
        let code = &program.functions[number].code;
        let mut operand = original(operand, code, &definitions[number]);
        if let Some(at) = operand.reg().and_then(|reg| definitions[number][reg as usize]) {
            match code[at].op {
                Op::Size(size) if let Some(&class) = measured.get(&(number, at)) => {
                    return sizes[class][size as usize];
                }
                Op::GetGlobal(slot) if let Some(&reg) = top_level.registers.get(&slot) => {
                    return Known::Is(reg.into());
                }
                _ => {}
            }
        }
        if let Operand::Const(constant) = &mut operand {
            *constant = (*constant).max(0);
        }
        let is_fixed =
            operand.reg().is_none_or(|it| number == 0 && top_level.fixed.contains_key(&it));
        if is_fixed { Known::Is(operand) } else { Known::Varies }
    };
    for _ in 0..MAX_ROUNDS {
        let mut is_settled = true;
        for &(class, size, source) in &flow.sizes {
            let new = match source {
                Source::Operand(number, operand) => known_of(number, operand, &sizes),
                Source::Repeated(list, number, times) => match sizes[list][Size::Len as usize] {
                    Known::Is(Operand::Const(1)) => known_of(number, times, &sizes),
                    Known::Nothing => Known::Nothing,
                    _ => Known::Varies,
                },
                Source::Unknown => Known::Varies,
            };
            let old = &mut sizes[class][size as usize];
            if new != Known::Nothing && new != *old && *old != Known::Varies {
                *old = if *old == Known::Nothing { new } else { Known::Varies };
                is_settled = false;
            }
        }
        if is_settled {
            return sizes;
        }
    }
    vec![[Known::Varies; 3]; flow.len()]
}

/// For each register that one instruction assigns, and no caller, the position of that.
fn only_definitions(function: &Function) -> Vec<Option<usize>> {
    let mut is_assigned = vec![false; function.registers as usize];
    is_assigned[..function.parameters.len()].fill(true);
    let mut positions = vec![None; is_assigned.len()];
    for (at, inst) in function.code.iter().enumerate() {
        for &out in &inst.outs {
            let is_first = !std::mem::replace(&mut is_assigned[out as usize], true);
            positions[out as usize] = is_first.then_some(at);
        }
    }
    positions
}

/// What an operand is a copy of, as far as that is assigned only once.
fn original(mut operand: Operand, code: &[Inst], definitions: &[Option<usize>]) -> Operand {
    while let Some(at) = operand.reg().and_then(|reg| definitions[reg as usize])
        && code[at].op == Op::Copy
        && code[at].args[0]
            .reg()
            .is_none_or(|it| definitions[it as usize].is_some_and(|it| it < at))
    {
        operand = code[at].args[0];
    }
    operand
}

/// The values that the top level computes once, before all that follows.
struct TopLevel {
    /// Their registers, with the positions where they are assigned.
    fixed: HashMap<Reg, usize>,
    /// The global that has such a value before any function is called, and never another.
    slots: HashMap<Reg, u32>,
    registers: HashMap<u32, Reg>,
}

impl TopLevel {
    fn of(program: &Program) -> Self {
        let mut writes = vec![0; program.global_slots];
        for global in &program.inherited {
            writes[global.slot..][..program.layouts[global.layout].slots].fill(1);
        }
        for inst in program.functions.iter().flat_map(|function| &function.code) {
            if let Op::SetGlobal(slot) = inst.op {
                writes[slot as usize] += 1;
            }
        }
        let code = &program.functions[0].code;
        let definitions = only_definitions(&program.functions[0]);
        let mut this =
            Self { fixed: HashMap::new(), slots: HashMap::new(), registers: HashMap::new() };
        // A jump to one of these passes over the instruction at hand.
        let mut awaited = HashSet::new();
        let mut depth = 0;
        let mut last_call = None;
        for (at, inst) in code.iter().enumerate() {
            let is_certain = depth == 0 && awaited.is_empty();
            match inst.op {
                Op::LoopStart { .. } => depth += 1,
                Op::LoopEnd(_) => depth -= 1,
                Op::Label(label) => _ = awaited.remove(&label),
                Op::Call(..) => last_call = Some(at),
                Op::SetGlobal(slot) if is_certain && writes[slot as usize] == 1 => {
                    if let Some(reg) = original(inst.args[0], code, &definitions).reg()
                        && this.fixed.get(&reg).is_some_and(|&assigned| last_call <= Some(assigned))
                    {
                        this.slots.insert(reg, slot);
                        this.registers.insert(slot, reg);
                    }
                }
                op => awaited.extend(op.target()),
            }
            let once =
                inst.outs.iter().filter(|&&out| is_certain && definitions[out as usize].is_some());
            this.fixed.extend(once.map(|&out| (out, at)));
        }
        this
    }
}
