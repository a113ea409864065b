//! Feeds bytes to programs that use every shape, for the input fuzzer and its quick version.
//! Each program is compiled once, since that takes far longer than reading.

use sim_compiler::{lower, validate};
use sim_source::Sources;
use sim_vm::Setup;
use sim_vm::engine::{Engine, Machine};
use sim_vm::input::Input;
use sim_vm::output::Output;

const MEMORY_MIB: u64 = 4;

/// A program whose first line is a comment with an input that fits.
pub struct Reader {
    pub text: &'static str,
    sources: Sources,
    machine: Machine,
}

impl Reader {
    pub fn all() -> Vec<Self> {
        let compile = |text: &'static str| {
            let mut sources = Sources::default();
            let id = sources.add("reader.sim", text.to_owned());
            let analysis = validate(&sources, id).expect("a valid program");
            let program = analysis.to_ir(lower::Options::default());
            Self { text, sources, machine: Machine::new(program, Engine::Interpreter) }
        };
        include_str!("readers.txt").split("\n\n").map(compile).collect()
    }

    /// Whether the input fits. Panics unless it does, is blamed, or needs too much memory.
    pub fn read(&mut self, bytes: &[u8]) -> bool {
        let input = Input::from_reader("input".to_owned(), Box::new(bytes), false);
        let output = Output::new(Box::new(std::io::sink()));
        let finished =
            self.machine.run(Setup { memory_mib: MEMORY_MIB, ..Setup::new(input, output) });
        for warning in finished.warnings {
            assert!(warning.render(&self.sources, false).contains("input:"));
        }
        let Err(failure) = finished.outcome else { return true };
        let shown = failure.diagnostic(&self.sources).render(&self.sources, false);
        let is_explained = failure.cause.exit_code() == 4 || shown.contains("limit::memory");
        assert!(is_explained, "{}\n{bytes:?}\n{shown}", self.text);
        false
    }
}
