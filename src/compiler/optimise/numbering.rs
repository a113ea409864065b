//! One forward pass that folds constants, reuses values, and drops the checks, reference counting
//! and branches whose outcome is known.
//!
//! What is known is kept in an undo log, and not copied for each branch. At a label the log is
//! rolled back to where all the paths to it parted, and whatever was written since is forgotten:
//!
//! ```text
//!   r1 = add r0 1          log: r1 is r0 + 1
//!   jump L0 if < r0 0      the edge to L0 notes the log's length, 1; then log: r0 >= 0
//!   r2 = copy 5            log: r2 is 5
//!   jump L1                the edge to L1 notes 3
//!  L0:                     one path: roll back to 1, and learn r0 < 0
//!   r2 = copy 7
//!  L1:                     two paths
//! ```
//!
//! The edge to `L1` noted 3, but the rollback at `L0` has since replaced entries 2 and 3, so only 1
//! still holds for it. That is why rollbacks are recorded. `L1` rolls back to 1 and forgets `r2`,
//! which the code from there on assigns; `r1` is still `r0 + 1`.

use sim_ir::native::Native;
use sim_ir::shape::{Allowed, ShapeKind};
use sim_ir::{Function, Inst, Label, Op, Operand, Program, Reg, Size, Test};

use super::intervals::Interval;
use super::knowledge::{Epoch, Fact, Formula, Knowledge, NONE, Number};
use super::simplify::{Simpler, unchecked};

/// How far back a release looks for the retain that it undoes.
const RETAIN_WINDOW: usize = 32;

pub(super) fn number_values(function: &mut Function, program: &Program) {
    let partners = function.loop_partners();
    let input = std::mem::take(&mut function.code);
    let mut pass = Pass {
        program,
        known: Knowledge::new(function.registers, input.len()),
        out: Vec::with_capacity(input.len()),
        retained: Vec::new(),
        is_reachable: true,
        edges: vec![Vec::new(); function.labels as usize],
        rollbacks: Vec::new(),
        time: 0,
        loops: Vec::new(),
    };
    for (at, inst) in input.iter().enumerate() {
        match inst.op {
            Op::Label(label) => pass.label(label),
            Op::LoopStart { .. } => pass.loop_start(inst, &input[at..partners[at]]),
            Op::LoopEnd(_) => pass.loop_end(inst),
            _ if pass.is_reachable => pass.instruction(inst),
            _ => {}
        }
    }
    function.code = input;
    function.code.clear();
    function.code.extend(pass.out.into_iter().flatten());
}

/// A point of the pass: how long the log and the output were.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Point {
    mark: usize,
    position: usize,
}

#[derive(Clone, Copy)]
struct Edge {
    from: Point,
    time: usize,
    holds: Option<(Test, Number, Number)>,
}

struct Pass<'a> {
    program: &'a Program,
    known: Knowledge,
    /// With gaps where an instruction has been removed again.
    out: Vec<Option<Inst>>,
    /// The recent retains that nothing has observed: their positions and values.
    retained: Vec<(usize, Number)>,
    is_reachable: bool,
    edges: Vec<Vec<Edge>>,
    /// The time of each rollback and its target, ascending in both. One that a later rollback
    /// goes below is dropped, so the first after an edge is the deepest since that edge.
    rollbacks: Vec<(usize, Point)>,
    time: usize,
    /// Those that are reachable.
    loops: Vec<Option<OpenLoop>>,
}

struct OpenLoop {
    start: usize,
    /// The registers that may count its rounds, with their values at the start of one.
    counters: Vec<(Reg, Number)>,
}

/// What a stretch of code may change.
#[derive(Default)]
struct Clobbers {
    /// Each assigned register, with how far the assignment keeps the collection in it.
    registers: Vec<(Reg, Keeps)>,
    epochs: Vec<Epoch>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Keeps {
    Nothing,
    Sides,
    Len,
}

impl Pass<'_> {
    fn here(&self) -> Point {
        Point { mark: self.known.mark(), position: self.out.len() }
    }

