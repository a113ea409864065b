//! Emitting instructions.

use sim_ir::arithmetic::fold;
use sim_ir::layout::LayoutId;
use sim_ir::native::Native;
use sim_ir::site::{Fragment, Problem};
use sim_ir::{
    Binary, Field, Inst, Label, Op, Operand, Operands, Reg, Regs, Site, SiteId, Size, Test,
};
use sim_source::Span;

use super::Lowerer;
use super::budget::Budget;

pub(super) const ZERO: Operand = Operand::Const(0);
pub(super) const ONE: Operand = Operand::Const(1);

#[derive(Default)]
pub(super) struct Code {
    pub insts: Vec<Inst>,
    pub registers: Reg,
    pub labels: Label,
    pub budget: Budget,
}

impl Code {
    pub fn register(&mut self) -> Reg {
        self.registers += 1;
        self.registers - 1
    }

    pub fn label(&mut self) -> Label {
        self.labels += 1;
        self.labels - 1
    }

    pub fn emit(&mut self, op: Op, outs: &[Reg], args: &[Operand]) {
        self.budget.spend(1, args.len());
        self.insts.push(Inst::new(op, outs, args));
    }

    /// An instruction with one result.
    pub fn compute(&mut self, op: Op, args: &[Operand]) -> Operand {
        if let Some(constant) = fold(op, |index| args.get(index)?.constant()) {
            return Operand::Const(constant);
        }
        let out = self.register();
        self.emit(op, &[out], args);
        out.into()
    }

    pub fn binary(&mut self, operation: Binary, a: Operand, b: Operand) -> Operand {
        self.compute(Op::Binary(operation), &[a, b])
    }

    pub fn size(&mut self, size: Size, collection: Operand) -> Operand {
        self.compute(Op::Size(size), &[collection])
    }

    /// A new register that starts with this value.
    pub fn variable(&mut self, value: Operand) -> Reg {
        let reg = self.register();
        self.emit(Op::Copy, &[reg], &[value]);
        reg
    }

    pub fn variables(&mut self, values: &[Operand]) -> Regs {
        values.iter().map(|&value| self.variable(value)).collect()
    }

    pub fn copy_all(&mut self, regs: &[Reg], values: &[Operand]) {
        regs.iter().zip(values).for_each(|(&reg, &value)| self.emit(Op::Copy, &[reg], &[value]));
    }

    pub fn add_to(&mut self, counter: Reg, step: Operand) {
        self.emit(Op::Binary(Binary::Add), &[counter], &[counter.into(), step]);
    }

    pub fn place(&mut self, label: Label) {
        self.emit(Op::Label(label), &[], &[]);
    }

    pub fn branch(&mut self, test: Test, a: Operand, b: Operand, label: Label) {
        self.emit(Op::Branch(test, label), &[], &[a, b]);
    }

    pub fn assume(&mut self, test: Test, a: Operand, b: Operand) {
        self.emit(Op::Assume(test), &[], &[a, b]);
    }

    pub fn load(
        &mut self,
        collection: Operand,
        index: Operand,
        stride: u32,
        offsets: std::ops::Range<usize>,
    ) -> Operands {
        offsets
            .map(|offset| {
                self.compute(
                    Op::Load(Field { stride, offset: offset as u32 }),
                    &[collection, index],
                )
            })
            .collect()
    }

    pub fn store(
        &mut self,
        collection: Operand,
        index: Operand,
        stride: u32,
        first: usize,
        values: &[Operand],
    ) {
        for (offset, &value) in (first as u32..).zip(values) {
            self.emit(Op::Store(Field { stride, offset }), &[], &[collection, index, value]);
        }
    }

    /// Says that the collection in this register has been resized or turned.
    pub fn changed(&mut self, collection: Reg, keeps_len: bool) {
        self.emit(Op::Changed { keeps_len }, &[collection], &[collection.into()]);
    }
}

pub(super) fn operands(regs: &[Reg]) -> Operands {
    regs.iter().map(|&reg| Operand::Reg(reg)).collect()
}

impl Lowerer<'_> {
    pub(super) fn site(&mut self, span: Span, problem: Problem) -> SiteId {
        let frame = &self.frames[self.frame];
        self.out.sites.push(Site {
            span: frame.call_span.unwrap_or(span),
            inlined: frame.inlined.clone(),
            problem,
        });
        self.out.sites.len() as SiteId - 1
    }

    pub(super) fn native(
        &mut self,
        native: Native,
        args: &[Operand],
        results: usize,
        span: Span,
    ) -> Operands {
        let site = self.site(span, Problem::Reported);
        let outs: Regs = (0..results).map(|_| self.code.register()).collect();
        self.code.emit(Op::Native(self.out.natives.len() as u32, site), &outs, args);
        self.out.natives.push(native);
        operands(&outs)
    }

    pub(super) fn new_list(
        &mut self,
        item: LayoutId,
        room: Operand,
        len: Operand,
        span: Span,
    ) -> Reg {
        let (site, list) = (self.site(span, Problem::Reported), self.code.register());
        self.code.emit(Op::NewList(item, site), &[list], &[room, len]);
        list
    }

    pub(super) fn unshare(&mut self, collection: Reg, span: Span) {
        let site = self.site(span, Problem::Reported);
        self.code.emit(Op::Unshare(site), &[collection], &[collection.into()]);
    }

    /// Adds an owned item to an unshared list.
    pub(super) fn append(&mut self, list: Reg, item: &[Operand], span: Span) {
        let site = self.site(span, Problem::Reported);
        let index = self.code.compute(Op::Append(site), &[list.into()]);
        self.code.changed(list, false);
        self.code.store(list.into(), index, item.len() as u32, 0, item);
    }

    /// Ends a loop that began with `Op::LoopStart`.
    pub(super) fn end_loop(&mut self, span: Span) {
        let site = self.site(span, Problem::Reported);
        self.code.emit(Op::LoopEnd(site), &[], &[]);
    }

    /// Stops the program unless the test holds.
    pub(super) fn check(
        &mut self,
        (test, a, b): (Test, Operand, Operand),
        span: Span,
        problem: Problem,
        values: &[Operand],
    ) {
        let site = self.site(span, problem);
        self.code.emit(Op::Check(test, site), &[], &[&[a, b], values].concat());
    }
}

/// A message with a value of the next layout at each `{}`.
pub(super) fn message(
    code: &'static str,
    text: &str,
    holes: &[LayoutId],
    help: Option<&str>,
) -> Problem {
    let mut fragments = Vec::new();
    for (i, piece) in text.split("{}").enumerate() {
        fragments.push(Fragment::Text(piece.to_owned()));
        fragments.extend(holes.get(i).map(|&layout| Fragment::Hole(layout)));
    }
    Problem::Message { code, text: fragments, help: help.map(str::to_owned) }
}
