//! Calls: telling a program's functions and structs from built-ins, and `x.name` from a field.

use sim_source::Span;
use sim_source::diagnostic::{Diagnostic, counted, suggest};
use sim_syntax::{ast, habits};

use super::builtins::{Argument, Call};
use super::scope::not_a_value;
use super::signatures::takes_lambda;
use super::tree::{Expr, ExprKind};
use super::types::{Container, Kind, Type};
use super::{Checker, Referent, Want};
use crate::library;

impl Checker {
    pub(super) fn call(
        &mut self,
        name: &ast::Name,
        arguments: &[ast::Expr],
        hint: Option<Type>,
        span: Span,
    ) -> Expr {
        if self.in_library() {
            if let Some(expr) = self.library_form(name, arguments, span) {
                return expr;
            }
        } else if let Some(&id) = self.functions.get(&name.text) {
            self.mention(name.span, Referent::Function(id));
            let function = self.program.functions[id].clone();
            let arguments =
                self.exact_arguments(name, arguments, &function.parameter_types, "argument", span);
            return Expr::new(ExprKind::Call(id, arguments), function.result, span);
        } else if let Some(&id) = self.structs.get(&name.text) {
            self.mention(name.span, Referent::Struct(id));
            let ty = self.program.types.compound(Kind::Struct(id));
            let fields = self.program.types.parts(ty).unwrap_or_default();
            return Expr::new(
                ExprKind::Parts(self.exact_arguments(name, arguments, &fields, "field", span)),
                ty,
                span,
            );
        }
        self.builtin_call(name, None, Some(arguments), hint, span)
    }

    fn exact_arguments(
        &mut self,
        name: &ast::Name,
        arguments: &[ast::Expr],
        types: &[Type],
        noun: &str,
        span: Span,
    ) -> Vec<Expr> {
        if arguments.len() == types.len() {
            return arguments
                .iter()
                .zip(types)
                .map(|(argument, &ty)| self.expect(argument, ty))
                .collect();
        }
        let names: Vec<String> =
            types.iter().take(12).map(|&ty| self.program.types.name(ty)).collect();
        let message = format!(
            "`{}` takes {}, but is given {}",
            name.text,
            counted(types.len(), noun),
            arguments.len()
        );
        let error = Diagnostic::error("call::arguments", message).label(span, "in this call");
        vec![self.refuse(error.help(format!(
            "it is called as `{}({})`",
            name.text,
            names.join(", ")
        )))]
    }

    pub(super) fn member(
        &mut self,
        receiver: &ast::Expr,
        name: &ast::Name,
        arguments: Option<&[ast::Expr]>,
        hint: Option<Type>,
        span: Span,
    ) -> Expr {
        let receiver = self.value(receiver);
        self.mention(name.span, Referent::Member(receiver.ty));
        // `d[k].push(x)` and `d[k].add(x)` tell what the values of an empty dict are.
        let implied = match name.text.as_str() {
            "push" | "push_front" => Some(Container::List),
            "add" => Some(Container::Set),
            _ => None,
        };
        let types = &mut self.program.types;
        if let Some(container) = implied.filter(|_| types.kind(receiver.ty) == Kind::Unknown) {
            let item = types.unknown();
            let collection = types.of(container, item);
            types.unify(receiver.ty, collection);
        }
        match (
            self.field_names(receiver.ty).iter().position(|&field| field == name.text),
            arguments,
        ) {
            (Some(index), None) => self.field(receiver, index, span),
            (Some(_), Some(_)) => {
                let error = Diagnostic::error(
                    "call::field",
                    format!("`{}` is a field, not a function", name.text),
                );
                self.refuse(error.label(name.span, "a field").help("drop the parentheses"))
            }
            (None, _) => self.builtin_call(name, Some(receiver), arguments, hint, span),
        }
    }

    fn builtin_call(
        &mut self,
        name: &ast::Name,
        receiver: Option<Expr>,
        written: Option<&[ast::Expr]>,
        hint: Option<Type>,
        span: Span,
    ) -> Expr {
        let text = name.text.as_str();
        let is_special = matches!(text, "print" | "show" | "exit" | "found");
        let overloads = if text.starts_with('_') && !self.in_library() {
            &[]
        } else {
            library::overloads(text)
        };
        if overloads.is_empty() && !is_special {
            return self.unknown_function(name, receiver.as_ref(), span);
        }
        let is_verb = !overloads.is_empty() && overloads.iter().all(|overload| overload.is_verb());
        if is_verb && receiver.is_none() {
            let participle = overloads[0]
                .definition
                .participle()
                .map(|it| format!(", or `{it}` for a changed copy"));
            let error = Diagnostic::error(
                "call::verb",
                format!("`{text}` changes a value in place, so it is written with the dot"),
            );
            return self.refuse(
                error
                    .label(name.span, "a verb")
                    .help(format!("write `x.{text}(...)`{}", participle.unwrap_or_default())),
            );
        }
        if written.is_none() && (is_verb || matches!(text, "print" | "show")) {
            let error = Diagnostic::error(
                "call::verb",
                format!("`{text}` has an effect, so it needs its parentheses"),
            );
            return self.refuse(
                error.label(name.span, "no parentheses").help(format!("write `.{text}()`")),
            );
        }
        let written = written.unwrap_or_default();
        if is_special {
            return self.special_call(name, receiver, written, span);
        }
        if let Some(error) = self.passed_builtin(text, receiver.is_some(), written) {
            return self.refuse(error);
        }
        let mut arguments: Vec<Argument> = receiver.into_iter().map(Argument::Value).collect();
        arguments.extend(written.iter().map(|argument| self.argument(argument)));
        self.resolve(Call { name: text, name_span: name.span, overloads, arguments, hint, span })
    }

