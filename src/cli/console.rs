//! Standard output for results, standard error for everything else, and the exit codes.

use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};

use clap::ColorChoice;
use clap::error::{ContextKind, ContextValue, ErrorKind};
use sim_programs::Bundled;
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

    /// Writes a result. A closed pipe ends the command quietly.
    pub fn print(self, text: &str) -> Result<(), Exit> {
        let mut stdout = io::stdout().lock();
        let written = stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush());
        written.map_err(|error| {
            self.failure(&Failure::of(Fault::WriteFailed(error), 0), &Sources::default())
        })
    }

    /// Writes to standard error. If that fails, there is nowhere left to say so.
    pub fn tell(self, text: &str) {
        _ = io::stderr().write_all(text.as_bytes());
    }

    pub fn report(self, diagnostics: &[Diagnostic], sources: &Sources) {
        diagnostics.iter().for_each(|diagnostic| {
            self.tell(&diagnostic.render(sources, self.colors(&io::stderr())))
        });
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

    /// Prints the help or the version that was asked for, or reports wrong usage.
    pub fn usage(self, error: &clap::Error) -> Result<(), Exit> {
        let text = error.render().to_string();
        if matches!(error.kind(), ErrorKind::DisplayHelp | ErrorKind::DisplayVersion) {
            return self.print(&text);
        }
        let (message, advice) =
            text.trim_start_matches("error: ").split_once("\n\n").unwrap_or((&text, ""));
        let lines = |text: &str| {
            text.lines()
                .map(str::trim)
                .filter(|line| !line.is_empty())
                .map(str::to_owned)
                .collect::<Vec<_>>()
        };
        let help = match error.get(ContextKind::InvalidSubcommand) {
            Some(ContextValue::String(name)) if Bundled::named(name).is_some() => {
                format!("to run that program, write `sim run {name}`")
            }
            _ => lines(advice).join("\n"),
        };
        Err(self.refuse(
            Exit::USAGE,
            Diagnostic::error("usage::arguments", lines(message).join(" ")).help(help),
        ))
    }
}
