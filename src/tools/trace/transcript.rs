//! Listens to a program's output on its way to where it goes.

use std::cell::RefCell;
use std::io::{self, Write};
use std::rc::Rc;

/// How much is kept of what one step prints; the first also has all that was printed before it.
const MAX_BYTES: usize = 64 << 10;

/// The end of what was written since it was last taken. Clones share it.
#[derive(Clone, Default)]
pub struct Transcript(Rc<RefCell<Vec<u8>>>);

struct Tap<W> {
    transcript: Transcript,
    onward: W,
}

impl Transcript {
    pub fn tap<W: Write>(&self, onward: W) -> impl Write + use<W> {
        Tap { transcript: self.clone(), onward }
    }

    pub(super) fn take(&self) -> String {
        let bytes = self.0.take();
        if bytes.len() <= MAX_BYTES {
            return String::from_utf8_lossy(&bytes).into_owned();
        }
        let end = String::from_utf8_lossy(&bytes[bytes.len() - MAX_BYTES..]);
        format!("…{}", end.trim_start_matches(char::REPLACEMENT_CHARACTER))
    }
}

impl<W: Write> Write for Tap<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.onward.write(bytes)?;
        let mut heard = self.transcript.0.borrow_mut();
        heard.extend(&bytes[..written]);
        // One byte too many tells `take` that some were dropped.
        if let Some(excess) = heard.len().checked_sub(2 * MAX_BYTES) {
            heard.drain(..excess + MAX_BYTES - 1);
        }
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.onward.flush()
    }
}
