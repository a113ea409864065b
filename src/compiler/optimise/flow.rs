//! Sorts a whole program's collections into classes, so that any register, item or global only
//! ever holds members of one. What is true wherever a class is made or resized is true of them all.

use hashbrown::HashMap;
use sim_ir::layout::{Form, LayoutId, SlotType};
use sim_ir::native::Native;
use sim_ir::shape::{Allowed, Shape, ShapeKind};
use sim_ir::{Function, Inst, Op, Operand, Program, Reg, Size};
use smallvec::SmallVec;

use super::intervals::Interval;

pub(super) type Class = usize;

/// A function's number, and a position in its code.
pub(super) type Location = (usize, usize);

/// Where members of a class get one of their sizes from.
#[derive(Clone, Copy)]
pub(super) enum Source {
    /// In the function of this number.
    Operand(usize, Operand),
    /// The length of a member of a class, so many times.
    Repeated(Class, usize, Operand),
    Unknown,
}

/// Once it is complete, each class that it names is the root of all that were merged with it.
#[derive(Default)]
pub(super) struct Flow {
    parents: Vec<Class>,
    /// For each class that is its own parent: the class at each slot of its items that has one.
    items: Vec<Vec<(usize, Class)>>,
    pub sizes: Vec<(Class, Size, Source)>,
    /// Nothing is known of these, nor of anything in them.
    pub foreign: Vec<Class>,
    /// Members of these are items, globals, arguments or results, or become something else.
    pub escaping: Vec<Class>,
    /// The instructions that make, lengthen, measure or release a member.
    pub mentions: Vec<(Location, Class)>,
    /// In the order of the code.
    pub uses: Vec<Use>,
    /// Each slot of the items of a class that is read, with what its shape allows there.
    pub read_items: Vec<(Class, usize, Interval)>,
}

/// An instruction that makes a collection, or may reach the items of one.
pub(super) struct Use {
    pub location: Location,
    pub arguments: SmallVec<[Option<Class>; 3]>,
    pub result: Option<Class>,
}

impl Flow {
    pub fn of(program: &Program) -> Self {
        let mut flow = Self::default();
        let mut classes = |types: &[SlotType]| -> Vec<_> {
            types
                .iter()
                .map(|&ty| (ty != SlotType::Scalar).then(|| flow.escaping_class()))
                .collect()
        };
        let mut globals = vec![None; program.global_slots];
        for global in &program.globals {
            let slots = classes(&program.layouts.slot_types(global.layout));
            globals[global.slot..][..slots.len()].copy_from_slice(&slots);
        }
        let signatures: Vec<_> = program
            .functions
            .iter()
            .map(|it| [classes(&it.parameters), classes(&it.results)])
            .collect();
        for global in &program.inherited {
            let slots = &globals[global.slot..][..program.layouts[global.layout].slots];
            flow.foreign.extend(slots.iter().flatten());
        }
        for (number, function) in program.functions.iter().enumerate() {
            let mut registers = signatures[number][0].clone();
            registers.resize(function.registers as usize, None);
            let mut walk = Walk {
                flow: &mut flow,
                program,
                globals: &globals,
                signatures: &signatures,
                number,
                registers,
                assigned: HashMap::new(),
            };
            walk.function(function);
        }
        flow.name_by_roots();
        flow
    }

    fn name_by_roots(&mut self) {
        let roots: Vec<_> = (0..self.len()).map(|class| self.root(class)).collect();
        let sizes = self.sizes.iter_mut().flat_map(|(class, _, source)| match source {
            Source::Repeated(list, ..) => [Some(class), Some(list)],
            _ => [Some(class), None],
        });
        let uses =
            self.uses.iter_mut().flat_map(|it| it.arguments.iter_mut().chain([&mut it.result]));
        let classes = (self.foreign.iter_mut().chain(&mut self.escaping))
            .chain(self.items.iter_mut().flatten().map(|item| &mut item.1))
            .chain(self.mentions.iter_mut().map(|mention| &mut mention.1))
            .chain(self.read_items.iter_mut().map(|item| &mut item.0))
            .chain(sizes.flatten())
            .chain(uses.flatten());
        classes.for_each(|class| *class = roots[*class]);
    }

