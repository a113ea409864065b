//! Choosing among a built-in's signatures, and checking its lambdas. No body is looked at here,
//! so a user never sees an error inside the library.

use sim_source::Span;
use sim_source::diagnostic::{Diagnostic, counted};
use sim_syntax::ast::{self, TypeName, TypeNameKind};
use sim_syntax::habits;

use super::expressions::bare;
use super::signatures::{Fit, TypeArguments, head_name, holds_items, takes_lambda};
use super::tree::{BuiltinCall, CallId, Expr, ExprKind, Pattern, Role, Style};
use super::types::{Container, Kind, Type};
use super::{Checker, messages};
use crate::library::{self, Definition, Overload, manual};

pub(super) struct Call<'a> {
    pub name: &'a str,
    pub name_span: Span,
    pub overloads: &'static [Overload],
    pub arguments: Vec<Argument<'a>>,
    pub hint: Option<Type>,
    pub span: Span,
}

pub(super) enum Argument<'a> {
    Value(Expr),
    /// A lambda, or the name of a function. It is checked once its parameters' types are known.
    Lambda(&'a ast::Expr),
}

impl Argument<'_> {
    fn span(&self) -> Span {
        match self {
            Self::Value(Expr { span, .. }) | Self::Lambda(ast::Expr { span, .. }) => *span,
        }
    }
}

/// Why a signature does not fit.
enum Misfit {
    Count,
    /// The number of the argument, what it should be in words, and as a type if there is one.
    Argument(usize, String, Type),
    Undecided(usize),
}

/// For each parameter, the arguments that it takes.
type Shares = Vec<std::ops::Range<usize>>;

fn annotation(parameter: &ast::Parameter) -> &TypeName {
    parameter
        .annotation
        .as_ref()
        .unwrap_or_else(|| unreachable!("the library's parameters have types"))
}

