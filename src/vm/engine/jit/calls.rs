//! Calls in Cranelift's IR: of a program's functions, of natives, and of helpers.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I64};
use cranelift_codegen::ir::{FuncRef, InstBuilder, Value};
use cranelift_module::{FuncId, Module};
use sim_ir::native::Native;
use sim_ir::{Inst, Op, Reg, SiteId, Test};

use super::helpers;
use super::memory::TRUSTED;
use super::rotations::inline_stride;
use super::translate::Translator;
use crate::heap::Heap;

impl Translator<'_, '_, '_> {
    pub fn any_call(&mut self, inst: &Inst, args: &[Value]) {
        match inst.op {
            Op::Native(number, site)
                if let native @ (Native::Find | Native::FindOrAdd(_)) =
                    &self.run.program.natives[number as usize] =>
            {
                let stride = match native {
                    Native::FindOrAdd(entry) => Some(self.run.program.layouts[*entry].slots),
                    _ => None,
                };
                let results = self.look_up(args[0], &args[1..], stride, site);
                inst.outs.iter().zip(results).for_each(|(&out, value)| self.set(out, value));
            }
            Op::Native(_, site)
                if let Some(stride) = inline_stride(inst, self.run.program)
                    && let Some(&args) = args.as_array() =>
            {
                self.rotate_run(inst, stride, args, site)
            }
            Op::Native(number, site) => {
                let native = &self.run.program.natives[number as usize];
                let done = match native {
                    Native::Read(plan) => self.try_prepared_read(plan, inst),
                    _ => None,
                };
                let helper = match native {
                    Native::Read(_) => helpers::read,
                    Native::Write(_) => helpers::write,
                    _ => helpers::native,
                };
                let native = std::ptr::from_ref(native);
                let buffer = self.spill(args, inst.outs.len());
                let [native, results, arguments, site] =
                    [native.expose_provenance(), inst.outs.len(), args.len(), site as usize]
                        .map(|it| self.int(it as i64));
                let status =
                    self.helper(helper as *const (), &[native, buffer, results, arguments, site]);
                self.stop_if_stopped(status);
                if let Some(done) = done {
                    self.go_on_in(done);
                }
                self.take_results(&inst.outs);
            }
            Op::Call(number, site) => {
                let buffer = self.spill(args, 0);
                self.call(number, site, buffer);
                self.take_results(&inst.outs);
            }
            op => unreachable!("{op:?} is no call"),
        }
    }

    /// Pieces of compiled code are mapped one by one, and may lie more than 2 GiB apart. Only a
    /// function's call of itself is sure to reach with a relative address.
    pub fn far_function(&mut self, id: FuncId) -> FuncRef {
        let function = self.compiler.module.declare_func_in_func(id, self.builder.func);
        self.builder.func.dfg.ext_funcs[function].colocated = false;
        function
    }

    /// Not zero if the run is to stop.
    pub fn interrupt(&mut self) -> Value {
        let flag = self.run_field(helpers::INTERRUPT);
        self.builder.ins().atomic_load(I8, TRUSTED, flag)
    }

    /// Stores values in the scratch buffer, from slot `first` on, and gives the buffer's address.
    pub fn spill(&mut self, values: &[Value], first: usize) -> Value {
        for (slot, &value) in (first as i32..).zip(values) {
            self.builder.ins().stack_store(I64, value, self.scratch, 8 * slot);
        }
        self.builder.ins().stack_addr(I64, self.scratch, 0)
    }

    fn take_results(&mut self, outs: &[Reg]) {
        for (slot, &out) in (0..).zip(outs) {
            let value = self.builder.ins().stack_load(I64, I64, self.scratch, 8 * slot);
            self.set(out, value);
        }
    }

    /// Makes the checks of `Run::enter` at once, and leaves it to that to tell them apart.
    fn call(&mut self, number: u32, site: SiteId, buffer: Value) {
        let interpret = |this: &mut Self| {
            let number = this.int(number.into());
            let site = this.int(site.into());
            let status = this.helper(helpers::interpret as *const (), &[number, buffer, site]);
            this.stop_if_stopped(status);
        };
        let Some(callee) = self.compiler.callee(self.run, number) else { return interpret(self) };
        let frame_bytes = self.run.bytecode[number as usize].frame_bytes() as i64;
        let slow = self.cold_block();
        let done = self.builder.create_block();
        let is_raised = self.interrupt();
        let floor = self.run_field(helpers::STACK_FLOOR);
        let [calls, bytes] = self.budgets(-1, -frame_bytes);
        let left = self.builder.ins().bor(calls.2, bytes.2);
        let is_spent = self.builder.ins().icmp_imm_s(IntCC::SignedLessThan, left, 0);
        for obstacle in [is_raised, is_spent, self.test(Test::Below, buffer, floor)] {
            let next = self.builder.create_block();
            self.builder.ins().brif(obstacle, slow, &[], next, &[]);
            self.switch_to(next);
        }
        self.store_budgets([calls, bytes]);
        let callee = if Some(number) == self.whole_function {
            self.compiler.module.declare_func_in_func(callee, self.builder.func)
        } else {
            self.far_function(callee)
        };
        let run = self.run_pointer();
        let call = self.builder.ins().call(callee, &[run, buffer]);
        let status = self.builder.inst_results(call)[0];
        self.leave_if(status, |this| this.stop_with(helpers::unwind as *const (), site));
        let refunded = self.budgets(1, frame_bytes);
        self.store_budgets(refunded);
        self.builder.ins().jump(done, &[]);
        self.switch_to(slow);
        interpret(self);
        self.go_on_in(done);
    }

    /// The calls and the bytes that are left, changed by these amounts: base, offset and value.
    fn budgets(&mut self, calls: i64, bytes: i64) -> [(Value, i32, Value); 2] {
        [
            (self.run_pointer(), helpers::CALLS_LEFT, calls),
            (self.run_field(helpers::HEAP), Heap::BYTES_LEFT, bytes),
        ]
        .map(|(base, offset, change)| {
            let left = self.builder.ins().load(I64, TRUSTED, base, offset);
            (base, offset, self.builder.ins().iadd_imm_s(left, change))
        })
    }

    fn store_budgets(&mut self, budgets: [(Value, i32, Value); 2]) {
        for (base, offset, value) in budgets {
            self.builder.ins().store(TRUSTED, value, base, offset);
        }
    }

    /// Calls a function of `helpers` on a path that is seldom taken.
    pub fn rare_helper(&mut self, address: *const (), arguments: &[Value]) -> Value {
        let Some(trampoline) = self.compiler.trampoline(address, 1 + arguments.len()) else {
            return self.helper(address, arguments);
        };
        let run = self.run_pointer();
        let buffer = self.spill(&[&[run], arguments].concat(), 0);
        let callee = self.far_function(trampoline);
        self.builder.ins().call(callee, &[buffer]);
        self.builder.ins().stack_load(I64, I64, self.scratch, 0)
    }

    /// Calls a function of `helpers` with the run and these.
    pub fn helper(&mut self, address: *const (), arguments: &[Value]) -> Value {
        let count = arguments.len() + 1;
        let signature = *self
            .signatures
            .entry(count)
            .or_insert_with(|| self.builder.import_signature(self.compiler.signature(count)));
        let target = self.int(address.expose_provenance() as i64);
        let arguments = [&[self.run_pointer()], arguments].concat();
        let call = self.builder.ins().call_indirect(signature, target, &arguments);
        self.builder.inst_results(call)[0]
    }
}
