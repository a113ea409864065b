//! The REPL's session: entries and commands that build on each other, or fail and change nothing.
//!
//! Terminals and files are the [`Host`]'s business.

mod commands;
mod complete;
mod entries;
mod evaluate;
mod feed;
mod highlight;
mod save;
mod script;
mod state;

use std::collections::VecDeque;
use std::io::{self, Write};
use std::rc::Rc;

use sim_compiler::check::Checker;
use sim_compiler::lower::Storage;
use sim_source::Sources;
use sim_source::diagnostic::Diagnostic;
use sim_vm::choices::Choices;
use sim_vm::engine::{Cause, Engine, Failure};
use sim_vm::input::Input;
use sim_vm::interrupt::Interrupt;
use sim_vm::output::Output;
use sim_vm::view::View;
use sim_vm::{Fault, Setup};

pub use self::complete::{Completion, complete};
pub use self::entries::EntryBuffer;
use self::feed::Feed;
pub use self::highlight::highlight;
use self::save::Fingerprint;
use self::script::Entry;
use self::state::Snapshot;
use crate::draw;

/// What a session needs of the world around it.
pub trait Host {
    /// Where results go: the values of entries, and what they print.
    fn results(&self) -> Box<dyn Write>;
    /// How results are drawn.
    fn screen(&self) -> draw::Options;
    fn show(&self, values: &[View]);
    /// Says a line that is no result.
    fn tell(&self, line: &str);
    fn report(&self, diagnostics: &[Diagnostic], sources: &Sources);

    /// Whether a person is typing, who can be asked for input.
    fn is_attended(&self) -> bool;
    /// More text for `read`, from where the entries come from; empty at the end of the input.
    /// After an error of the kind `Interrupted`, the interrupt is looked at and it is asked again.
    fn more_input(&self) -> io::Result<String>;

    fn open_input(&self, path: &str) -> Result<Input<'static>, Diagnostic>;
    fn open_program(&self, name: &str) -> Result<Loaded, Diagnostic>;
    /// Writes these paths and texts, each whole or not at all.
    fn save(&self, files: &[(&str, &str)]) -> Result<(), Diagnostic>;

    /// Does work under the time limit.
    fn timed(&self, work: &mut dyn FnMut());
}

pub struct Loaded {
    pub name: String,
    pub bytes: Vec<u8>,
    /// The input of a bundled program.
    pub example: Option<Input<'static>>,
}

#[derive(Clone)]
pub struct Settings {
    pub seed: u64,
    pub memory_mib: u64,
    pub engine: Engine,
    pub interrupt: Interrupt,
}

/// Why an entry or a command did not simply go through. Any error has been reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    /// It was refused before anything ran.
    Refused,
    Failed(Cause),
    Quit,
}

pub struct Session {
    host: Rc<dyn Host>,
    settings: Settings,
    sources: Sources,
    /// How many entries there have been, which names them in diagnostics.
    entry_count: usize,
    runtime: sim_vm::Session<'static>,
    checker: Checker,
    storage: Storage,
    feed: Feed,
    held: Vec<Entry>,
    printed: Fingerprint,
    /// What `:undo` can go back to, oldest first.
    past: VecDeque<Snapshot>,
}

impl Session {
    pub fn new(host: Rc<dyn Host>, settings: Settings) -> Self {
        let (input, feed) = Feed::typed(&host);
        let printed = Fingerprint::default();
        let output = Output::new(printed.tap(host.results()));
        let choices = Choices::seeded(settings.seed);
        let interrupt = settings.interrupt.clone();
        let shower = host.clone();
        let runtime = sim_vm::Session::new(Setup {
            choices,
            interrupt,
            memory_mib: settings.memory_mib,
            screen: Some(Box::new(move |values| shower.show(values))),
            ..Setup::new(input, output)
        });
        Self {
            host,
            settings,
            sources: Sources::default(),
            entry_count: 0,
            runtime,
            checker: Checker::interactive(),
            storage: Storage::default(),
            feed,
            held: Vec::new(),
            printed,
            past: VecDeque::new(),
        }
    }

    /// What [`complete`] needs to know.
    pub fn checker(&self) -> &Checker {
        &self.checker
    }

    /// Carries out a whole entry or command, as an [`EntryBuffer`] gives them.
    pub fn enter(&mut self, text: &str) -> Result<(), Halt> {
        self.settings.interrupt.clear();
        if entries::is_command(text) {
            return self.command(text);
        }
        if let Some(command) = commands::implied_by(text, &self.checker) {
            return self.command(command);
        }
        let source = self.add_entry(text);
        self.step(text, |session| session.evaluate(source, evaluate::Origin::Typed))
    }

    fn add_entry(&mut self, text: &str) -> sim_source::SourceId {
        self.entry_count += 1;
        self.sources.add(format!("entry-{}", self.entry_count), text)
    }

    fn answer(&self, text: &str) -> Result<(), Halt> {
        let mut results = self.host.results();
        let written = results.write_all(text.as_bytes()).and_then(|()| results.flush());
        written.map_err(|error| self.fault(Fault::WriteFailed(error)))
    }

    fn refuse(&self, errors: &[Diagnostic]) -> Halt {
        self.host.report(errors, &self.sources);
        Halt::Refused
    }

    fn fault(&self, fault: Fault) -> Halt {
        self.failure(&Failure::of(fault, self.settings.memory_mib))
    }

    fn failure(&self, failure: &Failure) -> Halt {
        if failure.cause != Cause::ClosedOutput {
            self.host.report(&[failure.diagnostic(&self.sources)], &self.sources);
        }
        Halt::Failed(failure.cause)
    }
}
