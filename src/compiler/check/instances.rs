//! Checking the library's bodies, once for each choice of types that a program makes.

use std::rc::Rc;

use super::signatures::TypeArguments;
use super::tree::{BuiltinCall, CallId, Instance};
use super::types::Type;
use super::{Checker, Context, uses};
use crate::library::Definition;

impl Checker {
    /// Gives each of these calls its instance, and so on for the calls in those.
    pub(super) fn instantiate_calls(&mut self, first: CallId) {
        for id in first..self.program.calls.len() {
            let BuiltinCall { definition, types, .. } = self.program.calls[id].clone();
            let types: Vec<Type> =
                types.into_iter().map(|ty| self.program.types.canonical(ty)).collect();
            if definition.is_primitive() {
                continue;
            }
            let key = (definition.number, types);
            let instance = self
                .instances
                .get(&key)
                .copied()
                .unwrap_or_else(|| self.instantiate(definition, &key.1));
            self.instances.insert(key, instance);
            self.program.calls[id].instance = instance;
        }
    }

    fn instantiate(&mut self, definition: &Definition, types: &[Type]) -> usize {
        let function = definition.function();
        let mut known = TypeArguments::default();
        let written = function
            .parameters
            .iter()
            .map(|it| it.annotation.as_ref())
            .chain([function.result.as_ref()]);
        for (written, &ty) in written.zip(types).filter(|pair| *pair.1 != Type::NOTHING) {
            if let Some(written) = written {
                known.fit(&mut self.program.types, written, ty);
            }
        }
        let is_generator = definition.is_generator();
        let gives = if is_generator { Type::NOTHING } else { types[types.len() - 1] };
        let context = Context { result: Some(gives), library: Some(known), ..Context::default() };
        let outer = std::mem::replace(&mut self.context, context);
        let first_call = self.program.calls.len();
        let (parameters, body) = self.parameters_and_body(function, types, gives);
        self.context = outer;
        if self.diagnostics.is_empty() {
            self.instantiate_calls(first_call);
        }
        if self.diagnostics.is_empty() {
            uses::record(&mut self.program, &body);
        }
        for error in self.diagnostics.iter_mut().filter(|error| error.notes.is_empty()) {
            error.notes.push(format!("this is a fault in sim's own `{}`", definition.heading()));
        }
        self.program.instances.push(Rc::new(Instance { parameters, body, is_generator }));
        self.program.instances.len() - 1
    }
}
