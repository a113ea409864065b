//! One round of a loop as it is when nothing unusual happens, and the guards that say when that is.
//!
//! Many values of a round are known from its start: they never change, or move by a fixed step.
//! The guards compute those for the coming round. A test of such a value is left out of the round,
//! and the guards make it instead, and count for how many rounds it will go on holding.

use hashbrown::{HashMap, HashSet};
use sim_ir::{
    Binary, Function, Inst, Label, Op, Operand, Operator, Program, Reg, Region, Size, Test,
};

use super::constants::constant_lists;

/// The most rounds that guards vouch for: few enough to need no poll, and to overflow nothing.
const MAX_ROUNDS: i64 = 1 << 16;
const MAX_STEP: i64 = 1 << 20;
/// The sum of two ints that start within this of 0 cannot overflow in so many rounds.
const SMALL: i64 = 1 << 60;

/// How a whole function assigns its registers, apart from unsharing them.
pub(super) struct Definitions {
    counts: Vec<u32>,
    unshared: HashSet<Reg>,
    /// Those that hold one of the program's constants, whose items never change.
    constants: HashMap<Reg, u32>,
}

impl Definitions {
    pub fn of(function: &Function) -> Self {
        let mut counts = vec![0; function.registers as usize];
        counts[..function.parameters.len()].fill(1);
        let mut unshared = HashSet::new();
        for inst in &function.code {
            match inst.op {
                Op::Unshare(_) => _ = unshared.insert(inst.outs[0]),
                _ => inst.outs.iter().for_each(|&out| counts[out as usize] += 1),
            }
        }
        Self { counts, unshared, constants: constant_lists(function) }
    }

    fn is_single(&self, reg: Reg) -> bool {
        self.counts[reg as usize] == 1
    }
}

pub(super) struct Speculation {
    /// They jump to the label that was given unless the round may run.
    pub guards: Vec<Inst>,
    /// With the labels of the original.
    pub round: Vec<Inst>,
    /// A counter, and the value at which the guards no longer hold.
    pub limit: Option<(Reg, Operand)>,
    /// How many instructions of the original the round does without.
    pub saved: usize,
}

/// For a loop with no loop or call in it. New registers come from `function`.
pub(super) fn speculate(
    body: &[Inst],
    otherwise: Label,
    definitions: &Definitions,
    function: &mut Function,
    program: &Program,
) -> Option<Speculation> {
    let facts = Facts::of(body, definitions, program);
    // Nothing is taken to be written until a scan finds that it is.
    let mut written = HashSet::new();
    loop {
        let known_written = written.len();
        let mut scan = Scan {
            facts: &facts,
            function,
            written: &mut written,
            otherwise,
            values: HashMap::new(),
            computed: HashMap::new(),
            guards: Vec::new(),
            rounds: None,
        };
        let speculation = scan.round(body);
        if written.len() == known_written {
            return speculation;
        }
    }
}

/// What can be seen of a loop at a glance.
struct Facts<'a> {
    definitions: &'a Definitions,
    /// For each register that it assigns, the most that an assignment does.
    changes: HashMap<Reg, Change>,
    /// Those that every round moves by one step.
    counters: Vec<(Reg, i64)>,
    indexes: HashSet<Operand>,
    labels: HashSet<Label>,
    may_share: bool,
    may_move_items: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Change {
    Unshares,
    Resizes,
    Replaces,
}

impl<'a> Facts<'a> {
    fn of(body: &[Inst], definitions: &'a Definitions, program: &Program) -> Self {
        let mut facts = Self {
            definitions,
            changes: HashMap::new(),
            counters: Vec::new(),
            indexes: HashSet::new(),
            labels: body.iter().filter_map(Inst::label).collect(),
            may_share: false,
            may_move_items: false,
        };
        let mut repeated = HashSet::new();
        // A jump to one of these passes over the instruction at hand.
        let mut awaited = HashSet::new();
        for (at, inst) in body.iter().enumerate() {
            let mut change = Change::Replaces;
            match inst.op {
                Op::Unshare(_) => change = Change::Unshares,
                Op::Changed { .. } => change = Change::Resizes,
                Op::Load(_) | Op::Store(_) => _ = facts.indexes.insert(inst.args[1]),
                Op::Check(Test::Below, _) => _ = facts.indexes.insert(inst.args[0]),
                Op::Retain => facts.may_share = true,
                Op::Native(number, _) => {
                    facts.may_share |= program.natives[number as usize].may_share();
                    facts.may_move_items |= program.natives[number as usize].may_move_items();
                }
                Op::Label(label) => _ = awaited.remove(&label),
                op => awaited.extend(op.target().filter(|it| facts.labels.contains(it))),
            }
            for &out in &inst.outs {
                if let Some(earlier) = facts.changes.insert(out, change) {
                    facts.changes.insert(out, earlier.max(change));
                    repeated.insert(out);
                }
            }
            if awaited.is_empty() {
                facts.counters.extend(counter(inst, &body[..at], definitions));
            }
        }
        facts.counters.retain(|counter| !repeated.contains(&counter.0));
        facts.indexes.retain(|index| index.reg().is_some());
        facts
    }

