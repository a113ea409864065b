//! From the IR to Cranelift's: registers, control flow and calls.
//!
//! Nothing unwinds. A failure is noted in the run, and `STOPPED` goes back through every caller.

use std::ops::Range;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{
    self as clif, Block, InstBuilder, InstructionData, Opcode, SigRef, StackSlot, StackSlotData,
    StackSlotKind, Value,
};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Variable};
use cranelift_module::Module;
use hashbrown::{HashMap, HashSet};
use sim_ir::{Function, Inst, Label, Op, Operand, Program, Reg, SiteId, Test};

use super::compiler::Compiler;
use super::constants::{Constants, constant_lists};
use super::isolation::Surroundings;
use super::memory::TRUSTED;
use super::polling::{MAX_UNPOLLED_WORK, work};
use super::versioning::version_loops;
use super::{STOPPED, helpers};
use crate::engine::Run;
use crate::engine::allocation::Allocation;

/// Of those that take them from the scratch buffer, with the run.
const MAX_HELPER_ARGUMENTS: usize = 6;

/// A function, or one loop of it by its positions in the code.
pub(super) struct Region<'a> {
    pub function: u32,
    pub hot_loop: Option<Range<usize>>,
    pub constants: &'a Constants,
}

#[derive(Clone, Copy)]
pub(super) enum Register {
    /// Assigned once, before all of its uses.
    Fixed(Option<Value>),
    Changing(Variable),
}

struct OpenLoop<'a> {
    round: Block,
    /// Repeated at the bottom, before the jump to the next round.
    test: Option<&'a Inst>,
    is_bounded: bool,
    /// About how many simple instructions a round takes at most.
    work: usize,
    surroundings: Option<Surroundings>,
}

pub(super) struct Translator<'a, 'm, 'io> {
    pub builder: FunctionBuilder<'a>,
    pub compiler: &'a mut Compiler,
    pub run: &'a Run<'m, 'io>,
    /// Its number, unless this is only a loop.
    pub whole_function: Option<u32>,
    /// Holds the pointer to the run and then copies of these fields of it, so that they need no
    /// register.
    pub context: StackSlot,
    pub copied_fields: &'static [i32],
    buffer: Value,

    pub data_pointers: Vec<(Reg, Variable)>,
    /// A collection and an index, with that item's address, during a run of loads and stores.
    pub last_item: Option<([Value; 2], Value)>,
    /// Collections with their data pointers, during a run of arithmetic, checks, loads and stores.
    pub recent_data: Vec<(Value, Value)>,
    pub non_indexes: HashSet<Reg>,
    pub constant_lists: HashMap<Reg, u32>,
    pub registers: HashMap<Reg, Register>,
    pub labels: HashMap<Label, Block>,

    loops: Vec<OpenLoop<'a>>,
    /// For the arguments and results of calls, and the values of failures.
    pub scratch: StackSlot,
    pub signatures: HashMap<usize, SigRef>,
    stopped: Block,
    /// Takes a site and a number of values in `scratch`.
    failed: Block,
}

