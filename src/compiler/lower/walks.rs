//! Walking, measuring and building sequences.

use std::rc::Rc;

use sim_ir::layout::LayoutId;
use sim_ir::native::Native;
use sim_ir::{Binary, Field, Inst, Op, Operand, Operands, Size, Test};
use sim_source::Span;

use super::Lowerer;
use super::builder::{ONE, ZERO, operands};
use super::emit::message;
use super::expressions::Destination;
use super::frames::{Binding, Consumer, Frame};
use super::loops::Innermost;
use super::ownership::Value;
use super::sequences::Sequence;
use super::unrolling::MAX_UNROLLED_RANGE;
use crate::check::tree::{Clause, Expr, ExprKind};
use crate::check::types::{Container, Kind, Type};

impl<'a> Lowerer<'a> {
    pub(super) fn walk(
        &mut self,
        sequence: &Sequence<'a>,
        item: Type,
        consume: &Consumer<'a>,
        span: Span,
    ) {
        let give = |this: &mut Self, slots: &[Operand]| {
            consume(this, Binding::Value(Value::borrowed(slots.iter().copied(), item)))
        };
        match sequence {
            Sequence::Stored(collection) => {
                self.order(collection, span);
                let len = self.len_of(collection);
                self.counted_loop(ZERO, len, span, |this, index| {
                    this.code.mark_bounded();
                    let value = this.stored_item(collection, index, item);
                    give(this, &value.slots);
                });
            }
            &Sequence::Keys(list, field) => {
                let len = self.code.size(Size::Len, list);
                self.counted_loop(ZERO, len, span, |this, index| {
                    let key = this.code.load(list, index, field, field.stride.into());
                    give(this, &key);
                });
            }
            &Sequence::Positions(height, width) => {
                self.counted_loop(ZERO, height, span, |this, row| {
                    this.counted_loop(ZERO, width, span, |this, column| {
                        this.code.mark_bounded();
                        give(this, &[row, column]);
                    });
                })
            }
            &Sequence::Range(Operand::Const(start), Operand::Const(end))
                if self.kind(item) == Kind::Int
                    && end
                        .checked_sub(start)
                        .is_some_and(|len| (1..=MAX_UNROLLED_RANGE).contains(&len)) =>
            {
                self.walk_short_range(start..end, span, give)
            }
            &Sequence::Range(start, end) => self.counted_loop(start, end, span, |this, number| {
                this.give_number(number, item, give)
            }),
            &Sequence::Steps { low, high, stride, descends } => {
                let done = self.code.label();
                self.code.branch(Test::Greater, low, high, done);
                let (first, last, operation) =
                    if descends { (high, low, Binary::Subtract) } else { (low, high, Binary::Add) };
                let number = self.code.variable(first);
                self.code.start_loop();
                self.code.assume(Test::LessOrEqual, low, number.into());
                self.code.assume(Test::LessOrEqual, number.into(), high);
                self.give_number(number.into(), item, give);
                self.code.branch(Test::Equal, number.into(), last, done);
                self.code.emit(Op::Binary(operation), &[number], &[number.into(), stride]);
                self.end_loop(span);
                self.code.bind_label(done);
            }
            Sequence::Line { first, step, count } => {
                let at = self.code.variables(first);
                self.counted_loop(ZERO, *count, span, |this, _| {
                    give(this, &operands(&at));
                    at.iter().zip(step).for_each(|(&part, &step)| this.code.add_to(part, step));
                });
            }
            Sequence::Items(items) => {
                let items: Vec<_> = items.iter().map(|it| it.slots.clone()).collect();
                let slots = self.slots(item);
                self.walk_items(&items, slots, span, give)
            }
            Sequence::Guarded(items) => {
                let slots = 1 + self.slots(item);
                self.walk_items(items, slots, span, |this, slots| {
                    let skip = this.code.label();
                    this.code.branch(Test::Equal, slots[0], ZERO, skip);
                    give(this, &slots[1..]);
                    this.code.bind_label(skip);
                })
            }

            Sequence::Generator(call, frame) => {
                self.generate(*call, Frame { consumer: Some(consume.clone()), ..frame.clone() })
            }
            &Sequence::Comprehension(expr, frame) => {
                let ExprKind::Comprehension { item, clauses, .. } = &expr.kind else { return };
                let consume = consume.clone();
                let lower = Rc::new(move |this: &mut Self| {
                    let value = this.value(item);
                    consume(this, Binding::Value(value.lasting()));
                });
                let innermost = Innermost {
                    code: item,
                    lower,
                    end: None,
                    is_observable: self.program.effects(expr) != 0,
                    span: expr.span,
                };
                self.in_frame(frame, |this| {
                    this.scope(|this| this.clauses(clauses, None, &innermost))
                });
            }
            Sequence::Selection(base, selector) => {
                let source = base.clone();
                let consume = consume.clone();
                self.check_selector(base, selector, None);
                self.each_selected(base, selector, None, move |this, stored| {
                    let value = this.item_at(&source, stored, item);
                    consume(this, Binding::Value(value));
                });
            }
        }
    }