    /// The counter that tells how many rounds have run.
    fn clock(&self) -> Option<(Reg, i64)> {
        self.counters.iter().copied().find(|counter| counter.1.abs() == 1)
    }
}

/// The register and the step, if this ends `i = i + step`.
fn counter(inst: &Inst, before: &[Inst], definitions: &Definitions) -> Option<(Reg, i64)> {
    let sum = match inst.op {
        Op::Copy => {
            let source = inst.args[0].reg().filter(|&it| definitions.is_single(it))?;
            before.iter().find(|it| it.outs[..] == [source])?
        }
        _ => inst,
    };
    let &[Operand::Reg(from), Operand::Const(step)] = &sum.args[..] else { return None };
    let step = match sum.op {
        _ if !(-MAX_STEP..=MAX_STEP).contains(&step) => return None,
        Op::Binary(Binary::Add) | Op::Checked(Operator::Add, _) => step,
        Op::Binary(Binary::Subtract) | Op::Checked(Operator::Subtract, _) => -step,
        _ => return None,
    };
    (from == inst.outs[0] && step != 0).then_some((from, step))
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Memory {
    Items(Region),
    Global(u32),
}

/// A value in the coming round, and what each round adds to it.
#[derive(Clone, Copy)]
struct Linear {
    first: Operand,
    step: i64,
}

struct Scan<'a> {
    facts: &'a Facts<'a>,
    function: &'a mut Function,
    written: &'a mut HashSet<Memory>,
    otherwise: Label,
    values: HashMap<Reg, Linear>,
    /// What the guards have computed or tested.
    computed: HashMap<(Op, Vec<Operand>), Operand>,
    guards: Vec<Inst>,
    /// For how many rounds the tests so far hold.
    rounds: Option<Operand>,
}