pub(super) fn translate(
    compiler: &mut Compiler,
    run: &Run,
    region: &Region,
    out: &mut clif::Function,
) {
    let function = &run.program.functions[region.function as usize];
    let code = &specialised(function, region, run.program)[..];
    let config = compiler.module.target_config();
    let mut context = FunctionBuilderContext::new();
    let mut builder = FunctionBuilder::new(out, &mut context);
    let entry = builder.create_block();
    let stopped = builder.create_block();
    let failed = builder.create_block();
    builder.append_block_params_for_function_params(entry);
    builder.append_block_param(failed, I64);
    builder.append_block_param(failed, I64);
    builder.switch_to_block(entry);
    builder.seal_block(entry);
    let slots = code.iter().map(|inst| inst.args.len() + inst.outs.len()).max().unwrap_or(0);
    let mut stack_slot = |slots: usize| {
        let kind = StackSlotKind::ExplicitSlot;
        builder.create_sized_stack_slot(StackSlotData::new(kind, 8 * slots as u32, 3))
    };
    let scratch = stack_slot(slots.max(MAX_HELPER_ARGUMENTS));
    let has_loops = code.iter().any(|inst| inst.op.is_loop_start());
    let copied_fields = if has_loops { &[helpers::INTERRUPT, helpers::HEAP][..] } else { &[] };
    let context = stack_slot(1 + copied_fields.len());
    let run_pointer = builder.block_params(entry)[0];
    builder.ins().stack_store(I64, run_pointer, context, 0);
    for (slot, &field) in (1..).zip(copied_fields) {
        let value = builder.ins().load(I64, TRUSTED, run_pointer, field);
        builder.ins().stack_store(I64, value, context, 8 * slot);
    }
    let mut this = Translator {
        context,
        copied_fields,
        buffer: builder.block_params(entry)[1],
        scratch,
        builder,
        compiler,
        run,
        whole_function: region.hot_loop.is_none().then_some(region.function),
        data_pointers: Vec::new(),
        last_item: None,
        recent_data: Vec::new(),
        non_indexes: non_indexes(code),
        constant_lists: constant_lists(function),
        registers: HashMap::new(),
        labels: HashMap::new(),
        loops: Vec::new(),
        signatures: HashMap::new(),
        stopped,
        failed,
    };
    match &region.hot_loop {
        Some(span) => this.hot_loop(code, span, &run.bytecode[region.function as usize].allocation),
        None => {
            let parameters: Vec<(Reg, u32)> =
                (0..function.parameters.len() as Reg).map(|reg| (reg, reg)).collect();
            this.body(code, &parameters, &[]);
        }
    }
    this.failure_blocks();
    this.builder.finalize(config);
}

/// The code of a region, with its constants put in and its loops versioned.
fn specialised(function: &Function, region: &Region, program: &Program) -> Vec<Inst> {
    let mut function = function.clone();
    let positions = region.hot_loop.clone().unwrap_or(0..function.code.len());
    let positions = version_loops(&mut function, positions, program);
    debug_assert_eq!(program.verify_function(&function), Ok(()));
    let mut code: Vec<_> = function.code.drain(positions).collect();
    for arg in code.iter_mut().flat_map(|inst| &mut inst.args) {
        *arg = arg.reg().and_then(|it| region.constants.value_of(it)).map_or(*arg, Operand::Const);
    }
    code
}

/// The registers that are read as something other than the index of an item.
fn non_indexes(code: &[Inst]) -> HashSet<Reg> {
    let mut registers = HashSet::new();
    for inst in code {
        let index = matches!(inst.op, Op::Load(_) | Op::Store(_)).then_some(1);
        let others = inst.args.iter().enumerate().filter(|arg| Some(arg.0) != index);
        registers.extend(others.filter_map(|arg| arg.1.reg()));
    }
    registers
}

/// How many loops are around each label.
fn label_depths(code: &[Inst]) -> HashMap<Label, usize> {
    let mut depths = HashMap::new();
    let mut depth = 0;
    for inst in code {
        match inst.op {
            Op::LoopStart { .. } => depth += 1,
            Op::LoopEnd(_) => depth -= 1,
            Op::Label(label) => _ = depths.insert(label, depth),
            _ => {}
        }
    }
    depths
}

/// Whether the code ends by loading an item and unsharing it, and the next instruction stores it
/// back where it came from.
fn is_item_in_place(code: &[Inst], next: Option<&Inst>) -> bool {
    let ([.., load, unshare], Some(store)) = (code, next) else { return false };
    matches!((load.op, store.op), (Op::Load(from), Op::Store(to)) if from == to)
        && load.outs == unshare.outs
        && store.args[..] == [load.args[0], load.args[1], unshare.args[0]]
}

