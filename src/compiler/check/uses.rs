//! How each variable is used, so that the lowering can leave lists unbuilt.

use hashbrown::HashMap;

use super::tree::{Access, Clause, Expr, ExprKind, Pattern, Program, Uses, VariableId};
use crate::library::primitive::{Primitive, Query};

/// Fills in [`Uses`] for one body, whose built-in calls already have their instances.
pub(super) fn record(program: &mut Program, body: &Expr) {
    record_through_calls(program, body, &[]);
}

/// The same, where an argument of an inlined function is used as its parameter is.
pub(crate) fn record_through_calls(program: &mut Program, body: &Expr, is_inlined: &[bool]) {
    let mut recorder =
        Recorder { program, is_inlined, depth: 0, declared_at: HashMap::new(), is_yielding: false };
    match &body.kind {
        ExprKind::Block(statements) => {
            statements.iter().for_each(|it| recorder.statement_of_body(it))
        }
        _ => recorder.statement_of_body(body),
    }
}

struct Recorder<'a> {
    program: &'a mut Program,
    is_inlined: &'a [bool],
    /// How many loops and lambdas are around.
    depth: usize,
    declared_at: HashMap<VariableId, usize>,
    is_yielding: bool,
}

const WHOLE: Uses = Uses { walks: 0, measured: false, indexed: false, whole: true, held: false };
const WALKED: Uses = Uses { walks: 1, whole: false, ..WHOLE };
const MEASURED: Uses = Uses { measured: true, whole: false, ..WHOLE };
const INDEXED: Uses = Uses { indexed: true, whole: false, ..WHOLE };

impl Recorder<'_> {
    fn statement_of_body(&mut self, statement: &Expr) {
        self.is_yielding |= statement.any(&|expr| matches!(expr.kind, ExprKind::Yield(_)));
        self.visit(statement, WHOLE);
    }

    fn note(&mut self, id: VariableId, how: Uses) {
        let repeats = self.depth > self.declared_at.get(&id).copied().unwrap_or(0);
        let uses = &mut self.program.variables[id].uses;
        uses.walks += if repeats { 2 * how.walks } else { how.walks }.min(2);
        uses.measured |= how.measured;
        uses.indexed |= how.indexed;
        uses.whole |= how.whole;
        uses.held |= self.is_yielding;
    }

    fn declare(&mut self, pattern: &Pattern) {
        pattern.for_each_variable(&mut |id| _ = self.declared_at.insert(id, self.depth));
    }

    fn visit(&mut self, expr: &Expr, how: Uses) {
        let outer = self.depth;
        match &expr.kind {
            ExprKind::Variable(id) => self.note(*id, how),
            ExprKind::Access(base, access) => {
                self.visit(
                    base,
                    if matches!(access, Access::Item(_) | Access::Stored(_)) {
                        INDEXED
                    } else {
                        WHOLE
                    },
                );
                // A selection that is a place is walked once to read it and once to write it.
                let how = if access.is_selection() { Uses { walks: 2, ..WALKED } } else { WHOLE };
                access.indexes().for_each(|index| self.visit(index, how));
            }
            ExprKind::For(clauses, body) | ExprKind::Comprehension { item: body, clauses, .. } => {
                for clause in clauses {
                    self.visit(
                        clause.expr(),
                        if matches!(clause, Clause::For(..)) { WALKED } else { WHOLE },
                    );
                    if let Clause::For(pattern, _) = clause {
                        self.depth += 1;
                        self.declare(pattern);
                    }
                }
                self.visit(body, WHOLE);
            }
            ExprKind::Call(id, arguments) if self.is_inlined.get(*id) == Some(&true) => {
                for (i, argument) in arguments.iter().enumerate() {
                    let parameter = self.program.functions[*id].parameters[i];
                    self.visit(
                        argument,
                        Uses { walks: 2, ..self.program.variables[parameter].uses },
                    );
                }
            }
            ExprKind::Builtin(call, _, arguments) => {
                for (i, argument) in arguments.iter().enumerate() {
                    self.visit(argument, self.program.parameter_uses(*call, i));
                }
            }
            _ => {
                use ExprKind::{Lambda, Loop, Repeat, While};
                self.depth +=
                    usize::from(matches!(expr.kind, Lambda(..) | Loop(_) | Repeat(..) | While(..)));
                expr.for_each_child(&mut |child| self.visit(child, WHOLE));
            }
        }
        self.depth = outer;
    }
}

impl Program {
    /// How a built-in uses one of its arguments.
    pub fn parameter_uses(&self, call: usize, index: usize) -> Uses {
        let call = &self.calls[call];
        match (call.definition.primitive(), index) {
            (_, 0) if call.definition.is_verb() => WHOLE,
            (Some(Primitive::Query(Query::Len | Query::Empty)), _) => MEASURED,
            (Some(Primitive::Query(_)), _) => INDEXED,
            _ if call.definition.is_primitive() => WHOLE,
            _ => self.variables[self.instances[call.instance].parameters[index]].uses,
        }
    }
}