impl Scan<'_> {
    fn round(&mut self, body: &[Inst]) -> Option<Speculation> {
        for &(reg, step) in &self.facts.counters {
            self.values.insert(reg, Linear { first: reg.into(), step });
        }
        let mut round = Vec::new();
        let mut saved = 0;
        let mut reached = HashSet::new();
        let mut is_reachable = true;
        for (at, inst) in body.iter().enumerate() {
            if let Op::Label(label) = inst.op {
                is_reachable |= reached.contains(&label);
            }
            if !is_reachable {
                continue;
            }
            let skips_cold_code = body.get(at + 1).is_some_and(|next| next.op == Op::Cold);
            let simpler = self.simpler(inst, skips_cold_code);
            saved += usize::from(simpler.is_some() && inst.op != Op::Copy);
            let Some(mut inst) = simpler.unwrap_or_else(|| Some(inst.clone())) else { continue };
            match inst.op {
                Op::Store(field) => _ = self.written.insert(Memory::Items(field.region())),
                Op::SetGlobal(slot) => _ = self.written.insert(Memory::Global(slot)),
                _ => {}
            }
            if !matches!(inst.op, Op::Unshare(_) | Op::Changed { .. }) {
                inst.args.iter_mut().for_each(|arg| *arg = self.fixed(*arg).unwrap_or(*arg));
            }
            reached.extend(inst.op.target());
            is_reachable = inst.op.falls_through();
            round.push(inst);
        }
        let limit = self.limit();
        is_reachable.then(|| Speculation {
            guards: std::mem::take(&mut self.guards),
            round,
            limit,
            saved,
        })
    }

    fn limit(&mut self) -> Option<(Reg, Operand)> {
        let (clock, step) = self.facts.clock()?;
        let rounds = self.rounds?;
        self.guard(Test::Greater, rounds, Operand::Const(0));
        let toward = if step > 0 { Binary::Add } else { Binary::Subtract };
        Some((clock, self.binary(toward, clock.into(), rounds)))
    }

    fn linear(&self, operand: Operand) -> Option<Linear> {
        let fixed = Some(Linear { first: operand, step: 0 });
        let Operand::Reg(reg) = operand else { return fixed };
        match self.facts.changes.get(&reg) {
            None => fixed,
            Some(Change::Unshares) if !self.facts.may_share => fixed,
            _ => self.values.get(&reg).copied(),
        }
    }

    /// The same in every round.
    fn fixed(&self, operand: Operand) -> Option<Operand> {
        self.linear(operand).filter(|it| it.step == 0).map(|it| it.first)
    }

    /// What the round has in an instruction's place, if that is something else or nothing.
    fn simpler(&mut self, inst: &Inst, skips_cold_code: bool) -> Option<Option<Inst>> {
        let all_fixed: Option<Vec<_>> = inst.args.iter().map(|&arg| self.fixed(arg)).collect();
        match (inst.op, all_fixed.as_deref()) {
            (Op::Check(test, _), _) => {
                self.require(test, inst.args[0], inst.args[1]).map(|()| None)
            }
            (Op::Branch(test, label), _) => {
                let is_taken = self.predict(inst, test, label, skips_cold_code)?;
                self.require(test.is(is_taken), inst.args[0], inst.args[1])?;
                Some(is_taken.then(|| Inst::new(Op::Jump(label), &[], &[])))
            }
            (Op::Unshare(_), _) if !self.facts.may_share => {
                let is_kept = self.facts.changes[&inst.outs[0]] < Change::Replaces;
                let collection = self.fixed(inst.args[0]).or(is_kept.then_some(inst.args[0]))?;
                let is_shared = self.compute(Op::IsShared, &[collection]);
                self.guard(Test::Equal, is_shared, Operand::Const(0));
                Some(None)
            }
            // What has been unshared is written back, and here that is what was read.
            (Op::Store(field), Some(&[collection, index, value])) => {
                self.is_result(Op::Load(field), &[collection, index], value).then_some(None)
            }
            (Op::SetGlobal(slot), Some(&[value])) => {
                self.is_result(Op::GetGlobal(slot), &[], value).then_some(None)
            }
            _ if !self.is_tracked(inst) => None,
            (op, Some(args)) if self.may_hoist(op, args) => {
                if let Op::Load(_) = op {
                    let len = self.compute(Op::Size(Size::Len), &args[..1]);
                    self.guard(Test::Below, args[1], len);
                }
                let first = self.compute(op, args);
                self.values.insert(inst.outs[0], Linear { first, step: 0 });
                Some(Some(Inst::new(Op::Copy, &inst.outs, &[first])))
            }
            _ => self.arithmetic(inst).map(Some),
        }
    }

    /// Whether its one result stays in that register wherever it is read later in the round.
    fn is_tracked(&self, inst: &Inst) -> bool {
        let &[out] = &inst.outs[..] else { return false };
        self.facts.counters.iter().any(|counter| counter.0 == out)
            || self.facts.definitions.is_single(out)
                && !(self.facts.may_share && self.facts.definitions.unshared.contains(&out))
    }

    fn may_hoist(&self, op: Op, args: &[Operand]) -> bool {
        match op {
            Op::Load(field) => {
                args[0].reg().is_some_and(|it| self.facts.definitions.constants.contains_key(&it))
                    || !self.facts.may_move_items
                        && !self.written.contains(&Memory::Items(field.region()))
            }
            Op::GetGlobal(slot) => !self.written.contains(&Memory::Global(slot)),
            _ => op.is_movable(),
        }
    }

    fn is_result(&self, op: Op, args: &[Operand], value: Operand) -> bool {
        self.computed.get(&(op, args.to_vec())) == Some(&value)
    }

    /// Follows a sum of linear values, and gives it unchecked if it was checked.
    fn arithmetic(&mut self, inst: &Inst) -> Option<Inst> {
        let operation = match inst.op {
            Op::Copy => {
                self.values.insert(inst.outs[0], self.linear(inst.args[0])?);
                return None;
            }
            Op::Binary(Binary::Add) | Op::Checked(Operator::Add, _) => Binary::Add,
            Op::Binary(Binary::Subtract) | Op::Checked(Operator::Subtract, _) => Binary::Subtract,
            _ => return None,
        };
        let a = self.linear(inst.args[0])?;
        let b = self.linear(inst.args[1])?;
        let step = operation.apply(a.step, b.step);
        let is_checked = matches!(inst.op, Op::Checked(..));
        let first = self.binary(operation, a.first, b.first);
        if step.abs() <= MAX_STEP {
            self.values.insert(inst.outs[0], Linear { first, step });
        }
        if !is_checked || self.facts.clock().is_none() && (a.step, b.step) != (0, 0) {
            return None;
        }
        self.require_small(a);
        self.require_small(b);
        Some(Inst::new(Op::Binary(operation), &inst.outs, &inst.args))
    }

    /// Whether a branch is mostly taken, if it is one that leaves the loop or keeps an index in range.
    fn predict(&self, inst: &Inst, test: Test, label: Label, skips_cold: bool) -> Option<bool> {
        let is_moving = inst.args.iter().any(|&arg| self.fixed(arg).is_none());
        let is_of_index = inst.args.iter().any(|arg| self.facts.indexes.contains(arg));
        match test {
            _ if !self.facts.labels.contains(&label) => Some(false),
            _ if skips_cold => Some(true),
            Test::Below | Test::NotBelow => Some(test == Test::Below),
            Test::Equal | Test::NotEqual => {
                (is_of_index && is_moving).then_some(test == Test::NotEqual)
            }
            _ => is_of_index.then_some(false),
        }
    }

    /// Has the guards see to it that a test holds in every round, if they can.
    fn require(&mut self, test: Test, a: Operand, b: Operand) -> Option<()> {
        let a = self.linear(a)?;
        let b = self.linear(b)?;
        let (test, moving, bound) = match (a.step, b.step) {
            (0, 0) => {
                self.guard(test, a.first, b.first);
                return Some(());
            }
            (1 | -1, 0) => (test, a, b.first),
            (0, 1 | -1) => (test.mirrored()?, b, a.first),
            _ => return None,
        };
        self.facts.clock()?;
        let rises = moving.step > 0;
        let test = match test {
            Test::Equal | Test::NotBelow => return None,
            Test::NotEqual if rises && bound != Operand::Const(0) => Test::Less,
            Test::NotEqual => Test::Greater,
            test => test,
        };
        self.guard(test, moving.first, bound);
        let (low, high) = match (test, rises) {
            (Test::Below | Test::Less | Test::LessOrEqual, true) => (moving.first, bound),
            (Test::Below, false) => (Operand::Const(-1), moving.first),
            (Test::Greater | Test::GreaterOrEqual, false) => (bound, moving.first),
            _ => {
                self.require_small(moving);
                return Some(());
            }
        };
        // A distance that overflows is not positive, and so lets no round run.
        let distance = self.binary(Binary::Subtract, high, low);
        let is_inclusive = matches!(test, Test::LessOrEqual | Test::GreaterOrEqual);
        let rounds = self.binary(Binary::Add, distance, Operand::Const(is_inclusive.into()));
        self.limit_rounds(rounds);
        Some(())
    }

    fn require_small(&mut self, value: Linear) {
        let shifted = self.binary(Binary::Add, value.first, Operand::Const(SMALL));
        self.guard(Test::Below, shifted, Operand::Const(2 * SMALL));
        if value.step != 0 {
            self.limit_rounds(Operand::Const(MAX_ROUNDS));
        }
    }

    fn limit_rounds(&mut self, rounds: Operand) {
        let so_far = self.rounds.unwrap_or(Operand::Const(MAX_ROUNDS));
        self.rounds = Some(self.binary(Binary::Min, so_far, rounds));
    }

    fn binary(&mut self, operation: Binary, a: Operand, b: Operand) -> Operand {
        match (operation, b) {
            (Binary::Add | Binary::Subtract, Operand::Const(0)) => a,
            _ => self.compute(Op::Binary(operation), &[a, b]),
        }
    }

    fn compute(&mut self, op: Op, args: &[Operand]) -> Operand {
        if op == Op::Copy {
            return args[0];
        }
        if let Some(constant) = sim_ir::arithmetic::fold(op, |index| args[index].constant()) {
            return Operand::Const(constant);
        }
        *self.computed.entry((op, args.to_vec())).or_insert_with(|| {
            let out = self.function.new_register();
            self.guards.push(Inst::new(op, &[out], args));
            out.into()
        })
    }

    fn guard(&mut self, test: Test, a: Operand, b: Operand) {
        let op = Op::Branch(test.negated(), self.otherwise);
        let is_certain = a.constant().zip(b.constant()).is_some_and(|(a, b)| test.holds(a, b));
        if !is_certain && self.computed.insert((op, vec![a, b]), a).is_none() {
            self.guards.push(Inst::new(op, &[], &[a, b]));
        }
    }
}