impl<'a> Translator<'a, '_, '_> {
    /// Takes over from the interpreter at the loop's start, and hands back at any way out.
    fn hot_loop(&mut self, code: &'a [Inst], span: &Range<usize>, allocation: &Allocation) {
        let slots_of = |regs: &mut dyn Iterator<Item = Reg>,
                        matters: &dyn Fn((u32, u32)) -> bool| {
            let mut chosen: Vec<(Reg, u32)> = regs
                .filter(|&reg| allocation.lives.get(reg as usize).copied().is_some_and(matters))
                .map(|reg| (reg, allocation.slots[reg as usize]))
                .collect();
            chosen.sort_unstable();
            chosen.dedup();
            chosen
        };
        let incoming = slots_of(&mut code.iter().flat_map(Inst::mentioned), &|life| {
            life.0 as usize <= span.start
        });
        let outgoing =
            slots_of(&mut code.iter().flat_map(|inst| inst.outs.iter().copied()), &|life| {
                life.1 as usize > span.end
            });
        self.body(code, &incoming, &outgoing);
        let mut exits: Vec<(Label, Block)> = self.labels.drain().collect();
        exits.sort_unstable();
        for (label, block) in exits {
            self.switch_to(block);
            for &(reg, slot) in &outgoing {
                let value = self.get(reg.into());
                self.builder.ins().store(TRUSTED, value, self.buffer, 8 * slot as i32);
            }
            self.give(label.into());
        }
    }

    /// `incoming` registers start with these slots of the buffer; `outgoing` ones are read later.
    fn body(&mut self, code: &'a [Inst], incoming: &[(Reg, u32)], outgoing: &[(Reg, u32)]) {
        for reg in incoming
            .iter()
            .chain(outgoing)
            .map(|it| it.0)
            .chain(code.iter().flat_map(|inst| inst.outs.iter().copied()))
        {
            let register = match self.registers.get(&reg) {
                None => Register::Fixed(None),
                Some(Register::Fixed(_)) => Register::Changing(self.builder.declare_var(I64)),
                Some(&known) => known,
            };
            self.registers.insert(reg, register);
        }
        for &(reg, slot) in incoming {
            let value = self.builder.ins().load(I64, TRUSTED, self.buffer, 8 * slot as i32);
            self.set(reg, value);
        }
        let depths = label_depths(code);
        let mut rest = code;
        let mut falls_through = true;
        while let Some(inst) = rest.split_off_first() {
            if let Some(innermost) = self.loops.last_mut() {
                innermost.work += work(inst, self.run.program);
            }
            if !matches!(inst.op, Op::Load(_) | Op::Store(_)) {
                self.last_item = None;
            }
            let is_plain = inst.op.is_pure() && !matches!(inst.op, Op::Changed { .. });
            if !is_plain && !matches!(inst.op, Op::Store(_) | Op::Check(..) | Op::Checked(..)) {
                self.recent_data.clear();
            }
            match inst.op {
                Op::Label(label) => {
                    let block =
                        self.labels.remove(&label).unwrap_or_else(|| self.builder.create_block());
                    if falls_through {
                        self.builder.ins().jump(block, &[]);
                    }
                    self.switch_to(block);
                }
                Op::LoopStart { is_bounded } => {
                    // Testing at the bottom saves a jump a round.
                    let leaves =
                        |label| depths.get(&label).is_none_or(|&depth| depth <= self.loops.len());
                    let test = rest
                        .first()
                        .filter(|next| matches!(next.op, Op::Branch(_, label) if leaves(label)));
                    rest = &rest[usize::from(test.is_some())..];
                    if let Some(test) = test {
                        self.instruction(test);
                    }
                    let end = rest
                        .iter()
                        .position(|inst| matches!(inst.op, Op::LoopStart { .. } | Op::LoopEnd(_)));
                    let mut surroundings = None;
                    if let Some(end) = end.filter(|&end| !rest[end].op.is_loop_start()) {
                        let at = code.len() - rest.len();
                        surroundings =
                            self.isolate(&code[at - usize::from(test.is_some())..at + end]);
                        self.hold_data_pointers(&rest[..end]);
                    }
                    let round = self.builder.create_block();
                    self.builder.ins().jump(round, &[]);
                    self.builder.switch_to_block(round);
                    self.loops.push(OpenLoop { round, test, is_bounded, work: 0, surroundings });
                }
                Op::Unshare(site)
                    if is_item_in_place(&code[..code.len() - rest.len()], rest.first()) =>
                {
                    self.unshare_item(inst.outs[0], site, &rest[0]);
                    self.last_item = None;
                    self.recent_data.clear();
                    rest = &rest[1..];
                }
                _ => self.instruction(inst),
            }
            falls_through = inst.op.falls_through();
        }
    }

