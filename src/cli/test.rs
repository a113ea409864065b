//! `sim test`.

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use anstyle::{AnsiColor, Style};
use sim_source::diagnostic::Diagnostic;
use sim_source::{Sources, text};
use sim_tools::verdict::{Attempt, Limits, Strictness, Verdict};
use sim_vm::choices::Choices;
use unicode_width::UnicodeWidthStr;

use super::console::{Console, Exit};
use super::judging::{cannot_start, is_stopped, runner, solution, time_limit};
use super::options::RunOptions;
use super::program::{ProgramText, cannot_open, file_input};
use crate::judge::{Runner, Solution};

const ANSWER_EXTENSIONS: [&str; 2] = ["out", "ans"];

#[derive(clap::Args)]
#[command(
    override_usage = "sim test [OPTIONS] PROGRAM DIR\n       sim test [OPTIONS] DIR -- COMMAND..."
)]
pub(super) struct Arguments {
    /// A .sim file or bundled program (unless a command is given), then the folder of cases
    #[arg(required = true, value_name = "[PROGRAM] DIR")]
    paths: Vec<PathBuf>,
    /// Let trailing blanks and blank last lines count
    #[arg(long)]
    exact: bool,
    #[command(flatten)]
    options: RunOptions,
    /// Any other solution: a program and its arguments
    #[arg(last = true)]
    command: Vec<OsString>,
}

enum Subject {
    Program(Box<Runner>, Sources),
    Command(Solution),
}

struct Case {
    name: String,
    input: PathBuf,
    answer: PathBuf,
}

pub(super) fn test(arguments: &Arguments, console: Console) -> Result<(), Exit> {
    let options = &arguments.options;
    let refuse = |error| console.refuse(Exit::USAGE, error);
    let (mut subject, folder) = match (&arguments.paths[..], solution(&arguments.command)) {
        ([folder], Some(solution)) => (Subject::Command(solution), folder),
        ([program, folder], None) => {
            let mut sources = Sources::default();
            let analysis =
                ProgramText::open(program, console)?.analyse_and_report(&mut sources, console)?;
            let runner = runner(&analysis, options, Some(time_limit(options)));
            (Subject::Program(Box::new(runner), sources), folder)
        }
        _ => {
            let message = "expected one folder, and either a program or a command";
            let help = "write `sim test PROGRAM DIR` or `sim test DIR -- COMMAND...`";
            return Err(refuse(Diagnostic::error("usage::arguments", message).help(help)));
        }
    };
    let cases = cases_in(folder).map_err(refuse)?;
    let strictness = if arguments.exact { Strictness::Exact } else { Strictness::Lenient };
    let width = cases.iter().map(|case| case.name.width()).max().unwrap_or(0);
    let mut passed = 0;
    let mut failed = 0;
    for case in &cases {
        let expected = case.expected(strictness).map_err(refuse)?;
        let limits = Limits::for_answer(&expected, time_limit(options));
        let (attempt, diagnostics) = subject.attempt(case, limits, options, console)?;
        let Some(attempt) = attempt.filter(|_| !is_stopped()) else {
            subject.report(&diagnostics, console);
            let left = cases.len() - passed - failed;
            console.print_report(&format!("{passed} passed, {failed} failed, {left} not run\n"))?;
            return Err(Exit::CTRL_C);
        };
        let verdict = attempt.verdict(&expected, strictness);
        match verdict {
            Verdict::Accepted => passed += 1,
            _ => failed += 1,
        }
        let has_reader =
            console.print_report(&case_report(case, width, &attempt, &verdict, console))?;
        // With no reader only the exit code is left to find, and one failure settles it.
        if !has_reader && failed > 0 {
            return Err(Exit::FAILED);
        }
        subject.report(&diagnostics, console);
    }
    console.print_report(&format!("{passed} passed, {failed} failed\n"))?;
    if failed == 0 { Ok(()) } else { Err(Exit::FAILED) }
}