    fn emit(&mut self, inst: Inst) {
        // A retain cannot be cancelled across code that may free its value, or look at its count.
        if !inst.op.is_pure()
            && !matches!(inst.op, Op::Retain | Op::Store(_) | Op::SetGlobal(_) | Op::Assume(_))
            && !matches!(inst.op, Op::Check(..) | Op::Checked(..))
            && !matches!(inst.op, Op::Append(_) | Op::Reshape(_) | Op::Changed { .. })
            || inst.op == Op::IsShared
        {
            self.retained.clear();
        }
        self.is_reachable = inst.op.falls_through();
        self.out.push(Some(inst));
    }

    /// The epochs that an operation ends.
    fn ended_epochs(&self, op: Op) -> impl Iterator<Item = Epoch> + use<> {
        let ended = match op {
            Op::Store(field) => [Some(Epoch::ItemsOf(field.region())), None, None],
            Op::DropFirst(_) => [Some(Epoch::Items), None, None],
            Op::SetGlobal(_) => [Some(Epoch::Globals), None, None],
            Op::Retain => [Some(Epoch::Sharing), None, None],
            Op::Call(..) => [Epoch::Items, Epoch::Globals, Epoch::Sharing].map(Some),
            Op::Native(number, _) => {
                let native = &self.program.natives[number as usize];
                [
                    native.may_move_items().then_some(Epoch::Items),
                    native.may_share().then_some(Epoch::Sharing),
                    None,
                ]
            }
            _ => [None; 3],
        };
        ended.into_iter().flatten()
    }