    /// The error for a built-in's name in the place of a lambda, as in `xs.map(abs)`.
    fn passed_builtin(
        &self,
        callee: &str,
        has_receiver: bool,
        written: &[ast::Expr],
    ) -> Option<Diagnostic> {
        let parameters =
            library::overloads(callee).iter().flat_map(|it| &it.definition.signature().parameters);
        let mut annotations = parameters.filter_map(|parameter| parameter.annotation.as_ref());
        written.iter().enumerate().find_map(|(index, argument)| {
            let ast::ExprKind::Name(name) = &argument.kind else { return None };
            let is_builtin = self.context.scope.get(name).is_none()
                && !self.functions.contains_key(name)
                && !library::overloads(name).is_empty();
            let is_first = index == 0 && !has_receiver;
            let is_lambda_place =
                !is_first || written.len() > 1 && matches!(callee, "map" | "filter");
            (is_builtin && is_lambda_place && annotations.any(takes_lambda)).then(|| {
                let fix = if is_first {
                    format!("xs.{callee}(x => {name}(x))")
                } else {
                    format!("x => {name}(x)")
                };
                not_a_value(name, argument.span)
                    .help(format!("pass a built-in in a lambda: `{fix}`"))
            })
        })
    }

    /// The built-ins that no signature can describe.
    fn special_call(
        &mut self,
        name: &ast::Name,
        receiver: Option<Expr>,
        written: &[ast::Expr],
        span: Span,
    ) -> Expr {
        let mut arguments: Vec<Expr> = receiver.into_iter().collect();
        for argument in written {
            arguments.push(if name.text == "found" {
                self.expression(argument, Want::Value)
            } else {
                self.value(argument)
            });
        }
        let (usage, help) = match (name.text.as_str(), arguments.len()) {
            ("print", _) => return Expr::new(ExprKind::Print(arguments), Type::NOTHING, span),
            ("show", _) => return Expr::new(ExprKind::Show(arguments), Type::NOTHING, span),
            ("exit", 0) => return Expr::new(ExprKind::Exit, Type::NEVER, span),
            ("found", 1) => {
                let chain = arguments.swap_remove(0);
                self.require_look_up(&chain, "`found`");
                return Expr::new(ExprKind::Found(Box::new(chain)), Type::BOOL, span);
            }
            ("exit", _) => {
                ("no arguments", "write `exit()`; to end with an error, use `assert` or `require`")
            }
            _ => ("one argument", "write it as in `found(d[key])`"),
        };
        let error = Diagnostic::error("call::arguments", format!("`{}` takes {usage}", name.text));
        self.refuse(error.label(span, "in this call").help(help))
    }

    fn unknown_function(&mut self, name: &ast::Name, receiver: Option<&Expr>, span: Span) -> Expr {
        let text = name.text.as_str();
        let is_follow_on =
            receiver.is_some_and(|receiver| self.known_kind(receiver) == Kind::Error);
        if is_follow_on || self.has_enough_errors() || self.misplaced.contains(&name.text) {
            return Expr::error(span);
        }
        let did_you_mean = |similar: &str| format!("did you mean `{similar}`?");
        let habit = habits::for_function(text).map(str::to_owned);
        let (message, help) = match receiver {
            Some(receiver) => {
                let fields = self.field_names(receiver.ty);
                let help = self.functions.contains_key(text).then(|| {
                    format!(
                        "the dot is for built-ins: call the program's own function as `{text}(x)`"
                    )
                });
                let help = help
                    .or_else(|| suggest(text, fields.iter().copied()).map(did_you_mean))
                    .or(habit)
                    .or_else(|| suggest(text, library::function_names()).map(did_you_mean))
                    .or_else(|| {
                        (!fields.is_empty()).then(|| {
                            format!(
                                "its fields are {}",
                                sim_source::diagnostic::shorten(&fields.join(", "), 80)
                            )
                        })
                    });
                (
                    format!(
                        "{} has no field or built-in `{text}`",
                        self.program.types.a(receiver.ty)
                    ),
                    help,
                )
            }
            None => {
                let own = self.program.functions.iter().map(|it| it.name.as_str());
                let known = own
                    .chain(self.program.types.structs.iter().map(|it| it.name.as_str()))
                    .chain(library::function_names());
                let variable =
                    self.context.scope.get(text).map(|_| {
                        format!("`{text}` is a variable; an index is written `{text}[i]`")
                    });
                (
                    format!("there is no function `{text}`"),
                    variable.or(habit).or_else(|| suggest(text, known).map(did_you_mean)),
                )
            }
        };
        let help = help.unwrap_or_else(|| "`sim doc` lists the built-ins".to_owned());
        self.report(
            Diagnostic::error("name::unknown_function", message)
                .label(name.span, "unknown")
                .help(help),
        );
        Expr::error(span)
    }
}
