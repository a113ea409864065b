//! The REPL as a person meets it, through a pseudo-terminal.
#![cfg(unix)]

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::FromRawFd;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

/// Only so that a broken REPL fails the test instead of hanging it.
const PATIENCE: Duration = Duration::from_secs(120);
/// The editor asks for pastes to be bracketed as it starts on a line, and keys count from then on.
const LISTENING: &str = "\x1b[?2004h";
const CTRL_C: &str = "\x03";
const CTRL_D: &str = "\x04";
const UP: &str = "\x1b[A";

struct Terminal {
    child: Child,
    keyboard: File,
    screen: Receiver<Vec<u8>>,
    unseen: Vec<u8>,
}

/// Starts a command on a new terminal of 80 by 24, and gives the terminal's other side.
#[allow(unsafe_code)]
fn start_on_terminal(mut command: Command) -> io::Result<(Child, File)> {
    let succeeds = |status| if status == -1 { Err(io::Error::last_os_error()) } else { Ok(()) };
    let mut size = libc::winsize { ws_row: 24, ws_col: 80, ws_xpixel: 0, ws_ypixel: 0 };
    let (mut ours, mut theirs) = (0, 0);
    // SAFETY: `openpty` gets valid pointers or null, and the two descriptors are then ours alone.
    // Between the fork and the exec, only two system calls are made.
    let (ours, theirs) = unsafe {
        let (name, modes) = (std::ptr::null_mut(), std::ptr::null_mut());
        succeeds(libc::openpty(&raw mut ours, &raw mut theirs, name, modes, &raw mut size))?;
        command.pre_exec(move || {
            succeeds(libc::setsid())?;
            succeeds(libc::ioctl(0, libc::TIOCSCTTY as _, 0))
        });
        (File::from_raw_fd(ours), File::from_raw_fd(theirs))
    };
    command.stdin(theirs.try_clone()?).stdout(theirs.try_clone()?).stderr(theirs);
    Ok((command.spawn()?, ours))
}

impl Terminal {
    fn open(history: &Path, color: &str) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_sim"));
        command.args(["--color", color]).env("TERM", "xterm").env("SIM_HISTORY", history);
        let (child, keyboard) = start_on_terminal(command).expect("sim starts on a terminal");
        let (mut output, (sender, screen)) =
            (keyboard.try_clone().expect("a file"), mpsc::channel());
        std::thread::spawn(move || {
            let mut chunk = [0; 4096];
            while let Ok(count @ 1..) = output.read(&mut chunk) {
                _ = sender.send(chunk[..count].to_vec());
            }
        });
        let mut terminal = Self { child, keyboard, screen, unseen: Vec::new() };
        terminal.sees(LISTENING);
        terminal
    }

    fn types(&mut self, keys: &str) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).expect("the terminal is open");
        self
    }

    /// Waits for some text, and gives what came before it.
    fn sees(&mut self, text: &str) -> String {
        loop {
            if let Some(at) = self.unseen.windows(text.len()).position(|it| it == text.as_bytes()) {
                let seen: Vec<u8> = self.unseen.drain(..at + text.len()).collect();
                return String::from_utf8_lossy(&seen[..at]).into_owned();
            }
            let Ok(more) = self.screen.recv_timeout(PATIENCE) else {
                panic!("expected {text:?} after {:?}", String::from_utf8_lossy(&self.unseen));
            };
            self.unseen.extend(more);
        }
    }

    /// Types keys that end a line, and looks for some text from its prompt up to the next one.
    fn says(&mut self, keys: &str, answer: &str) {
        let shown = self.types(keys).sees(LISTENING);
        assert!(shown.contains(answer), "expected {answer:?} in {shown:?}");
    }

    fn leaves(mut self) {
        self.types(CTRL_D);
        assert!(self.child.wait().expect("sim ends").success());
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        _ = self.child.kill();
    }
}

#[test]
fn a_person_defines_completes_interrupts_and_comes_back() {
    let folder = tempfile::tempdir().unwrap();
    let history = folder.path().join("history");
    let mut terminal = Terminal::open(&history, "never");
    terminal.says("let 점수판 = [1, 2]\r", "sim> ");
    terminal.says("fn double(n: int) -> int {\r", "sim> ");
    terminal.says("\t2 * n\r", "...> ");
    terminal.says("}\r", "...> ");
    terminal.says("dou\t(점\t.su\t)\r", "6  # int");

    // The drawing shows that the loop is about to start.
    terminal.types("점수판.push(3); show(12 * 12); loop { 점수판[0] += 1 }\r").sees("144");
    terminal.says(CTRL_C, "stopped by Ctrl-C");
    terminal.says("점수판\r", "[1, 2]  # list[int]");
    terminal.says("[1,\r", "sim> ");
    terminal.says(CTRL_C, "...> ");
    terminal.says("double(4)\r", "8  # int");

    terminal.says("read n\r", "type `n`");
    terminal.says(CTRL_C, "stopped by Ctrl-C");
    terminal.says("read xs: list(..)\r", "Ctrl-D");
    terminal.says("\x1b[200~1 2\r3\x1b[201~\r", "input> ");
    terminal.says(CTRL_D, "input> ");
    terminal.says("read n\r", "type `n`");
    terminal.says("10\r", "input> ");
    terminal.says("\x1b[200~let ys = []\rys.push(n)\rxs + ys\x1b[201~\r", "[1, 2, 3, 10]");
    terminal.says("6 * 7\r", "42  # int");
    terminal.leaves();

    let mut terminal = Terminal::open(&history, "always");
    terminal.says(&format!("{UP}\r"), "\x1b[33m6\x1b[0m * \x1b[33m7\x1b[0m");
    terminal.says("grid(99, 99, 0)\r", "only rows 0..18 of 99, columns 0..38 of 99");
    terminal.leaves();
}
