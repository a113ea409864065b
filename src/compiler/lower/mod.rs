//! From the typed tree to the IR. Built-ins, lambdas and small functions are inlined here, lists
//! that are only walked are never built, and counts are placed.

mod budget;
mod calls;
mod changes;
mod code;
mod conditions;
mod expressions;
mod frames;
mod inlining;
mod loops;
mod ownership;
mod places;
mod primitives;
mod rings;
mod selections;
mod sequences;
mod squares;
mod statements;

mod unrolling;
mod variables;
mod walks;

use hashbrown::HashMap;
use sim_ir::layout::{Form, LayoutId, Layouts};
use sim_ir::{self as ir, Op, Operand, Operands};

use self::code::Code;
use self::expressions::Destination;
use self::frames::{Binding, Exit, Frame};
use self::ownership::{Cleanup, Value};
use crate::check::tree::{self, Expr, ExprKind, FunctionId, VariableId};
use crate::check::types::{Container, Kind, Type};

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// For the REPL: every top-level variable lives in the runtime's globals and outlasts the run,
    /// and the top level returns its value.
    pub keeps_globals: bool,
    /// For a trace: the program's own functions are never inlined.
    pub trace: bool,
}

/// Where values lie. The REPL carries this from entry to entry, so that its globals stay valid.
#[derive(Clone, Debug, Default)]
pub struct Storage {
    pub layouts: Layouts,
    /// The first slot and the layout of each top-level variable that lives in the runtime's globals.
    pub globals: HashMap<VariableId, (usize, LayoutId)>,
    pub global_slots: usize,
}

pub fn lower(
    program: &tree::Program,
    main: &Expr,
    options: Options,
    storage: &mut Storage,
) -> ir::Program {
    let mut lowerer = Lowerer {
        program,
        options,
        storage: std::mem::take(storage),
        out: ir::Program::default(),
        layouts: HashMap::new(),
        plan: inlining::Plan::new(program, main, options),
        // A REPL's next entry could resize a ring.
        ring_length: (!options.keeps_globals && !options.trace)
            .then(|| rings::common_length(program, main))
            .flatten(),
        called: Vec::new(),
        code: Code::default(),
        frames: Vec::new(),
        frame: 0,
        cleanups: Vec::new(),
        floor: 0,
        top_level: HashMap::new(),
    };
    lowerer.within_budget(|lowerer| {
        lowerer.main(main);
        while let Some(&id) = lowerer.called.get(lowerer.out.functions.len() - 1) {
            lowerer.function(id);
        }
    });
    *storage = lowerer.storage;
    ir::Program {
        layouts: storage.layouts.clone(),
        global_slots: storage.global_slots,
        ..lowerer.out
    }
}

struct Lowerer<'a> {
    program: &'a tree::Program,
    options: Options,
    storage: Storage,
    out: ir::Program,
    layouts: HashMap<Type, LayoutId>,
    plan: inlining::Plan,
    /// That of every ring, if it is known.
    ring_length: Option<i64>,
    /// The functions that are really called, in the order of the IR's after the top level.
    called: Vec<FunctionId>,
    code: Code,
    frames: Vec<Frame<'a>>,
    /// The frame whose code is being lowered.
    frame: usize,
    /// What must happen when the open scopes are left, outermost first.
    cleanups: Vec<Cleanup>,
    /// Where the innermost scope's cleanups begin.
    floor: usize,
    /// Top-level variables that need no place in the runtime's globals.
    top_level: HashMap<VariableId, Binding<'a>>,
}

impl<'a> Lowerer<'a> {
    fn main(&mut self, main: &'a Expr) {
        let gives_value = main.ty != Type::NOTHING;
        self.out.result = gives_value.then(|| self.layout(main.ty));
        self.body(&[], main, main.ty);
    }

    fn function(&mut self, id: FunctionId) {
        let function = &self.program.functions[id];
        self.body(&function.parameters, &function.body, function.result);
    }