    /// Numbers each load and store by its class. Two classes that get one number only seem to
    /// overlap. Those with no store keep 0, so that loads from two mentions of a constant match.
    pub fn assign_regions(&self, program: &mut Program) {
        let mut numbers = vec![0; self.len()];
        for Use { location: (number, at), arguments, .. } in &self.uses {
            if let Op::Store(_) = program.functions[*number].code[*at].op
                && let Some(class) = arguments[0]
            {
                numbers[class] = (class + 1) as u16;
            }
        }
        for Use { location: (number, at), arguments, .. } in &self.uses {
            if let Op::Load(field) | Op::Store(field) = &mut program.functions[*number].code[*at].op
            {
                field.alias = arguments[0].map_or(0, |class| numbers[class]);
            }
        }
    }

    pub fn len(&self) -> usize {
        self.parents.len()
    }

    /// The one name of a class that has been merged with others.
    fn root(&mut self, mut class: Class) -> Class {
        while self.parents[class] != class {
            self.parents[class] = self.parents[self.parents[class]];
            class = self.parents[class];
        }
        class
    }

    /// For each class, whether it is one of these or lies at any depth in one.
    pub fn with_contents(&self, classes: &[Class]) -> Vec<bool> {
        let mut is_reached = vec![false; self.len()];
        let mut waiting = classes.to_vec();
        while let Some(class) = waiting.pop() {
            if !std::mem::replace(&mut is_reached[class], true) {
                waiting.extend(self.items[class].iter().map(|item| item.1));
            }
        }
        is_reached
    }

    fn class(&mut self) -> Class {
        self.parents.push(self.parents.len());
        self.items.push(Vec::new());
        self.parents.len() - 1
    }

    fn escaping_class(&mut self) -> Class {
        let class = self.class();
        self.escaping.push(class);
        class
    }

    fn item(&mut self, collection: Class, offset: usize) -> Class {
        let root = self.root(collection);
        self.items[root].iter().find(|item| item.0 == offset).map(|item| item.1).unwrap_or_else(
            || {
                let item = self.escaping_class();
                self.items[root].push((offset, item));
                item
            },
        )
    }

    fn merge(&mut self, a: Class, b: Class) {
        let (a, b) = (self.root(a), self.root(b));
        if a != b {
            self.parents[b] = a;
            for (offset, item) in std::mem::take(&mut self.items[b]) {
                let other = self.item(a, offset);
                self.merge(other, item);
            }
        }
    }
}

struct Walk<'a> {
    flow: &'a mut Flow,
    program: &'a Program,
    globals: &'a [Option<Class>],
    /// Each function's parameters and results.
    signatures: &'a [[Vec<Option<Class>>; 2]],
    number: usize,
    /// What each may hold where paths part or meet.
    registers: Vec<Option<Class>>,
    /// Since the last such point. `xs = xs * n` then keeps the two lists apart.
    assigned: HashMap<Reg, Class>,
}

