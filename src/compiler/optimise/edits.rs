//! Changes to a function that are gathered first, so that positions hold still meanwhile.

use hashbrown::HashMap;
use sim_ir::{Function, Inst};

/// What takes the place of the instruction at each position.
pub(super) type Edits = HashMap<usize, Vec<Inst>>;

pub(super) fn apply(function: &mut Function, mut edits: Edits) {
    if edits.is_empty() {
        return;
    }
    for (at, inst) in function.take_code().into_iter().enumerate() {
        match edits.remove(&at) {
            Some(code) => function.code.extend(code),
            None => function.code.push(inst),
        }
    }
}
