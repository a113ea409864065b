//! Puts lists in place of their names, where the lowering can then do without building them.
//!
//! ```text
//! let steps = [-1, 1]                    let steps = [-1, 1]
//! let lanes = board.lanes(east)    ->
//! for lane in lanes for s in steps       for lane in board.lanes(east) for s in [-1, 1]
//! ```

use std::rc::Rc;

use hashbrown::HashMap;

use crate::check::children::children;
use crate::check::tree::{CallId, Clause, Expr, ExprKind, Pattern, Program, Style, VariableId};
use crate::check::types::Container;
use crate::library::primitive::{Function, Primitive};

/// Each use of a constant list has its own copy: of so many nodes, and so many for all copies.
const MAX_CONSTANT_NODES: usize = 128;
const MAX_COPIED_NODES: usize = 20_000;

pub(super) fn look_through(
    original: &Program,
    main: &Expr,
    keeps_globals: bool,
) -> (Program, Expr) {
    let mut mentions = vec![0; original.variables.len()];
    for body in original.functions.iter().map(|function| &*function.body).chain([main]) {
        body.walk(&mut |expr| {
            if let ExprKind::Variable(id) = expr.kind {
                mentions[id] += 1;
            }
        });
    }
    let mut pass = Pass {
        program: original,
        keeps_globals,
        mentions,
        copied_nodes: 0,
        constants: HashMap::new(),
    };
    let mut program = original.clone();
    let mut main = main.clone();
    pass.rewrite(&mut main);
    for function in &mut program.functions {
        pass.rewrite(Rc::make_mut(&mut function.body));
    }
    (program, main)
}

struct Pass<'a> {
    program: &'a Program,
    keeps_globals: bool,
    mentions: Vec<usize>,
    copied_nodes: usize,
    constants: HashMap<VariableId, ExprKind>,
}

