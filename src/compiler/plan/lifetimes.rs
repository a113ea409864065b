//! Where each collection in a variable is last used. A reference that is held any longer makes
//! somebody else's write copy, so it is moved on or released there.
//!
//! ```text
//! let p = players[0]
//! players[0].log.push(p.hp)    p is released once the argument is known, before the write
//! xs = longer(xs, 1)           xs moves into the call, whose `let xs = xs` takes it over
//! ```
//!
//! Only code that is sure to run is looked at, so no flag has to say whether a move has happened.

use hashbrown::{HashMap, HashSet};

use crate::check::effects::JUMPS;
use crate::check::tree::{Access, Expr, ExprKind, Pattern, Program, Style, VariableId};

type Node = *const Expr;

/// Of the variables that die in one statement, and of a function's parameters: each costs a search.
const MAX_STUDIED: usize = 16;

/// Why reading a variable may take over its reference.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Move {
    LastUse,
    /// It is assigned before anything could read it again.
    Overwritten,
}

#[derive(Default)]
pub(crate) struct Lifetimes {
    moves: HashMap<Node, Move>,
    /// The targets of assignments whose old value has moved.
    emptied: HashSet<Node>,
    /// By the statement after which they are dead, or by the target before whose write they are.
    dead: HashMap<Node, Vec<VariableId>>,
    /// Those that the caller gives a reference for, since the function would take one anyway.
    owned_parameters: HashSet<VariableId>,
}

impl Lifetimes {
    pub(super) fn new(program: &Program, main: &Expr, keeps_globals: bool) -> Self {
        let mut pass = Pass { program, keeps_globals, lifetimes: Self::default() };
        // The second round sees the parameters of functions that are declared further down.
        for function in program.functions.iter().chain(&program.functions) {
            if let ExprKind::Block(statements) = &function.body.kind {
                for (id, at) in pass
                    .last_uses(function.parameters.clone(), statements)
                    .into_iter()
                    .take(MAX_STUDIED)
                {
                    if let Some(node) = at.and_then(|at| pass.move_in(&statements[at], id)) {
                        pass.lifetimes.moves.insert(node, Move::LastUse);
                        pass.lifetimes.owned_parameters.insert(id);
                    }
                }
            }
        }
        for body in program.functions.iter().map(|function| &*function.body).chain([main]) {
            body.walk(&mut |expr| match &expr.kind {
                ExprKind::Block(statements) => pass.block(statements),
                ExprKind::Assign(target, value) => pass.assignment(target, value),
                _ => {}
            });
        }
        pass.lifetimes
    }

    pub fn move_at(&self, variable: &Expr) -> Option<Move> {
        self.moves.get(&Node::from(variable)).copied()
    }

    pub fn is_emptied(&self, target: &Expr) -> bool {
        self.emptied.contains(&Node::from(target))
    }

    pub fn dead_at(&self, statement_or_target: &Expr) -> &[VariableId] {
        self.dead.get(&Node::from(statement_or_target)).map_or(&[], Vec::as_slice)
    }

    pub fn is_owned(&self, parameter: VariableId) -> bool {
        self.owned_parameters.contains(&parameter)
    }
}

struct Pass<'a> {
    program: &'a Program,
    keeps_globals: bool,
    lifetimes: Lifetimes,
}

fn mentions(code: &Expr, id: VariableId) -> bool {
    code.any(&|expr| matches!(expr.kind, ExprKind::Variable(other) if other == id))
}

