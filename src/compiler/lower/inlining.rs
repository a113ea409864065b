//! Which of a program's functions are inlined, and so which variables must live in memory.

use fixedbitset::FixedBitSet;

use super::Options;
use crate::check::tree::{Expr, ExprKind, FunctionId, Program};

/// In nodes of the tree, with the functions that it calls.
const MAX_WEIGHT: usize = 150;
/// The same, over all calls of one function.
const MAX_TOTAL_WEIGHT: usize = 3000;

pub(super) struct Plan {
    pub is_inlined: Vec<bool>,
    /// Each called function's number in the IR.
    pub numbers: Vec<Option<u32>>,
    /// The top-level variables that a function which is really called can reach.
    pub in_memory: FixedBitSet,
}

impl Plan {
    pub fn new(program: &Program, main: &Expr, options: Options) -> Self {
        let mut calls = vec![0; program.functions.len()];
        for body in program.functions.iter().map(|function| &*function.body).chain([main]) {
            body.walk(&mut |expr| {
                if let ExprKind::Call(id, _) = expr.kind {
                    calls[id] += 1;
                }
            });
        }
        let mut plan = Self {
            is_inlined: Vec::new(),
            numbers: vec![None; calls.len()],
            in_memory: FixedBitSet::new(),
        };
        for (id, function) in program.functions.iter().enumerate() {
            let mut weight = 0;
            add_weight(program, id, &mut weight);
            let is_small = weight <= MAX_WEIGHT && weight * calls[id] <= MAX_TOTAL_WEIGHT;
            plan.is_inlined.push(
                is_small
                    && !function.summary.is_recursive
                    && !options.trace
                    && !options.without_shortcuts,
            );
            if !plan.is_inlined[id] {
                plan.in_memory.union_with(&function.summary.mentions);
            }
        }
        plan
    }
}

/// Stops counting past the limit.
fn add_weight(program: &Program, id: FunctionId, weight: &mut usize) {
    program.functions[id].body.walk(&mut |expr| {
        *weight += 1;
        if let ExprKind::Call(callee, _) = expr.kind
            && *weight <= MAX_WEIGHT
            && !program.functions[callee].summary.is_recursive
        {
            add_weight(program, callee, weight);
        }
    });
}
