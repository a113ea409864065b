//! Does without the heap for a plain list of a fixed length.
//!
//! One that is only written at known places, and read there or at one of two, becomes registers.
//! One that a loop makes and drops in every round is kept for the next, unless something else has
//! taken a reference to it.

use hashbrown::{HashMap, HashSet};
use sim_ir::native::Native;
use sim_ir::{Function, Inst, Op, Operand, Program, Reg, Test};

use super::edits;

const MAX_REGISTERS: usize = 24;
/// How far before a load the choice of its index is looked for.
const CHOICE_WINDOW: usize = 200;
/// A kept list stays until the function returns.
const MAX_KEPT_SLOTS: usize = 64;
const MAX_KEPT_LISTS: usize = 8;

/// A register that only one `NewList` assigns.
struct ShortList {
    slots: usize,
    /// The positions of all that mentions it, from where it is made.
    mentions: Vec<usize>,
}

/// In the order of their registers.
fn short_lists(function: &Function, program: &Program, max_slots: usize) -> Vec<(Reg, ShortList)> {
    let mut lists = HashMap::<Reg, ShortList>::new();
    let mut is_seen = vec![false; function.registers as usize];
    is_seen[..function.parameters.len()].fill(true);
    for (at, inst) in function.code.iter().enumerate() {
        for reg in inst.used() {
            if let Some(list) = lists.get_mut(&reg).filter(|it| it.mentions.last() != Some(&at)) {
                list.mentions.push(at);
            }
        }
        for &out in &inst.outs {
            if std::mem::replace(&mut is_seen[out as usize], true) {
                lists.remove(&out);
            } else if let (Op::NewList(item, _), Some(&Operand::Const(len))) =
                (inst.op, inst.args.get(1))
                && program.layouts[item].handles.is_empty()
                && let slots = program.layouts[item].slots.saturating_mul(len as usize)
                && slots <= max_slots
                && inst.args[0] == inst.args[1]
            {
                lists.insert(out, ShortList { slots, mentions: vec![at] });
            }
        }
    }
    let mut lists: Vec<_> = lists.into_iter().collect();
    lists.sort_unstable_by_key(|list| list.0);
    lists
}

pub(super) fn hold_in_registers(function: &mut Function, program: &Program) {
    let mut replacements = HashMap::new();
    for (reg, list) in short_lists(function, program, MAX_REGISTERS) {
        let first = function.registers;
        let register = |inst: &Inst, index: Operand| {
            let (Op::Load(field) | Op::Store(field)) = inst.op else { return None };
            let index = usize::try_from(index.constant()?).ok()?;
            let slot = index.checked_mul(field.stride.into())? + usize::from(field.offset);
            (inst.args[0] == reg.into() && slot < list.slots).then_some(first + slot as Reg)
        };
        let copy = |out: Reg, value: Operand| Inst::new(Op::Copy, &[out], &[value]);
        let replacement = |&at: &usize| {
            let inst = &function.code[at];
            let code = match inst.op {
                Op::NewList(..) => {
                    (first..).take(list.slots).map(|it| copy(it, Operand::Const(0))).collect()
                }
                Op::Load(_)
                    if let Some([condition, yes, no]) =
                        choice_in(inst.args[1], &function.code[..at]) =>
                {
                    let items =
                        [condition, register(inst, yes)?.into(), register(inst, no)?.into()];
                    vec![Inst::new(Op::Select, &inst.outs, &items)]
                }
                Op::Load(_) => vec![copy(inst.outs[0], register(inst, inst.args[1])?.into())],
                Op::Store(_) => vec![copy(register(inst, inst.args[1])?, inst.args[2])],
                Op::Retain | Op::Release => Vec::new(),
                _ => return None,
            };
            Some((at, code))
        };
        if let Some(all) = list.mentions.iter().map(replacement).collect::<Option<Vec<_>>>() {
            replacements.extend(all);
            function.registers += list.slots as Reg;
        }
    }
    edits::apply(function, replacements);
}

