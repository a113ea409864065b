//! Turns clap's errors into diagnostics, with advice that works.

use std::ffi::OsString;

use clap::Parser;
use clap::error::{ContextKind, ContextValue, ErrorKind};
use sim_programs::Bundled;
use sim_source::diagnostic::Diagnostic;

use super::Arguments;
use super::console::{Console, Exit};

/// Prints the help or the version that was asked for, or reports wrong usage.
pub(super) fn report(error: &clap::Error, words: &[OsString]) -> Result<(), Exit> {
    let console = Console::for_words(words);
    if matches!(error.kind(), ErrorKind::DisplayHelp | ErrorKind::DisplayVersion) {
        return console.print(&error.render().to_string());
    }
    let diagnostic = hyphenated_value(error, words).unwrap_or_else(|| diagnostic(error));
    Err(console.refuse(Exit::USAGE, diagnostic))
}

fn diagnostic(error: &clap::Error) -> Diagnostic {
    let text = error.render().to_string();
    let (message, advice) =
        text.trim_start_matches("error: ").split_once("\n\n").unwrap_or((&text, ""));
    let help = match error.get(ContextKind::InvalidSubcommand) {
        Some(ContextValue::String(name)) if Bundled::named(name).is_some() => {
            format!("to run that program, write `sim run {name}`")
        }
        _ => join_lines(advice, "\n"),
    };
    Diagnostic::error("usage::arguments", join_lines(message, " ")).help(help)
}

fn join_lines(text: &str, separator: &str) -> String {
    let lines: Vec<_> = text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    lines.join(separator)
}

/// clap takes the `-1` of `--seed -1` for an option and advises `-- -1`, which fails too. Parsing
/// `--seed=-1` instead shows whether the value is wrong, or only the way it is written.
fn hyphenated_value(error: &clap::Error, words: &[OsString]) -> Option<Diagnostic> {
    let Some(ContextValue::String(unknown)) = error.get(ContextKind::InvalidArg) else {
        return None;
    };
    if error.kind() != ErrorKind::UnknownArgument || unknown.starts_with("--") {
        return None;
    }
    let starts_with = |word: &OsString, start: &str| word.to_string_lossy().starts_with(start);
    let at = words.iter().position(|word| starts_with(word, unknown))?.checked_sub(1)?;
    let option = words[at].to_str().filter(|it| it.starts_with("--") && !it.contains('='))?;
    let joined = format!("{option}={}", words[at + 1].display());
    match Arguments::try_parse_from(words[..at].iter().chain([&joined.clone().into()])) {
        Err(error)
            if matches!(error.kind(), ErrorKind::ValueValidation | ErrorKind::InvalidValue) =>
        {
            Some(diagnostic(&error))
        }
        // The option takes no value.
        Err(error) if error.kind() == ErrorKind::TooManyValues => None,
        _ => Some(diagnostic(error).help(format!("to give it to {option}, write `{joined}`"))),
    }
}