fn case_report(
    case: &Case,
    width: usize,
    attempt: &Attempt,
    verdict: &Verdict,
    console: Console,
) -> String {
    let (word, color) = match verdict {
        Verdict::Accepted => ("pass", AnsiColor::Green),
        _ => ("FAIL", AnsiColor::Red),
    };
    let style = if console.colors(&io::stdout()) { color.on_default() } else { Style::new() };
    let padding = " ".repeat(width - case.name.width());
    let millis = attempt.time.as_millis();
    let line = format!("{style}{word}{style:#}  {}{padding} {millis:>5} ms", case.name);
    if *verdict == Verdict::Accepted {
        return line + "\n";
    }
    let details: String =
        attempt.details(verdict).lines().map(|line| format!("      {line}\n")).collect();
    format!("{line}  {verdict}\n{details}")
}

impl Subject {
    fn report(&self, diagnostics: &[Diagnostic], console: Console) {
        if let Self::Program(_, sources) = self {
            console.report(diagnostics, sources);
        }
    }

    /// The attempt, unless it was cancelled, and a sim program's warnings and error.
    fn attempt(
        &mut self,
        case: &Case,
        limits: Limits,
        options: &RunOptions,
        console: Console,
    ) -> Result<(Option<Attempt>, Vec<Diagnostic>), Exit> {
        let refuse = |error| console.refuse(Exit::USAGE, error);
        match self {
            Self::Command(solution) => {
                let input = File::open(&case.input)
                    .map_err(|error| refuse(cannot_open(&case.input, &error)))?;
                let attempt = solution
                    .run(input, limits, &is_stopped)
                    .map_err(|error| cannot_start(solution, &error, console))?;
                Ok((attempt, Vec::new()))
            }
            Self::Program(runner, sources) => {
                let input = file_input(&case.input).map_err(refuse)?;
                let run = runner
                    .run(input, Choices::seeded(options.seed), limits.output_bytes, &is_stopped)
                    .map_err(|error| console.refuse(Exit::FAILED, error))?;
                let failure = run.outcome.err();
                let mut diagnostics = run.warnings;
                diagnostics.extend(failure.as_ref().map(|failure| failure.diagnostic(sources)));
                let cause = failure.map(|failure| failure.cause);
                let attempt = Attempt::of_program(cause, run.output.into(), run.time, limits);
                Ok((attempt, diagnostics))
            }
        }
    }
}

impl Case {
    fn expected(&self, strictness: Strictness) -> Result<Vec<u8>, Diagnostic> {
        let bytes =
            std::fs::read(&self.answer).map_err(|error| cannot_open(&self.answer, &error))?;
        // An answer that was saved on Windows may have a byte-order mark, or be UTF-16.
        let decoded = (strictness == Strictness::Lenient).then(|| text::decode(&bytes).ok());
        Ok(decoded.flatten().map_or(bytes, String::into_bytes))
    }
}

fn cases_in(folder: &Path) -> Result<Vec<Case>, Diagnostic> {
    let paths =
        folder.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut inputs: Vec<PathBuf> = paths.map_err(|error| cannot_open(folder, &error))?;
    inputs.retain(|path| {
        path.extension().is_some_and(|extension| extension == "in") && !path.is_dir()
    });
    if inputs.is_empty() {
        let error = Diagnostic::error(
            "usage::cases",
            format!("there are no cases in {}", folder.display()),
        );
        return Err(error.help("a case is a file `X.in`, with its answer in `X.out` or `X.ans`"));
    }
    inputs.sort_by_cached_key(|path| (natural_order(&path.to_string_lossy()), path.clone()));
    let case = |input: PathBuf| {
        let answers = ANSWER_EXTENSIONS.map(|extension| input.with_extension(extension));
        let Some(answer) = answers.iter().find(|answer| answer.is_file()).cloned() else {
            let error = Diagnostic::error(
                "usage::cases",
                format!("{} has no answer file", input.display()),
            );
            return Err(error.help(format!("put the expected output in {}", answers[0].display())));
        };
        let name =
            input.file_stem().unwrap_or_default().to_string_lossy().replace(char::is_control, "?");
        Ok(Case { name, input, answer })
    };
    inputs.into_iter().map(case).collect()
}

/// A key under which `9` comes before `10`.
fn natural_order(name: &str) -> Vec<(usize, Vec<u8>)> {
    let pieces =
        name.as_bytes().chunk_by(|left, right| left.is_ascii_digit() == right.is_ascii_digit());
    pieces
        .map(|piece| {
            (if piece[0].is_ascii_digit() { piece.len() } else { usize::MAX }, piece.to_vec())
        })
        .collect()
}
