//! Finds bounds for the items of each class of collections: those of its shape if it is read, and
//! of all that is ever stored in it. A load then tells the later passes, which drop checks.
//!
//! Bounds only flow along copies, choices, calls and memory. A sum has none, so there is no
//! sequence of ever wider bounds to follow.

use hashbrown::HashMap;
use sim_ir::layout::{Form, LayoutId};
use sim_ir::native::Native;
use sim_ir::{Binary, Inst, Op, Operand, Operator, Program, Test};

use super::edits::Edits;
use super::flow::{Class, Flow, Use};
use super::intervals::Interval;

/// A node whose bounds have widened this often has none.
const MAX_WIDENINGS: u8 = 16;

/// A register, a global, a slot of a function's results, or a slot of a class's items.
type Node = usize;

pub(super) struct Cells {
    items: HashMap<(Class, usize), Node>,
    /// Nothing where no value arrives.
    bounds: Vec<Option<Interval>>,
    /// The classes whose items are not followed.
    is_unknown: Vec<bool>,
}

impl Cells {
    pub fn of(program: &Program, flow: &Flow) -> Self {
        let mut graph = Graph::new(program, flow);
        let mut uses = flow.uses.iter().peekable();
        for (number, function) in program.functions.iter().enumerate() {
            for (at, inst) in function.code.iter().enumerate() {
                graph.instruction(number, inst, uses.next_if(|it| it.location == (number, at)));
            }
        }
        for &(class, offset, bounds) in &flow.read_items {
            let item = graph.item(class, offset);
            graph.arrivals.push((item, bounds));
        }
        graph.solve()
    }

    /// For one slot of the items of a class that is its own root.
    pub fn bounds(
        &self,
        program: &Program,
        class: Class,
        item: LayoutId,
        offset: usize,
    ) -> Interval {
        match program.layouts[item].form {
            Form::Bool => Interval::new(0, 1),
            Form::Dir => Interval::new(0, 7),
            _ if self.is_unknown[class] => Interval::ANY,
            _ => {
                let node = self.items.get(&(class, offset));
                node.and_then(|&node| self.bounds[node]).unwrap_or(Interval::ANY)
            }
        }
    }

    pub fn note_at_loads(&self, program: &Program, flow: &Flow, edits: &mut [Edits]) {
        for Use { location: (number, at), arguments, .. } in &flow.uses {
            let load = &program.functions[*number].code[*at];
            let (Op::Load(field), Some(class)) = (load.op, arguments.first().copied().flatten())
            else {
                continue;
            };
            let Interval { low, high } =
                self.bounds(program, class, field.item, field.offset.into());
            let value = load.outs[0].into();
            let at_most = |a, b| Inst::new(Op::Assume(Test::LessOrEqual), &[], &[a, b]);
            let lower = (low > i64::MIN).then(|| at_most(Operand::Const(low), value));
            let upper = (high < i64::MAX).then(|| at_most(value, Operand::Const(high)));
            if lower.is_some() || upper.is_some() {
                edits[*number].insert(
                    *at,
                    [Some(load.clone()), lower, upper].into_iter().flatten().collect(),
                );
            }
        }
    }
}

struct Graph<'a> {
    program: &'a Program,
    cells: Cells,
    /// The first node of each function's registers. Those of its results follow them.
    starts: Vec<Node>,
    edges: Vec<(Node, Node)>,
    arrivals: Vec<(Node, Interval)>,
}

impl<'a> Graph<'a> {
    fn new(program: &'a Program, flow: &Flow) -> Self {
        let mut starts = Vec::new();
        let mut count = program.global_slots;
        for function in &program.functions {
            starts.push(count);
            count += function.registers as usize + function.results.len();
        }
        let inherited = program.inherited.iter();
        let slots = inherited.flat_map(|it| it.slot..it.slot + program.layouts[it.layout].slots);
        let is_unknown = flow.with_contents(&flow.foreign);
        Self {
            program,
            cells: Cells { items: HashMap::new(), bounds: vec![None; count], is_unknown },
            starts,
            edges: Vec::new(),
            arrivals: slots.map(|slot| (slot, Interval::ANY)).collect(),
        }
    }

    fn item(&mut self, class: Class, offset: usize) -> Node {
        *self.cells.items.entry((class, offset)).or_insert_with(|| {
            self.cells.bounds.push(None);
            self.cells.bounds.len() - 1
        })
    }

    fn flows(&mut self, number: usize, from: Operand, to: Node) {
        match from {
            Operand::Const(value) => self.arrivals.push((to, Interval::new(value, value))),
            Operand::Reg(reg) => self.edges.push((self.starts[number] + reg as usize, to)),
        }
    }

    fn stored(&mut self, number: usize, values: &[Operand], class: Class, first: usize) {
        for (offset, &value) in (first..).zip(values) {
            let item = self.item(class, offset);
            self.flows(number, value, item);
        }
    }

    fn first_result(&self, number: usize) -> Node {
        self.starts[number] + self.program.functions[number].registers as usize
    }

