//! Calls of functions, lambdas and built-ins. All but large or recursive functions are inlined.

use std::rc::Rc;

use hashbrown::HashMap;
use sim_ir::site::{InlinedCall, Problem};
use sim_ir::{Op, Operands, Regs};
use sim_source::Span;

use super::Lowerer;
use super::builder::operands;
use super::changes::{Location, OnMissing};
use super::expressions::Destination;
use super::frames::{Binding, Frame};
use super::ownership::{Clobbers, Target, Value};
use super::sequences::{Need, Sequence, Usage};
use super::windows::{VerbCall, is_atom};
use crate::check::tree::{CallId, Expr, ExprKind, FunctionId, Style, VariableId};
use crate::check::types::{Container, Type};
use crate::library::primitive::Primitive;

impl<'a> Lowerer<'a> {
    pub(super) fn call(
        &mut self,
        id: FunctionId,
        arguments: &'a [Expr],
        destination: &Destination,
        span: Span,
    ) {
        let function = &self.program.functions[id];
        if self.plan.is_inlined[id] {
            let frame = self.inlined_frame(id, arguments, &self.written_by(id), span);
            return self.in_new_frame(frame, |this| {
                this.run_body(&function.body, &function.parameters, destination.clone())
            });
        }
        let values = self.values(arguments, &self.written_by(id));
        let slots = self.hand_over(&function.parameters, values);
        let number = *self.numbers[id].get_or_insert_with(|| {
            self.called.push(id);
            self.called.len() as u32
        });
        let site = self.site(span, Problem::Call(function.name.clone()));
        let results = self.registers_for(function.result);
        self.code.emit(
            Op::Call(number, site),
            &results,
            &slots.into_iter().flatten().collect::<Operands>(),
        );
        let result = self.temporary(operands(&results), function.result);
        self.send(result, destination);
    }

