//! `sim run`.

use std::io;
use std::path::PathBuf;

use super::console::{Console, Exit};
use super::interrupts::{Deadline, PatientStdout, ctrl_c};
use super::options::RunOptions;
use super::program::{InputOptions, ProgramText};
use crate::engine::Machine;
use crate::runtime::Runtime;
use crate::runtime::choices::Choices;
use crate::runtime::input::Input;
use crate::runtime::output::Output;
use crate::source::Sources;
use crate::{draw, lower};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A .sim file, or the name of a bundled program
    program: PathBuf,
    #[command(flatten)]
    input: InputOptions,
    #[command(flatten)]
    options: RunOptions,
}

pub(super) fn run(arguments: &Arguments, console: Console) -> Result<(), Exit> {
    let (text, mut sources) = (ProgramText::open(&arguments.program, console)?, Sources::default());
    let input = arguments.input.open(&text, console)?;
    let program = text.analyse_aloud(&mut sources, console)?.to_ir(lower::Options::default());
    if std::env::var_os("SIM_DUMP_IR").is_some() {
        program
            .functions
            .iter()
            .enumerate()
            .for_each(|(number, function)| console.tell(&format!("function {number}\n{function}")));
    }
    let mut runtime = standard_runtime(input, &arguments.options, console);
    let deadline = Deadline::start(&runtime.heap.interrupt, arguments.options.time_limit);
    let outcome = Machine::new(program, arguments.options.engine).run_to_end(&mut runtime);
    drop(deadline);
    console.report(&runtime.input.take_warnings(), &sources);
    outcome.map(drop).map_err(|failure| console.failure(&failure, &sources))
}

/// A runtime that prints to standard output, draws on standard error, and stops at Ctrl-C.
pub(super) fn standard_runtime(
    input: Input<'static>,
    options: &RunOptions,
    console: Console,
) -> Runtime<'static> {
    let output = match options.time_limit {
        Some(_) => Output::new(Box::new(PatientStdout)),
        None => Output::new(Box::new(io::stdout())),
    };
    let mut runtime =
        Runtime::new(input, output, Choices::seeded(options.seed), options.max_memory, ctrl_c());
    runtime.screen = Some(Box::new(move |values| {
        console.tell(&draw::draw(values, &console.drawing(&io::stderr())))
    }));
    runtime
}