    /// A range of chars steps over the code points that are no characters.
    fn give_number(&mut self, number: Operand, ty: Type, give: impl FnOnce(&mut Self, &[Operand])) {
        let skip = self.code.label();
        if self.kind(ty) == Kind::Char {
            let offset = self.code.binary(Binary::Subtract, number, Operand::Const(0xd800));
            self.code.branch(Test::Below, offset, Operand::Const(0x800), skip);
        }
        give(self, &[number]);
        self.code.bind_label(skip);
    }

    fn generate(&mut self, call: usize, frame: Frame<'a>) {
        let body = &self.program.instances[self.program.calls[call].instance].body;
        self.in_new_frame(frame, |this| this.run_body(body, &[], Destination::Nowhere));
    }

    /// A loop over `start..end`.
    pub(super) fn counted_loop(
        &mut self,
        start: Operand,
        end: Operand,
        span: Span,
        body: impl FnOnce(&mut Self, Operand),
    ) {
        let number = self.code.variable(start);
        let done = self.code.label();
        self.code.start_loop();
        self.code.branch(Test::GreaterOrEqual, number.into(), end, done);
        self.code.assume(Test::LessOrEqual, start, number.into());
        self.scope(|this| body(this, number.into()));
        self.code.add_to(number, ONE);
        self.end_loop(span);
        self.code.bind_label(done);
    }

    /// The slots that go with the key which equals `key`; the first if none does.
    pub(super) fn choose<'s>(
        &mut self,
        key: Operand,
        mut cases: impl Iterator<Item = (i64, &'s [Operand])>,
    ) -> Operands {
        let mut chosen: Operands = cases.next().map(|first| first.1.into()).unwrap_or_default();
        for (case, slots) in cases {
            let is_case = self.code.compute(Op::Compare(Test::Equal), &[key, Operand::Const(case)]);
            chosen = slots
                .iter()
                .zip(chosen)
                .map(|(&yes, no)| self.code.compute(Op::Select, &[is_case, yes, no]))
                .collect();
        }
        chosen
    }

    /// Sorts a set, a heap or a dict, which is walked as it is stored.
    pub(super) fn order(&mut self, collection: &Value, span: Span) {
        let native = match self.kind(collection.ty) {
            Kind::Of(Container::Set, _) | Kind::Dict(..) => Native::Order,
            Kind::Of(Container::Heap, _) => Native::OrderHeap,
            _ => return,
        };
        self.native(native, &collection.slots, 0, span);
    }

    /// Builds a sequence as a list.
    pub(super) fn collect(&mut self, sequence: &Sequence<'a>, ty: Type, span: Span) -> Value {
        let room = match sequence {
            Sequence::Stored(list) if self.is(list.ty, Container::List) => return list.clone(),
            Sequence::Items(items) => return self.list_of(items.clone(), ty, span),
            Sequence::Range(..) | Sequence::Steps { .. } => {
                // Any length that does not fit an int does not fit the memory either.
                let (is_empty, last) = self.extent(sequence);
                let is_small =
                    self.code.compute(Op::Compare(Test::Below), &[last, Operand::Const(1 << 40)]);
                let last =
                    self.code.compute(Op::Select, &[is_small, last, Operand::Const(1 << 40)]);
                let len = self.code.binary(Binary::Add, last, ONE);
                self.code.compute(Op::Select, &[is_empty, ZERO, len])
            }
            Sequence::Guarded(items) => Operand::Const(items.len() as i64),
            &Sequence::Comprehension(expr, frame)
                if !self.has_handles(self.item_type(ty))
                    && let Some(len) = self.in_frame(frame, |this| this.evident_length(expr)) =>
            {
                return self.fill(sequence, len, ty, span);
            }
            _ if let Some(len) = self.known_length(sequence) => {
                if !self.has_handles(self.item_type(ty)) {
                    return self.fill(sequence, len, ty, span);
                }
                len
            }
            _ => Operand::Const(i64::from(8 / self.item_field(ty).stride)),
        };
        let field = self.item_field(ty);
        let item = self.item_type(ty);
        let list = self.new_list(field.item, room, ZERO, span);
        let result = self.temporary([list.into()], ty);
        let consume = self.consumer(move |this, binding| {
            let value = this.materialised(binding, item, span);
            let slots = this.take(value);
            this.append(list, field, &slots, span);
        });
        self.scope(|this| match sequence {
            Sequence::Generator(call, frame) => {
                this.generate(
                    *call,
                    Frame {
                        consumer: Some(consume),
                        collects_into: Some((list, field.item)),
                        ..frame.clone()
                    },
                );
            }
            _ => this.walk(sequence, item, &consume, span),
        });
        result
    }