    fn written_by(&self, id: FunctionId) -> Clobbers<'a> {
        let written = self.program.functions[id].summary.writes.ones();
        Clobbers {
            code: Vec::new(),
            variables: written.map(|it| self.program.globals[it]).collect(),
        }
    }

    /// Whether nobody could tell if one argument is evaluated before all the others.
    fn may_go_first(&self, argument: &'a Expr, all: &'a [Expr]) -> bool {
        let clobbers = Clobbers::of([argument]);
        all.iter().filter(|&other| !std::ptr::eq(other, argument)).all(|other| {
            is_atom(other) && other.root().is_none_or(|id| !self.is_clobbered(id, &clobbers))
        })
    }

    /// Evaluates the arguments. A list that is nothing but numbers in registers stays unbuilt, and
    /// so does a straight selection that is walked once.
    fn inlined_frame(
        &mut self,
        id: FunctionId,
        arguments: &'a [Expr],
        clobbers: &Clobbers<'a>,
        span: Span,
    ) -> Frame<'a> {
        let function = &self.program.functions[id];
        let mut bindings = HashMap::new();
        let mut parameters = Vec::new();
        let mut evaluated = Vec::new();
        for (&parameter, argument) in function.parameters.iter().zip(arguments) {
            let need = Need::of(self.program.variables[parameter].uses)
                .filter(|_| !self.plan.lifetimes.is_owned(parameter));
            if let ExprKind::Variable(id) = argument.kind
                && let Some(Binding::Sequence(sequence)) = self.binding(id)
                && need.is_some_and(|need| sequence.serves(need.max(Need::Count)))
            {
                bindings.insert(parameter, Binding::Sequence(sequence.clone()));
            } else if need == Some(Need::Walk)
                && self.may_go_first(argument, arguments)
                && let Some(selection) = self.checked_selection(argument, clobbers)
            {
                bindings.insert(parameter, Binding::Sequence(selection.into()));
            } else {
                parameters.push(parameter);
                evaluated.push(argument);
            }
        }
        let values = self.values_of(&evaluated, clobbers);
        for (&parameter, slots) in parameters.iter().zip(self.hand_over(&parameters, values)) {
            bindings.insert(
                parameter,
                Binding::Value(Value::borrowed(slots, self.program.variables[parameter].ty)),
            );
        }
        let outer = self.frames[self.frame].inlined.clone();
        Frame {
            bindings,
            inlined: Some(Rc::new(InlinedCall { name: function.name.clone(), span, outer })),
            ..Frame::default()
        }
    }

    /// The list that an inlined function ends with, as if that stood where the call does.
    pub(super) fn unbuilt_result(
        &mut self,
        id: FunctionId,
        arguments: &'a [Expr],
        usage: &Usage<'a>,
        span: Span,
    ) -> Option<Rc<Sequence<'a>>> {
        let function = &self.program.functions[id];
        let ExprKind::Block(statements) = &function.body.kind else { return None };
        let (list, before) = statements.split_last()?;
        let clobbers = usage.clobbers();
        let program = self.program;
        let is_written = |id| self.is_clobbered(id, &clobbers);
        // Its variables would last until the walk ends.
        let keeps_nothing = |statement: &Expr| match &statement.kind {
            ExprKind::Let(_, value) => !program.holds_collections(value.ty),
            kind => !matches!(kind, ExprKind::Read(_)),
        };
        let is_fit = self.plan.is_inlined[id]
            && self.is(list.ty, Container::List)
            && before.iter().all(keeps_nothing)
            && !program.may_fail_midway(list)
            && !function.body.any(&|expr| matches!(expr.kind, ExprKind::Return(_)))
            && !function.parameters.iter().any(|&it| self.plan.lifetimes.is_owned(it))
            && (matches!(list.kind, ExprKind::Call(..))
                || program.streams_freely(list, &is_written))
            && arguments.iter().all(|it| program.is_borrowed_freely(it, &is_written));
        if !is_fit {
            return None;
        }
        let frame = self.inlined_frame(id, arguments, &self.written_by(id).and(&clobbers), span);
        Some(self.in_new_frame(frame, |this| {
            before.iter().for_each(|statement| this.block_statement(statement));
            this.sequence(list, &Usage { is_consumed_whole: false, miss: None, ..usage.clone() })
        }))
    }

    pub(super) fn call_lambda(
        &mut self,
        lambda: VariableId,
        arguments: &'a [Expr],
        destination: &Destination,
    ) {
        let Some(&Binding::Lambda { patterns, body, frame }) = self.binding(lambda) else { return };
        let values = self.values(arguments, &Clobbers::default());
        self.in_frame(frame, |this| {
            for (pattern, value) in patterns.iter().zip(values) {
                let ty = value.ty;
                this.bind(pattern, Binding::Value(value), ty, body.span);
            }
            this.deliver(body, destination);
        });
    }

    /// Evaluates a built-in's arguments from `first` on, leaving unbuilt what it only walks.
    /// The usage is that of the call as a whole.
    pub(super) fn arguments(
        &mut self,
        call: CallId,
        arguments: &'a [Expr],
        first: usize,
        usage: &Usage<'a>,
    ) -> Vec<Binding<'a>> {
        let mut bindings = Vec::new();
        for (i, argument) in arguments.iter().enumerate().skip(first) {
            let uses = self.program.parameter_uses(call, i);
            let before = usage.before.and(&Clobbers::of(&arguments[i + 1..]));
            let miss = usage.miss.filter(|_| i == 0);
            bindings.push(match (&argument.kind, Need::of(uses)) {
                (ExprKind::Absent, _) => Binding::Absent,
                (ExprKind::Lambda(patterns, body), _) => {
                    Binding::Lambda { patterns, body, frame: self.frame }
                }
                (ExprKind::Variable(id), _)
                    if let Some(passed @ (Binding::Lambda { .. } | Binding::Absent)) =
                        self.binding(*id) =>
                {
                    passed.clone()
                }
                (_, Some(need)) if self.is(argument.ty, Container::List) => {
                    let need = if usage.need == Need::WalkAgain && need == Need::Walk {
                        usage.need
                    } else {
                        need
                    };
                    let is_only_generator =
                        matches!(argument.kind, ExprKind::Comprehension { bracketed: false, .. });
                    let is_consumed_whole = usage.is_consumed_whole && is_only_generator;
                    let before =
                        if need == Need::Walk { before } else { before.and(&usage.during) };
                    let sequence = self.operand_sequence(
                        argument,
                        &Usage { need, before, miss, is_consumed_whole, ..usage.clone() },
                    );
                    match &*sequence {
                        Sequence::Stored(list) if self.is(list.ty, Container::List) => {
                            Binding::Value(list.clone())
                        }
                        _ => Binding::Sequence(sequence),
                    }
                }
                _ => {
                    let value = self.covered_value(argument, miss.or(self.frames[self.frame].miss));
                    let is_held = uses.held || !self.program.calls[call].definition.is_generator();
                    Binding::Value(
                        self.pin(value, &if is_held { before.and(&usage.during) } else { before }),
                    )
                }
            });
        }
        bindings
    }

    /// A frame for a built-in's body.
    pub(super) fn frame_with(
        &self,
        call: CallId,
        bindings: Vec<Binding<'a>>,
        span: Span,
    ) -> Frame<'a> {
        let parameters = &self.program.instances[self.program.calls[call].instance].parameters;
        let bindings = bindings.into_iter().map(|it| {
            if let Binding::Value(value) = it { Binding::Value(value.lasting()) } else { it }
        });
        Frame {
            bindings: parameters.iter().copied().zip(bindings).collect(),
            ..self.library_frame(span)
        }
    }

    fn inline(
        &mut self,
        call: CallId,
        bindings: Vec<Binding<'a>>,
        destination: &Destination,
        miss: Option<Target>,
        span: Span,
    ) {
        let miss =
            miss.filter(|_| self.program.calls[call].definition.is_partial() || self.in_library());
        let frame = Frame { miss, ..self.frame_with(call, bindings, span) };
        let body = &self.program.instances[self.program.calls[call].instance].body;
        self.in_new_frame(frame, |this| this.run_body(body, &[], destination.clone()));
    }

    pub(super) fn builtin_call(
        &mut self,
        call: CallId,
        style: Style,
        arguments: &'a [Expr],
        destination: &Destination,
        miss: Option<Target>,
        expr: &'a Expr,
    ) {
        let definition = self.program.calls[call].definition;
        let miss = if style == Style::Operator { self.frames[self.frame].miss } else { miss };
        let usage = Usage { miss, is_consumed_whole: true, ..Usage::default() };
        if style == Style::Verb {
            self.verb(call, arguments, destination, miss, expr.span);
        } else if definition.is_verb() {
            let copy = self.participle(call, arguments, miss, expr.span);
            self.send(copy, destination);
        } else if !definition.is_primitive()
            && self.program.instances[self.program.calls[call].instance].is_generator
        {
            let sequence = self.sequence(expr, &usage);
            let list = self.collect(&sequence, expr.ty, expr.span);
            self.send(list, destination);
        } else {
            let bindings = self.arguments(call, arguments, 0, &usage);
            let done = self.target();
            self.try_in_bulk(call, &bindings, destination, done, expr.span);
            self.inline(call, bindings, destination, miss, expr.span);
            self.code.bind_label(done.label);
        }
    }

    fn participle(
        &mut self,
        call: CallId,
        arguments: &'a [Expr],
        miss: Option<Target>,
        span: Span,
    ) -> Value {
        let original = self.covered_value(&arguments[0], miss);
        let (regs, copy) = self.changeable_copy(original);
        let bindings = self.arguments(call, arguments, 1, &Usage::default());
        self.run_verb(&regs, copy.ty, call, bindings, &Destination::Nowhere, None, span);
        copy
    }

    fn changeable_copy(&mut self, original: Value) -> (Regs, Value) {
        let ty = original.ty;
        let slots = self.take(original);
        let regs = self.code.variables(&slots);
        (regs.clone(), self.temporary(operands(&regs), ty))
    }

    fn verb(
        &mut self,
        call: CallId,
        arguments: &'a [Expr],
        destination: &Destination,
        miss: Option<Target>,
        span: Span,
    ) {
        let receiver = &arguments[0];
        let definition = self.program.calls[call].definition;
        let path = self.path(receiver, &Clobbers::of(&arguments[1..]), true);
        let own = Clobbers { code: Vec::new(), variables: receiver.root().into_iter().collect() };
        let bindings =
            self.arguments(call, arguments, 1, &Usage { before: own.clone(), ..Usage::default() });
        self.release_dead(receiver);
        let is_watched =
            arguments.iter().filter(|it| matches!(it.kind, ExprKind::Lambda(..))).any(|lambda| {
                let (direct, indirect) = self.program.mentions(lambda);
                direct.iter().chain(&indirect).any(|id| own.variables.contains(id))
            });
        if is_watched {
            // The lambda must not see the change half done.
            let original = self.read_path(&path, miss);
            let (regs, copy) = self.changeable_copy(original);
            self.run_verb(&regs, receiver.ty, call, bindings, destination, miss, span);
            let slots = self.take(copy);
            return self.assign(&path, &slots, receiver.ty);
        }
        // A jump on the result would skip the writing back.
        let result = self.program.calls[call].types[arguments.len()];
        let results = self.registers_for(result);
        let on_missing =
            if definition.starts_empty() { OnMissing::StartEmpty } else { OnMissing::Fail };
        let mut apply = |this: &mut Self, location: &Location| {
            this.apply_verb(
                location,
                receiver.ty,
                call,
                bindings.clone(),
                &Destination::Registers(results.clone()),
                miss,
                span,
            );
        };
        let is_selection = path.ends_in_selection() && !self.avoids_shortcuts();
        if is_selection && definition.in_place().is_some() {
            let verb = VerbCall { call, arguments: bindings.clone(), span };
            self.change_window(&path, &verb, miss, &mut apply);
        } else {
            self.change(&path, on_missing, miss, &mut apply);
        }
        let result = self.temporary(operands(&results), result);
        self.send(result, destination);
    }

    /// A partial verb finds nothing before it changes anything, so a miss needs no writing back.
    #[expect(clippy::too_many_arguments, reason = "a call, and where it goes")]
    pub(super) fn apply_verb(
        &mut self,
        location: &Location,
        ty: Type,
        call: CallId,
        bindings: Vec<Binding<'a>>,
        destination: &Destination,
        miss: Option<Target>,
        span: Span,
    ) {
        if let Location::Registers(regs) = location {
            return self.run_verb(regs, ty, call, bindings, destination, miss, span);
        }
        let slots = self.load(location, ty);
        let regs = self.code.variables(&slots);
        self.run_verb(&regs, ty, call, bindings, destination, miss, span);
        self.store(location, &operands(&regs));
    }

    #[expect(clippy::too_many_arguments, reason = "a call, and where it goes")]
    fn run_verb(
        &mut self,
        receiver: &Regs,
        ty: Type,
        call: CallId,
        mut bindings: Vec<Binding<'a>>,
        destination: &Destination,
        miss: Option<Target>,
        span: Span,
    ) {
        self.scope(|this| {
            if let Some(Primitive::Verb(verb)) = this.program.calls[call].definition.primitive() {
                let result = this.primitive_verb(verb, call, receiver[0], ty, bindings, span);
                return this.send(result, destination);
            }
            bindings.insert(0, Binding::Registers(receiver.clone()));
            this.inline(call, bindings, destination, miss, span);
        });
    }
}
