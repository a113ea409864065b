//! The command line: the only code that touches terminals, files and processes.

mod cases;
mod catalogue;
mod check;
mod completions;
mod console;
mod doc;
mod export;
mod failures;
mod files;
mod format;
mod generate;
mod interrupts;
mod judge;
mod judging;
mod lsp;
mod options;
mod polling;
mod problem;
mod problem_cases;
mod program;
mod repl;
mod run;
mod settings;
mod solutions;
mod statement;
mod stress;
mod test;
mod trace;
mod usage;
mod validate;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use self::console::{Console, Exit};
use crate::stack::with_command_stack;

/// A small language for grid, ring and dice simulation puzzles
#[derive(Parser)]
#[command(
    name = "sim",
    bin_name = "sim",
    version,
    after_help = "`sim FILE.sim` runs a file, and `sim` alone starts the REPL."
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// When to use colour; `auto` heeds NO_COLOR
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", display_order = 100)]
    color: clap::ColorChoice,
}

// Only the chosen command's options are built. A doc comment on one of their structs would then
// replace the description here.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Run a program
    Run(run::Arguments),
    /// Report errors and warnings without running
    Check(check::Arguments),
    /// Lay programs out in the one style
    Fmt(format::Arguments),
    /// Print a program as one C++ file, for an online judge
    Export(export::Arguments),
    /// Print a puzzle's statement
    Problem(statement::Arguments),
    /// Judge a solution in any language on a puzzle's test set
    Judge(judge::Arguments),
    /// Judge a solution in any language on a folder of cases
    Test(test::Arguments),
    /// Print one valid input for a program
    Gen(generate::Arguments),
    /// Find and shrink an input on which a solution disagrees with a program
    Stress(stress::Arguments),
    /// Write a test set for a program
    Cases(cases::Arguments),
    /// Check strictly that inputs are valid for a program
    Validate(validate::Arguments),
    /// List the bundled puzzles, by theme and level
    List(catalogue::ListArguments),
    /// Print a bundled program, its example input or its generator
    Source(catalogue::Arguments),
    /// Show the library's index, or one built-in
    Doc(doc::Arguments),
    /// Record a run as a page to step through
    Trace(trace::Arguments),
    /// Try entries one at a time, and see their values drawn
    Repl(options::RunOptions),
    /// Serve an editor, on standard input and output
    Lsp(lsp::Arguments),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

/// Not part of the public API.
pub fn main() -> ExitCode {
    #[cfg(unix)]
    crate::signals::prepare();
    let words = with_implied_command(std::env::args_os().collect());
    let outcome = match Arguments::try_parse_from(&words) {
        Ok(Arguments { command, color }) => {
            let console = Console::new(color);
            with_command_stack(|| execute(command, console))
                .unwrap_or_else(|error| Err(console.refuse(Exit::FAILED, error)))
        }
        Err(error) => usage::report(&error, &words),
    };
    ExitCode::from(outcome.err().map_or(0, |exit| exit.0))
}

fn execute(command: Command, console: Console) -> Result<(), Exit> {
    match command {
        Command::Run(arguments) => run::run(&arguments, console),
        Command::Check(arguments) => check::check(&arguments, console),
        Command::Fmt(arguments) => format::format(&arguments, console),
        Command::Export(arguments) => export::export(&arguments, console),
        Command::Problem(arguments) => statement::statement(&arguments, console),
        Command::Judge(arguments) => judge::judge(&arguments, console),
        Command::Cases(arguments) => cases::cases(&arguments, console),
        Command::Test(arguments) => test::test(&arguments, console),
        Command::Gen(arguments) => generate::generate(&arguments, console),
        Command::Stress(arguments) => stress::stress(&arguments, console),
        Command::Validate(arguments) => validate::validate(&arguments, console),
        Command::List(arguments) => catalogue::list(&arguments, console),
        Command::Source(arguments) => catalogue::source(&arguments, console),
        Command::Doc(arguments) => doc::doc(&arguments, console),
        Command::Trace(arguments) => trace::trace(&arguments, console),
        Command::Repl(options) => repl::repl(options, console),
        Command::Lsp(_) => lsp::serve(console),
        Command::Completions { shell } => {
            console.print(&completions::script(shell, Arguments::command()))
        }
    }
}

/// Puts the command first: `run` for `sim FILE.sim`, and `repl` for no command at all.
fn with_implied_command(mut words: Vec<OsString>) -> Vec<OsString> {
    const WITH_VALUE: [&str; 7] =
        ["--color", "--seed", "--time-limit", "--max-memory", "--engine", "--input", "--set"];
    let mut at = 1;
    while let Some(word) = words.get(at).map(|word| word.to_string_lossy().into_owned()) {
        if WITH_VALUE.contains(&word.as_str()) {
            at += 2;
        } else if word == "--example"
            || WITH_VALUE.iter().any(|option| word.starts_with(&format!("{option}=")))
        {
            at += 1;
        } else {
            if word.to_lowercase().ends_with(".sim") {
                words.insert(1, "run".into());
            } else if !word.starts_with('-') {
                words[1..=at].rotate_right(1);
            }
            return words;
        }
    }
    words.insert(words.len().min(1), "repl".into());
    words
}