    /// Builds a list of plain items, which may be released before all of them are there.
    fn fill(&mut self, sequence: &Sequence<'a>, len: Operand, ty: Type, span: Span) -> Value {
        let field = self.item_field(ty);
        let item = self.item_type(ty);
        let list = self.new_list(field.item, len, len, span);
        let result = self.temporary([list.into()], ty);
        let filled = self.code.variable(ZERO);
        let consume = self.consumer(move |this, binding| {
            let value = this.materialised(binding, item, span);
            this.code.store(list.into(), filled.into(), field, &value.slots);
            this.code.add_to(filled, ONE);
        });
        self.scope(|this| this.walk(sequence, item, &consume, span));
        result
    }

    /// The length that a walk will find, if a stored list or a line decides it.
    fn known_length(&mut self, sequence: &Sequence<'a>) -> Option<Operand> {
        match sequence {
            Sequence::Stored(collection) => Some(self.len_of(collection)),
            Sequence::Line { count, .. } => Some(*count),
            Sequence::Generator(call, frame)
                if self.program.calls[*call].definition.keeps_length() =>
            {
                let instance = &self.program.instances[self.program.calls[*call].instance];
                match frame.bindings.get(&instance.parameters[0])? {
                    Binding::Sequence(source) => self.known_length(source),
                    Binding::Value(source) if !self.is(source.ty, Container::Die) => {
                        Some(self.len_of(source))
                    }
                    _ => None,
                }
            }
            _ => None,
        }
    }

    /// The length of a comprehension with no filter, if its one source shows that unevaluated.
    fn evident_length(&mut self, comprehension: &'a Expr) -> Option<Operand> {
        let ExprKind::Comprehension { clauses, .. } = &comprehension.kind else { return None };
        let [Clause::For(_, source), rest @ ..] = &clauses[..] else { return None };
        if !rest.iter().all(|it| matches!(it, Clause::Let(..))) || self.avoids_shortcuts() {
            return None;
        }
        match source.kind {
            ExprKind::List(ref items) => Some(Operand::Const(items.len() as i64)),
            ExprKind::Variable(id) if self.is(source.ty, Container::List) => {
                if let Some(Binding::Sequence(sequence)) = self.binding(id).cloned() {
                    return self.known_length(&sequence);
                }
                let list = self.variable(id, source.span);
                Some(self.len_of(&list))
            }
            _ => None,
        }
    }

    /// Whether an indexable sequence is empty, and if not its last index, without sign.
    pub(super) fn extent(&mut self, sequence: &Sequence<'a>) -> (Operand, Operand) {
        let (low, after) = match sequence {
            &Sequence::Steps { low, high, stride, .. } => {
                let distance = self.code.binary(Binary::Subtract, high, low);
                let is_empty = self.code.compute(Op::Compare(Test::Less), &[high, low]);
                return (is_empty, self.code.binary(Binary::UnsignedDivide, distance, stride));
            }
            &Sequence::Range(start, end) => (start, end),
            Sequence::Line { count, .. } => (ZERO, *count),
            Sequence::Items(_) | Sequence::Guarded(_) => (ZERO, self.count_items(sequence)),
            Sequence::Stored(die) if self.is(die.ty, Container::Die) => (ZERO, Operand::Const(6)),
            Sequence::Stored(collection) => (ZERO, self.len_of(collection)),
            _ => unreachable!("not indexable"),
        };
        let len = self.code.binary(Binary::Subtract, after, low);
        (
            self.code.compute(Op::Compare(Test::LessOrEqual), &[after, low]),
            self.code.binary(Binary::Subtract, len, ONE),
        )
    }

    fn count_items(&mut self, sequence: &Sequence<'a>) -> Operand {
        match sequence {
            Sequence::Items(items) => Operand::Const(items.len() as i64),
            Sequence::Guarded(items) => {
                items.iter().fold(ZERO, |count, item| self.code.binary(Binary::Add, count, item[0]))
            }
            _ => unreachable!("not listed"),
        }
    }

