//! `sim stress`.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use indicatif::{ProgressBar, ProgressStyle};
use sim_source::diagnostic::{Diagnostic, counted};
use sim_tools::shell::shell_word;
use sim_tools::verdict::excerpt;
use sim_vm::DEFAULT_MEMORY_MIB;
use sim_vm::engine::Cause;

use super::console::{Console, Exit};
use super::files::{cannot_write, check_writable, identity, is_among, write_atomically};
use super::generate::{self, Programs};
use super::judging::{cannot_start, is_stopped, solution, time_limit};
use super::options::{RunOptions, whole_number};
use super::program::reason;
use crate::stress::{CaseError, Counterexample, Problem, Progress, Stop, Stress};

const SEARCHING: &str = "{bar:30} {pos} of {len} inputs agree";
const SHRINKING: &str = "{spinner} shrinking a failing input, now {msg}; Ctrl-C settles for that";

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    inputs: generate::Arguments,
    /// How many inputs to try
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = whole_number::<1>)]
    runs: u64,
    /// Save the failing input here, and not in a new file
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// The solution to test: a program and its arguments
    #[arg(last = true, required = true)]
    command: Vec<OsString>,
}

pub(super) fn stress(arguments: &Arguments, console: Console) -> Result<(), Exit> {
    let programs = Programs::open(&arguments.inputs, console)?;
    let options = &arguments.inputs.options;
    let solution = solution(&arguments.command).ok_or(Exit::USAGE)?;
    if let Some(path) = &arguments.save {
        can_save_to(path, arguments).map_err(|error| {
            let message = format!("cannot save to {}: {}", path.display(), reason(&error));
            console.refuse(Exit::USAGE, Diagnostic::error("usage::file", message))
        })?;
    }
    let bar = ProgressBar::new(arguments.runs).with_style(style(SEARCHING));
    let stress = Stress {
        new_oracle: &|| programs.oracle(options, Some(time_limit(options))),
        solution: &solution,
        time_limit: time_limit(options),
        seed: options.seed,
        size: arguments.inputs.size,
        threads: std::thread::available_parallelism().map_or(1, usize::from),
        // This is polled all through every run, so it can keep the spinner turning.
        is_stopped: &|| {
            bar.tick();
            is_stopped()
        },
        progress: &|progress| match progress {
            Progress::Passed => bar.inc(1),
            Progress::Shrunk { words } => {
                bar.set_style(style(SHRINKING));
                bar.set_message(counted(words, "word"));
            }
        },
        warning: OnceLock::new(),
    };
    let stop = stress.search(arguments.runs).err();
    let agreement =
        format!("no difference in {} (seed {})\n", counted(bar.position(), "run"), options.seed);
    let end_progress = || {
        bar.finish_and_clear();
        console.report(stress.warning.get().cloned().as_slice(), &programs.sources);
    };
    if let Some(Stop::Found(run, counterexample)) = stop {
        let words = counterexample.sample.words;
        let (counterexample, is_complete) = stress.shrink(*counterexample);
        end_progress();
        let mut history = format!("on run {run} of seed {}", options.seed);
        if counterexample.sample.words < words {
            history += &format!(", shrunk from {words} words to {}", counterexample.sample.words);
        }
        history += if is_complete { "" } else { " (shrinking stopped early)" };
        report(arguments, &programs, &counterexample, &history, console)?;
        return Err(if is_stopped() { Exit::CTRL_C } else { Exit::FAILED });
    }
    end_progress();
    match stop {
        Some(Stop::CannotStart(error)) => Err(cannot_start(&solution, &error, console)),
        Some(Stop::NoCase(error)) => {
            if matches!(*error, CaseError::Cancelled(_)) {
                console.print_report(&agreement)?;
            }
            Err(programs.report_error(*error, console))
        }
        _ => console.print(&agreement),
    }
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar())
}

fn report(
    arguments: &Arguments,
    programs: &Programs,
    counterexample: &Counterexample,
    history: &str,
    console: Console,
) -> Result<(), Exit> {
    let saved = save(arguments, &counterexample.sample.text);
    let input = format!("input:\n{}", excerpt(&counterexample.sample.text));
    console.print_report(&match &counterexample.problem {
        Problem::Command { expected, attempt, verdict } => {
            let actual = excerpt(&String::from_utf8_lossy(&attempt.output));
            let expected = excerpt(expected);
            let details = attempt.details(verdict);
            format!(
                "{verdict}, {history}\n\n{input}expected:\n{expected}actual:\n{actual}{details}"
            )
        }
        Problem::Program(..) => {
            let name = &programs.program.name;
            format!("{name} itself failed, {history}; the command is not to blame\n\n{input}")
        }
    })?;
    if let Problem::Program(_, error) = &counterexample.problem {
        console.report(std::slice::from_ref(error), &programs.sources);
    }
    let file = saved.map_err(|error| console.refuse(Exit::FAILED, error))?;
    let page = Some(file.with_extension("html")).filter(|page| *page != file);
    let page = page.unwrap_or_else(|| file.with_added_extension("html"));
    let [program, input, page] =
        [&arguments.inputs.program, &file, &page].map(|path| shell_word(path));
    let options = repeated_options(&arguments.inputs.options, &counterexample.problem);
    console.print_report(&format!(
        "\nthe input is saved in {input}; to step through the program on it:\n    \
         sim trace {program} --input {input}{options} --output {page}\n"
    ))?;
    Ok(())
}

/// The options that reproduce the run.
fn repeated_options(options: &RunOptions, problem: &Problem) -> String {
    let mut words = String::new();
    if options.seed != 0 {
        words += &format!(" --seed {}", options.seed);
    }
    if options.max_memory != DEFAULT_MEMORY_MIB {
        words += &format!(" --max-memory {}", options.max_memory);
    }
    if matches!(problem, Problem::Program(Cause::TimeLimit, _)) {
        words += &format!(" --time-limit {}", time_limit(options).as_secs_f64());
    }
    words
}

/// Checked before the search, whose result would otherwise be lost.
fn can_save_to(path: &Path, arguments: &Arguments) -> io::Result<()> {
    let programs = arguments.inputs.generator.iter().chain([&arguments.inputs.program]);
    let in_use = programs.map(PathBuf::as_path).chain(arguments.command.iter().map(Path::new));
    if is_among(path, in_use.filter_map(identity)) {
        return Err(io::Error::other(
            "the input would replace the program, its generator or the solution",
        ));
    }
    match path.metadata() {
        Ok(found) if found.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
        Ok(found) if !found.is_file() => Ok(()),
        _ => check_writable(path),
    }
}

/// Writes the whole input or nothing, and replaces no file but the one that was named.
fn save(arguments: &Arguments, input: &str) -> Result<PathBuf, Diagnostic> {
    let stem = arguments.inputs.program.file_stem().unwrap_or_default().to_string_lossy();
    let numbered = (2..).map(|number| format!("{stem}-failure-{number}.in"));
    let mut names =
        std::iter::once(format!("{stem}-failure.in")).chain(numbered).map(PathBuf::from);
    let unused = || names.find(|name| name.symlink_metadata().is_err());
    let path = arguments.save.clone().or_else(unused).unwrap_or_default();
    let write = || -> io::Result<()> {
        // A device or a pipe cannot be replaced, only written to.
        if path.exists() && !path.is_file() {
            return std::fs::write(&path, input);
        }
        write_atomically(&path, |file| file.write_all(input.as_bytes()))
    };
    write().map_err(|error| cannot_write(&path, &error))?;
    Ok(path)
}