impl Walk<'_> {
    fn function(&mut self, function: &Function) {
        for (at, inst) in function.code.iter().enumerate() {
            let arguments: Option<SmallVec<_>> =
                is_use(inst.op).then(|| inst.args.iter().map(|&arg| self.class_of(arg)).collect());
            let result = self.instruction(inst);
            if let Some(arguments) = arguments
                && (result.is_some() || arguments.iter().any(Option::is_some))
            {
                self.flow.uses.push(Use { location: (self.number, at), arguments, result });
            }
            if let Some(class) = result {
                self.assigned.insert(inst.outs[0], class);
            }
            let subject = match inst.op {
                Op::NewList(..) => result,
                Op::Append(_) | Op::Size(_) | Op::Release => self.class_of(inst.args[0]),
                _ => None,
            };
            self.flow.mentions.extend(subject.map(|class| ((self.number, at), class)));
        }
    }

    /// Nothing for a scalar.
    fn class_of(&self, operand: Operand) -> Option<Class> {
        let reg = operand.reg()?;
        self.assigned.get(&reg).copied().or(self.registers[reg as usize])
    }

    fn flows_into(&mut self, operand: Operand, place: Option<Class>) {
        if let Some((class, place)) = self.class_of(operand).zip(place) {
            self.flow.merge(place, class);
        }
    }

    /// The slots of an item, from this one on.
    fn stored_in(&mut self, collection: Class, first: usize, slots: &[Operand]) {
        for (offset, &slot) in (first..).zip(slots) {
            let item = self.class_of(slot).map(|_| self.flow.item(collection, offset));
            self.flows_into(slot, item);
        }
    }

    fn new_class(&mut self, len: Source) -> Class {
        let class = self.flow.class();
        self.flow.sizes.push((class, Size::Len, len));
        class
    }

    fn operand(&self, operand: Operand) -> Source {
        Source::Operand(self.number, operand)
    }

    /// Gives the class of its first result, if that is a collection.
    fn instruction(&mut self, inst: &Inst) -> Option<Class> {
        let args = &inst.args[..];
        let first = args.first().and_then(|&arg| self.class_of(arg));
        match inst.op {
            Op::Copy => return first,
            Op::Select => {
                let class = self.class_of(args[1]);
                self.flows_into(args[2], class);
                return class;
            }
            Op::Load(field) => {
                let offset = usize::from(field.offset);
                let is_handle = self.program.layouts[field.item].handles.contains(&offset);
                return first.filter(|_| is_handle).map(|it| self.flow.item(it, offset));
            }
            Op::Store(field) => self.stored_in(first?, field.offset.into(), &args[2..]),
            Op::GetGlobal(slot) => return self.globals[slot as usize],
            Op::SetGlobal(slot) => self.flows_into(args[0], self.globals[slot as usize]),
            Op::GetConstant(number) => {
                let (item, slots) = &self.program.constants[number as usize];
                let len = slots.len() / self.program.layouts[*item].slots;
                return Some(self.new_class(self.operand(Operand::Const(len as i64))));
            }
            Op::NewList(..) => return Some(self.new_class(self.operand(args[1]))),
            Op::Reshape(_) => {
                self.flow.sizes.push((first?, Size::Height, self.operand(args[1])));
                self.flow.sizes.push((first?, Size::Width, self.operand(args[2])));
                return first;
            }
            Op::Changed { keeps_len: false } => {
                self.flow.sizes.push((first?, Size::Len, Source::Unknown))
            }
            Op::Native(number, _) => {
                return self.native(&self.program.natives[number as usize], inst);
            }
            Op::Call(number, _) => {
                let [parameters, results] = &self.signatures[number as usize];
                args.iter().zip(parameters).for_each(|(&arg, &it)| self.flows_into(arg, it));
                let results = inst.outs.iter().zip(results);
                self.assigned.extend(results.filter_map(|(&out, &class)| Some((out, class?))));
            }
            Op::Return => {
                let results = &self.signatures[self.number][1];
                args.iter().zip(results).for_each(|(&arg, &it)| self.flows_into(arg, it));
            }
            Op::Label(_) | Op::Jump(_) | Op::Branch(..) | Op::LoopStart { .. } | Op::LoopEnd(_) => {
                for (reg, class) in self.assigned.drain() {
                    self.flow.merge(*self.registers[reg as usize].get_or_insert(class), class);
                }
                // Draining takes as long as the table has ever been large.
                self.assigned.shrink_to(16);
            }
            _ => {}
        }
        None
    }

    fn native(&mut self, native: &Native, inst: &Inst) -> Option<Class> {
        let args = &inst.args[..];
        match native {
            Native::Filled(_) | Native::FilledBytes(_) => {
                let list = self.new_class(self.operand(args[0]));
                self.stored_in(list, 0, &args[1..]);
                Some(list)
            }
            Native::Repeated(item) | Native::RepeatedBytes(item) => {
                let source = self.class_of(args[0])?;
                let list = self.new_class(Source::Repeated(source, self.number, args[1]));
                self.gets_items(list, source, *item);
                Some(list)
            }
            Native::Extend(item) => {
                // The longer list may be the first one's block.
                self.flow.escaping.extend(self.class_of(args[0]));
                let list = self.new_class(Source::Unknown);
                for &part in args {
                    self.gets_items(list, self.class_of(part)?, *item);
                }
                Some(list)
            }
            Native::Index { .. } => {
                self.flow.escaping.extend(self.class_of(args[0]));
                Some(self.new_class(Source::Unknown))
            }
            Native::NewTable { .. } | Native::Marks => Some(self.new_class(Source::Unknown)),
            Native::FindOrAdd(_) => {
                self.stored_in(self.class_of(args[0])?, 0, &args[1..]);
                None
            }
            Native::Pad(_) => {
                self.stored_in(self.class_of(args[0])?, 0, &args[2..]);
                None
            }
            Native::Read(plan) => {
                let classes = self.read(&plan.shape, plan.layout, args);
                let outs =
                    self.program.layouts[plan.layout].handles.iter().map(|&at| inst.outs[at]);
                self.assigned.extend(outs.zip(classes));
                None
            }
            // None of these gives a collection, or puts one in another.
            Native::Truncate
            | Native::Prepend
            | Native::Unrotate
            | Native::RotateRun(_)
            | Native::Sort(_)
            | Native::Reduce(_)
            | Native::Compare(_)
            | Native::Differ(_)
            | Native::Find
            | Native::Remove
            | Native::Order
            | Native::OrderHeap
            | Native::IsSpace
            | Native::IsLetterOrDigit
            | Native::SquareRoot
            | Native::Pick(_)
            | Native::PickUniform
            | Native::Write(_)
            | Native::Print(..)
            | Native::Show(_)
            | Native::Trace(..)
            | Native::Reject(..)
            | Native::AtEnd
            | Native::Exit => None,
        }
    }

    fn gets_items(&mut self, list: Class, source: Class, item: LayoutId) {
        for &offset in &self.program.layouts[item].handles {
            let [a, b] = [list, source].map(|it| self.flow.item(it, offset));
            self.flow.merge(a, b);
        }
    }

    /// A class for each collection among the slots of what a shape gives.
    fn read(&mut self, shape: &Shape, layout: LayoutId, args: &[Operand]) -> Vec<Class> {
        let layouts = &self.program.layouts;
        let number = self.number;
        let given = |argument: Option<usize>| {
            argument.map_or(Source::Unknown, |it| Source::Operand(number, args[it]))
        };
        let (class, item) = match (&shape.kind, &layouts[layout].form) {
            (ShapeKind::List { count, item }, _) => (self.new_class(given(*count)), item),
            (ShapeKind::Ring { count, item }, _) => (self.new_class(given(Some(*count))), item),
            (ShapeKind::Paragraph(item), _) => (self.new_class(Source::Unknown), item),
            (ShapeKind::Json(inner) | ShapeKind::Constrained(_, inner), _) => {
                return self.read(inner, layout, args);
            }
            (ShapeKind::Grid { size, cell }, _) => {
                let grid = self.new_class(Source::Unknown);
                self.flow.sizes.push((grid, Size::Height, given(size.map(|it| it.0))));
                self.flow.sizes.push((grid, Size::Width, given(size.map(|it| it.1))));
                (grid, cell)
            }
            (ShapeKind::Parts(shapes), Form::Tuple(parts) | Form::Struct { fields: parts, .. }) => {
                let parts = shapes.iter().zip(parts);
                return parts.flat_map(|(shape, &part)| self.read(shape, part, args)).collect();
            }
            _ => {
                let classes: Vec<_> =
                    layouts[layout].handles.iter().map(|_| self.flow.class()).collect();
                self.flow.foreign.extend(&classes);
                return classes;
            }
        };
        let item_layout = layouts.item(layout);
        let parts = match &item.kind {
            ShapeKind::Parts(parts) if parts.iter().all(Shape::is_one_token) => parts,
            _ => std::slice::from_ref(&**item),
        };
        let slots = layouts[item_layout].slots;
        for offset in 0..slots {
            let part = parts.get(offset).filter(|_| parts.len() == slots);
            let bounds = part.map_or(Interval::ANY, |part| allowed_by(&part.kind, args));
            self.flow.read_items.push((class, offset, bounds));
        }
        let inner = self.read(item, item_layout, args);
        for (&offset, inner) in layouts[item_layout].handles.iter().zip(inner) {
            let item = self.flow.item(class, offset);
            self.flow.merge(item, inner);
        }
        vec![class]
    }
}

/// Everything else moves a whole collection, or only looks at its header.
fn is_use(op: Op) -> bool {
    matches!(
        op,
        Op::Load(_)
            | Op::Store(_)
            | Op::GetConstant(_)
            | Op::NewList(..)
            | Op::Append(_)
            | Op::Shorten
            | Op::DropFirst(_)
            | Op::Native(..)
            | Op::Check(..)
            | Op::Fail(_)
    )
}

fn allowed_by(shape: &ShapeKind, args: &[Operand]) -> Interval {
    let (allowed, widest) = match *shape {
        ShapeKind::Int(allowed) => (allowed, Interval::ANY),
        ShapeKind::Digit(allowed) => (allowed, Interval::new(0, 9)),
        ShapeKind::Index1(_) => return Interval::new(0, i64::MAX - 1),
        _ => return Interval::ANY,
    };
    let Allowed::Range { start, end, inclusive } = allowed else { return widest };
    let low = args[start].constant().unwrap_or(i64::MIN);
    let end = end.and_then(|end| args[end].constant());
    widest
        .meet(Interval::new(low, end.map_or(i64::MAX, |it| it.saturating_sub((!inclusive).into()))))
}
