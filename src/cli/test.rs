//! `sim test`.

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use sim_source::diagnostic::Diagnostic;
use sim_source::{Sources, text};
use sim_vm::choices::Choices;
use sim_vm::engine::Cause;
use unicode_width::UnicodeWidthStr;

use super::console::{Console, Exit};
use super::judging::{cannot_start, is_stopped, runner, solution, time_limit};
use super::options::RunOptions;
use super::program::{ProgramText, cannot_open, file_input};
use crate::judge::{self, Attempt, Ending, Failure, Runner, Solution, Strictness};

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
    let (options, refuse) = (&arguments.options, |error| console.refuse(Exit::USAGE, error));
    let (mut subject, folder) = match (&arguments.paths[..], solution(&arguments.command, options))
    {
        ([folder], Some(solution)) => (Subject::Command(solution), folder),
        ([program, folder], None) => {
            let mut sources = Sources::default();
            let analysis =
                ProgramText::open(program, console)?.analyse_aloud(&mut sources, console)?;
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
    let (mut passed, mut failed) = (0, 0);
    for case in &cases {
        let expected = case.expected(strictness).map_err(refuse)?;
        let (attempt, diagnostics) =
            subject.attempt(case, judge::output_limit(expected.len()), options, console)?;
        if attempt.ending == Ending::Cancelled || is_stopped() {
            subject.report(&diagnostics, console);
            let left = cases.len() - passed - failed;
            console.print(&format!("{passed} passed, {failed} failed, {left} not run\n"))?;
            return Err(Exit::CTRL_C);
        }
        let failure = attempt.failure(&expected, strictness);
        *if failure.is_some() { &mut failed } else { &mut passed } += 1;
        console.print(&verdict(case, width, &attempt, failure.as_ref(), console))?;
        subject.report(&diagnostics, console);
    }
    console.print(&format!("{passed} passed, {failed} failed\n"))?;
    if failed == 0 { Ok(()) } else { Err(Exit::FAILED) }
}

fn verdict(
    case: &Case,
    width: usize,
    attempt: &Attempt,
    failure: Option<&Failure>,
    console: Console,
) -> String {
    let word = match (failure, console.colors(&io::stdout())) {
        (None, false) => "pass",
        (None, true) => "\x1b[32mpass\x1b[0m",
        (Some(_), false) => "FAIL",
        (Some(_), true) => "\x1b[31mFAIL\x1b[0m",
    };
    let padding = " ".repeat(width - case.name.width());
    let line = format!("{word}  {}{padding} {:>5} ms", case.name, attempt.time.as_millis());
    let Some(failure) = failure else { return line + "\n" };
    let details: String =
        attempt.details(failure).lines().map(|line| format!("      {line}\n")).collect();
    format!("{line}  {failure}\n{details}")
}

impl Subject {
    fn report(&self, diagnostics: &[Diagnostic], console: Console) {
        if let Self::Program(_, sources) = self {
            console.report(diagnostics, sources);
        }
    }

    /// With a program's warnings and its error.
    fn attempt(
        &mut self,
        case: &Case,
        limit: usize,
        options: &RunOptions,
        console: Console,
    ) -> Result<(Attempt, Vec<Diagnostic>), Exit> {
        let refuse = |error| console.refuse(Exit::USAGE, error);
        let (runner, sources) = match self {
            Self::Program(runner, sources) => (runner, sources),
            Self::Command(solution) => {
                let input = File::open(&case.input)
                    .map_err(|error| refuse(cannot_open(&case.input, &error)))?;
                let attempt = solution.run(input, limit, &is_stopped);
                return Ok((
                    attempt.map_err(|error| cannot_start(solution, &error, console))?,
                    Vec::new(),
                ));
            }
        };
        let input = file_input(&case.input).map_err(refuse)?;
        let mut ran = runner.run(input, Choices::seeded(options.seed), limit, &is_stopped);
        let crashed = |how: &str| Ending::Failed(Failure::Crashed(how.to_owned()));
        let ending = ran.outcome.err().map_or(Ending::Finished, |failure| {
            ran.warnings.push(failure.diagnostic(sources));
            match failure.cause {
                Cause::CtrlC => Ending::Cancelled,
                Cause::TimeLimit => Ending::Failed(Failure::TimedOut(time_limit(options))),
                Cause::Input | Cause::UnreadableInput => crashed("bad input"),
                Cause::Program | Cause::ClosedOutput => crashed("run-time error"),
            }
        });
        let output = ran.output.into_bytes();
        Ok((Attempt { ending, output, errors: String::new(), time: ran.time }, ran.warnings))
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
