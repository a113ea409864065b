//! `sim run`.

use std::io;
use std::path::PathBuf;

use sim_compiler::lower;
use sim_source::Sources;
use sim_tools::draw;
use sim_vm::engine::Machine;
use sim_vm::output::Output;

use super::console::{Console, Exit};
use super::interrupts::Deadline;
use super::options::RunOptions;
use super::polling::PollingStdout;
use super::program::{InputOptions, ProgramText};
use super::settings::Settings;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A .sim file, a problem's folder, or the name or number of a bundled program
    program: PathBuf,
    #[command(flatten)]
    input: InputOptions,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    options: RunOptions,
}

pub(super) fn run(arguments: &Arguments, console: Console) -> Result<(), Exit> {
    let text =
        arguments.settings.apply(ProgramText::open(&arguments.program, console)?, console)?;
    let mut sources = Sources::default();
    let input = arguments.input.open(&text, console)?;
    let program = text.analyse_and_report(&mut sources, console)?.to_ir(lower::Options::default());
    if std::env::var_os("SIM_DUMP_IR").is_some() {
        console.eprint(&program.to_string());
    }
    let options = &arguments.options;
    let output = match options.time_limit {
        Some(_) => Output::new(Box::new(PollingStdout)),
        None => Output::new(Box::new(io::stdout())),
    };
    #[cfg(unix)]
    super::interrupts::catch_ctrl_c_without_thread();
    let mut setup = options.setup(input, output);
    setup.screen = Some(Box::new(move |values| {
        console.eprint(&draw::draw(values, &console.drawing(&io::stderr())))
    }));
    let deadline = Deadline::start(&setup.interrupt, options.time_limit)
        .map_err(|error| console.refuse(Exit::FAILED, error))?;
    let finished = Machine::new(program, options.engine()).run(setup);
    drop(deadline);
    console.report(&finished.warnings, &sources);
    finished.outcome.map_err(|failure| console.failure(&failure, &sources))
}