    /// A copy of a dict's keys.
    pub(super) fn keys_of(&mut self, dict: Value, key: Type, span: Span) -> Sequence<'a> {
        let item = self.layout(key);
        let field = Field::first(item, self.slots(key));
        let len = self.len_of(&dict);
        let list = self.new_list(item, len, ZERO, span);
        self.cleanups.push(vec![Inst::new(Op::Release, &[], &[list.into()])]);
        let consume = self.consumer(move |this, binding| {
            let value = this.materialised(binding, key, span);
            let slots = this.take(value);
            this.append(list, field, &slots, span);
        });
        self.walk(&Sequence::Stored(dict), key, &consume, span);
        Sequence::Keys(list.into(), field)
    }

    pub(super) fn length(&mut self, sequence: &Sequence<'a>, span: Span) -> Operand {
        match sequence {
            Sequence::Stored(collection) if !self.is(collection.ty, Container::Die) => {
                self.len_of(collection)
            }
            Sequence::Line { count, .. } => *count,
            Sequence::Items(_) | Sequence::Guarded(_) => self.count_items(sequence),
            _ => {
                let (is_empty, last) = self.extent(sequence);
                let last = self.code.compute(Op::Select, &[is_empty, Operand::Const(-1), last]);
                let len = self.code.binary(Binary::Add, last, ONE);
                let least = self.code.compute(Op::Compare(Test::Equal), &[is_empty, ZERO]);
                let problem = message(
                    "run::overflow",
                    "overflow: the length of this range does not fit in a 64-bit int",
                    &[],
                    None,
                );
                self.check((Test::GreaterOrEqual, len, least), span, problem, &[]);
                len
            }
        }
    }

    /// An item of an indexable sequence, unchecked.
    pub(super) fn nth(&mut self, sequence: &Sequence<'a>, index: Operand, ty: Type) -> Value {
        let mut along = |start: Operand, step: Operand, operation: Binary| {
            let distance = self.code.binary(Binary::Multiply, index, step);
            self.code.binary(operation, start, distance)
        };
        match *sequence {
            Sequence::Range(start, _) => Value::borrowed([along(start, ONE, Binary::Add)], ty),
            Sequence::Steps { low, stride, descends: false, .. } => {
                Value::borrowed([along(low, stride, Binary::Add)], ty)
            }
            Sequence::Steps { high, stride, .. } => {
                Value::borrowed([along(high, stride, Binary::Subtract)], ty)
            }
            Sequence::Line { first, step, .. } => {
                Value::borrowed([0, 1].map(|part| along(first[part], step[part], Binary::Add)), ty)
            }
            Sequence::Stored(ref collection) => self.stored_item(collection, index, ty),
            _ => unreachable!("not indexable"),
        }
    }

    /// Every so-many of a range's numbers or, without `every`, all of them backwards.
    pub(super) fn progression(
        &mut self,
        numbers: &Sequence<'a>,
        every: Option<Operand>,
        span: Span,
    ) -> Sequence<'a> {
        let (is_empty, mut last) = self.extent(numbers);
        let (mut stride, descends) = match *numbers {
            Sequence::Steps { stride, descends, .. } => (stride, descends),
            _ => (ONE, false),
        };
        if let Some(every) = every {
            let problem = message(
                "run::argument",
                "the number of items must be at least 1, but it is {}",
                &[LayoutId::INT],
                None,
            );
            self.check((Test::Greater, every, ZERO), span, problem, &[every]);
            let steps = self.code.binary(Binary::UnsignedDivide, last, every);
            last = self.code.binary(Binary::Multiply, steps, every);
            // With one item the stride could overflow, and does not matter.
            let is_single = self.code.compute(Op::Compare(Test::Equal), &[steps, ZERO]);
            let is_trivial = self.code.binary(Binary::Or, is_single, is_empty);
            let product = self.code.binary(Binary::Multiply, stride, every);
            stride = self.code.compute(Op::Select, &[is_trivial, ONE, product]);
        }
        let mut ends = [ZERO, last].map(|index| self.nth(numbers, index, Type::INT).slot());
        if descends {
            ends.reverse();
        }
        let low = self.code.compute(Op::Select, &[is_empty, ONE, ends[0]]);
        let high = self.code.compute(Op::Select, &[is_empty, ZERO, ends[1]]);
        Sequence::Steps { low, high, stride, descends: descends != every.is_none() }
    }
}
