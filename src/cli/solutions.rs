//! Opens the solutions, generators and checkers that a command line names, in any language.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use sim_compiler::ValidProgram;
use sim_source::Sources;
use sim_source::diagnostic::Diagnostic;
use sim_tools::verdict::Comparison;
use sim_vm::DEFAULT_MEMORY_MIB;

use super::console::{Console, Exit};
use super::interrupts::ctrl_c;
use super::judging::{is_stopped, time_limit};
use super::options::RunOptions;
use super::program::{ProgramText, bundled_at};
use super::settings::Settings;
use crate::file_kind::is_executable;
use crate::judge::{self, BuildError, Executable, Judge, Language, SimSolution, Solution};

// How a solution is built, and how its output is judged.
#[derive(clap::Args)]
pub(super) struct JudgeOptions {
    /// Build the solution with this compiler and flags, as in 'clang++ -O1', or just these flags
    #[arg(long, value_name = "COMMAND", allow_hyphen_values = true, conflicts_with = "command")]
    compiler: Option<String>,
    /// Accept a number whose absolute or relative error is at most this, such as 1e-6
    #[arg(long, value_name = "ERROR", value_parser = tolerance)]
    tolerance: Option<f64>,
    /// Let upper and lower case be equal
    #[arg(long)]
    ignore_case: bool,
    /// Let this program judge the output: it is called with the input, output and answer files
    #[arg(long, value_name = "FILE", conflicts_with_all = ["tolerance", "ignore_case"])]
    pub checker: Option<PathBuf>,
}

fn tolerance(text: &str) -> Result<f64, &'static str> {
    // A smaller error is lost in the rounding of a 64-bit float.
    let error = text.parse::<f64>().ok().filter(|error| *error >= 1e-15 && error.is_finite());
    error.ok_or("expected a number of at least 1e-15, such as 1e-6 or 0.01")
}

impl JudgeOptions {
    pub fn judge(
        &self,
        is_exact: bool,
        options: &RunOptions,
        console: Console,
    ) -> Result<Judge, Exit> {
        let open_checker = |path| match Runnable::open_helper(path, options, console)? {
            Runnable::Process(executable) => Ok(executable),
            Runnable::Sim(ProgramText { name, .. }) => {
                let help = "name an executable file, or a source file in a language other than sim, which cannot open files";
                let error =
                    Diagnostic::error("usage::arguments", format!("{name} cannot be a checker"));
                Err(console.refuse(Exit::USAGE, error.help(help)))
            }
        };
        Ok(Judge {
            time_limit: time_limit(options),
            memory_mib: None,
            comparison: Comparison {
                is_exact,
                ignores_case: self.ignore_case,
                tolerance: self.tolerance,
            },
            checker: self.checker.as_deref().map(open_checker).transpose()?,
        })
    }

    pub fn open_solution(
        &self,
        path: &Path,
        options: &RunOptions,
        console: Console,
    ) -> Result<Runnable, Exit> {
        if self.compiler.is_some() && Language::of(path).is_none() {
            let message =
                format!("{} is not compiled, so `--compiler` does not apply", path.display());
            return Err(console.refuse(Exit::USAGE, Diagnostic::error("usage::arguments", message)));
        }
        Runnable::open(path, self.compiler.as_deref(), options.memory_mib(), console)
    }
}

pub(super) enum Runnable {
    /// Not checked yet.
    Sim(ProgramText),
    Process(Executable),
}

impl Runnable {
    /// The words after `--`, if there are any.
    pub fn command(words: &[OsString]) -> Option<Self> {
        // Commands do not get the terminal's Ctrl-C, so sim must catch it before it starts one.
        Executable::command(words).inspect(|_| drop(ctrl_c())).map(Self::Process)
    }

    /// A generator, reference or checker, which a tight `--max-memory` is not meant for.
    pub fn open_helper(path: &Path, options: &RunOptions, console: Console) -> Result<Self, Exit> {
        Self::open(path, None, options.memory_mib().max(DEFAULT_MEMORY_MIB), console)
    }

    pub fn open(
        path: &Path,
        compiler: Option<&str>,
        memory_mib: u64,
        console: Console,
    ) -> Result<Self, Exit> {
        let language = Language::of(path);
        if language.is_none()
            && (!is_executable(path) || is_sim_file(path) || is_hidden_by_bundled(path, console))
        {
            return ProgramText::open(path, console).map(Self::Sim);
        }
        ctrl_c();
        let built = match language {
            Some(language) => judge::build(path, language, compiler, memory_mib, &is_stopped),
            None => Executable::file(path, memory_mib).map_err(BuildError::CannotRun),
        };
        built.map(Self::Process).map_err(|error| match error {
            BuildError::Rejected(error) => console.refuse(Exit::NOT_RUN, error),
            BuildError::CannotRun(error) => console.refuse(Exit::USAGE, error),
            BuildError::Cancelled => console
                .refuse(Exit::CTRL_C, Diagnostic::error("run::interrupted", "stopped by Ctrl-C")),
        })
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Sim(text) => &text.name,
            Self::Process(executable) => &executable.name,
        }
    }

    /// Sets the names that it shares with the program.
    pub fn with_settings(self, settings: &Settings, console: Console) -> Result<Self, Exit> {
        match self {
            Self::Sim(text) => settings.apply_shared(text, console).map(Self::Sim),
            process => Ok(process),
        }
    }

    pub fn into_solution(self, options: &RunOptions, console: Console) -> Result<Solution, Exit> {
        let text = match self {
            Self::Sim(text) => text,
            Self::Process(executable) => return Ok(Solution::Process(executable)),
        };
        let mut sources = Sources::default();
        let source = analyse_and_explain(&text, &mut sources, console)?.checked.main.span.source;
        Ok(Solution::Sim(SimSolution {
            sources,
            source,
            engine: options.engine(),
            memory_mib: options.memory_mib(),
            seed: options.seed,
        }))
    }
}

fn is_sim_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("sim"))
}

/// Warns if so, since the bundled program would pass where the user's own may not.
fn is_hidden_by_bundled(path: &Path, console: Console) -> bool {
    let Some(bundled) = bundled_at(path) else { return false };
    let name = path.display();
    let message =
        format!("`{name}` stands for the bundled program {}, and not for your file", bundled.name);
    let warning = Diagnostic::warning("usage::program", message)
        .help(format!("for the file, write `./{name}`"));
    console.report(&[warning], &Sources::default());
    true
}

/// Checks a sim program and reports on it. If it seems to be in another language, says so last.
pub(super) fn analyse_and_explain(
    text: &ProgramText,
    sources: &mut Sources,
    console: Console,
) -> Result<ValidProgram, Exit> {
    text.analyse_and_report(sources, console).inspect_err(|_| {
        let path = Path::new(&text.name);
        let help = match Language::of(path) {
            _ if is_sim_file(path) => return,
            Some(_) => "PROGRAM declares the input, in sim; right answers can come from any language, with `stress --reference`",
            None => "sim builds .c, .cpp, .py, .java, .rs, .kt and .js files; anything else runs as an executable file, or as `-- COMMAND`",
        };
        let message = format!("{} was taken for a sim program", text.name);
        console.report(&[Diagnostic::warning("usage::program", message).help(help)], sources);
    })
}