    pub fn get(&mut self, operand: Operand) -> Value {
        match operand.reg().and_then(|reg| self.registers.get(&reg)) {
            Some(&Register::Fixed(Some(value))) => value,
            Some(&Register::Changing(variable)) => self.builder.use_var(variable),
            _ => self.int(
                operand
                    .constant()
                    .unwrap_or_else(|| unreachable!("{operand:?} is read before it is assigned")),
            ),
        }
    }

    pub fn set(&mut self, reg: Reg, value: Value) {
        match self.registers.get(&reg) {
            Some(&Register::Changing(variable)) => self.builder.def_var(variable, value),
            _ => _ = self.registers.insert(reg, Register::Fixed(Some(value))),
        }
    }

    pub fn int(&mut self, value: i64) -> Value {
        self.builder.ins().iconst(I64, value)
    }

    fn give(&mut self, status: i64) {
        let status = self.int(status);
        self.builder.ins().return_(&[status]);
    }

    /// The comparison that a bool was made from, if it was, since that can join a branch or a select.
    pub fn condition(&mut self, value: Value) -> Value {
        let graph = &self.builder.func.dfg;
        match graph.value_def(value).inst().map(|inst| graph.insts[inst]) {
            Some(InstructionData::Unary { opcode: Opcode::Uextend, arg }) => arg,
            _ => value,
        }
    }

    /// To a block that nothing more will jump to. Saying so lets a register be traced to the
    /// instruction that computed it.
    pub fn switch_to(&mut self, block: Block) {
        self.builder.switch_to_block(block);
        self.builder.seal_block(block);
    }

    pub fn go_on_in(&mut self, block: Block) {
        self.builder.ins().jump(block, &[]);
        self.switch_to(block);
    }

    pub fn label(&mut self, label: Label) -> Block {
        *self.labels.entry(label).or_insert_with(|| self.builder.create_block())
    }

    pub fn test(&mut self, test: Test, a: Value, b: Value) -> Value {
        let condition = match test {
            Test::Equal => IntCC::Equal,
            Test::NotEqual => IntCC::NotEqual,
            Test::Less => IntCC::SignedLessThan,
            Test::LessOrEqual => IntCC::SignedLessThanOrEqual,
            Test::Greater => IntCC::SignedGreaterThan,
            Test::GreaterOrEqual => IntCC::SignedGreaterThanOrEqual,
            Test::Below => IntCC::UnsignedLessThan,
            Test::NotBelow => IntCC::UnsignedGreaterThanOrEqual,
        };
        self.builder.ins().icmp(condition, a, b)
    }

