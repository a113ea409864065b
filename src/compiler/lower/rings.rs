//! Finds out whether every ring of a program has one length that is known beforehand, as gears and
//! wheels mostly do. Wrapping an index then needs neither the ring's length nor a check.

use crate::check::tree::{Expr, ExprKind, Program};
use crate::check::types::{Container, Type};
use crate::library::primitive::{Primitive, Verb};

/// The primitive verbs that leave a ring its length.
const KEEP_LENGTH: [Verb; 4] = [Verb::TurnTo, Verb::Unshare, Verb::RotateRun, Verb::Sort];

/// The length, if rings only come from shapes that name it, and nothing can resize one.
pub(super) fn common_length(program: &Program, main: &Expr) -> Option<i64> {
    let mut lengths: Vec<Option<i64>> = Vec::new();
    for body in program.functions.iter().map(|function| &*function.body).chain([main]) {
        body.walk(&mut |expr| {
            if let ExprKind::Read(items) = &expr.kind {
                lengths.extend(items.iter().flat_map(|item| &item.ring_lengths));
            }
        });
    }
    let length = (*lengths.first()?)
        .filter(|&it| it > 0 && lengths.iter().all(|&other| other == Some(it)))?;
    // No syntax makes or resizes a ring: all else that does comes down to a primitive.
    let mut primitives = program.calls.iter().filter(|call| call.definition.is_primitive());
    let is_fixed = primitives.all(|call| {
        let may_resize = matches!(call.definition.primitive(), Some(Primitive::Verb(verb)) if !KEEP_LENGTH.contains(&verb));
        let is_ring = |ty: Option<&Type>| ty.is_some_and(|&ty| has_ring(program, ty));
        !(is_ring(call.types.last()) || may_resize && is_ring(call.types.first()))
    });
    is_fixed.then_some(length)
}

/// Whether it is a ring, or has one among its own slots.
fn has_ring(program: &Program, ty: Type) -> bool {
    match program.types.parts(ty) {
        Some(parts) => parts.into_iter().any(|part| has_ring(program, part)),
        None => program.types.container(ty) == Some(Container::Ring),
    }
}
