//! Instructions that need an entry in one of the program's tables: a site, or a native.

use sim_ir::layout::LayoutId;
use sim_ir::native::Native;
use sim_ir::site::{Fragment, Problem};
use sim_ir::{Field, Op, Operand, Operands, Reg, Regs, Site, SiteId, Test};
use sim_source::Span;

use super::Lowerer;
use super::builder::operands;

impl Lowerer<'_> {
    pub(super) fn site(&mut self, span: Span, problem: Problem) -> SiteId {
        self.code.budget.spend(size_of::<Site>() + problem.text_bytes());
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
        self.code.budget.spend(size_of::<Native>());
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
        let site = self.site(span, Problem::Reported);
        let list = self.code.register();
        self.code.emit(Op::NewList(item, site), &[list], &[room, len]);
        list
    }

    pub(super) fn unshare(&mut self, collection: Reg, span: Span) {
        let site = self.site(span, Problem::Reported);
        self.code.emit(Op::Unshare(site), &[collection], &[collection.into()]);
    }

    /// Adds an owned item to an unshared list.
    pub(super) fn append(&mut self, list: Reg, field: Field, item: &[Operand], span: Span) {
        let site = self.site(span, Problem::Reported);
        let index = self.code.compute(Op::Append(site), &[list.into()]);
        self.code.changed(list, false);
        self.code.store(list.into(), index, field, item);
    }

    pub(super) fn end_loop(&mut self, span: Span) {
        let site = self.site(span, Problem::Reported);
        self.code.end_loop(site);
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
