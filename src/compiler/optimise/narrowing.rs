//! Stores the items of a class of collections in a byte each, where their bounds allow: marks,
//! flags and small states. Such a collection keeps its size, and only the program's own loads and
//! stores and a reduction see its items. One that is read, printed, compared or sorted stays wide.

use sim_ir::layout::LayoutId;
use sim_ir::native::Native;
use sim_ir::{Inst, Op, Operand, Program, Size};

use super::cells::Cells;
use super::flow::{Class, Flow};

pub(super) fn narrow_cells(program: &mut Program, flow: &Flow, cells: &Cells) {
    let is_narrow = choose(program, flow, cells);
    for used in &flow.uses {
        let is_narrow = |class: Option<Class>| class.is_some_and(|it| is_narrow[it]);
        let inst = &mut program.functions[used.location.0].code[used.location.1];
        let (native, site) = match &mut inst.op {
            Op::Load(field) | Op::Store(field) => {
                field.is_byte = is_narrow(used.arguments[0]);
                continue;
            }
            _ if !is_narrow(used.result) => continue,
            &mut Op::NewList(item, site) => {
                inst.args[1] = Operand::Const(0);
                (Native::FilledBytes(item), site)
            }
            &mut Op::Native(number, site) => match program.natives[number as usize] {
                Native::Filled(item) => (Native::FilledBytes(item), site),
                Native::Repeated(item) => (Native::RepeatedBytes(item), site),
                _ => continue,
            },
            _ => continue,
        };
        inst.op = Op::Native(program.natives.len() as u32, site);
        program.natives.push(native);
    }
}

/// For each class, whether it is narrowed.
fn choose(program: &Program, flow: &Flow, cells: &Cells) -> Vec<bool> {
    let mut is_narrow = vec![false; flow.len()];
    let mut is_grid = vec![false; flow.len()];
    flow.sizes.iter().for_each(|&(class, size, _)| is_grid[class] |= size == Size::Height);
    // Those whose own items must be slots, and those that are looked at with all that they hold.
    let mut wide: Vec<Class> = flow.read_items.iter().map(|item| item.0).collect();
    let mut viewed = flow.foreign.clone();
    for used in &flow.uses {
        let inst = &program.functions[used.location.0].code[used.location.1];
        let first = used.arguments.first().copied().flatten();
        let all = used.arguments.iter().flatten();
        match (made_whole(program, inst, used.result.is_some_and(|it| is_grid[it])), used.result) {
            (Some(item), Some(class)) => {
                let layout = &program.layouts[item];
                let fits =
                    cells.bounds(program, class, item, 0).is_within(i8::MIN.into(), i8::MAX.into());
                is_narrow[class] = layout.slots == 1 && layout.handles.is_empty() && fits;
            }
            _ if matches!(inst.op, Op::Load(_)) => {}
            (_, made) => wide.extend(made),
        }
        match inst.op {
            Op::Load(_) | Op::Store(_) => {}
            Op::Native(number, _) => match program.natives[number as usize] {
                Native::Filled(_) | Native::Reduce(_) => {}
                Native::Extend(_) => wide.extend(all),
                Native::Repeated(_)
                | Native::Pad(_)
                | Native::Truncate
                | Native::Prepend
                | Native::Unrotate
                | Native::RotateRun(_) => wide.extend(first),
                _ => viewed.extend(all),
            },
            Op::Check(..) | Op::Fail(_) => viewed.extend(all),
            _ => wide.extend(first),
        }
    }
    wide.into_iter().for_each(|class| is_narrow[class] = false);
    is_narrow
        .iter()
        .zip(flow.with_contents(&viewed))
        .map(|(&fits, is_viewed)| fits && !is_viewed)
        .collect()
}

/// The layout of the items, if this makes a list at its final length.
fn made_whole(program: &Program, inst: &Inst, is_grid: bool) -> Option<LayoutId> {
    match inst.op {
        // Only for a grid: a list that is made so is often short, and a native would slow it.
        Op::NewList(item, _) if is_grid && inst.args[0] == inst.args[1] => Some(item),
        Op::Native(number, _) => match program.natives[number as usize] {
            Native::Filled(item) | Native::Repeated(item) => Some(item),
            _ => None,
        },
        _ => None,
    }
}
