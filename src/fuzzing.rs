//! Feeds bytes to programs that use every shape, for the input fuzzer and its quick version here.
//! Each program is compiled once, since that takes far longer than reading.

use crate::compile::analyse;
use crate::engine::{Engine, Machine};
use crate::lower;
use crate::runtime::Runtime;
use crate::runtime::choices::Choices;
use crate::runtime::input::Input;
use crate::runtime::interrupt::Interrupt;
use crate::runtime::output::Output;
use crate::source::Sources;

const MEMORY_MIB: u64 = 4;

/// A program whose first line is a comment with an input that fits.
pub struct Reader {
    text: &'static str,
    sources: Sources,
    machine: Machine,
}

impl Reader {
    pub fn all() -> Vec<Self> {
        let compile = |text: &'static str| {
            let mut sources = Sources::default();
            let id = sources.add("reader.sim", text.to_owned());
            let analysis = analyse(&sources, id).expect("a valid program");
            let program = analysis.to_ir(lower::Options::default());
            Self { text, sources, machine: Machine::new(program, Engine::Interpreter) }
        };
        include_str!("../tests/fuzz/readers.txt").split("\n\n").map(compile).collect()
    }

    /// Whether the input fits. Panics unless it does, is blamed, or needs too much memory.
    pub fn read(&mut self, bytes: &[u8]) -> bool {
        let input = Input::from_reader("input".to_owned(), Box::new(bytes), false);
        let output = Output::new(Box::new(std::io::sink()));
        let mut runtime =
            Runtime::new(input, output, Choices::seeded(0), MEMORY_MIB, Interrupt::default());
        let outcome = self.machine.run_to_end(&mut runtime);
        for warning in runtime.input.take_warnings() {
            assert!(warning.render(&self.sources, false).contains("input:"));
        }
        let Err(failure) = outcome else { return true };
        let shown = failure.diagnostic(&self.sources).render(&self.sources, false);
        let is_explained = failure.cause.exit_code() == 4 || shown.contains("limit::memory");
        assert!(is_explained, "{}\n{bytes:?}\n{shown}", self.text);
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PIECES: &str =
        "\n|\r|\t| |-|+|,|0|7|x|\0|\u{1A}|\u{FEFF}|\u{A0}|−|１|점|4294967296|9223372036854775807";

    #[test]
    fn damaged_input_is_read_or_refused() {
        let pieces: Vec<_> = PIECES.split('|').collect();
        let mut random = fastrand::Rng::with_seed(1);
        for mut reader in Reader::all() {
            let example = reader.text[2..reader.text.find('\n').unwrap()].replace("\\n", "\n");
            assert!(reader.read(example.as_bytes()), "{}", reader.text);
            for _ in 0..500 {
                let mut chars: Vec<_> = example.split_inclusive(|_| true).collect();
                for _ in 0..random.usize(1..4) {
                    let at = random.usize(..chars.len());
                    let piece = random.choice(&pieces).filter(|_| random.u8(..4) > 0);
                    chars.splice(at..at + random.usize(..2), piece.copied());
                }
                let text = chars.concat();
                let mut bytes = match random.u8(..8) {
                    0 => format!("\u{FEFF}{text}")
                        .encode_utf16()
                        .flat_map(u16::to_le_bytes)
                        .collect(),
                    _ => text.into_bytes(),
                };
                if random.u8(..4) == 0 {
                    bytes.truncate(random.usize(..=bytes.len()));
                    bytes.extend(random.bool().then(|| random.u8(..)));
                }
                reader.read(&bytes);
            }
        }
    }
}
