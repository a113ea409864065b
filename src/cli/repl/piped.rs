//! Standard input that is no terminal, shared a line at a time by entries and what they `read`.

use std::io::{self, ErrorKind, Read};

use sim_source::text::Decoder;
use sim_syntax::MAX_SOURCE_BYTES;
use sim_vm::interrupt::Reason;

use crate::cli::interrupts::ctrl_c;
use crate::cli::polling::PollingStdin;

#[derive(Default)]
pub(super) struct Pipe {
    decoder: Decoder,
    text: String,
    /// How much of `text` has been handed over.
    taken: usize,
    /// Once nothing more will come: whether all of it was text.
    was_text: Option<bool>,
}

impl Pipe {
    /// What has arrived of the next line, with its end; empty when the pipe has ended.
    pub fn piece(&mut self) -> io::Result<String> {
        while self.taken == self.text.len() {
            match self.was_text {
                Some(true) => return Ok(String::new()),
                Some(false) => return Err(io::Error::other("the next line is not UTF-8 text")),
                None => {}
            }
            let mut chunk = [0; 8 << 10];
            let count = PollingStdin.read(&mut chunk)?;
            self.text.clear();
            self.taken = 0;
            let is_text = self.decoder.decode(&chunk[..count], &mut self.text).is_ok();
            self.was_text = (count == 0 || !is_text).then_some(is_text);
        }
        let piece = self.text[self.taken..].split_inclusive('\n').next().unwrap_or_default();
        self.taken += piece.len();
        Ok(piece.to_owned())
    }

    /// The next line, without its end. Only Ctrl-C gives an error of the kind `Interrupted`.
    pub fn entry_line(&mut self) -> io::Result<Option<String>> {
        let mut line = String::new();
        while !line.ends_with('\n') {
            if ctrl_c().reason() == Some(Reason::CtrlC) {
                return Err(ErrorKind::Interrupted.into());
            } else if line.len() > MAX_SOURCE_BYTES {
                let limit = MAX_SOURCE_BYTES >> 20;
                return Err(io::Error::other(format!(
                    "a line is longer than the limit of {limit} MiB"
                )));
            }
            match self.piece() {
                Ok(piece) if piece.is_empty() => {
                    return Ok(Some(line).filter(|line| !line.is_empty()));
                }
                Ok(piece) => line += &piece,
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        line.pop();
        Ok(Some(line))
    }
}