    fn instruction(&mut self, inst: &'a Inst) {
        let args: smallvec::SmallVec<[Value; 4]> =
            inst.args.iter().map(|&arg| self.get(arg)).collect();
        match inst.op {
            Op::Jump(label) => {
                let block = self.label(label);
                self.builder.ins().jump(block, &[]);
            }
            Op::Branch(test, label) => {
                let block = self.label(label);
                let next = self.next_block();
                let (condition, yes, no) = match (test, inst.args[1]) {
                    (Test::NotEqual, Operand::Const(0)) => (self.condition(args[0]), block, next),
                    (Test::Equal, Operand::Const(0)) => (self.condition(args[0]), next, block),
                    _ => (self.test(test, args[0], args[1]), block, next),
                };
                self.builder.ins().brif(condition, yes, &[], no, &[]);
                self.switch_to(next);
            }
            Op::LoopEnd(site) => {
                let Some(OpenLoop { round, test, is_bounded, work, surroundings }) =
                    self.loops.pop()
                else {
                    return;
                };
                if !is_bounded || work > MAX_UNPOLLED_WORK {
                    let is_raised = self.interrupt();
                    self.leave_if(is_raised, |this| {
                        this.stop_with(helpers::interrupted as *const (), site)
                    });
                }
                if let Some(test) = test {
                    self.instruction(test);
                }
                self.builder.ins().jump(round, &[]);
                self.builder.seal_block(round);
                self.data_pointers.clear();
                if let Some(surroundings) = surroundings {
                    self.rejoin(surroundings);
                }
            }
            Op::Check(test, site) => {
                let fails = self.test(test.negated(), args[0], args[1]);
                self.leave_if(fails, |this| this.fail(site, &args[2..]));
            }

            Op::Cold => {
                let cold = self.cold_block();
                self.go_on_in(cold);
            }
            Op::Fail(site) => {
                let cold = self.cold_block();
                self.go_on_in(cold);
                self.fail(site, &args);
            }
            Op::Return => {
                for (offset, &value) in (0..).step_by(8).zip(&args) {
                    self.builder.ins().store(TRUSTED, value, self.buffer, offset);
                }
                self.give(0);
            }
            Op::Native(..) | Op::Call(..) => self.any_call(inst, &args),
            _ => {
                let result = self.operation(inst, &args);
                inst.outs.iter().zip(result).for_each(|(&out, value)| self.set(out, value));
            }
        }
    }

    pub fn cold_block(&mut self) -> Block {
        let block = self.builder.create_block();
        self.builder.set_cold_block(block);
        block
    }

    /// A block that is as cold as the current one.
    pub fn next_block(&mut self) -> Block {
        let is_cold = self
            .builder
            .current_block()
            .is_some_and(|block| self.builder.func.layout.is_cold(block));
        if is_cold { self.cold_block() } else { self.builder.create_block() }
    }

    pub fn go_on_if(&mut self, condition: Value, otherwise: Block) {
        let next = self.next_block();
        self.builder.ins().brif(condition, next, &[], otherwise, &[]);
        self.switch_to(next);
    }

    /// `leave` ends the block that it is given.
    pub fn leave_if(&mut self, condition: Value, leave: impl FnOnce(&mut Self)) {
        let exit = self.cold_block();
        let next = self.next_block();
        self.builder.ins().brif(condition, exit, &[], next, &[]);
        self.switch_to(exit);
        leave(self);
        self.switch_to(next);
    }

    pub fn stop_if_stopped(&mut self, status: Value) {
        let is_stopped = self.builder.ins().icmp_imm_s(IntCC::Equal, status, STOPPED);
        self.leave_if(is_stopped, |this| _ = this.builder.ins().jump(this.stopped, &[]));
    }

    /// Through a helper that takes the site.
    pub fn stop_with(&mut self, helper: *const (), site: SiteId) {
        let site = self.int(site.into());
        self.helper(helper, &[site]);
        self.builder.ins().jump(self.stopped, &[]);
    }

    pub fn fail(&mut self, site: SiteId, values: &[Value]) {
        self.spill(values, 0);
        let arguments = [self.int(site.into()).into(), self.int(values.len() as i64).into()];
        self.builder.ins().jump(self.failed, &arguments);
    }

    fn failure_blocks(&mut self) {
        let &[site, count] = self.builder.block_params(self.failed) else { return };
        self.builder.set_cold_block(self.failed);
        self.builder.set_cold_block(self.stopped);
        self.switch_to(self.failed);
        let values = self.spill(&[], 0);
        self.helper(helpers::fail as *const (), &[site, values, count]);
        self.go_on_in(self.stopped);
        self.give(STOPPED);
    }
}