    fn body(&mut self, parameters: &[VariableId], body: &'a Expr, result: Type) {
        (self.frames, self.frame) = (vec![Frame::default()], 0);
        for &id in parameters {
            let ty = self.program.variables[id].ty;
            let value = Value::borrowed(self.registers_for(ty).iter().map(|&reg| reg.into()), ty);
            self.frames[0].bindings.insert(id, Binding::Value(value));
        }
        let parameters = self.code.registers as usize;
        let results = self.registers_for(result);
        self.run_body(body, Destination::Registers(results.clone()));
        self.code.emit(
            Op::Return,
            &[],
            &results.iter().map(|&reg| Operand::Reg(reg)).collect::<Operands>(),
        );
        let Code { insts, registers, labels, budget } = std::mem::take(&mut self.code);
        self.code.budget = budget;
        self.out.functions.push(ir::Function {
            parameters,
            results: results.len(),
            registers,
            labels,
            code: insts,
        });
    }

    /// Lowers the body of the current frame's function, which `return` may leave.
    fn run_body(&mut self, body: &'a Expr, destination: Destination) {
        let target = self.target();
        self.frames[self.frame].exit = Some(Exit { target, destination: destination.clone() });
        debug_assert!(matches!(body.kind, ExprKind::Block(_) | ExprKind::Diverging(_)));
        self.deliver(body, &destination);
        self.code.place(target.label);
    }

    fn kind(&self, ty: Type) -> Kind {
        self.program.types.kind(ty)
    }

    fn is(&self, ty: Type, container: Container) -> bool {
        self.program.types.container(ty) == Some(container)
    }

    fn item_type(&self, collection: Type) -> Type {
        self.program.types.item(collection).unwrap_or(Type::ERROR)
    }

    fn layout(&mut self, ty: Type) -> LayoutId {
        if let Some(&known) = self.layouts.get(&ty) {
            return known;
        }
        let form = match self.kind(ty) {
            Kind::Int => Form::Int,
            Kind::Bool => Form::Bool,
            Kind::Char => Form::Char,
            Kind::Str => Form::Str,
            Kind::Pos => Form::Pos,
            Kind::Dir => Form::Dir,
            Kind::Of(container, item) => {
                let forms = [Form::List, Form::Ring, Form::Grid, Form::Die, Form::Set];
                forms[container as usize](self.layout(item))
            }
            Kind::Dict(key, value) => {
                let (key, value) = (self.layout(key), self.layout(value));
                Form::Dict {
                    key,
                    value,
                    entry: self.storage.layouts.add(Form::Tuple(vec![key, value])),
                }
            }
            Kind::Tuple(parts) => {
                Form::Tuple(parts.iter().map(|&part| self.layout(part)).collect())
            }
            Kind::Struct(id) => {
                let definition = &self.program.types.structs[id];
                let (names, fields) = definition
                    .fields
                    .iter()
                    .map(|(name, ty)| (name.clone(), self.layout(*ty)))
                    .unzip();
                Form::Struct { name: definition.name.clone(), names, fields }
            }
            Kind::Nothing | Kind::Never | Kind::Error | Kind::Lambda(_) | Kind::Unknown => {
                Form::Tuple(Vec::new())
            }
        };
        let layout = self.storage.layouts.add(form);
        self.layouts.insert(ty, layout);
        layout
    }

    fn slots(&mut self, ty: Type) -> usize {
        let layout = self.layout(ty);
        self.storage.layouts[layout].slots
    }

    /// The layout of what a collection stores: for a dict, of its entries.
    fn item_layout(&mut self, collection: Type) -> LayoutId {
        let layout = self.layout(collection);
        self.storage.layouts.item(layout)
    }

    fn stride(&mut self, collection: Type) -> u32 {
        let item = self.item_layout(collection);
        self.storage.layouts[item].slots as u32
    }

    /// The slots of a part of a pos, tuple, struct or die, and its type.
    fn part(&mut self, whole: Type, index: usize) -> (std::ops::Range<usize>, Type) {
        let parts = self.program.types.parts(whole).unwrap_or_default();
        let start = parts[..index].iter().map(|&part| self.slots(part)).sum();
        (start..start + self.slots(parts[index]), parts[index])
    }

    fn registers_for(&mut self, ty: Type) -> ir::Regs {
        (0..self.slots(ty)).map(|_| self.code.register()).collect()
    }
}