/// The arguments of the select whose result code is sure to leave in a register.
fn choice_in(mut value: Operand, code: &[Inst]) -> Option<[Operand; 3]> {
    let is_straight = |&at: &usize| !matches!(code[at].op, Op::Label(_) | Op::LoopStart { .. });
    for at in (0..code.len()).rev().take(CHOICE_WINDOW).take_while(is_straight) {
        match code[at].op {
            _ if !code[at].outs.contains(&value.reg()?) => {}
            Op::Copy => value = code[at].args[0],
            Op::Select => {
                let condition = code[at].args[0].reg()?;
                let is_intact = code[at..].iter().all(|inst| !inst.outs.contains(&condition));
                return code[at].args[..].try_into().ok().filter(|_| is_intact);
            }
            _ => return None,
        }
    }
    None
}

/// Only where no recursion could keep one at each depth.
pub(super) fn keep_across_rounds(function: &mut Function, program: &Program) {
    if function.code.iter().any(|inst| matches!(inst.op, Op::Call(..))) {
        return;
    }
    let mut depth = 0;
    let depths: Vec<_> = (function.code.iter())
        .map(|inst| {
            depth += inst.op.depth_change();
            depth
        })
        .collect();
    let mut replacements = HashMap::new();
    let mut first_lists = Vec::new();
    for (reg, list) in short_lists(function, program, MAX_KEPT_SLOTS) {
        let made = list.mentions[0];
        if depths[made] > 0
            && first_lists.len() < MAX_KEPT_LISTS
            && let Some(released) = only_release(&function.code, &list, program)
        {
            let is_shared = function.new_register();
            let ready = function.new_label();
            let renew = vec![
                Inst::new(Op::IsShared, &[is_shared], &[reg.into()]),
                Inst::new(
                    Op::Branch(Test::Equal, ready),
                    &[],
                    &[is_shared.into(), Operand::Const(0)],
                ),
                Inst::new(Op::Cold, &[], &[]),
                function.code[released].clone(),
                function.code[made].clone(),
                Inst::new(Op::Label(ready), &[], &[]),
            ];
            replacements.extend([(made, renew), (released, Vec::new())]);
            first_lists.push(function.code[made].clone());
        }
    }
    let releases = first_lists.iter().map(|it| Inst::new(Op::Release, &[], &[it.outs[0].into()]));
    for (at, inst) in function.code.iter().enumerate().filter(|it| it.1.op == Op::Return) {
        replacements.insert(at, releases.clone().chain([inst.clone()]).collect());
    }
    edits::apply(function, replacements);
    function.code.splice(..0, first_lists);
}

/// The position of the list's last mention, if that releases it once for each time that it is made,
/// and nothing else has taken it for fresh.
fn only_release(code: &[Inst], list: &ShortList, program: &Program) -> Option<usize> {
    let [made, others @ .., released] = &list.mentions[..] else { return None };
    let span = &code[*made..*released];
    let keeps_it_whole = |&at: &usize| match code[at].op {
        Op::Load(_) | Op::Store(_) | Op::Size(_) | Op::Retain | Op::Copy => true,
        Op::Native(number, _) => matches!(
            program.natives[number as usize],
            Native::Compare(_) | Native::Differ(_) | Native::Find | Native::FindOrAdd(_)
        ),
        _ => false,
    };
    let labels: HashSet<_> = span.iter().filter_map(Inst::label).collect();
    let mut depth = 0;
    let stays_inside = span.iter().all(|inst| {
        depth += inst.op.depth_change();
        depth >= 0
            && !matches!(inst.op, Op::Reshape(_) | Op::Return)
            && inst.op.target().is_none_or(|label| labels.contains(&label))
    });
    (code[*released].op == Op::Release
        && stays_inside
        && depth == 0
        && others.iter().all(keeps_it_whole))
    .then_some(*released)
}
