//! Indexes that select many items: reading them, and writing them back.

use std::rc::Rc;

use sim_ir::layout::LayoutId;
use sim_ir::site::Problem;
use sim_ir::{Binary, Op, Operand, Size, Test};
use sim_source::Span;

use super::Lowerer;
use super::builder::{ONE, ZERO};
use super::changes::{Change, Location, OnMissing};
use super::emit::message;
use super::frames::Binding;
use super::ownership::{Clobbers, Target, Value};
use super::places::{Index, Path, Step, chain};
use super::sequences::{Need, Sequence, Usage};
use crate::check::tree::{Access, Expr, ExprKind};
use crate::check::types::{Container, Type};

#[derive(Clone)]
pub(super) struct Selector<'a> {
    /// One for a list's indexes or a grid's positions; two for a grid's rows and columns.
    axes: Vec<Axis<'a>>,
    /// Whether a walk has found every key to be in range.
    is_checked: bool,
    span: Span,
}

impl Selector<'_> {
    fn checked(&self) -> Self {
        Self { is_checked: true, ..self.clone() }
    }
}

#[derive(Clone)]
enum Axis<'a> {
    Keys(Rc<Sequence<'a>>),
    /// To the end, which is only known once the collection is read.
    From(Operand),
}

impl<'a> Lowerer<'a> {
    /// The variables in `during` are written while the selector is walked.
    pub(super) fn selector(
        &mut self,
        access: &'a Access,
        before: &Clobbers<'a>,
        during: &Clobbers<'a>,
        span: Span,
    ) -> Selector<'a> {
        let indexes: Vec<&Expr> = access.indexes().collect();
        let is_written = !during.variables.is_empty();
        let mut axes = Vec::new();
        for (i, &index) in indexes.iter().enumerate() {
            let need = match indexes.len() {
                2 => Need::Index,
                _ if is_written => Need::WalkAgain,
                _ => Need::Walk,
            };
            let before = before.and(&Clobbers::of(indexes[i + 1..].iter().copied()));
            // Errors among the indexes come before the effects of whatever is evaluated next.
            let is_observable = before.code.iter().any(|code| self.program.effects(code) != 0);
            axes.push(match &index.kind {
                ExprKind::Range { start, end, inclusive } if start.is_none() || end.is_none() => {
                    let start = start.as_ref().map_or(ZERO, |start| self.scalar(start));
                    match end.as_ref().map(|end| self.scalar(end)) {
                        Some(end) => Axis::Keys(self.range(start, end, *inclusive).into()),
                        None => Axis::From(start),
                    }
                }
                _ if !self.is(index.ty, Container::List) => {
                    let only = self.scalar(index);
                    Axis::Keys(
                        Sequence::Steps { low: only, high: only, stride: ONE, descends: false }
                            .into(),
                    )
                }
                _ => Axis::Keys(self.operand_sequence(
                    index,
                    &Usage {
                        need,
                        before,
                        during: during.clone(),
                        is_observable,
                        ..Usage::default()
                    },
                )),
            });
        }
        Selector { axes, is_checked: false, span }
    }

    /// A selection that is only walked, with what it selects from. If `??` covers it, it must be
    /// one of ranges, which are checked now.
    pub(super) fn unbuilt_selection(&mut self, expr: &'a Expr, usage: &Usage<'a>) -> Sequence<'a> {
        let ExprKind::Access(base, access) = &expr.kind else { unreachable!("not a selection") };
        let clobbers = usage.clobbers();
        let none = Clobbers::default();
        let miss = usage.miss.or(self.frames[self.frame].miss);
        let (base, selector) = if matches!(chain(expr).0.kind, ExprKind::Variable(_)) {
            let mut path = self.path(expr, &clobbers, false);
            let Some(Step { index: Index::Selection(selector), .. }) = path.steps.pop() else {
                unreachable!("not a selection")
            };
            let base = self.read_path(&path, miss);
            (self.pin(base, &clobbers), selector)
        } else {
            let base = self.covered_value(base, miss);
            let base = self.pin(base, &clobbers.and(&Clobbers::of(access.indexes())));
            (base, self.selector(access, &clobbers, &none, expr.span))
        };
        if miss.is_some() {
            self.check_selector(&base, &selector, miss);
        }
        Sequence::Selection(base.lasting(), selector)
    }

    /// The same for an inlined function's argument, if its indexes can all be checked now. Nothing
    /// is then left that could fail, so the function may walk it whenever it likes.
    pub(super) fn checked_selection(
        &mut self,
        expr: &'a Expr,
        clobbers: &Clobbers<'a>,
    ) -> Option<Sequence<'a>> {
        let ExprKind::Access(base, access) = &expr.kind else { return None };
        let is_straight = |index: &Expr| match index.kind {
            ExprKind::Variable(id) if let Some(Binding::Sequence(keys)) = self.binding(id) => {
                matches!(
                    **keys,
                    Sequence::Range(..) | Sequence::Steps { .. } | Sequence::Line { .. }
                )
            }
            _ => matches!(index.kind, ExprKind::Range { .. }) || index.ty == Type::INT,
        };
        let is_fit = access.is_selection()
            && self.is(expr.ty, Container::List)
            && !self.is(base.ty, Container::Ring)
            && access.indexes().all(is_straight)
            && expr.root().is_some_and(|root| !self.is_clobbered(root, clobbers));
        if !is_fit || self.avoids_shortcuts() {
            return None;
        }
        let usage = Usage { during: clobbers.clone(), ..Usage::default() };
        let Sequence::Selection(base, selector) = self.unbuilt_selection(expr, &usage) else {
            unreachable!("not a selection")
        };
        self.check_selector(&base, &selector, None);
        self.check_line(&base, &selector, None);
        Some(Sequence::Selection(base, selector.checked()))
    }

    /// The keys along one axis of a collection, with the size and the problem of that axis.
    fn axis(
        &mut self,
        base: &Value,
        selector: &Selector<'a>,
        number: usize,
    ) -> (Rc<Sequence<'a>>, Operand, Problem) {
        let (size, problem) = match (selector.axes.len(), number) {
            (1, _) => (Size::Len, self.index_problem(base.ty)),
            (_, 0) => (Size::Height, Problem::Axis("row")),
            _ => (Size::Width, Problem::Axis("column")),
        };
        let size = self.code.size(size, base.slot());
        match &selector.axes[number] {
            Axis::Keys(keys) => (keys.clone(), size, problem),
            Axis::From(start) => (Sequence::Range(*start, size).into(), size, problem),
        }
    }

    /// For rows and columns that are both plain ranges: the start, the end and the grid's size.
    pub(super) fn two_ranges(
        &mut self,
        base: &Value,
        selector: &Selector<'a>,
    ) -> Option<[(Operand, Operand, Operand); 2]> {
        let mut range = |number| {
            let (keys, size, _) = self.axis(base, selector, number);
            if let Sequence::Range(start, end) = *keys { Some((start, end, size)) } else { None }
        };
        if selector.axes.len() == 2 { Some([range(0)?, range(1)?]) } else { None }
    }

    /// Whether the indexes are checked before the walk, and not one by one.
    fn is_checked_first(&self, base: &Value, selector: &Selector<'a>) -> bool {
        let is_range = |axis: &Axis| match axis {
            Axis::Keys(keys) => matches!(**keys, Sequence::Range(..) | Sequence::Steps { .. }),
            Axis::From(_) => true,
        };
        selector.axes.len() == 2
            || is_range(&selector.axes[0]) && !self.is(base.ty, Container::Ring)
    }

    /// Must come before a walk, or a question about the size.
    pub(super) fn check_selector(
        &mut self,
        base: &Value,
        selector: &Selector<'a>,
        miss: Option<Target>,
    ) {
        if selector.is_checked || !self.is_checked_first(base, selector) {
            return;
        }
        let span = selector.span;
        for number in 0..selector.axes.len() {
            let (keys, size, problem) = self.axis(base, selector, number);
            let (low, high, is_empty) = match *keys {
                Sequence::Range(start, end) => (
                    start,
                    self.code.binary(Binary::Subtract, end, ONE),
                    (Test::GreaterOrEqual, start, end),
                ),
                Sequence::Steps { low, high, .. } => (low, high, (Test::Greater, low, high)),
                _ => {
                    let check = self.consumer(move |this, key| {
                        let key = this.materialised(key, Type::INT, span).slot();
                        this.require_below(key, size, problem.clone(), miss, span);
                    });
                    self.walk(&keys, Type::INT, &check, span);
                    continue;
                }
            };
            let checked = self.code.label();
            self.code.branch(is_empty.0, is_empty.1, is_empty.2, checked);
            self.require_below(low, size, problem.clone(), miss, span);
            self.require_below(high, size, problem, miss, span);
            self.code.bind_label(checked);
        }
    }

    /// Checks the keys, if they are a line of positions. It lies in the grid if its ends do.
    fn check_line(&mut self, base: &Value, selector: &Selector<'a>, miss: Option<Target>) {
        let (keys, ..) = self.axis(base, selector, 0);
        let Sequence::Line { first, step, count } = *keys else { return };
        let [outside, inside] = [(); 2].map(|()| self.code.label());
        let steps = self.code.binary(Binary::Subtract, count, ONE);
        for (axis, size) in [Size::Height, Size::Width].into_iter().enumerate() {
            let size = self.code.size(size, base.slot());
            let distance = self.code.binary(Binary::Multiply, steps, step[axis]);
            let last = self.code.binary(Binary::Add, first[axis], distance);
            self.code.branch(Test::NotBelow, first[axis], size, outside);
            self.code.branch(Test::NotBelow, last, size, outside);
        }
        self.code.emit(Op::Jump(inside), &[], &[]);
        self.code.bind_label(outside);
        // The error names the first position that is outside.
        self.code.emit(Op::Cold, &[], &[]);
        let (base, span) = (base.clone(), selector.span);
        let check = self.consumer(move |this, key| {
            let key = this.materialised(key, Type::POS, span);
            this.checked_index(&base, &key.slots, miss, span);
        });
        self.walk(&keys, Type::POS, &check, span);
        self.code.bind_label(inside);
    }

    /// Lowers `visit` for the stored index of each selected item.
    pub(super) fn each_selected(
        &mut self,
        base: &Value,
        selector: &Selector<'a>,
        miss: Option<Target>,
        visit: impl Fn(&mut Self, Operand) + 'a,
    ) {
        let span = selector.span;
        let (keys, ..) = self.axis(base, selector, 0);
        if selector.axes.len() == 2 {
            let (columns, width, _) = self.axis(base, selector, 1);
            let visit = Rc::new(visit);
            let each_row = self.consumer(move |this, row| {
                let row = this.materialised(row, Type::INT, span).slot();
                let visit = visit.clone();
                let each_column = this.consumer(move |this, column| {
                    let column = this.materialised(column, Type::INT, span).slot();
                    this.code.mark_bounded();
                    let stored = this.code.compute(Op::Cell, &[row, width, column]);
                    visit(this, stored);
                });
                this.walk(&columns, Type::INT, &each_column, span);
            });
            return self.walk(&keys, Type::INT, &each_row, span);
        }
        if let Sequence::Line { first, step, count } = *keys {
            if !selector.is_checked {
                self.check_line(base, selector, miss);
            }
            let width = self.code.size(Size::Width, base.slot());
            let [first, step] =
                [first, step].map(|[r, c]| self.code.compute(Op::Cell, &[r, width, c]));
            let stored = self.code.variable(first);
            return self.counted_loop(ZERO, count, span, |this, _| {
                this.code.mark_bounded();
                visit(this, stored.into());
                this.code.add_to(stored, step);
            });
        }
        let is_checked = self.is_checked_first(base, selector)
            || selector.is_checked && !self.is(base.ty, Container::Ring);
        let base = base.clone();
        let ty = if self.is(base.ty, Container::Grid) { Type::POS } else { Type::INT };
        let each_key = self.consumer(move |this, key| {
            let key = this.materialised(key, ty, span);
            let stored = match key.slots[..] {
                _ if !is_checked => this.checked_index(&base, &key.slots, miss, span),
                [row, column] => {
                    let width = this.code.size(Size::Width, base.slot());
                    this.code.compute(Op::Cell, &[row, width, column])
                }
                _ => key.slot(),
            };
            visit(this, stored);
        });
        self.walk(&keys, ty, &each_key, span);
    }

    /// How many keys each axis has, if that is known without a walk.
    fn axis_lengths(&mut self, base: &Value, selector: &Selector<'a>) -> Option<Vec<Operand>> {
        let lengths = (0..selector.axes.len()).map(|number| {
            let (keys, ..) = self.axis(base, selector, number);
            match *keys {
                // Both ends are in range, so the difference cannot overflow.
                Sequence::Range(start, end) if self.is_checked_first(base, selector) => {
                    let end = self.code.binary(Binary::Max, end, start);
                    Some(self.code.binary(Binary::Subtract, end, start))
                }
                _ => keys.serves(Need::Count).then(|| self.length(&keys, selector.span)),
            }
        });
        lengths.collect()
    }

    /// The selected items, as a fresh list, str or grid.
    pub(super) fn gather(
        &mut self,
        base: &Value,
        selector: &Selector<'a>,
        ty: Type,
        miss: Option<Target>,
    ) -> Value {
        let span = selector.span;
        let item = self.item_type(ty);
        let field = self.item_field(ty);
        self.check_selector(base, selector, miss);
        let lengths = self.axis_lengths(base, selector);
        let count = lengths.as_ref().map(|lengths| {
            lengths
                .iter()
                .fold(ONE, |count, &length| self.code.binary(Binary::Multiply, count, length))
        });
        // A list that is released half filled must know how far it is filled.
        let len = count.filter(|_| miss.is_none() || !self.has_handles(item));
        let list = self.new_list(
            field.item,
            count.unwrap_or(Operand::Const(8)),
            len.unwrap_or(ZERO),
            span,
        );
        let result = self.temporary([list.into()], ty);
        let filled = self.code.variable(ZERO);
        let source = base.clone();
        self.each_selected(base, selector, miss, move |this, stored| {
            let value = this.item_at(&source, stored, item);
            let slots = this.take(value);
            if len.is_none() {
                return this.append(list, field, &slots, span);
            }
            this.code.store(list.into(), filled.into(), field, &slots);
            this.code.add_to(filled, ONE);
        });
        if let Some(&[height, width]) = lengths.as_deref().filter(|_| self.is(ty, Container::Grid))
        {
            let site = self.site(span, Problem::Reported);
            self.code.emit(Op::Reshape(site), &[list], &[list.into(), height, width]);
        }
        result
    }

    fn sizes(&mut self, values: &Value) -> Vec<Operand> {
        let sizes = if self.is(values.ty, Container::Grid) {
            &[Size::Height, Size::Width][..]
        } else {
            &[Size::Len]
        };
        sizes.iter().map(|&size| self.code.size(size, values.slot())).collect()
    }

    /// Writes values to the selected places of the collection at a location.
    fn scatter(
        &mut self,
        location: &Location,
        base: Type,
        selector: &Selector<'a>,
        wanted: &[Operand],
        values: &Value,
    ) {
        let given = self.sizes(values);
        let text = match given.len() {
            1 => "the selection has {} items, and cannot take {}",
            _ => "the selection is {} by {}, and cannot take a grid of {} by {}",
        };
        let all = [wanted, &given].concat();
        for (&wanted, &given) in wanted.iter().zip(&given) {
            let problem = message(
                "run::size",
                text,
                &vec![LayoutId::INT; all.len()],
                Some("a selection cannot change its size"),
            );
            self.check((Test::Equal, wanted, given), selector.span, problem, &all);
        }
        let item = self.item_type(base);
        let next = self.code.variable(ZERO);
        let values = values.clone();
        self.write_each(location, base, selector, move |this, location| {
            let value = this.item_at(&values, next.into(), item);
            let slots = this.take(value);
            this.replace(location, &slots, item);
            this.code.add_to(next, ONE);
        });
    }

    fn write_each(
        &mut self,
        location: &Location,
        base: Type,
        selector: &Selector<'a>,
        write: impl Fn(&mut Self, &Location) + 'a,
    ) {
        let collection = Operand::Reg(self.open(location, base, selector.span));
        let field = self.item_field(base);
        self.each_selected(
            &Value::borrowed([collection], base),
            selector,
            None,
            move |this, stored| {
                write(this, &Location::Item { collection, stored, field });
            },
        );
    }

    fn checked_base(&mut self, location: &Location, base: Type, selector: &Selector<'a>) -> Value {
        let value = Value::borrowed(self.load(location, base), base);
        self.check_selector(&value, selector, None);
        value
    }

    pub(super) fn assign_selection(
        &mut self,
        location: &Location,
        base: Type,
        selector: &Selector<'a>,
        values: &Value,
    ) {
        let collection = self.checked_base(location, base, selector);
        let wanted = match self.axis_lengths(&collection, selector) {
            Some(lengths) if self.is(values.ty, Container::Grid) => lengths,
            Some(lengths) => vec![
                lengths
                    .into_iter()
                    .fold(ONE, |count, length| self.code.binary(Binary::Multiply, count, length)),
            ],
            None => {
                let count = self.code.variable(ZERO);
                self.each_selected(&collection, selector, None, move |this, _| {
                    this.code.add_to(count, ONE)
                });
                vec![count.into()]
            }
        };
        self.scatter(location, base, selector, &wanted, values);
    }

    /// Reads the selection, lowers `change` on that copy, and writes it back.
    pub(super) fn change_selection(
        &mut self,
        location: &Location,
        base: Type,
        selector: &Selector<'a>,
        ty: Type,
        miss: Option<Target>,
        change: Change<'a, '_>,
    ) {
        self.scope(|this| {
            let collection = Value::borrowed(this.load(location, base), base);
            let values = this.gather(&collection, selector, ty, miss).lasting();
            let wanted = this.sizes(&values);
            change(
                this,
                &Location::Registers(values.slots.iter().filter_map(|slot| slot.reg()).collect()),
            );
            this.scatter(location, base, &selector.checked(), &wanted, &values);
        });
    }

    /// Lowers `change` for each item that the last step of a path selects.
    pub(super) fn change_each(
        &mut self,
        path: &Path<'a>,
        change: impl Fn(&mut Self, &Location) + Clone + 'a,
    ) {
        let Some((Step { index: Index::Selection(selector), .. }, outer)) = path.steps.split_last()
        else {
            unreachable!("not a selection")
        };
        let base = self.type_at(path.root, outer);
        self.change_along(path.root, outer, OnMissing::Fail, None, &mut |this, location| {
            this.checked_base(location, base, selector);
            this.write_each(location, base, selector, change.clone());
        });
    }
}
