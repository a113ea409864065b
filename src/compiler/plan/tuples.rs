//! Holds a short list as a tuple, in registers, if it is only ever written out whole with the same
//! length, and indexed by numbers that are in range: `dice = [dice[3], dice[0], ...]`.

use std::rc::Rc;

use crate::check::children::children;
use crate::check::tree::{Access, Expr, ExprKind, Pattern, Program, VariableId};
use crate::check::types::Type;

const MAX_ITEMS: usize = 12;

pub(super) fn unpack_lists(program: &mut Program, main: &mut Expr, keeps_globals: bool) {
    let mut lengths = vec![None; program.variables.len()];
    // Mentions that a tuple would not serve.
    let mut others = vec![0; lengths.len()];
    for body in [&*main].into_iter().chain(program.functions.iter().map(|it| &*it.body)) {
        body.walk(&mut |expr| match &expr.kind {
            ExprKind::Let(Pattern::Bind(id), value) if let ExprKind::List(items) = &value.kind => {
                let is_small = (2..=MAX_ITEMS).contains(&items.len())
                    && program.types.parts(items[0].ty).is_none_or(|_| items[0].ty == Type::POS);
                lengths[*id] = is_small.then_some(items.len());
            }
            ExprKind::Variable(id) => others[*id] += 1,
            _ => {
                if let Some(id) = tuple_use(expr, &lengths) {
                    others[id] -= 1;
                }
            }
        });
    }
    for (id, variable) in program.variables.iter_mut().enumerate() {
        lengths[id].take_if(|_| others[id] > 0 || keeps_globals && variable.global.is_some());
        if let Some(len) = lengths[id]
            && let Some(item) = program.types.item(variable.ty)
        {
            variable.ty = program.types.tuple(vec![item; len]);
        }
    }
    if lengths.iter().any(Option::is_some) {
        rewrite(main, program, &lengths);
        for id in 0..program.functions.len() {
            let mut body = Expr::clone(&program.functions[id].body);
            rewrite(&mut body, program, &lengths);
            program.functions[id].body = Rc::new(body);
        }
    }
}

/// The variable that this very node assigns or indexes as it could a tuple.
fn tuple_use(expr: &Expr, lengths: &[Option<usize>]) -> Option<VariableId> {
    let (ExprKind::Assign(list, operand) | ExprKind::Access(list, Access::Item(operand))) =
        &expr.kind
    else {
        return None;
    };
    let ExprKind::Variable(id) = list.kind else { return None };
    let len = lengths[id]?;
    let fits = match (&expr.kind, &operand.kind) {
        (ExprKind::Assign(..), ExprKind::List(items)) => items.len() == len,
        (ExprKind::Access(..), ExprKind::Constant(index)) => (0..len as i64).contains(index),
        _ => false,
    };
    fits.then_some(id)
}

fn rewrite(expr: &mut Expr, program: &Program, lengths: &[Option<usize>]) {
    let to_tuple = |list: &mut Expr, id: VariableId| {
        if let ExprKind::List(items) = &mut list.kind {
            *list = Expr::new(
                ExprKind::Parts(std::mem::take(items)),
                program.variables[id].ty,
                list.span,
            );
        }
    };
    match (tuple_use(expr, lengths), &mut expr.kind) {
        (Some(id), ExprKind::Assign(_, list)) => to_tuple(list, id),
        (Some(_), ExprKind::Access(_, access)) => {
            if let Access::Item(index) = access
                && let ExprKind::Constant(index) = index.kind
            {
                *access = Access::Part(index as usize);
            }
        }
        (_, ExprKind::Let(Pattern::Bind(id), list)) if lengths[*id].is_some() => {
            to_tuple(list, *id)
        }
        (_, ExprKind::Variable(id)) if lengths[*id].is_some() => {
            expr.ty = program.variables[*id].ty
        }
        _ => {}
    }
    children(expr).into_iter().for_each(|child| rewrite(child, program, lengths));
}
