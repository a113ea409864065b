//! What the commands that run a solution many times have in common.

use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::time::Duration;

use sim_compiler::{ValidProgram, lower};
use sim_source::diagnostic::Diagnostic;
use sim_vm::engine::Machine;

use super::console::{Console, Exit};
use super::interrupts::ctrl_c;
use super::options::RunOptions;
use super::program::reason;
use crate::judge::{self, Runner, Solution};
use crate::stack::denied;

/// Whether Ctrl-C was pressed, or SIGTERM or SIGHUP has arrived.
pub(super) fn is_stopped() -> bool {
    ctrl_c().reason().is_some() || judge::is_termination_requested()
}

pub(super) fn time_limit(options: &RunOptions) -> Duration {
    options.time_limit.unwrap_or(judge::DEFAULT_TIME_LIMIT)
}

pub(super) fn runner(
    analysis: &ValidProgram,
    options: &RunOptions,
    time_limit: Option<Duration>,
) -> Runner {
    let machine = Machine::new(analysis.to_ir(lower::Options::default()), options.engine());
    Runner { machine, memory_mib: options.max_memory, time_limit }
}

pub(super) fn solution(command: &[OsString]) -> Option<Solution> {
    let (program, arguments) = command.split_first()?;
    // Commands do not get the terminal's Ctrl-C, so sim must catch it before it starts one.
    ctrl_c();
    Some(Solution { program: program.clone(), arguments: arguments.to_vec() })
}

pub(super) fn cannot_start(solution: &Solution, error: &io::Error, console: Console) -> Exit {
    let path = Path::new(&solution.program);
    let name = solution.program.to_string_lossy();
    if error.kind() == io::ErrorKind::OutOfMemory {
        return console.refuse(Exit::FAILED, denied(format!("there is no memory to judge {name}")));
    }
    let help = match path.extension().and_then(|extension| extension.to_str()) {
        _ if name.contains(' ') && !path.exists() => "the command runs without a shell, so leave out the quotes around its words".to_owned(),
        Some("py") => format!("name its interpreter: `-- python3 {name}`"),
        Some("sim") => format!("write `-- sim run {name}`"),
        Some("c" | "cc" | "cpp" | "rs") => "compile it, and name the program that this makes".to_owned(),
        _ if path.is_file() && error.kind() == io::ErrorKind::NotFound && !name.contains('/') => {
            format!("a program in this folder is written `./{name}`")
        }
        _ => "after `--` come a program and its arguments, as in `-- ./a.out` or `-- python3 main.py`".to_owned(),
    };
    let error =
        Diagnostic::error("usage::command", format!("cannot start {name}: {}", reason(error)));
    console.refuse(Exit::USAGE, error.help(help))
}
