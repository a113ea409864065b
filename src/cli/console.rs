//! Standard output for results, standard error for everything else, and the exit codes.

use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};

use anstream::AutoStream;
use clap::ColorChoice;
use sim_source::Sources;
use sim_source::diagnostic::Diagnostic;
use sim_tools::draw;
use sim_vm::Fault;
use sim_vm::engine::Failure;

/// The code to end with, once the reason has been reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Exit(pub u8);

impl Exit {
    pub const FAILED: Self = Self(1);
    pub const USAGE: Self = Self(2);
    pub const NOT_RUN: Self = Self(3);
    pub const BAD_INPUT: Self = Self(4);
    pub const CTRL_C: Self = Self(130);
}

/// Standard output, on which escape codes also work in a Windows console. It strips none, since
/// they may be a program's data: [`Console::colors`] says whether to write any.
pub(super) fn styled_stdout() -> impl Write {
    AutoStream::always(io::stdout())
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Console {
    choice: ColorChoice,
}

impl Console {
    pub fn new(choice: ColorChoice) -> Self {
        Self { choice }
    }

    /// For a command line that does not parse.
    pub fn for_words(words: &[OsString]) -> Self {
        let has = |value: &str| {
            words.windows(2).any(|pair| pair[0] == "--color" && pair[1] == value)
                || words.iter().any(|word| *word == *format!("--color={value}"))
        };
        let chosen = [("never", ColorChoice::Never), ("always", ColorChoice::Always)]
            .into_iter()
            .find(|choice| has(choice.0));
        Self::new(chosen.map_or(ColorChoice::Auto, |choice| choice.1))
    }

    /// Whether to use colour on this stream.
    pub fn colors(self, stream: &impl IsTerminal) -> bool {
        let is_refused = || {
            std::env::var_os("NO_COLOR").is_some_and(|it| !it.is_empty())
                || std::env::var_os("TERM").is_some_and(|it| it == "dumb")
        };
        match self.choice {
            ColorChoice::Auto => stream.is_terminal() && !is_refused(),
            choice => choice == ColorChoice::Always,
        }
    }

    /// How to draw values on this stream.
    pub fn drawing(self, stream: &impl IsTerminal) -> draw::Options {
        let size = stream.is_terminal().then(terminal_size::terminal_size).flatten();
        let (width, height) =
            size.map_or((120, 60), |(width, height)| (width.0.into(), height.0.into()));
        draw::Options { color: self.colors(stream), width, height }
    }

    /// Writes a result. A closed pipe ends the command quietly, with exit code 0.
    pub fn print(self, text: &str) -> Result<(), Exit> {
        if self.print_report(text)? { Ok(()) } else { Err(Exit(0)) }
    }

    /// Writes part of a report whose verdict is the exit code, which a closed pipe must not turn
    /// into 0. Gives `false` if the pipe is closed.
    pub fn print_report(self, text: &str) -> Result<bool, Exit> {
        let mut stdout = styled_stdout();
        match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
            Ok(()) => Ok(true),
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(false),
            Err(error) => {
                Err(self.failure(&Failure::of(Fault::WriteFailed(error), 0), &Sources::default()))
            }
        }
    }

    /// Writes to standard error. If that fails, there is nowhere left to say so.
    pub fn eprint(self, text: &str) {
        _ = AutoStream::always(io::stderr()).write_all(text.as_bytes());
    }

    pub fn report(self, diagnostics: &[Diagnostic], sources: &Sources) {
        for diagnostic in diagnostics {
            self.eprint(&diagnostic.render(sources, self.colors(&io::stderr())));
        }
    }

    /// Reports an error that points at no source.
    pub fn refuse(self, exit: Exit, diagnostic: Diagnostic) -> Exit {
        self.report(&[diagnostic], &Sources::default());
        exit
    }

    pub fn failure(self, failure: &Failure, sources: &Sources) -> Exit {
        let exit = Exit(failure.cause.exit_code());
        if exit.0 != 0 {
            self.report(&[failure.diagnostic(sources)], sources);
        }
        exit
    }
}
