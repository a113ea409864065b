//! Cranelift's module: compiling a function or a loop, with the functions that it calls.

use std::mem::ManuallyDrop;

use cranelift_codegen::Context;
use cranelift_codegen::ir::{AbiParam, InstBuilder, Signature, types};
use cranelift_codegen::isa::CallConv;
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{FuncId, Module, default_libcall_names};
use hashbrown::HashMap;
use sim_ir::layout::Slot;

use super::Entry;
use super::constants::Constants;
use super::cost::is_affordable;
use super::memory::TRUSTED;
use super::translate::{Region, translate};
use crate::engine::Run;
use crate::input::FastPath;

pub(super) struct Compiler {
    pub module: ManuallyDrop<JITModule>,
    /// Those that are too costly to compile have no id.
    functions: HashMap<u32, Option<FuncId>>,
    /// Declared, and not yet defined.
    waiting: Vec<(FuncId, u32)>,
    /// Gives a helper a way in that preserves every register, by the helper's address.
    trampolines: HashMap<usize, FuncId>,
    /// Compiled code has their addresses.
    #[expect(clippy::vec_box)]
    pub fast_paths: Vec<Box<FastPath<'static>>>,
    is_broken: bool,
}

impl Compiler {
    pub fn new() -> Option<Self> {
        #[cfg(target_os = "macos")]
        if !may_generate_code() {
            return None;
        }
        let mut flags = settings::builder();
        let verifies = if cfg!(debug_assertions) { "true" } else { "false" };
        let chosen = [
            // The IR is already optimised, and Cranelift's own pass would move values back into loops.
            ("opt_level", "none"),
            ("enable_verifier", verifies),
            ("enable_probestack", "true"),
            ("probestack_strategy", "inline"),
            ("unwind_info", "false"),
        ];
        chosen.into_iter().try_for_each(|(name, value)| flags.set(name, value)).ok()?;
        let isa = cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()?;
        (isa.pointer_bits() == 64 && cfg!(target_endian = "little")).then(|| Self {
            module: ManuallyDrop::new(JITModule::new(JITBuilder::with_isa(
                isa,
                default_libcall_names(),
            ))),
            functions: HashMap::new(),
            waiting: Vec::new(),
            trampolines: HashMap::new(),
            fast_paths: Vec::new(),
            is_broken: false,
        })
    }

    pub fn signature(&self, parameters: usize) -> Signature {
        let mut signature = self.module.make_signature();
        signature.params = vec![AbiParam::new(types::I64); parameters];
        signature.returns = vec![AbiParam::new(types::I64)];
        signature
    }

    fn declare(&mut self) -> Option<FuncId> {
        let signature = self.signature(2);
        self.module.declare_anonymous_function(&signature).ok()
    }

    pub fn function(&mut self, run: &Run, number: u32) -> Option<Entry> {
        let id = self.callee(run, number)?;
        self.finish(run, id)
    }

    /// With the interpreter's frame, for the constants in it.
    pub unsafe fn hot_loop(
        &mut self,
        run: &Run,
        function: u32,
        number: u32,
        frame: Option<*const Slot>,
    ) -> Option<(Entry, Constants)> {
        let start = run.bytecode[function as usize].loops[number as usize];
        let code = &run.program.functions[function as usize];
        let positions = start..code.loop_partners()[start] + 1;
        let allocation = &run.bytecode[function as usize].allocation;
        if !is_affordable(code, allocation, positions.clone()) {
            return None;
        }
        let id = self.declare()?;
        let constants = frame
            .map(|frame| Constants::of(code, allocation, positions.clone(), frame))
            .unwrap_or_default();
        self.define(run, id, Region { function, hot_loop: Some(positions), constants: &constants });
        Some((self.finish(run, id)?, constants))
    }

    /// A function that compiled code can call, unless it is too large.
    pub fn callee(&mut self, run: &Run, number: u32) -> Option<FuncId> {
        if let Some(&known) = self.functions.get(&number) {
            return known;
        }
        let function = &run.program.functions[number as usize];
        let allocation = &run.bytecode[number as usize].allocation;
        let id = is_affordable(function, allocation, 0..function.code.len())
            .then(|| self.declare())
            .flatten();
        self.functions.insert(number, id);
        self.waiting.extend(id.map(|id| (id, number)));
        id
    }