impl Pass<'_> {
    fn rewrite(&mut self, expr: &mut Expr) {
        match &mut expr.kind {
            ExprKind::Variable(id) if let Some(list) = self.constants.get(id) => {
                expr.kind = list.clone();
                return;
            }
            ExprKind::Block(statements) => self.forward_lists(statements),
            ExprKind::For(clauses, _) | ExprKind::Comprehension { clauses, .. } => {
                clauses.iter_mut().for_each(|clause| self.walk_dict_for_keys(clause));
            }
            _ => {}
        }
        children(expr).into_iter().for_each(|child| self.rewrite(child));
        if let ExprKind::Let(pattern, value) = &expr.kind {
            self.note_constants(pattern, value);
        }
    }

    fn is_fixed(&self, id: VariableId) -> bool {
        let variable = &self.program.variables[id];
        !(variable.is_changed || self.keeps_globals && variable.global.is_some())
    }

    fn note_constants(&mut self, pattern: &Pattern, value: &Expr) {
        match (pattern, &value.kind) {
            (Pattern::Parts(patterns, _), ExprKind::Parts(values)) => {
                patterns.iter().zip(values).for_each(|(it, value)| self.note_constants(it, value));
            }
            (&Pattern::Bind(id), ExprKind::List(items)) if self.is_fixed(id) => {
                let mut nodes = 0;
                value.walk(&mut |_| nodes += 1);
                let copied_nodes = self.copied_nodes + nodes * self.mentions[id];
                if (2..=MAX_CONSTANT_NODES).contains(&nodes)
                    && copied_nodes <= MAX_COPIED_NODES
                    && items.iter().all(|it| self.is_constant(it))
                {
                    self.copied_nodes = copied_nodes;
                    self.constants.insert(id, value.kind.clone());
                }
            }
            _ => {}
        }
    }

    fn is_constant(&self, item: &Expr) -> bool {
        let makes_pos = |call: CallId| {
            self.program.calls[call].definition.primitive()
                == Some(Primitive::Function(Function::Pos))
        };
        match &item.kind {
            ExprKind::Constant(_) => true,
            ExprKind::Negate(number) => matches!(number.kind, ExprKind::Constant(0..)),
            ExprKind::Builtin(call, ..) if !makes_pos(*call) => false,
            ExprKind::Parts(parts) | ExprKind::Builtin(_, _, parts) => {
                parts.iter().all(|it| self.is_constant(it))
            }
            _ => false,
        }
    }

    /// `for k in d.keys` is `for k in d`.
    fn walk_dict_for_keys(&self, clause: &mut Clause) {
        if let Clause::For(_, source) = clause
            && let ExprKind::Builtin(call, _, arguments) = &mut source.kind
            && self.program.calls[*call].definition.lists_keys()
        {
            *source = arguments.remove(0);
        }
    }

    /// Moves each list that only the next statement uses, once and before all else, into that.
    fn forward_lists(&self, statements: &mut Vec<Expr>) {
        // How many have gone into the last statement: a longer chain would nest too deeply.
        const MAX_CHAIN: usize = 8;
        let mut chain = 0;
        for mut statement in std::mem::take(statements) {
            if let Some(Expr { kind: ExprKind::Let(Pattern::Bind(id), list), .. }) =
                statements.last_mut()
                && chain < MAX_CHAIN
                && self.may_forward(*id, list)
                && self.is_cheap_to_stream(list, &statement)
                && let Some(only_use) =
                    self.first_walk(&mut statement, *id, self.program.may_fail_midway(list))
            {
                std::mem::swap(only_use, list);
                statements.pop();
                chain += 1;
            } else {
                chain = 0;
            }
            statements.push(statement);
        }
    }

    fn may_forward(&self, id: VariableId, list: &Expr) -> bool {
        use ExprKind::{Builtin, Call, Comprehension, Range};
        self.is_fixed(id)
            && self.mentions[id] == 1
            && self.program.types.container(list.ty) == Some(Container::List)
            && matches!(
                list.kind,
                Builtin(_, Style::Function, _) | Call(..) | Comprehension { .. } | Range { .. }
            )
            && self.program.effects(list) == 0
    }

    /// A call is not streamed unless the lowering finds the same of what it ends with.
    fn is_cheap_to_stream(&self, list: &Expr, statement: &Expr) -> bool {
        !matches!(statement.kind, ExprKind::For(..))
            || matches!(list.kind, ExprKind::Call(..))
            || self.program.streams_freely(list, &|id| self.program.may_write(statement, id))
    }

    /// Where the code walks a variable, if that is the first thing that it does. If making an item
    /// may fail, the walk must reach every item, with no effect on the way.
    fn first_walk<'e>(
        &self,
        code: &'e mut Expr,
        id: VariableId,
        may_fail: bool,
    ) -> Option<&'e mut Expr> {
        let is_trivial = |expr: &Expr| match expr.kind {
            ExprKind::Variable(other) => other != id,
            _ => {
                matches!(expr.kind, ExprKind::Constant(_) | ExprKind::Absent | ExprKind::Lambda(..))
            }
        };
        let is_pure = self.program.effects(code) == 0;
        let (first, is_walked) = match &mut code.kind {
            ExprKind::Let(_, value) | ExprKind::Return(Some(value)) => (&mut **value, false),
            ExprKind::Print(values) => (values.iter_mut().find(|it| !is_trivial(it))?, false),
            ExprKind::For(..) if may_fail => return None,
            ExprKind::Comprehension { .. } if !is_pure => return None,
            ExprKind::For(clauses, _) | ExprKind::Comprehension { clauses, .. } => {
                let Clause::For(_, source) = clauses.first_mut()? else { return None };
                (source, true)
            }
            ExprKind::Builtin(call, Style::Function, arguments)
                if is_pure && !(may_fail && self.may_stop_early(*call)) =>
            {
                let index = arguments.iter().position(|it| !is_trivial(it))?;
                (&mut arguments[index], !self.program.parameter_uses(*call, index).whole)
            }
            _ => return None,
        };
        match first.kind {
            ExprKind::Variable(other) => (other == id && is_walked).then_some(first),
            _ => self.first_walk(first, id, may_fail),
        }
    }

    fn may_stop_early(&self, call: CallId) -> bool {
        let call = &self.program.calls[call];
        !call.definition.is_primitive()
            && self.program.instances[call.instance].body.any(&|expr| match expr.kind {
                ExprKind::Builtin(inner, ..) => self.may_stop_early(inner),
                _ => matches!(expr.kind, ExprKind::Break | ExprKind::Return(_)),
            })
    }
}
