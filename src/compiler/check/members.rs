//! What can follow a dot, for completion.

use super::Checker;
use super::signatures::{Fit, Head, TypeArguments, annotation, head, listed_item};
use super::types::{Kind, Type, Types};
use crate::library::{self, Overload};

impl Checker {
    /// The fields, tuple parts and built-ins that fit a value of this type.
    pub fn members(&self, ty: Type) -> Vec<String> {
        let mut members: Vec<String> =
            self.field_names(ty).into_iter().map(str::to_owned).collect();
        match self.program.types.kind(ty) {
            Kind::Error => return members,
            Kind::Tuple(parts) => members.extend((0..parts.len()).map(|part| part.to_string())),
            _ => {}
        }
        let mut types = self.program.types.clone();
        for name in library::function_names() {
            if library::overloads(name).iter().any(|&overload| receives(&mut types, overload, ty)) {
                members.push(name.to_owned());
            }
        }
        members
    }
}

/// Whether a built-in is made for a first argument of this type. One that takes any value is not:
/// `5.grid(...)` is legal, but `5.die(...)` and its like would bury what is wanted.
fn receives(types: &mut Types, overload: Overload, ty: Type) -> bool {
    let Some(written) = overload.definition.signature().parameters.first().map(annotation) else {
        return false;
    };
    if matches!(head(written), Some(Head::Parameter(_))) {
        return false;
    }
    let listed = listed_item(types, written, ty).filter(|_| overload.is_participle);
    let ty = listed.map_or(ty, |item| types.list(item));
    let mark = types.mark();
    let fit = TypeArguments::default().fit(types, written, ty);
    types.undo(mark);
    fit != Fit::No
}
