//! What the REPL asks of the checker: which names there are, and what each mention means.

use sim_ir::layout::DIR_NAMES;
use sim_source::Span;
use sim_syntax::ast;

use super::Checker;
use super::scope::DIR_LISTS;
use super::signatures::{Fit, TypeArguments};
use super::tree::{FunctionId, Program, VariableId};
use super::types::{Kind, Type};
use crate::library::{self, Overload};

/// What a name stands for, where it is defined or used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Referent {
    Variable(VariableId),
    Function(FunctionId),
    Struct(usize),
    /// Something after a dot, on a value of this type.
    Member(Type),
}

impl Checker {
    pub fn interactive() -> Self {
        Self { is_interactive: true, ..Self::default() }
    }

    pub(super) fn mention(&mut self, span: Span, referent: Referent) {
        if self.is_interactive && !self.in_library() {
            self.mentions.push((span, referent));
        }
    }

    /// The names in the text that was checked last, in source order.
    pub fn take_mentions(&mut self) -> Vec<(Span, Referent)> {
        let mut mentions = std::mem::take(&mut self.mentions);
        mentions.sort_by_key(|mention| mention.0);
        mentions
    }

    /// The variables, constants, functions and structs that can be named now.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let variables =
            self.visible_variables().into_iter().map(|id| &self.program.variables[id].name);
        let own = variables.chain(self.functions.keys()).chain(self.structs.keys());
        own.map(String::as_str).chain(DIR_NAMES).chain(DIR_LISTS.map(|list| list.0))
    }

    /// How one of the program's own functions or structs is declared.
    pub fn signature_of(&self, name: &str) -> Option<String> {
        let Program { types, variables, functions, .. } = &self.program;
        let typed = |name: &str, ty: Type| format!("{name}: {}", types.name(ty));
        if let Some(&id) = self.structs.get(name) {
            let fields: Vec<String> =
                types.structs[id].fields.iter().map(|(name, ty)| typed(name, *ty)).collect();
            return Some(format!("struct {name} {{ {} }}", fields.join(", ")));
        }
        let function = &functions[*self.functions.get(name)?];
        let parameters: Vec<String> = function
            .parameters
            .iter()
            .map(|&id| typed(&variables[id].name, variables[id].ty))
            .collect();
        let result = (function.result != Type::NOTHING)
            .then(|| format!(" -> {}", types.name(function.result)));
        Some(format!("fn {name}({}){}", parameters.join(", "), result.unwrap_or_default()))
    }

    /// A run has ended at this place, so the top-level variables after it never got a value. Takes
    /// away their names and those of the functions that use them, and gives the variables.
    pub fn forget_from(&mut self, end: Span) -> Vec<VariableId> {
        let Program { variables, globals, functions, .. } = &self.program;
        let has_value = |&id: &VariableId| {
            variables[id].span.source != end.source || variables[id].ready_at <= end.start
        };
        let (kept, lost) = globals.split_at(globals.iter().take_while(|id| has_value(id)).count());
        self.functions.retain(|_, id| {
            functions[*id].summary.mentions.maximum().is_none_or(|last| last < kept.len())
        });
        for &id in lost {
            let name = &variables[id].name;
            self.context
                .scope
                .rebind(name, kept.iter().copied().rfind(|&old| variables[old].name == *name));
        }
        let lost = lost.to_vec();
        self.program.globals.truncate(kept.len());
        lost
    }

    /// The fields and built-ins that could stand in `entry` for the name at this offset.
    pub fn members_at(&self, entry: &ast::Block, offset: u32) -> Vec<String> {
        let mut trial = self.clone();
        // The name is unknown, so there is always an error.
        _ = trial.check(entry);
        let receiver = trial.mentions.iter().find_map(|&(span, referent)| match referent {
            Referent::Member(ty) if span.start == offset => Some(ty),
            _ => None,
        });
        let Some(ty) = receiver.filter(|&ty| trial.program.types.kind(ty) != Kind::Error) else {
            return Vec::new();
        };
        let mut members: Vec<String> =
            trial.field_names(ty).into_iter().map(str::to_owned).collect();
        if let Kind::Tuple(parts) = trial.program.types.kind(ty) {
            members.extend((0..parts.len()).map(|part| part.to_string()));
        }
        for name in library::function_names() {
            if library::overloads(name).iter().any(|&overload| trial.receives(overload, ty)) {
                members.push(name.to_owned());
            }
        }
        members
    }

    /// Whether a built-in is made for a first argument of this type. One that takes any value is
    /// not: `5.grid(...)` is legal, but `5.die(...)` and its like would bury what is wanted.
    fn receives(&mut self, overload: Overload, ty: Type) -> bool {
        let first = overload.definition.signature().parameters.first();
        let Some(written) = first.and_then(|first| first.annotation.as_ref()) else { return false };
        if super::signatures::head_name(written).len() == 1 {
            return false;
        }
        let types = &mut self.program.types;
        let listed =
            super::builtins::listed_item(types, written, ty).filter(|_| overload.is_participle);
        let ty = listed.map_or(ty, |item| types.list(item));
        let mark = types.mark();
        let fit = TypeArguments::default().fit(types, written, ty);
        types.undo(mark);
        fit != Fit::No
    }
}
