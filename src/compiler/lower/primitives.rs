//! The built-ins that the library declares but cannot write in sim.

use sim_ir::native::Native;
use sim_ir::site::Problem;
use sim_ir::{Binary, Op, Operand, Operands, Reg, Size, Test, Unary};
use sim_source::Span;

use super::Lowerer;
use super::code::{ONE, ZERO};
use super::expressions::joined;
use super::frames::Binding;
use super::ownership::{Target, Value};
use super::sequences::{Sequence, Setting};
use super::squares::Square;
use crate::check::tree::{CallId, Expr};
use crate::check::types::{Container, Kind, Type};

impl<'a> Lowerer<'a> {
    /// Whether it is a primitive that is not a verb.
    pub(super) fn is_plain_primitive(&self, call: CallId) -> bool {
        let definition = self.program.calls[call].definition;
        definition.is_primitive() && !definition.is_verb()
    }

    pub(super) fn primitive(
        &mut self,
        call: CallId,
        arguments: &'a [Expr],
        miss: Option<Target>,
        expr: &'a Expr,
    ) -> Value {
        let (name, ty, span) = (self.program.calls[call].definition.name, expr.ty, expr.span);
        if name == "_line" {
            let line = self.sequence(expr, &Setting::default());
            return self.collect(&line, ty, span);
        }
        let mut bindings =
            self.arguments(call, arguments, 0, &Setting { miss, ..Setting::default() });
        if let "len" | "empty" | "_last_index" | "_order" = name {
            return self.measure(name, bindings.remove(0), ty, span);
        }
        let mut values: Vec<Value> = bindings
            .into_iter()
            .zip(arguments)
            .map(|(it, argument)| self.materialised(it, argument.ty, span))
            .collect();
        let all: Operands = values.iter().flat_map(|value| value.slots.clone()).collect();
        let scalar = match name {
            "pos" | "die" => return joined(values, ty),
            "_cast" => return values.remove(0).retyped(ty),
            "_either" => {
                let slots = values[1]
                    .slots
                    .iter()
                    .zip(&values[2].slots)
                    .map(|(&yes, &no)| self.code.compute(Op::Select, &[all[0], yes, no]));
                let slots: Operands = slots.collect();
                return joined(values, ty).inner(slots, ty);
            }
            "_int" => all[0],
            "_plus" => self.code.binary(Binary::Add, all[0], all[1]),
            "_times" => self.code.binary(Binary::Multiply, all[0], all[1]),
            "abs" => {
                let problem = super::code::message(
                    "run::overflow",
                    "overflow: abs({}) does not fit in a 64-bit int",
                    &[self.layout(ty)],
                    None,
                );
                self.check((Test::Greater, all[0], Operand::Const(i64::MIN)), span, problem, &all);
                self.code.compute(Op::Unary(Unary::Abs), &all)
            }
            "popcount" => self.code.compute(Op::Unary(Unary::Popcount), &all),
            "height" => self.code.size(Size::Height, all[0]),
            "width" => self.code.size(Size::Width, all[0]),
            "_place" => {
                let width = self.code.size(Size::Width, all[0]);
                self.code.compute(Op::Cell, &[all[1], width, all[2]])
            }
            "_ring_place" => self.stored_place(&values[0], all[1]),
            "_is_shared" => self.code.compute(Op::IsShared, &all),
            "_place_of" => self.native(Native::Find, &all, 1, span)[0],
            "_has" => {
                let place = self.native(Native::Find, &all, 1, span)[0];
                self.code.compute(Op::Compare(Test::GreaterOrEqual), &[place, ZERO])
            }
            "_pick" => self.native(Native::Pick, &all, 1, span)[0],
            "_is_space" => self.native(Native::IsSpace, &all, 1, span)[0],
            "_isqrt" => self.native(Native::SquareRoot, &all, 1, span)[0],
            "at_end" => self.native(Native::AtEnd, &all, 1, span)[0],
            _ => {
                let slots = self.making_primitive(name, values, &all, ty, span);
                return self.temporary(slots, ty);
            }
        };
        Value::borrowed([scalar], ty)
    }

    fn measure(&mut self, name: &str, collection: Binding<'a>, ty: Type, span: Span) -> Value {
        let sequence = match collection {
            Binding::Sequence(sequence) => sequence,
            Binding::Value(value) => Sequence::Stored(value).into(),
            _ => unreachable!("not a collection"),
        };
        let slot = match (name, &*sequence) {
            ("len", _) => Some(self.length(&sequence, span)),
            ("empty", _) => Some(self.extent(&sequence).0),
            ("_last_index", _) => Some(self.extent(&sequence).1),
            (_, Sequence::Stored(collection)) => {
                self.order(collection, span);
                None
            }
            _ => None,
        };
        Value::borrowed(slot, ty)
    }