    fn instruction(&mut self, number: usize, inst: &Inst, used: Option<&Use>) {
        let start = self.starts[number];
        let args = &inst.args[..];
        let outs = inst.outs.iter().map(|&out| start + out as usize);
        let out = outs.clone().next().unwrap_or(0);
        let class = used.and_then(|it| *it.arguments.first()?);
        debug_assert!(class.is_some() || !matches!(inst.op, Op::Load(_) | Op::Store(_)));
        let mut bounds = Interval::ANY;
        match (inst.op, class) {
            (Op::Copy | Op::Binary(Binary::Min | Binary::Max), _) => {
                return args.iter().for_each(|&arg| self.flows(number, arg, out));
            }
            (Op::Select, _) => {
                return args[1..].iter().for_each(|&arg| self.flows(number, arg, out));
            }
            (Op::GetGlobal(slot), _) => return self.edges.push((slot as Node, out)),
            (Op::SetGlobal(slot), _) => self.flows(number, args[0], slot as Node),
            (Op::Load(field), Some(class)) => {
                let item = self.item(class, field.offset.into());
                return self.edges.push((item, out));
            }
            (Op::Store(field), Some(class)) => {
                self.stored(number, &args[2..], class, field.offset.into())
            }
            (Op::Call(callee, _), _) => {
                let parameters = self.starts[callee as usize]..;
                parameters
                    .zip(args)
                    .for_each(|(parameter, &arg)| self.flows(number, arg, parameter));
                return self.edges.extend((self.first_result(callee as usize)..).zip(outs));
            }
            (Op::Return, _) => {
                (self.first_result(number)..)
                    .zip(args)
                    .for_each(|(result, &arg)| self.flows(number, arg, result));
            }
            (Op::GetConstant(constant), _) if let Some(class) = used.and_then(|it| it.result) => {
                let (item, slots) = &self.program.constants[constant as usize];
                let stride = self.program.layouts[*item].slots;
                for offset in 0..stride {
                    let all = Interval::around(slots.iter().skip(offset).step_by(stride));
                    let item = self.item(class, offset);
                    self.arrivals.extend(all.map(|all| (item, all)));
                }
            }
            (Op::Native(native, _), _) if let Some(used) = used => {
                self.native(number, &self.program.natives[native as usize], args, used)
            }
            _ => bounds = computed_bounds(inst),
        }
        self.arrivals.extend(outs.map(|out| (out, bounds)));
    }

    fn native(&mut self, number: usize, native: &Native, args: &[Operand], used: &Use) {
        let first = used.arguments.first().copied().flatten();
        match (native, used.result, first) {
            (Native::Filled(_), Some(list), _) => self.stored(number, &args[1..], list, 0),
            (Native::FindOrAdd(_), _, Some(table)) => self.stored(number, &args[1..], table, 0),
            (Native::NewTable { .. }, ..) => {}
            (Native::Pad(_), _, Some(list)) => self.stored(number, &args[2..], list, 0),
            (Native::Repeated(item) | Native::Extend(item), Some(list), _) => {
                for &source in used.arguments.iter().flatten() {
                    for offset in 0..self.program.layouts[*item].slots {
                        let edge = (self.item(source, offset), self.item(list, offset));
                        self.edges.push(edge);
                    }
                }
            }
            (Native::Write(_), _, Some(class)) | (_, Some(class), _) => {
                self.cells.is_unknown[class] = true
            }
            // The others only move items, or read them. `Flow` has the bounds of what is read.
            _ => {}
        }
    }

    fn solve(mut self) -> Cells {
        let Cells { items, bounds, is_unknown } = &mut self.cells;
        let unknown = items.iter().filter(|item| is_unknown[item.0.0]);
        self.arrivals.extend(unknown.map(|item| (*item.1, Interval::ANY)));
        // So that which node widens too often does not depend on the order of a hash table.
        self.arrivals.sort_unstable_by_key(|&(node, it)| (node, it.low, it.high));
        self.arrivals.dedup_by(|next, last| {
            let is_same = next.0 == last.0;
            if is_same {
                last.1 = last.1.join(next.1);
            }
            is_same
        });
        self.edges.sort_unstable();
        let mut widenings = vec![0; bounds.len()];
        while let Some((node, arriving)) = self.arrivals.pop() {
            let mut wider = bounds[node].map_or(arriving, |old| old.join(arriving));
            if bounds[node] == Some(wider) {
                continue;
            }
            widenings[node] += 1;
            if widenings[node] > MAX_WIDENINGS {
                wider = Interval::ANY;
            }
            bounds[node] = Some(wider);
            let onward = &self.edges[self.edges.partition_point(|edge| edge.0 < node)..];
            self.arrivals.extend(
                onward.iter().take_while(|edge| edge.0 == node).map(|edge| (edge.1, wider)),
            );
        }
        self.cells
    }
}

/// What an instruction's constants alone say of its result.
fn computed_bounds(inst: &Inst) -> Interval {
    let side = |index: usize| {
        inst.args[index].constant().map_or(Interval::ANY, |it| Interval::new(it, it))
    };
    match inst.op {
        _ if let Some(value) =
            sim_ir::arithmetic::fold(inst.op, |index| inst.args[index].constant()) =>
        {
            Interval::new(value, value)
        }
        Op::Compare(_) => Interval::new(0, 1),
        Op::Binary(Binary::And) => Interval::apply(Binary::And, side(0), side(1)).0,
        Op::Checked(Operator::Remainder, _) if side(1).low > 0 => Interval::new(0, side(1).low - 1),
        _ => Interval::ANY,
    }
}
