//! Prompts and reads lines where the line editor cannot work, as under `TERM=dumb`.
//!
//! The editor's own fallback writes prompts among the results, and does not notice Ctrl-C.

use std::fs::File;
use std::io::{self, ErrorKind, IsTerminal, Read};

use rustyline::error::ReadlineError;
use sim_vm::interrupt::Reason;

use crate::cli::console::Console;
use crate::cli::interrupts::ctrl_c;
use crate::cli::polling::PollingStdin;

/// The values of `TERM` for which rustyline does no editing.
const DUMB_TERMINALS: [&str; 3] = ["dumb", "cons25", "emacs"];

pub(super) fn is_needed() -> bool {
    let term = std::env::var("TERM").unwrap_or_default();
    // With the results redirected, the editor draws on /dev/tty.
    let has_no_screen =
        cfg!(unix) && !io::stdout().is_terminal() && File::open("/dev/tty").is_err();
    has_no_screen || DUMB_TERMINALS.iter().any(|dumb| term.eq_ignore_ascii_case(dumb))
}

#[derive(Default)]
pub(super) struct PlainReader {
    unread: Vec<u8>,
}

impl PlainReader {
    /// Gives a line without its end, and fails as the line editor does.
    pub fn readline(&mut self, prompt: &str, console: Console) -> rustyline::Result<String> {
        if io::stdout().is_terminal() {
            _ = console.print(prompt);
        } else {
            console.eprint(prompt);
        }
        let length = loop {
            if ctrl_c().reason() == Some(Reason::CtrlC) {
                console.eprint("\n");
                return Err(ReadlineError::Interrupted);
            } else if let Some(at) = self.unread.iter().position(|&byte| byte == b'\n') {
                break at + 1;
            }
            let mut chunk = [0; 4096];
            match PollingStdin.read(&mut chunk) {
                Ok(0) if self.unread.is_empty() => return Err(ReadlineError::Eof),
                Ok(0) => break self.unread.len(),
                Ok(count) => self.unread.extend(&chunk[..count]),
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error.into()),
            }
        };
        let Ok(line) = String::from_utf8(self.unread.drain(..length).collect()) else {
            self.unread.clear();
            return Err(ErrorKind::InvalidData.into());
        };
        Ok(line.trim_end_matches(['\r', '\n']).to_owned())
    }
}