    /// Those that give something owned, or nothing.
    fn making_primitive(
        &mut self,
        name: &str,
        mut values: Vec<Value>,
        all: &[Operand],
        ty: Type,
        span: Span,
    ) -> Operands {
        match name {
            "_list" | "_unfilled" => {
                let item = self.item_layout(ty);
                return [Operand::Reg(self.new_list(
                    item,
                    all[0],
                    if name == "_list" { ZERO } else { all[0] },
                    span,
                ))][..]
                    .into();
            }
            "_filled" => {
                let item = self.item_layout(ty);
                return self.native(Native::Filled(item), all, 1, span);
            }
            "_grid" => {
                let (cells, site) =
                    (self.take(values.remove(0))[0], self.site(span, Problem::Reported));
                return [self.code.compute(Op::Reshape(site), &[cells, all[1], all[2]])][..].into();
            }
            "_repeated" => return self.native(Native::Repeated, all, 1, span),
            "_marks" => return self.native(Native::Marks, all, 2, span),
            "set" | "dict" | "_blank" => return self.blank(ty, span),
            "_seldom" => self.code.emit(Op::Seldom, &[], &[]),
            "_bounded" => self.code.emit(Op::Bounded, &[], &[]),
            "_assume_below" => self.code.assume(Test::Below, all[0], all[1]),
            "_put" => {
                let item = self.take(values.remove(2));
                self.code.store(all[0], all[1], item.len() as u32, 0, &item);
            }
            "_expect" => {
                if let Some((list, item)) = self.frames[self.frame].collects_into {
                    let roomy = self.new_list(item, all[0], ZERO, span);
                    self.code.emit(Op::Release, &[], &[list.into()]);
                    self.code.copy_all(&[list], &[roomy.into()]);
                }
            }
            _ => unreachable!("the library declares an unknown primitive, {name}"),
        }
        Operands::new()
    }

    /// Owned zeros and empty collections.
    pub(super) fn blank(&mut self, ty: Type, span: Span) -> Operands {
        if let Some(parts) = self.program.types.parts(ty) {
            return parts.into_iter().flat_map(|part| self.blank(part, span)).collect();
        }
        let entry = self.item_layout(ty);
        let slot = match self.kind(ty) {
            Kind::Of(Container::Set, key) | Kind::Dict(key, _) => {
                let key = self.layout(key);
                self.native(Native::NewTable { key, entry }, &[], 1, span)[0]
            }
            Kind::Str | Kind::Of(..) => self.new_list(entry, Operand::Const(2), ZERO, span).into(),
            _ => ZERO,
        };
        [slot][..].into()
    }

    pub(super) fn primitive_verb(
        &mut self,
        call: CallId,
        receiver: Reg,
        ty: Type,
        bindings: Vec<Binding<'a>>,
        span: Span,
    ) -> Value {
        let call = &self.program.calls[call];
        let (name, result) = (call.definition.name, call.types[call.types.len() - 1]);
        let mut values: Vec<Value> = bindings
            .into_iter()
            .zip(&call.types[1..])
            .map(|(it, &ty)| self.materialised(it, ty, span))
            .collect();
        let all: Operands = [receiver.into()]
            .into_iter()
            .chain(values.iter().flat_map(|value| value.slots.clone()))
            .collect();
        self.unshare(receiver, span);
        if self.is(ty, Container::Ring) && !matches!(name, "_turn_to" | "_unshare") {
            self.native(Native::Settle, &all[..1], 0, span);
            self.code.changed(receiver, true);
        }
        let stride = self.stride(ty);
        let (native, results, keeps_len) = match name {
            "_extend" => (Native::Extend, 0, false),
            "_truncate" if self.has_handles(self.item_type(ty)) => (Native::Truncate, 0, false),
            "_rotate_run" => (Native::RotateRun, 0, true),
            "_sort" => (Native::Sort(self.item_layout(ty)), 0, true),
            "_sort_by_first" => {
                let (_, key) = self.part(self.item_type(ty), 0);
                (Native::Sort(self.layout(key)), 0, true)
            }
            "add" => (Native::FindOrAdd, 2, false),
            "remove" => (Native::Remove, 0, false),
            "_pop" | "_pop_front" => {
                let len = self.code.size(Size::Len, all[0]);
                let last = self.code.binary(Binary::Subtract, len, ONE);
                let item = self.code.load(
                    all[0],
                    if name == "_pop" { last } else { ZERO },
                    stride,
                    0..stride as usize,
                );
                match name {
                    "_pop" => self.code.emit(Op::Shorten, &[], &[all[0], last]),
                    _ => self.code.emit(Op::DropFirst(stride), &[], &all),
                }
                self.code.changed(receiver, false);
                return self.temporary(item, result);
            }
            _ => {
                match name {
                    "push" => {
                        let item = self.take(values.remove(0));
                        self.append(receiver, &item, span);
                    }
                    "push_front" => {
                        let item = self.take(values.remove(0));
                        self.native(Native::Prepend, &all[..1], 0, span);
                        self.code.changed(receiver, false);
                        self.code.store(all[0], ZERO, stride, 0, &item);
                    }
                    "_truncate" => {
                        self.code.emit(Op::Shorten, &[], &all);
                        self.code.changed(receiver, false);
                    }
                    "_turn_to" => {
                        self.code.emit(Op::TurnTo, &[], &all);
                        self.code.changed(receiver, true);
                    }
                    "_turn_square" => {
                        let (cells, side) =
                            (Value::borrowed([all[0]], ty), self.code.size(Size::Width, all[0]));
                        self.turn_square(&Square { cells, corner: ZERO, side }, all[1], span);
                    }
                    "_write" => self.write_text(receiver, &values[0], span),
                    _ => debug_assert_eq!(name, "_unshare"),
                }
                return Value::borrowed([], result);
            }
        };
        self.native(native, &all, results, span);
        self.code.changed(receiver, keeps_len);
        Value::borrowed([], result)
    }
}
