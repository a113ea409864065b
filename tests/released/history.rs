//! The REPL's history file: where it is, and how entries are written in it.

use crate::support::terminal::{LISTENING, Terminal, repl};
use crate::support::workspace::Workspace;

const HISTORY: &str = include_str!("history.txt");
/// Ctrl-P. The Up key would first go through the lines of a long entry.
const PREVIOUS_ENTRY: &str = "\x10";

#[test]
fn the_file_is_read_and_added_to() {
    let folder = Workspace::with(&[("history", HISTORY)]);
    let path = folder.path().join("history");
    let mut terminal = Terminal::open(&path, "never");
    // Each entry that is run again becomes the latest, so the next one is as far back.
    for answer in ["", "", "42 점\\\r\n"] {
        terminal.says(PREVIOUS_ENTRY.repeat(3) + "\r", answer);
    }
    terminal.leaves();
    let entries = HISTORY.strip_prefix("#V2\n").unwrap();
    assert_eq!(std::fs::read_to_string(path).unwrap(), HISTORY.to_owned() + entries);
}

#[test]
fn the_file_is_in_the_home_folder_unless_sim_history_is_set() {
    let home = tempfile::tempdir().unwrap();
    for (is_set, entry) in [(false, "6 * 7\r"), (true, "40 + 2\r")] {
        let mut command = repl("".as_ref());
        command.env("HOME", home.path());
        if !is_set {
            command.env_remove("SIM_HISTORY");
        }
        let mut terminal = Terminal::start(command, None);
        terminal.sees(LISTENING);
        terminal.says(entry, "42");
        terminal.leaves();
    }
    assert_eq!(std::fs::read_to_string(home.path().join(".sim_history")).unwrap(), "#V2\n6 * 7\n");
}