    fn clobbers<'i>(&self, code: impl Iterator<Item = &'i Inst>) -> Clobbers {
        let mut clobbers = Clobbers::default();
        for inst in code {
            let keeps = match inst.op {
                Op::Unshare(_) | Op::Changed { keeps_len: true } => Keeps::Len,
                Op::Changed { .. } => Keeps::Sides,
                _ => Keeps::Nothing,
            };
            clobbers.registers.extend(
                inst.outs
                    .iter()
                    .filter(|&&reg| self.known.held(reg).is_some())
                    .map(|&reg| (reg, keeps)),
            );
            clobbers.epochs.extend(self.ended_epochs(inst.op));
        }
        clobbers.epochs.sort_unstable();
        clobbers.epochs.dedup();
        clobbers.registers.sort_unstable();
        clobbers.registers.dedup_by_key(|assignment| assignment.0);
        clobbers
    }

    fn invalidate(&mut self, clobbers: &Clobbers) {
        clobbers.epochs.iter().for_each(|&epoch| self.known.end_epoch(epoch));
        for &(reg, keeps) in &clobbers.registers {
            let new = match self.known.held(reg) {
                Some(old) if keeps > Keeps::Nothing => {
                    let new = self.known.successor(old, keeps == Keeps::Len);
                    if self.known.is_unshared(old) {
                        self.known.learn_unshared(new);
                    }
                    new
                }
                _ => self.known.fresh(),
            };
            self.known.assign(reg, new);
        }
    }

    fn loop_start(&mut self, header: &Inst, body: &[Inst]) {
        if !self.is_reachable {
            return self.loops.push(None);
        }
        let start = self.out.len();
        let clobbers = self.clobbers(body.iter());
        self.emit(header.clone());
        self.invalidate(&clobbers);
        let held = |&(reg, _): &(Reg, Keeps)| Some((reg, self.known.held(reg)?));
        // A list that grows while it is walked bounds nothing.
        let grows = body.iter().any(|inst| matches!(inst.op, Op::Append(_)));
        let counters = clobbers.registers.iter().filter(|_| !grows).filter_map(held).collect();
        self.loops.push(Some(OpenLoop { start, counters }));
    }

    /// Whether every round uses a register as an index, and moves it by the same step. Every
    /// index that is used is in range, so there are then no more rounds than items.
    fn walks_collection(&self, &(reg, first): &(Reg, Number)) -> bool {
        let step = self.known.held(reg).and_then(|last| self.known.stepped(last));
        step.is_some_and(|(from, step)| from == first && step != 0)
            && self.known.knows(Fact::Indexes(first))
    }

    fn loop_end(&mut self, end: &Inst) {
        match self.loops.pop().flatten() {
            Some(open) if self.is_reachable => {
                if open.counters.iter().any(|counter| self.walks_collection(counter)) {
                    self.out[open.start] =
                        Some(Inst::new(Op::LoopStart { is_bounded: true }, &[], &[]));
                }
                self.emit(end.clone());
            }
            // It never goes round.
            Some(OpenLoop { start, .. }) => self.out[start] = None,
            None => {}
        }
    }

    fn edge(&mut self, label: Label, holds: Option<(Test, Number, Number)>) {
        self.time += 1;
        let edge = Edge { from: self.here(), time: self.time, holds };
        self.edges[label as usize].push(edge);
    }

    /// What is known at a label is what was known where all the ways to it parted.
    fn label(&mut self, label: Label) {
        let edges = std::mem::take(&mut self.edges[label as usize]);
        let still_known = |edge: &Edge| {
            let later = self.rollbacks.partition_point(|rollback| rollback.0 < edge.time);
            self.rollbacks.get(later).map_or(edge.from, |rollback| rollback.1.min(edge.from))
        };
        let Some(common) = edges.iter().map(still_known).min() else { return };
        let only =
            (edges.len() == 1 && !self.is_reachable && common == edges[0].from).then(|| edges[0]);
        if only.is_some()
            && common.position + 1 == self.out.len()
            && matches!(self.out[common.position], Some(Inst { op: Op::Jump(_), .. }))
        {
            self.out.pop();
            self.is_reachable = true;
            return;
        }
        self.known.roll_back_to(common.mark);
        self.rollbacks.truncate(self.rollbacks.partition_point(|rollback| rollback.1 < common));
        self.rollbacks.push((self.time, common));
        match only {
            Some(Edge { holds: Some((test, a, b)), .. }) => self.known.assume(test, a, b),
            Some(_) => {}
            None => self.invalidate(&self.clobbers(self.out[common.position..].iter().flatten())),
        }
        self.emit(Inst::new(Op::Label(label), &[], &[]));
    }

    /// The best way to read a value that `written` is known to hold.
    fn best(&self, number: Number, written: Operand) -> Operand {
        self.known.operand(number).unwrap_or(written)
    }

    fn instruction(&mut self, inst: &Inst) {
        let mut numbers = smallvec::SmallVec::<[Number; 4]>::new();
        for &arg in &inst.args {
            numbers.push(self.known.number(arg));
        }
        let mut inst = Inst::new(inst.op, &inst.outs, &inst.args);
        inst.args.iter_mut().zip(&numbers).for_each(|(arg, &it)| *arg = self.best(it, *arg));
        let argument = |index: usize| numbers.get(index).copied().unwrap_or(NONE);
        let (a, b) = (argument(0), argument(1));
        if matches!(inst.op, Op::Load(_) | Op::Store(_)) {
            self.known.learn_index(b);
        }
        match inst.op {
            Op::Jump(label) => self.edge(label, None),
            Op::Branch(..) | Op::Check(..) => return self.test(inst, a, b),
            Op::Assume(test) => {
                self.known.assume(test, a, b);
                // A size that is a number already at hand need never be loaded.
                if let (Test::Equal, Some(size @ (Op::Size(_), _))) =
                    (test, self.known.values[a as usize].formula)
                {
                    self.known.formulas.insert(size, b);
                }
            }
            Op::Copy
            | Op::Unary(_)
            | Op::Binary(_)
            | Op::Checked(..)
            | Op::Compare(_)
            | Op::Select
            | Op::Cell
            | Op::RingIndex
            | Op::GetConstant(_) => {
                return self.calculation(inst.outs[0], (inst.op, [a, b, argument(2)]));
            }
            Op::Size(Size::Len) | Op::Load(_)
                if let Some(value) = self.of_constant(inst.op, a, b) =>
            {
                let value = self.known.constant(value);
                return self.copy(inst.outs[0], value);
            }
            Op::Size(_) | Op::Load(_) | Op::GetGlobal(_) => {
                let formula = self.stored(inst.op, a, b);
                let result = self.known.result_of(formula);
                return self.define(result, formula, inst);
            }
            Op::IsShared | Op::Unshare(_) if self.known.is_unshared(a) => {
                let result = if inst.op == Op::IsShared { self.known.constant(0) } else { a };
                return self.copy(inst.outs[0], result);
            }
            Op::Unshare(_) | Op::Changed { .. } => {
                inst.args[0] = inst.outs[0].into();
                let result = self.known.successor(a, inst.op != Op::Changed { keeps_len: false });
                self.known.learn_unshared(result);
                self.known.assign(inst.outs[0], result);
            }
            Op::Release
                if let Some(at) = self.retained.iter().rposition(|retain| retain.1 == a) =>
            {
                let (position, _) = self.retained.remove(at);
                self.out[position] = None;
                return;
            }
            _ => self.effect(&inst, &numbers),
        }
        self.emit(inst);
    }

    /// The length or an item of one of the program's constants, which a write would copy first.
    fn of_constant(&self, op: Op, list: Number, index: Number) -> Option<i64> {
        let (Op::GetConstant(number), _) = self.known.values[list as usize].formula? else {
            return None;
        };
        let (item, slots) = &self.program.constants[number as usize];
        let stride = self.program.layouts[*item].slots;
        let Op::Load(field) = op else { return Some((slots.len() / stride) as i64) };
        let index = usize::try_from(self.known.bounds(index).constant()?).ok()?;
        Some(slots.chunks(stride).nth(index)?[field.offset as usize])
    }

    /// The formula of something read from memory.
    fn stored(&self, op: Op, a: Number, b: Number) -> Formula {
        let arguments = match op {
            Op::Size(Size::Len) => [self.known.values[a as usize].len_of, NONE, NONE],
            Op::Size(_) => [self.known.values[a as usize].sides_of, NONE, NONE],
            // Numbers ascend, so this is whichever of the two began last.
            Op::Load(field) => [
                a,
                b,
                self.known
                    .epoch(Epoch::Items)
                    .max(self.known.epoch(Epoch::ItemsOf(field.region()))),
            ],
            _ => [self.known.epoch(Epoch::Globals), NONE, NONE],
        };
        (op, arguments)
    }

    fn remember(&mut self, op: Op, a: Number, b: Number, value: Number) {
        let formula = self.stored(op, a, b);
        self.known.formulas.insert(formula, value);
    }

    fn effect(&mut self, inst: &Inst, arguments: &[Number]) {
        self.ended_epochs(inst.op).for_each(|epoch| self.known.end_epoch(epoch));
        let mut result = NONE;
        for &out in &inst.outs {
            result = self.known.fresh();
            self.known.assign(out, result);
        }
        match inst.op {
            Op::Store(field) => {
                self.remember(Op::Load(field), arguments[0], arguments[1], arguments[2])
            }
            Op::SetGlobal(slot) => self.remember(Op::GetGlobal(slot), NONE, NONE, arguments[0]),
            Op::NewList(..) => {
                self.remember(Op::Size(Size::Len), result, NONE, arguments[1]);
                self.known.learn_unshared(result);
            }
            Op::Native(number, _)
                if matches!(
                    self.program.natives[number as usize],
                    Native::Filled(_) | Native::FilledBytes(_) | Native::Extend(_)
                ) =>
            {
                self.known.learn_unshared(result)
            }
            Op::Native(number, _)
                if let Native::Read(plan) = &self.program.natives[number as usize]
                    && let ShapeKind::Int(Allowed::Among(list)) = plan.shape.kind
                    && let Some((Op::GetConstant(list), _)) =
                        self.known.values[arguments[list] as usize].formula =>
            {
                let bounds = Interval::around(&self.program.constants[list as usize].1);
                self.known.narrow(result, bounds.unwrap_or(Interval::ANY));
            }
            Op::Reshape(_) => {
                self.remember(Op::Size(Size::Height), result, NONE, arguments[1]);
                self.remember(Op::Size(Size::Width), result, NONE, arguments[2]);
                self.known.values[result as usize].len_of =
                    self.known.values[arguments[0] as usize].len_of;
                arguments[1..].iter().for_each(|&side| self.known.narrow(side, Interval::SIZE));
                self.known.learn_unshared(result);
            }
            Op::Retain => {
                self.retained.retain(|retain| retain.0 + RETAIN_WINDOW > self.out.len());
                self.retained.push((self.out.len(), arguments[0]));
            }
            _ => {}
        }
    }

    fn calculation(&mut self, out: Reg, mut formula: Formula) {
        loop {
            match self.known.simpler(formula) {
                Some(Simpler::Value(value)) => return self.copy(out, value),
                Some(Simpler::Formula(simpler)) => formula = simpler,
                None => break,
            }
        }
        let (op, numbers) = formula;
        let name = match op {
            Op::Checked(operator, _) => {
                unchecked(operator).map_or(Op::Checked(operator, 0), Op::Binary)
            }
            op => op,
        };
        let result = self.known.result_of((name, numbers));
        let args = numbers
            .iter()
            .filter(|&&it| it != NONE)
            .filter_map(|&number| self.known.operand(number))
            .collect();
        self.define(result, formula, Inst { op, outs: [out][..].into(), args });
    }

    /// Emits an instruction unless its result is at hand.
    fn define(&mut self, result: Number, formula: Formula, inst: Inst) {
        self.known.bound_result(result, formula);
        if self.known.operand(result).is_some() && !matches!(inst.op, Op::Checked(..)) {
            return self.copy(inst.outs[0], result);
        }
        self.known.assign(inst.outs[0], result);
        self.emit(inst);
    }

    /// Of a value that is at hand.
    fn copy(&mut self, out: Reg, value: Number) {
        let Some(source) =
            self.known.operand(value).filter(|_| self.known.held(out) != Some(value))
        else {
            return;
        };
        let was_variable = self.known.held(out).is_some();
        self.known.assign(out, value);
        // If later code reads the variable and not the temporary, the two can become one.
        let is_just_computed = self.out.iter().rev().take(4).flatten().any(|it| {
            it.outs.len() == 1 && Operand::Reg(it.outs[0]) == source && it.op != Op::Copy
        });
        if was_variable && is_just_computed {
            self.known.move_home(value, out);
        }
        self.emit(Inst::new(Op::Copy, &[out], &[source]));
    }

    fn test(&mut self, mut inst: Inst, a: Number, b: Number) {
        let (Op::Branch(test, _) | Op::Check(test, _)) = inst.op else { return };
        let (test, a, b) = self.known.direct_test(test, a, b).unwrap_or((test, a, b));
        (inst.args[0], inst.args[1]) = (self.best(a, inst.args[0]), self.best(b, inst.args[1]));
        match (inst.op, self.known.decide(test, a, b)) {
            (Op::Branch(..), Some(false)) | (Op::Check(..), Some(true)) => {}
            (Op::Branch(_, label), Some(true)) => {
                self.instruction(&Inst::new(Op::Jump(label), &[], &[]))
            }
            (Op::Check(_, site), Some(false)) => {
                self.emit(Inst::new(Op::Fail(site), &[], &inst.args[2..]))
            }
            (Op::Branch(_, label), None) => {
                self.edge(label, Some((test, a, b)));
                self.emit(Inst { op: Op::Branch(test, label), ..inst });
                self.known.assume(test.negated(), a, b);
            }
            (Op::Check(_, site), None) => {
                self.emit(Inst { op: Op::Check(test, site), ..inst });
                self.known.assume(test, a, b);
            }
            _ => {}
        }
    }
}