    /// Calling a rare helper through this costs the code around the call no registers. It takes
    /// the address of the helper's arguments, and leaves the result there.
    pub fn trampoline(&mut self, helper: *const (), arguments: usize) -> Option<FuncId> {
        let address = helper.expose_provenance();
        if let Some(&id) = self.trampolines.get(&address) {
            return Some(id);
        }
        let mut context = self.module.make_context();
        context.func.signature =
            Signature { params: self.signature(1).params, ..Signature::new(CallConv::PreserveAll) };
        let id = self.module.declare_anonymous_function(&context.func.signature).ok()?;
        let mut scratch = FunctionBuilderContext::new();
        let mut builder = FunctionBuilder::new(&mut context.func, &mut scratch);
        let block = builder.create_block();
        builder.append_block_params_for_function_params(block);
        builder.switch_to_block(block);
        let buffer = builder.block_params(block)[0];
        let signature = builder.import_signature(self.signature(arguments));
        let arguments: Vec<_> = (0..arguments as i32)
            .map(|slot| builder.ins().load(types::I64, TRUSTED, buffer, 8 * slot))
            .collect();
        let target = builder.ins().iconst(types::I64, address as i64);
        let call = builder.ins().call_indirect(signature, target, &arguments);
        let answer = builder.inst_results(call)[0];
        builder.ins().store(TRUSTED, answer, buffer, 0);
        builder.ins().return_(&[]);
        builder.seal_all_blocks();
        builder.finalize(self.module.target_config());
        self.commit(id, &mut context);
        self.trampolines.insert(address, id);
        Some(id)
    }

    fn define(&mut self, run: &Run, id: FuncId, region: Region) {
        let mut context = self.module.make_context();
        context.func.signature = self.signature(2);
        translate(self, run, &region, &mut context.func);
        self.commit(id, &mut context);
    }

    fn commit(&mut self, id: FuncId, context: &mut Context) {
        let outcome = self.module.define_function(id, context);
        debug_assert!(outcome.is_ok(), "{outcome:?}\n{}", context.func);
        self.is_broken |= outcome.is_err();
    }

    /// If the system refuses executable memory, or the run is interrupted, the interpreter goes on.
    fn finish(&mut self, run: &Run, id: FuncId) -> Option<Entry> {
        while let Some((id, function)) = self.waiting.pop() {
            self.define(
                run,
                id,
                Region { function, hot_loop: None, constants: &Constants::default() },
            );
            run.runtime.heap.interrupt.check().ok()?;
        }
        self.is_broken = self.is_broken || self.module.finalize_definitions().is_err();
        // SAFETY: the function was defined with the signature of an `Entry`.
        (!self.is_broken).then(|| unsafe {
            std::mem::transmute::<*const u8, Entry>(self.module.get_finalized_function(id))
        })
    }
}

/// macOS kills a binary with the hardened runtime that runs code of its own making, unless it is
/// entitled to. Such a binary is refused `MAP_JIT` too, and that is harmless to ask for.
#[cfg(target_os = "macos")]
fn may_generate_code() -> bool {
    const BYTES: usize = 1;
    let access = libc::PROT_READ | libc::PROT_WRITE | libc::PROT_EXEC;
    let kind = libc::MAP_PRIVATE | libc::MAP_ANON | libc::MAP_JIT;
    // SAFETY: it maps a new page, and unmaps only that.
    unsafe {
        let page = libc::mmap(std::ptr::null_mut(), BYTES, access, kind, -1, 0);
        page != libc::MAP_FAILED && libc::munmap(page, BYTES) == 0
    }
}

impl Drop for Compiler {
    fn drop(&mut self) {
        // SAFETY: the entries are dropped along with this, and none of them is running.
        unsafe { ManuallyDrop::take(&mut self.module).free_memory() };
    }
}