impl Pass<'_> {
    /// Whether its value is complete once it is evaluated, and refers to nothing.
    fn is_plain(&self, expr: &Expr) -> bool {
        !self.program.holds_collections(expr.ty) && !matches!(expr.kind, ExprKind::Lambda(..))
    }

    fn is_tracked(&self, id: VariableId) -> bool {
        let variable = &self.program.variables[id];
        self.program.holds_collections(variable.ty)
            && !(self.keeps_globals && variable.global.is_some())
    }

    /// Each of the variables with the last statement that mentions it, in the order of their ids.
    fn last_uses(
        &self,
        variables: Vec<VariableId>,
        statements: &[Expr],
    ) -> Vec<(VariableId, Option<usize>)> {
        let is_local = |&id: &VariableId| self.program.variables[id].captured_at.is_none();
        let tracked = variables.into_iter().filter(|&id| self.is_tracked(id)).filter(is_local);
        let mut last: Vec<_> = tracked.map(|id| (id, None)).collect();
        last.sort_unstable();
        for (at, statement) in statements.iter().enumerate() {
            if last.is_empty() {
                break;
            }
            statement.walk(&mut |expr| {
                if let ExprKind::Variable(id) = expr.kind
                    && let Ok(index) = last.binary_search_by_key(&id, |it| it.0)
                {
                    last[index].1 = Some(at);
                }
            });
        }
        last
    }

    fn block(&mut self, statements: &[Expr]) {
        let mut declared = HashMap::new();
        for (at, statement) in statements.iter().enumerate() {
            let mut declare = |pattern: &Pattern| {
                pattern.for_each_variable(&mut |id| _ = declared.insert(id, at))
            };
            match &statement.kind {
                ExprKind::Let(pattern, _) => declare(pattern),
                ExprKind::Read(items) => items.iter().for_each(|item| declare(&item.pattern)),
                _ => {}
            }
        }
        for (id, at) in self.last_uses(declared.keys().copied().collect(), statements) {
            let statement = &statements[at.unwrap_or(declared[&id])];
            let dead = self.lifetimes.dead.entry(statement).or_default();
            dead.push(id);
            if dead.len() > MAX_STUDIED {
                continue;
            }
            if let Some(node) = self.move_in(statement, id) {
                self.lifetimes.moves.insert(node, Move::LastUse);
            }
            if let Some(target) =
                statement.target().filter(|_| self.is_read_before_write(statement, id))
            {
                self.lifetimes.dead.entry(target).or_default().push(id);
            }
        }
    }

    /// Whether a statement that writes is done with a variable by then.
    fn is_read_before_write(&self, statement: &Expr, id: VariableId) -> bool {
        let is_done = |expr: &Expr| self.is_plain(expr) || !mentions(expr, id);
        let (mut target, operands) = match &statement.kind {
            ExprKind::Assign(target, _) => (&**target, &[][..]),
            ExprKind::Update { target, value, .. } => (&**target, std::slice::from_ref(&**value)),
            ExprKind::Builtin(_, Style::Verb, arguments) => (&arguments[0], &arguments[1..]),
            _ => return false,
        };
        while let ExprKind::Access(base, access) = &target.kind {
            if matches!(access, Access::Item(key) if is_done(key))
                || !access.indexes().any(|it| mentions(it, id))
            {
                target = base;
            } else {
                return false;
            }
        }
        !mentions(target, id) && operands.iter().all(is_done)
    }

    fn assignment(&mut self, target: &Expr, value: &Expr) {
        if let ExprKind::Variable(id) = target.kind
            && self.is_tracked(id)
            && let Some(node) = self.move_in(value, id)
            && self.program.effects(value) & JUMPS == 0
            && !self.program.mentions(value).1.contains(&id)
        {
            self.lifetimes.moves.insert(node, Move::Overwritten);
            self.lifetimes.emptied.insert(target);
        }
    }

    /// The one place where code keeps or changes a variable's value, if that is sure to be reached
    /// and the rest of the code has no use for the variable afterwards.
    fn move_in(&self, code: &Expr, id: VariableId) -> Option<Node> {
        let (operands, keeps): (&[Expr], &dyn Fn(usize) -> bool) = match &code.kind {
            ExprKind::Variable(other) => return (*other == id).then_some(code),
            ExprKind::Let(_, value) | ExprKind::Return(Some(value)) => {
                return self.move_in(value, id);
            }
            ExprKind::Assign(target, value) if !mentions(target, id) => {
                return self.move_in(value, id);
            }
            ExprKind::List(items) => (items, &|_| true),
            ExprKind::Call(function, arguments) => {
                let parameters = &self.program.functions[*function].parameters;
                (arguments, &move |index| self.lifetimes.is_owned(parameters[index]))
            }
            ExprKind::Builtin(call, Style::Participle | Style::Operator, arguments)
                if self.program.calls[*call].definition.is_verb() =>
            {
                (arguments, &|index| index == 0)
            }
            _ => return None,
        };
        // These may look at the value as well, since it only changes once all operands are known.
        let only_looks = |operand: &Expr| match &operand.kind {
            ExprKind::List(items) => items.iter().all(|item| self.is_plain(item)),
            _ => self.is_plain(operand),
        };
        let mut users = operands.iter().enumerate().filter(|it| mentions(it.1, id));
        let (index, operand) = users.clone().find(|it| !only_looks(it.1))?;
        if let ExprKind::Variable(_) = operand.kind {
            let is_alone = users
                .all(|it| it.0 == index || only_looks(it.1) && !self.program.may_write(it.1, id));
            (is_alone && keeps(index)).then_some(operand)
        } else {
            (users.count() == 1).then(|| self.move_in(operand, id))?
        }
    }
}
