//! `:save`: the session as a program, and the input that it read.

use std::cell::RefCell;
use std::hash::{DefaultHasher, Hasher};
use std::io::{self, Cursor, Write};
use std::path::Path;
use std::rc::Rc;

use sim_compiler::{ValidProgram, lower, validate};
use sim_source::diagnostic::Diagnostic;
use sim_vm::Setup;
use sim_vm::choices::Choices;
use sim_vm::engine::{Cause, Machine};
use sim_vm::input::Input;
use sim_vm::output::Output;

use super::{Halt, Session, script};
use crate::shell::shell_word;

/// A hash of all that was printed, which may be too much to keep.
#[derive(Clone, Default)]
pub(super) struct Fingerprint(Rc<RefCell<DefaultHasher>>);

struct HashingWriter {
    fingerprint: Fingerprint,
    inner: Box<dyn Write>,
}

impl Fingerprint {
    /// A writer that adds to the fingerprint what it passes on.
    pub fn tap(&self, writer: Box<dyn Write>) -> Box<dyn Write> {
        Box::new(HashingWriter { fingerprint: self.clone(), inner: writer })
    }

    pub fn get(&self) -> DefaultHasher {
        self.0.borrow().clone()
    }

    pub fn set(&self, hasher: DefaultHasher) {
        self.0.replace(hasher);
    }
}

impl Write for HashingWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let count = self.inner.write(bytes)?;
        self.fingerprint.0.borrow_mut().write(&bytes[..count]);
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}

impl Session {
    pub(super) fn save(&mut self, path: &str) -> Result<(), Halt> {
        if self.held.is_empty() {
            return Err(
                self.refuse(&[Diagnostic::error("repl::save", "there is nothing to save yet")])
            );
        }
        let program = script::program(&self.held, &self.checker.program, &self.sources);
        let source = self.sources.add(path, program.as_str());
        let analysis = validate(&self.sources, source).map_err(|mut errors| {
            errors.push(Diagnostic::error(
                "repl::save",
                "the entries do not make a program, so nothing was saved",
            ));
            self.refuse(&errors)
        })?;

        // One input cannot end in the middle, and one program cannot go on after `exit()`. Whether
        // that matters only shows in a run.
        let mut input = script::input(&self.held, "");
        let asks_for_end =
            analysis.checker.program.calls.iter().any(|call| call.definition.name == "at_end");
        let mut is_faithful = true;
        if !input.is_empty() || asks_for_end || self.held.iter().any(|entry| entry.has_exited) {
            is_faithful = self.replays(&analysis, &input)?;
            let separated = script::input(&self.held, "\n");
            if !is_faithful && separated != input && self.replays(&analysis, &separated)? {
                input = separated;
                is_faithful = true;
            }
        }

        let input_path = format!("{path}.in");
        let files = [(path, program.as_str()), (input_path.as_str(), input.as_str())];
        let files = &files[..if input.is_empty() { 1 } else { 2 }];
        self.host.save(files).map_err(|error| self.refuse(&[error]))?;
        // The REPL expands a leading `~`, and so must the shell.
        let typed = |path: &str| match path.strip_prefix("~/") {
            Some(rest) => format!("~/{}", shell_word(Path::new(rest))),
            None => shell_word(Path::new(path)),
        };
        let mut command = format!("sim run {}", typed(path));
        if !input.is_empty() {
            command += &format!(" --input {}", typed(&input_path));
        }
        if self.settings.seed != 0 {
            command += &format!(" --seed {}", self.settings.seed);
        }
        self.host.tell(&format!("saved; run it with `{command}`"));
        if !is_faithful {
            let warning = Diagnostic::warning(
                "repl::save",
                "the saved program does not print what the entries printed",
            );
            let help = "it has one input, which ends only once, and it stops at the first `exit()`";
            self.host.report(&[warning.help(help)], &self.sources);
        }
        Ok(())
    }

    /// Whether the program runs to its end on this input, and prints what the entries printed.
    fn replays(&self, analysis: &ValidProgram, input: &str) -> Result<bool, Halt> {
        let settings = &self.settings;
        let printed = Fingerprint::default();
        let input = Input::from_reader(String::new(), Box::new(Cursor::new(input)), false);
        let setup = Setup {
            choices: Choices::seeded(settings.seed),
            memory_mib: settings.memory_mib,
            interrupt: settings.interrupt.clone(),
            ..Setup::new(input, Output::new(printed.tap(Box::new(io::sink()))))
        };
        let mut machine = Machine::new(analysis.to_ir(lower::Options::default()), settings.engine);
        match machine.run(setup).outcome {
            Ok(()) => Ok(printed.get().finish() == self.printed.get().finish()),
            Err(failure) if failure.cause == Cause::CtrlC => Err(self.failure(&failure)),
            Err(_) => Ok(false),
        }
    }
}
