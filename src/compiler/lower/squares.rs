//! Quarter turns of a square of cells in place, which need no copy and change no reference count.

use sim_ir::{Binary, Label, Op, Operand, Size, Test};
use sim_source::Span;

use super::Lowerer;
use super::builder::{ONE, ZERO};
use super::changes::{Change, Location, OnMissing};
use super::ownership::{Target, Value};
use super::places::{Index, Path, Step};
use super::selections::Selector;
use crate::check::types::Type;

/// Cells of an unshared grid: the index of the top left one, and how many lie along a side.
pub(super) struct Square {
    pub cells: Value,
    pub corner: Operand,
    pub side: Operand,
}

impl<'a> Lowerer<'a> {
    /// Lowers `rotate` on the grid that a path leads to, with a short cut where it is a selection.
    pub(super) fn rotate_grid(
        &mut self,
        path: &Path<'a>,
        degrees: Operand,
        miss: Option<Target>,
        rotate: Change<'a, '_>,
    ) {
        let Some((Step { index: Index::Selection(selector), ty, span }, outer)) =
            path.steps.split_last()
        else {
            return self.change(path, OnMissing::Fail, miss, rotate);
        };
        let base = self.type_at(path.root, outer);
        self.change_along(path.root, outer, OnMissing::Fail, miss, &mut |this, location| {
            let done = this.code.label();
            this.try_turning_square((location, base), selector, degrees, done, *span);
            this.change_selection(location, base, selector, *ty, miss, rotate);
            this.code.bind_label(done);
        });
    }

    /// Does `g[rows, columns].rotate(degrees)` and jumps to `done`, if two ranges select a square
    /// within the grid and the turn is a quarter. Anything else falls through.
    fn try_turning_square(
        &mut self,
        (location, ty): (&Location, Type),
        selector: &Selector<'a>,
        degrees: Operand,
        done: Label,
        span: Span,
    ) {
        let before = Value::borrowed(self.load(location, ty), ty);
        let Some([rows, columns]) = self.two_ranges(&before, selector) else { return };
        let otherwise = self.code.label();
        let [height, width] = [rows, columns].map(|(start, end, size)| {
            self.code.branch(Test::Less, start, ZERO, otherwise);
            self.code.branch(Test::GreaterOrEqual, start, end, otherwise);
            self.code.branch(Test::Greater, end, size, otherwise);
            self.code.binary(Binary::Subtract, end, start)
        });
        self.code.branch(Test::NotEqual, height, width, otherwise);
        let [within_half, within_whole] = [180, 360]
            .map(|it| self.code.binary(Binary::FloorRemainder, degrees, Operand::Const(it)));
        self.code.branch(Test::NotEqual, within_half, Operand::Const(90), otherwise);

        let is_clockwise =
            self.code.compute(Op::Compare(Test::Equal), &[within_whole, within_half]);
        let cells = Value::borrowed([self.open(location, ty, span).into()], ty);
        let corner = self.code.compute(Op::Cell, &[rows.0, columns.2, columns.0]);
        self.turn_square(&Square { cells, corner, side: height }, is_clockwise, span);
        self.code.emit(Op::Jump(done), &[], &[]);
        self.code.bind_label(otherwise);
    }

    /// Each cell of one quadrant swaps with three others.
    pub(super) fn turn_square(&mut self, square: &Square, is_clockwise: Operand, span: Span) {
        let cells = square.cells.slot();
        let field = self.item_field(square.cells.ty);
        let code = &mut self.code;
        let width = code.size(Size::Width, cells);
        let last = code.binary(Binary::Subtract, square.side, ONE);
        let top_right = code.binary(Binary::Add, square.corner, last);
        let bottom_right = code.compute(Op::Cell, &[last, width, top_right]);
        // The indexes of two cells that lie opposite each other add up to this.
        let across = code.binary(Binary::Add, square.corner, bottom_right);
        let rows = code.binary(Binary::ShiftRight, square.side, ONE);
        let columns = code.binary(Binary::Subtract, square.side, rows);
        self.counted_loop(ZERO, rows, span, |this, row| {
            let top = this.code.compute(Op::Cell, &[row, width, square.corner]);
            let right = this.code.binary(Binary::Subtract, top_right, row);
            let right = this.code.variable(right);
            let end = this.code.binary(Binary::Add, top, columns);
            this.counted_loop(top, end, span, |this, top| {
                let code = &mut this.code;
                code.mark_bounded();
                let bottom = code.binary(Binary::Subtract, across, top);
                let left = code.binary(Binary::Subtract, across, right.into());
                let next = code.compute(Op::Select, &[is_clockwise, right.into(), left]);
                let previous = code.compute(Op::Select, &[is_clockwise, left, right.into()]);
                let values = [top, next, bottom, previous]
                    .map(|from| code.load(cells, from, field, field.stride.into()));
                for (to, value) in [next, bottom, previous, top].into_iter().zip(values) {
                    code.store(cells, to, field, &value);
                }
                code.add_to(right, width);
            });
        });
    }
}
