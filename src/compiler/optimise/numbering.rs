//! One forward pass that folds constants, reuses values, and drops the checks, counts and
//! branches whose outcome is known.

use sim_ir::native::Native;
use sim_ir::{Function, Inst, Label, Op, Operand, Program, Reg, Size, Test};

use super::intervals::Interval;
use super::knowledge::{Era, Fact, Formula, Knowledge, NONE, Number};
use super::simplify::{Simpler, unchecked};

/// How far back a release looks for the retain that it undoes.
const COUNT_WINDOW: usize = 32;

pub(super) fn number_values(function: &mut Function, program: &Program) {
    let (partners, input) = (function.loop_partners(), std::mem::take(&mut function.code));
    let mut pass = Pass {
        program,
        known: Knowledge::new(function.registers),
        out: Vec::with_capacity(input.len()),
        retained: Vec::new(),
        is_reachable: true,
        edges: vec![Vec::new(); function.labels as usize],
        retreats: Vec::new(),
        time: 0,
        loops: Vec::new(),
    };
    for (at, inst) in input.iter().enumerate() {
        match inst.op {
            Op::Label(label) => pass.label(label),
            Op::LoopStart => pass.loop_start(&input[at..partners[at]]),
            Op::LoopEnd(_) => pass.loop_end(inst),
            _ if pass.is_reachable => pass.instruction(inst),
            _ => {}
        }
    }
    function.code = pass.out.into_iter().flatten().collect();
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
    /// With gaps where an instruction has been taken back.
    out: Vec<Option<Inst>>,
    /// The recent retains that nothing has observed: their positions and values.
    retained: Vec<(usize, Number)>,
    is_reachable: bool,
    edges: Vec<Vec<Edge>>,
    /// When the log was cut, and to where; only cuts that no later one goes below.
    retreats: Vec<(usize, Point)>,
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
struct Damage {
    /// Each assigned register, with how far the assignment keeps the collection in it.
    registers: Vec<(Reg, Keeps)>,
    eras: [bool; 3],
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Keeps {
    Nothing,
    Sides,
    Len,
}

const ERAS: [Era; 3] = [Era::Items, Era::Globals, Era::Sharing];

impl Pass<'_> {
    fn here(&self) -> Point {
        Point { mark: self.known.mark(), position: self.out.len() }
    }

    fn emit(&mut self, inst: Inst) {
        // A release needs the counts before it: it may free what else keeps their values alive.
        if !inst.op.is_pure()
            && !matches!(inst.op, Op::Retain | Op::Store(_) | Op::SetGlobal(_) | Op::Assume(_))
            || inst.op == Op::IsShared
        {
            self.retained.clear();
        }
        self.is_reachable = inst.op.falls_through();
        self.out.push(Some(inst));
    }

    /// Which of [`ERAS`] an operation ends.
    fn ends(&self, op: Op) -> [bool; 3] {
        match op {
            Op::Store(_) | Op::DropFirst(_) => [true, false, false],
            Op::SetGlobal(_) => [false, true, false],
            Op::Retain => [false, false, true],
            Op::Call(..) => [true; 3],
            Op::Native(number, _) => {
                let native = &self.program.natives[number as usize];
                [native.may_move_items(), false, native.may_share()]
            }
            _ => [false; 3],
        }
    }

    fn damage<'i>(&self, code: impl Iterator<Item = &'i Inst>) -> Damage {
        let mut damage = Damage::default();
        for inst in code {
            let keeps = match inst.op {
                Op::Unshare(_) | Op::Changed { keeps_len: true } => Keeps::Len,
                Op::Changed { .. } => Keeps::Sides,
                _ => Keeps::Nothing,
            };
            damage.registers.extend(
                inst.outs
                    .iter()
                    .filter(|&&reg| self.known.held(reg).is_some())
                    .map(|&reg| (reg, keeps)),
            );
            damage
                .eras
                .iter_mut()
                .zip(self.ends(inst.op))
                .for_each(|(damaged, ends)| *damaged |= ends);
        }
        damage.registers.sort_unstable();
        damage.registers.dedup_by_key(|assignment| assignment.0);
        damage
    }

    fn suffer(&mut self, damage: &Damage) {
        ERAS.into_iter()
            .zip(damage.eras)
            .filter(|pair| pair.1)
            .for_each(|(era, _)| self.known.end_era(era));
        for &(reg, keeps) in &damage.registers {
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

    fn loop_start(&mut self, body: &[Inst]) {
        if !self.is_reachable {
            return self.loops.push(None);
        }
        let (start, damage) = (self.out.len(), self.damage(body.iter()));
        self.emit(Inst::new(Op::LoopStart, &[], &[]));
        self.suffer(&damage);
        let held = |&(reg, _): &(Reg, Keeps)| Some((reg, self.known.held(reg)?));
        // A list that grows while it is walked bounds nothing.
        let grows = body.iter().any(|inst| matches!(inst.op, Op::Append(_)));
        let counters = damage.registers.iter().filter(|_| !grows).filter_map(held).collect();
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
                let is_marked = matches!(self.out.last(), Some(Some(Inst { op: Op::Bounded, .. })));
                if !is_marked && open.counters.iter().any(|counter| self.walks_collection(counter))
                {
                    self.emit(Inst::new(Op::Bounded, &[], &[]));
                }
                self.emit(end.clone());
            }
            Some(OpenLoop { start, .. }) => {
                // It never goes round, and its bound says nothing of the loop around it.
                self.out[start] = None;
                self.out[start..]
                    .iter_mut()
                    .for_each(|inst| _ = inst.take_if(|inst| inst.op == Op::Bounded));
            }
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
            let later = self.retreats.partition_point(|retreat| retreat.0 < edge.time);
            self.retreats.get(later).map_or(edge.from, |retreat| retreat.1.min(edge.from))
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
        self.known.forget_since(common.mark);
        self.retreats.truncate(self.retreats.partition_point(|retreat| retreat.1 < common));
        self.retreats.push((self.time, common));
        match only {
            Some(edge) => {
                edge.holds.into_iter().for_each(|(test, a, b)| self.known.assume(test, a, b))
            }
            None => self.suffer(&self.damage(self.out[common.position..].iter().flatten())),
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
            | Op::RingPlace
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
            Op::Load(_) => [a, b, self.known.era(Era::Items)],
            _ => [self.known.era(Era::Globals), NONE, NONE],
        };
        (op, arguments)
    }

    fn remember(&mut self, op: Op, a: Number, b: Number, value: Number) {
        let formula = self.stored(op, a, b);
        self.known.formulas.insert(formula, value);
    }

    fn effect(&mut self, inst: &Inst, arguments: &[Number]) {
        ERAS.into_iter()
            .zip(self.ends(inst.op))
            .filter(|pair| pair.1)
            .for_each(|(era, _)| self.known.end_era(era));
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
                if matches!(self.program.natives[number as usize], Native::Filled(_)) =>
            {
                self.known.learn_unshared(result)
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
                self.retained.retain(|retain| retain.0 + COUNT_WINDOW > self.out.len());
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
