//! Choosing among a built-in's signatures.

use sim_syntax::ast::{self, TypeName};
use smallvec::SmallVec;

use super::Checker;
use super::builtins::{Argument, Call};
use super::signatures::{
    Fit, TypeArguments, annotation, holds_items, listed_item, repeated_item, takes_lambda,
};
use super::tree::{Expr, ExprKind};
use super::types::{Kind, Type};
use crate::library::Overload;

/// Why a signature does not fit.
pub(super) enum Rejection {
    Count,
    /// The number of the argument, what it should be in words, and as a type if there is one.
    Argument(usize, String, Type),
    Undecided(usize),
}

/// For each parameter, the arguments that it takes.
type ArgumentRanges = SmallVec<[std::ops::Range<usize>; 4]>;

impl Checker {
    pub(super) fn resolve(&mut self, call: Call) -> Expr {
        if let Some(overload) = self.choose_overload(&call) {
            return self.apply(overload, call);
        }
        self.check_quietly(call.arguments.iter().filter_map(|argument| match argument {
            Argument::Lambda(lambda) => Some(*lambda),
            Argument::Value(_) => None,
        }));
        Expr::error(call.span)
    }

    /// The first overload that fits. One that fits only by deciding an unknown type must be the
    /// only one. If there is none, an error has been reported.
    fn choose_overload(&mut self, call: &Call) -> Option<Overload> {
        let types = &self.program.types;
        if call
            .arguments
            .iter()
            .any(|it| matches!(it, Argument::Value(value) if types.has_error(value.ty)))
        {
            for argument in &call.arguments {
                if let Argument::Value(value) = argument
                    && self.program.types.excess(value.ty).is_none()
                {
                    self.program.types.poison(value.ty);
                }
            }
            return None;
        }
        let mut chosen = None;
        let mut rejections = Vec::new();
        for &overload in call.overloads {
            if chosen.is_some() && overload.definition.is_fallback() {
                continue;
            }
            let mark = self.program.types.mark();
            let outcome =
                self.try_overload(overload, &call.arguments, &mut TypeArguments::default());
            let is_guess = self.program.types.decided_since(mark);
            self.program.types.undo(mark);
            match (outcome, chosen) {
                (Ok(_), None) if !is_guess => return Some(overload),
                (Ok(_), None) => chosen = Some(overload),
                (Ok(_) | Err(Rejection::Undecided(_)), Some(_)) => {
                    self.report_undecided(call, None);
                    return None;
                }
                (Err(Rejection::Undecided(index)), None) => {
                    self.report_undecided(call, Some(index));
                    return None;
                }
                (Err(rejection), _) => rejections.push(rejection),
            }
        }
        if chosen.is_none() {
            self.report(self.no_overload(call, &rejections));
        }
        chosen
    }

    pub(super) fn try_overload(
        &mut self,
        overload: Overload,
        arguments: &[Argument],
        known: &mut TypeArguments,
    ) -> Result<ArgumentRanges, Rejection> {
        let parameters = &overload.definition.signature().parameters;
        let is_repeated =
            |parameter: &ast::Parameter| repeated_item(annotation(parameter)).is_some();
        let required =
            parameters.iter().filter(|it| it.default.is_none() && !is_repeated(it)).count();
        let is_variadic = parameters.last().is_some_and(is_repeated);
        if arguments.len() < required || arguments.len() > parameters.len() && !is_variadic {
            return Err(Rejection::Count);
        }
        let mut ranges = ArgumentRanges::new();
        let mut next = 0;
        for (i, parameter) in parameters.iter().enumerate() {
            let mut written = annotation(parameter);
            let is_lambda = |argument: &Argument| match argument {
                Argument::Value(value) => {
                    matches!(self.program.types.kind(value.ty), Kind::Lambda(_))
                }
                Argument::Lambda(_) => true,
            };
            let is_skipped =
                parameter.default.is_some() && i + 1 < parameters.len() && !takes_lambda(written);
            let end = match (arguments.get(next), repeated_item(written)) {
                (_, Some(item)) => {
                    written = item;
                    arguments.len()
                }
                (None, _) if parameter.default.is_none() => return Err(Rejection::Count),
                (None, _) => next,
                (Some(argument), _) if is_skipped && is_lambda(argument) => next,
                _ => next + 1,
            };
            for (index, argument) in arguments.iter().enumerate().take(end).skip(next) {
                self.try_argument(
                    written,
                    argument,
                    index,
                    overload.is_participle && i == 0,
                    known,
                )?;
            }
            ranges.push(next..end);
            next = end;
        }
        if next < arguments.len() { Err(Rejection::Count) } else { Ok(ranges) }
    }

    fn try_argument(
        &mut self,
        written: &TypeName,
        argument: &Argument,
        index: usize,
        is_copied: bool,
        known: &mut TypeArguments,
    ) -> Result<(), Rejection> {
        let types = &mut self.program.types;
        let mark = types.mark();
        let fit = match argument {
            Argument::Lambda(_) if takes_lambda(written) => Fit::Yes,
            Argument::Lambda(_) => Fit::No,
            Argument::Value(value) if value.ty == Type::NOTHING => Fit::Yes,
            Argument::Value(value)
                if matches!(types.kind(value.ty), Kind::Lambda(_)) != takes_lambda(written) =>
            {
                Fit::No
            }
            Argument::Value(value) => {
                // With no items, it cannot matter what kind of collection they would be.
                if matches!(&value.kind, ExprKind::List(items) if items.is_empty())
                    && holds_items(written)
                {
                    let item = types.unknown();
                    let inner = types.list(item);
                    let outer = types.list(inner);
                    types.unify(value.ty, outer);
                }
                let as_list = listed_item(types, written, value.ty)
                    .filter(|_| is_copied)
                    .map(|item| types.list(item));
                known.fit(types, written, as_list.unwrap_or(value.ty))
            }
        };
        match fit {
            Fit::Yes => Ok(()),
            Fit::Undecided => Err(Rejection::Undecided(index)),
            Fit::No => {
                types.undo(mark);
                Err(Rejection::Argument(
                    index,
                    known.describe(types, written),
                    known.instantiate(types, written),
                ))
            }
        }
    }
}
