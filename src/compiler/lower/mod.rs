//! From the typed tree to the IR. Built-ins, lambdas and small functions are inlined here, lists
//! that are only walked are never built, and reference counting is made explicit.

mod budget;
mod builder;
mod bulk;
mod calls;
mod changes;
mod conditions;
mod emit;
mod expressions;
mod frames;
mod layouts;
mod lifetimes;
mod loops;
mod ownership;
mod places;
mod primitives;
mod selections;
mod sequences;
mod small_lists;
mod statements;
mod unrolling;
mod variables;
mod verbs;
mod walks;
mod windows;

use hashbrown::HashMap;
use sim_ir::layout::{LayoutId, Layouts, Slot};
use sim_ir::{self as ir, Op, Operand, Operands};

pub(crate) use self::budget::TooLarge;
use self::builder::Builder;
use self::expressions::Destination;
use self::frames::{Binding, Exit, Frame};
use self::ownership::{Cleanup, Value};
use crate::check::tree::{self, Expr, ExprKind, FunctionId, VariableId};
use crate::check::types::Type;
use crate::plan::{self, Plan};

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// For the REPL: every top-level variable lives in the runtime's globals and outlasts the run,
    /// and the top level returns its value.
    pub keeps_globals: bool,
    /// For a trace: the program's own functions are never inlined.
    pub trace: bool,
    /// For an export: the IR says which variable each register stands for.
    pub keeps_names: bool,
    /// For an export, whose runtime has nothing narrower than a slot.
    pub keeps_cells_wide: bool,
    /// For a long export: no code is repeated for the sake of speed.
    pub is_compact: bool,
    /// For tests, which compare the usual code with this: the program's own code borrows nothing,
    /// builds every list that it may and calls every function, and nothing is unrolled.
    pub without_shortcuts: bool,
    /// For tests too.
    pub is_unoptimised: bool,
}

impl Options {
    /// A trace shows each name and call as it is written.
    pub(crate) fn is_planned(self) -> bool {
        !self.trace && !self.without_shortcuts
    }
}

/// Where values lie. The REPL carries this from entry to entry, so that its globals stay valid.
#[derive(Clone, Debug, Default)]
pub struct Storage {
    pub layouts: Layouts,
    /// The top-level variables that live in the runtime's globals.
    pub globals: HashMap<VariableId, ir::Global>,
    pub global_slots: usize,
}

impl Storage {
    /// In the order of their slots.
    pub fn sorted_globals(&self) -> Vec<ir::Global> {
        let mut globals: Vec<_> = self.globals.values().copied().collect();
        globals.sort_unstable_by_key(|global| global.slot);
        globals
    }
}

pub(crate) fn lower(
    program: &tree::Program,
    main: &Expr,
    options: Options,
    storage: &mut Storage,
) -> Result<ir::Program, TooLarge> {
    let rewritten = options.is_planned().then(|| plan::rewritten(program, main, options));
    let (program, main) = rewritten.as_ref().map_or((program, main), |it| (&it.0, &it.1));
    let inherited = storage.sorted_globals();
    let mut lowerer = Lowerer {
        program,
        options,
        storage: std::mem::take(storage),
        out: ir::Program::default(),
        layouts: HashMap::new(),
        plan: Plan::new(program, main, options),
        numbers: vec![None; program.functions.len()],
        constants: HashMap::new(),
        called: Vec::new(),
        code: Builder::default(),
        frames: Vec::new(),
        frame: 0,
        cleanups: Vec::new(),
        floor: 0,
        top_level: HashMap::new(),
    };
    lowerer.main(main);
    while let Some(&id) = lowerer.called.get(lowerer.out.functions.len() - 1) {
        lowerer.function(id);
    }
    *storage = lowerer.storage;
    lowerer.code.budget.check()?;

    let mut named: Vec<_> = storage.globals.iter().filter(|_| options.keeps_names).collect();
    named.sort_unstable_by_key(|(_, global)| global.slot);
    let global_names = named.iter().map(|(id, _)| program.variables[**id].name.clone()).collect();

    let mut constants: Vec<_> = lowerer.constants.into_iter().collect();
    constants.sort_unstable_by_key(|constant| constant.1);
    Ok(ir::Program {
        constants: constants.into_iter().map(|constant| constant.0).collect(),
        layouts: storage.layouts.clone(),
        globals: storage.sorted_globals(),
        global_names,
        inherited,
        global_slots: storage.global_slots,
        ..lowerer.out
    })
}

struct Lowerer<'a> {
    program: &'a tree::Program,
    options: Options,
    storage: Storage,
    out: ir::Program,
    layouts: HashMap<Type, LayoutId>,
    plan: Plan,
    /// Each called function's number in the IR.
    numbers: Vec<Option<u32>>,
    /// Each with its number, so that equal ones are one to the optimiser too.
    constants: HashMap<(LayoutId, Vec<Slot>), u32>,
    /// The functions that are really called, in the order of the IR's after the top level.
    called: Vec<FunctionId>,
    code: Builder,
    frames: Vec<Frame<'a>>,
    /// The frame whose code is being lowered.
    frame: usize,
    /// What must happen when the open scopes are left, outermost first.
    cleanups: Vec<Cleanup>,
    /// Where the innermost scope's cleanups begin.
    floor: usize,
    /// Those of [`tree::Program::globals`] that need no place in the runtime's globals.
    top_level: HashMap<VariableId, Binding<'a>>,
}

impl<'a> Lowerer<'a> {
    fn main(&mut self, main: &'a Expr) {
        let gives_value = main.ty != Type::NOTHING;
        self.out.result = gives_value.then(|| self.layout(main.ty));
        self.body("main", &[], main, main.ty);
    }

    fn function(&mut self, id: FunctionId) {
        let function = &self.program.functions[id];
        self.body(&function.name, &function.parameters, &function.body, function.result);
    }

    fn body(&mut self, name: &str, parameters: &[VariableId], body: &'a Expr, result: Type) {
        self.frames = vec![Frame::default()];
        self.frame = 0;
        let mut parameter_types = Vec::new();
        for &id in parameters {
            let ty = self.program.variables[id].ty;
            parameter_types.extend(self.slot_types(ty));
            let value = Value::borrowed(self.registers_for(ty).iter().map(|&reg| reg.into()), ty);
            self.record_name(id, &value.slots);
            self.frames[0].bindings.insert(id, Binding::Value(value));
        }

        let results = self.registers_for(result);
        self.run_body(body, parameters, Destination::Registers(results.clone()));
        self.code.emit(
            Op::Return,
            &[],
            &results.iter().map(|&reg| Operand::Reg(reg)).collect::<Operands>(),
        );
        let result_types = self.slot_types(result);
        self.out.functions.push(self.code.finish(name, parameter_types, result_types));
    }

    /// Lowers the body of the current frame's function, which `return` may leave.
    fn run_body(&mut self, body: &'a Expr, parameters: &[VariableId], destination: Destination) {
        let target = self.target();
        self.frames[self.frame].exit = Some(Exit { target, destination: destination.clone() });
        debug_assert!(matches!(body.kind, ExprKind::Block(_) | ExprKind::Diverging(_)));
        self.scope(|this| {
            this.own_parameters(parameters);
            this.deliver(body, &destination);
        });
        self.code.bind_label(target.label);
    }

    /// Whether the code at hand is the program's own, and is to be lowered in the plainest way.
    fn avoids_shortcuts(&self) -> bool {
        self.options.without_shortcuts && !self.in_library()
    }

    fn registers_for(&mut self, ty: Type) -> ir::Regs {
        (0..self.slots(ty)).map(|_| self.code.register()).collect()
    }
}
