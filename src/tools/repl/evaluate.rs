//! Checks and runs one entry, and draws its value.

use sim_compiler::check::effects::SHOWS;
use sim_compiler::check::tree::{Expr, ExprKind, Style, VariableId};
use sim_compiler::check::types::Type;
use sim_compiler::{compile, lower};
use sim_ir::Global;
use sim_source::SourceId;
use sim_source::diagnostic::Diagnostic;
use sim_syntax as syntax;
use sim_syntax::ast::{Statement, StatementKind};
use sim_vm::Ending;
use sim_vm::engine::{Failure, Machine};
use sim_vm::view::Kind;

use super::highlight::faint;
use super::script::Entry;
use super::{Halt, Session};
use crate::draw;

/// The entry, the caption and the next prompt take a line each.
const LINES_AROUND_A_VALUE: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    /// Its `exit()` ends the session.
    Typed,
    /// Its `exit()` ends only itself.
    Loaded,
}

impl Session {
    /// Only as part of a step, since a failure leaves the session half changed.
    pub(super) fn evaluate(&mut self, source: SourceId, origin: Origin) -> Result<(), Halt> {
        let text = self.sources.get(source).map_or("", |source| &source.text);
        let block = syntax::parse(source, text).map_err(|errors| self.refuse(&errors))?;
        let checked = self.checker.check(&block).map_err(|errors| self.refuse_in_repl(errors))?;
        self.host.report(&checked.warnings, &self.sources);
        let options = lower::Options { keeps_globals: true, ..lower::Options::default() };
        let program = compile(&self.checker.program, &checked, options, &mut self.storage);

        let result = program.result;

        let is_expression =
            |statement: &Statement| matches!(statement.kind, StatementKind::Expr(_));
        let only_looks = block.statements.iter().all(is_expression)
            && self.checker.program.effects(&checked.main) & !SHOWS == 0;
        if !only_looks {
            self.make_room();
        }
        let start = self.runtime.input().checkpoint();
        let ending = self.run(Machine::new(program, self.settings.engine))?;
        self.held.push(Entry {
            source,
            references: self.checker.references().to_vec(),
            shown: result.and(block.statements.last()).map(|last| last.span),
            input: self.runtime.input().text_since(&start).to_owned(),
            input_run: self.feed.run,
            only_looks,
            has_exited: matches!(ending, Ending::Exited(_)),
        });
        match (ending, origin) {
            (Ending::Exited(_), Origin::Typed) => return Err(Halt::Quit),
            (Ending::Exited(at), Origin::Loaded) => {
                for id in self.checker.forget_from(at) {
                    self.storage.globals.remove(&id);
                }
            }
            (Ending::Reached(value), _) => {
                if let Some(value) = value {
                    self.present(None, checked.main.ty, value)?;
                }
                if let Some(id) =
                    changed_by_last_verb(&checked.main).filter(|_| origin == Origin::Typed)
                {
                    let variable = self.checker.program.variables[id].clone();
                    self.present(Some(&variable.name), variable.ty, self.storage.globals[&id])?;
                }
            }
        }
        Ok(())
    }

    /// The manual is nearer to hand here than on the command line.
    pub(super) fn refuse_in_repl(&self, mut errors: Vec<Diagnostic>) -> Halt {
        for error in &mut errors {
            error.help = error.help.take().map(|help| help.replace("`sim doc", "`:doc"));
        }
        self.refuse(&errors)
    }

    fn run(&mut self, mut machine: Machine) -> Result<Ending, Halt> {
        let runtime = &mut self.runtime;
        let mut outcome = Ok(Ending::Reached(None));
        self.host.timed(&mut || outcome = runtime.run(&mut machine));
        let flushed = runtime.output().flush();
        self.host.report(&runtime.input().take_warnings(), &self.sources);
        let flushed =
            flushed.map_err(|fault| Box::new(Failure::of(fault, self.settings.memory_mib)));
        let ending = outcome.and_then(|ending| flushed.map(|()| ending));
        let ending = ending.map_err(|failure| self.failure(&failure))?;
        // An interrupt that came too late to stop the run must not stop its drawing.
        self.settings.interrupt.clear();
        Ok(ending)
    }

    pub(super) fn sort_for_drawing(&mut self, global: Global) -> Result<(), Halt> {
        let mut sorted = Ok(());
        self.host.timed(&mut || sorted = self.runtime.sort(global));
        sorted.map_err(|fault| self.fault(fault))
    }

    /// Draws a value with its type, which is written as a comment.
    fn present(&mut self, name: Option<&str>, ty: Type, global: Global) -> Result<(), Halt> {
        self.sort_for_drawing(global)?;
        let value = self.runtime.view(global);
        let screen = self.host.screen();
        let screen =
            draw::Options { height: screen.height.saturating_sub(LINES_AROUND_A_VALUE), ..screen };
        let drawing = draw::draw(&[value], &screen);
        let name = name.map(|name| format!("{name}: ")).unwrap_or_default();
        let caption = format!("# {name}{}", self.checker.program.types.name(ty));
        let plain = draw::draw(&[value], &draw::Options { color: false, ..screen });
        if plain.lines().count() == 1
            && width(plain.trim_end()) + 2 + width(&caption) <= screen.width
        {
            return self.answer(&format!(
                "{}  {}\n",
                drawing.trim_end(),
                faint(&caption, screen.color)
            ));
        }
        let size = match (value.kind(), value.len()) {
            (Kind::Grid { height, width }, _) => format!(", {height} by {width}"),
            (_, 0) => String::new(),
            (_, len) => format!(" of length {len}"),
        };
        self.answer(&format!("{}\n{drawing}", faint(&(caption + &size), screen.color)))
    }
}

pub(super) fn width(text: &str) -> usize {
    unicode_width::UnicodeWidthStr::width(text)
}

/// The variable that the entry's last statement changes, if that is a verb.
fn changed_by_last_verb(main: &Expr) -> Option<VariableId> {
    let ExprKind::Block(statements) = &main.kind else { return None };
    match &statements.last()?.kind {
        ExprKind::Builtin(_, Style::Verb, arguments) => arguments.first()?.root(),
        _ => None,
    }
}