impl Checker {
    pub(super) fn argument<'a>(&mut self, written: &'a ast::Expr) -> Argument<'a> {
        match &bare(written).kind {
            ast::ExprKind::Lambda { .. } => Argument::Lambda(bare(written)),
            ast::ExprKind::Name(name) if let Some(id) = self.context.scope.get(name) => {
                // The library passes on optional parameters that were left out.
                let is_absent = self.program.variables[id].ty == Type::NOTHING;
                Argument::Value(if is_absent {
                    self.name(name, written.span)
                } else {
                    self.value(written)
                })
            }
            ast::ExprKind::Name(name)
                if !self.in_library() && self.functions.contains_key(name) =>
            {
                Argument::Lambda(bare(written))
            }
            _ => Argument::Value(self.value(written)),
        }
    }

    /// A call that the checker makes up, of checked arguments that are known to fit.
    pub(super) fn implied_call(&mut self, name: &str, arguments: Vec<Expr>, span: Span) -> Expr {
        let arguments = arguments.into_iter().map(Argument::Value).collect();
        self.resolve(Call {
            name,
            name_span: span,
            overloads: library::overloads(name),
            arguments,
            hint: None,
            span,
        })
    }

    pub(super) fn operator_call(&mut self, name: &str, arguments: Vec<Expr>, span: Span) -> Expr {
        if library::overloads(name)[0].is_verb() {
            let (call, ty) =
                (self.record_verb(name, arguments[0].ty, arguments[1].ty), arguments[0].ty);
            return Expr::new(ExprKind::Builtin(call, Style::Operator, arguments), ty, span);
        }
        let mut call = self.implied_call(name, arguments, span);
        if let ExprKind::Builtin(_, style, _) = &mut call.kind {
            *style = Style::Operator;
        }
        call
    }

    pub(super) fn record_verb(&mut self, name: &str, receiver: Type, argument: Type) -> CallId {
        self.record(library::overloads(name)[0].definition, vec![receiver, argument, Type::NOTHING])
    }

    fn record(&mut self, definition: &'static Definition, types: Vec<Type>) -> CallId {
        self.program.calls.push(BuiltinCall { definition, types, instance: usize::MAX });
        self.program.calls.len() - 1
    }

    pub(super) fn resolve(&mut self, call: Call) -> Expr {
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
                    self.program.types.spoil(value.ty);
                }
            }
            return Expr::error(call.span);
        }
        let (mut chosen, mut misfits) = (None, Vec::new());
        for &overload in call.overloads {
            let mark = self.program.types.mark();
            let outcome =
                self.try_overload(overload, &call.arguments, &mut TypeArguments::default());
            let is_guess = self.program.types.decided_since(mark);
            self.program.types.undo(mark);
            match (outcome, chosen) {
                (Ok(_), None) if !is_guess => {
                    chosen = Some(overload);
                    break;
                }
                (Ok(_), None) => chosen = Some(overload),
                (Ok(_) | Err(Misfit::Undecided(_)), Some(_)) => return self.undecided(&call, None),
                (Err(Misfit::Undecided(index)), None) => return self.undecided(&call, Some(index)),
                (Err(misfit), _) => misfits.push(misfit),
            }
        }
        match chosen {
            Some(overload) => self.apply(overload, call),
            None => {
                let error = self.no_overload(&call, &misfits);
                self.report(error);
                Expr::error(call.span)
            }
        }
    }

    fn try_overload(
        &mut self,
        overload: Overload,
        arguments: &[Argument],
        known: &mut TypeArguments,
    ) -> Result<Shares, Misfit> {
        let parameters = &overload.definition.signature().parameters;
        let required = parameters
            .iter()
            .filter(|it| it.default.is_none() && head_name(annotation(it)) != "many")
            .count();
        let is_variadic =
            parameters.last().is_some_and(|last| head_name(annotation(last)) == "many");
        if arguments.len() < required || arguments.len() > parameters.len() && !is_variadic {
            return Err(Misfit::Count);
        }
        let (mut shares, mut next) = (Vec::new(), 0);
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
            let end = match (arguments.get(next), &written.kind) {
                (_, TypeNameKind::Named(name, item)) if name.text == "many" => {
                    written = &item[0];
                    arguments.len()
                }
                (None, _) if parameter.default.is_none() => return Err(Misfit::Count),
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
            shares.push(next..end);
            next = end;
        }
        if next < arguments.len() { Err(Misfit::Count) } else { Ok(shares) }
    }

    fn try_argument(
        &mut self,
        written: &TypeName,
        argument: &Argument,
        index: usize,
        is_copied: bool,
        known: &mut TypeArguments,
    ) -> Result<(), Misfit> {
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
            Fit::Undecided => Err(Misfit::Undecided(index)),
            Fit::No => {
                types.undo(mark);
                Err(Misfit::Argument(
                    index,
                    known.describe(types, written),
                    known.instantiate(types, written),
                ))
            }
        }
    }

    fn apply(&mut self, overload: Overload, call: Call) -> Expr {
        let (definition, span) = (overload.definition, call.span);
        let signature = definition.signature();
        let mut known = TypeArguments::default();
        let Ok(shares) = self.try_overload(overload, &call.arguments, &mut known) else {
            return Expr::error(span);
        };
        let result = signature
            .result
            .as_ref()
            .map_or(Type::NOTHING, |it| known.instantiate(&mut self.program.types, it));
        if let Some(hint) = call.hint.filter(|_| result != Type::NOTHING) {
            self.program.types.unify(result, hint);
        }
        let (mut given, mut arguments) = (call.arguments.into_iter(), Vec::new());
        for (parameter, share) in signature.parameters.iter().zip(shares) {
            let written = annotation(parameter);
            let mut taken = Vec::new();
            for argument in given.by_ref().take(share.len()) {
                taken.push(match argument {
                    Argument::Value(value) => value,
                    Argument::Lambda(lambda) => self.lambda(lambda, written, &mut known),
                });
            }
            arguments.push(match (&written.kind, &parameter.default) {
                (TypeNameKind::Named(name, item), _) if name.text == "many" => {
                    let item = known.instantiate(&mut self.program.types, &item[0]);
                    Expr::new(ExprKind::List(taken), self.program.types.list(item), span)
                }
                _ if let Some(argument) = taken.pop() => argument,
                (_, Some(ast::Expr { kind: ast::ExprKind::Name(name), .. }))
                    if let Some(value) = self.constant(name, span) =>
                {
                    value
                }
                _ => Expr::new(ExprKind::Absent, Type::NOTHING, span),
            });
        }
        if arguments.iter().any(|argument| argument.ty == Type::ERROR) {
            return Expr::error(span);
        }
        let style = self.receive(overload, &mut arguments, call.name_span);
        let ty = if overload.is_participle { arguments[0].ty } else { result };
        let types = arguments.iter().map(|argument| argument.ty).chain([result]).collect();
        Expr::new(ExprKind::Builtin(self.record(definition, types), style, arguments), ty, span)
    }

    /// Makes the first argument what a verb or a participle needs.
    fn receive(&mut self, overload: Overload, arguments: &mut Vec<Expr>, name_span: Span) -> Style {
        let definition = overload.definition;
        if !definition.is_verb() {
            return Style::Function;
        }
        let receiver = arguments.remove(0);
        if overload.is_participle {
            let is_listed = listed_item(
                &self.program.types,
                annotation(&definition.signature().parameters[0]),
                receiver.ty,
            )
            .is_some();
            let span = receiver.span;
            arguments.insert(
                0,
                if is_listed { self.implied_call("list", vec![receiver], span) } else { receiver },
            );
            return Style::Participle;
        }
        if let ("push" | "push_front" | "insert", ExprKind::Variable(id)) =
            (definition.name, &receiver.kind)
            && let Some(&(_, walk)) = self.context.walked.iter().find(|walked| walked.0 == *id)
        {
            let name = &self.program.variables[*id].name;
            self.report(
                Diagnostic::error("place::walked", format!("`{name}` grows while a `for` walks it"))
                    .label(name_span, "the loop would never see this item")
                    .label(walk, "walked as it was here")
                    .help(format!("for a queue, write `while not {name}.empty {{ let x = {name}.pop_front() ... }}`")),
            );
        }
        arguments.insert(0, self.require_place(receiver, definition.participle()));
        Style::Verb
    }

    fn lambda(
        &mut self,
        lambda: &ast::Expr,
        written: &TypeName,
        known: &mut TypeArguments,
    ) -> Expr {
        let span = lambda.span;
        let spelled_out;
        let (patterns, body) = match &lambda.kind {
            ast::ExprKind::Lambda { parameters, body } => (parameters, &**body),
            _ => {
                spelled_out = self.function_as_lambda(lambda);
                (&spelled_out.0, &spelled_out.1)
            }
        };
        let (mut types, result) = match &written.kind {
            TypeNameKind::Lambda(passed, result) => (
                passed.iter().map(|it| known.instantiate(&mut self.program.types, it)).collect(),
                Some(&**result),
            ),
            _ => (vec![Type::POS; patterns.len().clamp(1, 2)], None),
        };
        let gathered;
        let patterns = match patterns.len() {
            count if count == types.len() => &patterns[..],
            2 if result.is_some() && self.program.types.kind(types[0]) == Kind::Int => {
                let error = Diagnostic::error(
                    "call::lambda",
                    "this has 2 parameters, but is given one int",
                );
                let help = "write `x => ...`; `sort`, `min` and `max` take a key such as `x => -x`, not a comparison, and `xs.enumerate` pairs items with their indexes";
                return self.refuse(error.label(span, "not what the built-in passes").help(help));
            }
            2.. if result.is_some() => {
                gathered = [ast::Pattern::Tuple(
                    patterns.clone(),
                    patterns[0].span().to(patterns[patterns.len() - 1].span()),
                )];
                &gathered
            }
            given => {
                let error = Diagnostic::error(
                    "call::lambda",
                    format!("this has {}", counted(given, "parameter")),
                );
                let help = if result.is_some() {
                    "it is given one value: write `x => ...`"
                } else {
                    "a step is `to => bool` or `(from, to) => bool`"
                };
                return self.refuse(error.label(span, "not what the built-in passes").help(help));
            }
        };
        let wanted =
            result.map_or(Type::BOOL, |result| known.instantiate(&mut self.program.types, result));
        let (patterns, body): (Vec<Pattern>, Expr) = self.sealed("a lambda", |this| {
            this.scoped(|this| {
                let first = this.program.variables.len();
                let patterns = patterns
                    .iter()
                    .zip(&types)
                    .map(|(pattern, &ty)| this.bind_from(first, pattern, ty, Role::Parameter));
                (patterns.collect(), this.expect(body, wanted))
            })
        });
        if let Some(result) = result {
            match known.fit(&mut self.program.types, result, body.ty) {
                Fit::Yes => {}
                Fit::Undecided => return self.refuse(messages::type_needed(body.span)),
                Fit::No => {
                    let (wanted, got) = (
                        known.describe(&mut self.program.types, result),
                        self.program.types.a(body.ty),
                    );
                    let error = Diagnostic::error(
                        "type::mismatch",
                        format!("expected {wanted}, found {got}"),
                    );
                    return self.refuse(error.label(body.span, format!("this is {got}")));
                }
            }
        }
        if body.ty == Type::ERROR {
            return Expr::error(span);
        }
        types.push(body.ty);
        Expr::new(
            ExprKind::Lambda(patterns, Box::new(body)),
            self.program.types.compound(Kind::Lambda(types.into())),
            span,
        )
    }

    /// `f` as `(a, b) => f(a, b)`, with names that no program can write.
    fn function_as_lambda(&self, written: &ast::Expr) -> (Vec<ast::Pattern>, ast::Expr) {
        let span = written.span;
        let text = if let ast::ExprKind::Name(name) = &written.kind {
            name.clone()
        } else {
            String::new()
        };
        let count = self
            .functions
            .get(&text)
            .map_or(0, |&id| self.program.functions[id].parameter_types.len());
        let names = || (0..count).map(|i| i.to_string());
        let arguments =
            names().map(|name| ast::Expr { kind: ast::ExprKind::Name(name), span }).collect();
        let patterns = names().map(|text| ast::Pattern::Name(ast::Name { text, span })).collect();
        (
            patterns,
            ast::Expr { kind: ast::ExprKind::Call(ast::Name { text, span }, arguments), span },
        )
    }

    fn undecided(&mut self, call: &Call, index: Option<usize>) -> Expr {
        let is_open = |it: &&Argument| matches!(it, Argument::Value(value) if self.program.types.is_open(value.ty));
        let culprit = index
            .map(|index| &call.arguments[index])
            .or_else(|| call.arguments.iter().find(is_open));
        self.report(messages::type_needed(culprit.map_or(call.span, Argument::span)));
        if let Some(Argument::Value(value)) = culprit {
            self.program.types.spoil(value.ty);
        }
        Expr::error(call.span)
    }

    fn no_overload(&self, call: &Call, misfits: &[Misfit]) -> Diagnostic {
        let name = call.name;
        let usage = format!(
            "it is called as {}",
            manual::usages(name)
                .iter()
                .map(|it| format!("`{it}`"))
                .collect::<Vec<_>>()
                .join(" or ")
        );
        let kinds: Vec<String> = call.arguments.iter().map(|it| self.kind_name(it)).collect();
        let habit = habits::for_call(name, &kinds).map(str::to_owned);
        let wrong = misfits.iter().filter_map(|misfit| match misfit {
            Misfit::Argument(index, wanted, ty) => Some((*index, wanted.as_str(), *ty)),
            _ => None,
        });
        let Some(index) = wrong.clone().map(|misfit| misfit.0).max() else {
            let message =
                format!("`{name}` does not take {}", counted(call.arguments.len(), "argument"));
            let note = if call.name_span.start > call.span.start {
                "in this call, counting the value before the dot"
            } else {
                "in this call"
            };
            return Diagnostic::error("call::arguments", message)
                .label(call.span, note)
                .help(habit.unwrap_or(usage));
        };
        let furthest: Vec<_> = wrong.filter(|misfit| misfit.0 == index).collect();
        let mut wanted: Vec<&str> = furthest.iter().map(|misfit| misfit.1).collect();
        wanted.dedup();
        let (got, help) = match &call.arguments[index] {
            Argument::Lambda(_) => ("a lambda".to_owned(), None),
            Argument::Value(value) => {
                let plain = self.mismatch(furthest[0].2, value);
                let is_receiver = |first: &Expr| {
                    self.program.types.head(first.ty) == self.program.types.head(value.ty)
                };
                let adds_itself = matches!(name, "push" | "push_front" | "insert" | "add")
                    && index > 0
                    && index + 1 == call.arguments.len()
                    && matches!(&call.arguments[0], Argument::Value(first) if is_receiver(first));
                if adds_itself || plain.code == "type::infinite" {
                    return messages::holds_own_type(value.span);
                }
                let is_dict = matches!(self.program.types.kind(value.ty), Kind::Dict(..));
                let dict_help =
                    is_dict.then(|| "of a dict, take `.keys`, `.values` or `.items`".to_owned());
                let is_str = index == 0
                    && self.program.types.kind(value.ty) == Kind::Str
                    && call.overloads[0].is_verb();
                let str_help = is_str.then(|| {
                    "a str grows with `s += t`; for other changes, work on `list(s)`".to_owned()
                });
                (self.program.types.a(value.ty), dict_help.or(str_help).or(plain.help))
            }
        };
        Diagnostic::error(
            "call::argument",
            format!("`{name}` expected {}, found {got}", wanted.join(", or ")),
        )
        .label(call.arguments[index].span(), format!("this is {got}"))
        .help(habit.or(help).unwrap_or(usage))
    }

    /// `list`, `tuple`, `lambda` and so on.
    fn kind_name(&self, argument: &Argument) -> String {
        let Argument::Value(value) = argument else { return "lambda".to_owned() };
        let name = self.program.types.name(value.ty);
        let head = if name.starts_with('(') { Some("tuple") } else { name.split('[').next() };
        head.unwrap_or_default().to_owned()
    }
}

/// The item type, if a participle for lists and rings is given a set or a str.
pub(super) fn listed_item(
    types: &super::types::Types,
    written: &TypeName,
    actual: Type,
) -> Option<Type> {
    let is_listed = matches!(types.kind(actual), Kind::Str | Kind::Of(Container::Set, _));
    types.item(actual).filter(|_| is_listed && head_name(written) == "sequence")
}
