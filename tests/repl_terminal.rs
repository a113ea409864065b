//! The REPL as a person meets it, through a pseudo-terminal.
#![cfg(unix)]

mod support;

use std::fs::{self, File};

use support::terminal::{CTRL_C, CTRL_D, LISTENING, Terminal, UP, repl};

const PASTE_START: &str = "\x1b[200~";
const PASTE_END: &str = "\x1b[201~";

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
    terminal.says(format!("{UP}\r"), "\x1b[33m6\x1b[0m * \x1b[33m7\x1b[0m");
    terminal.says("grid(99, 99, 0)\r", "only rows 0..18 of 99, columns 0..38 of 99");
    terminal.leaves();
}

#[test]
fn a_paste_that_is_not_utf_8_is_refused_whole() {
    let mut terminal = Terminal::open("".as_ref(), "never");
    for (start, end) in [(PASTE_START, PASTE_END), ("", "")] {
        for comments in [0, 80, 800] {
            let tail = "# 점 and more of a comment\r".repeat(comments) + "print(6 * 7)\r" + end;
            terminal.types([start.as_bytes(), b"# caf\xe9\r", tail.as_bytes()].concat());
            terminal.sees("not UTF-8");
            terminal.sees(LISTENING);
            let shown = terminal.types("print(10 * 10)\r").sees("100");
            assert!(!shown.contains("42") && !shown.contains("sim::"), "{shown}");
            terminal.sees(LISTENING);
        }
    }
    terminal.says("read n\r", "type `n`");
    terminal.says(b"1\xe9\r", "not UTF-8");
    terminal.leaves();
}

#[test]
fn a_paste_outlasts_a_resize() {
    let mut terminal = Terminal::open("".as_ref(), "never");
    terminal.types(format!("{PASTE_START}if false {{\r"));
    // The signal matters only if it finds sim waiting, which it soon is.
    for _ in 0..20 {
        terminal.signal(rustix::process::Signal::WINCH);
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    terminal.types(format!("\tprint(6 * 7)\r\n}}\nprint(\"A\\t{{10 * 10}}\"){PASTE_END}\r"));
    let shown = terminal.sees("A\t100");
    assert!(!shown.contains("42") && !shown.contains("sim::"), "{shown}");
    terminal.sees(LISTENING);
    terminal.leaves();
}

#[test]
fn a_history_file_that_cannot_be_used_is_reported_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let damaged = folder.path().join("damaged");
    let bytes = b"#V2\n6 * 7\n# caf\xe9\n";
    fs::write(&damaged, bytes).unwrap();
    let mut terminal = Terminal::start(repl(&damaged), None);
    assert!(terminal.sees(LISTENING).contains("UTF-8"));
    terminal.says(format!("{UP}\r"), "42");
    terminal.says("11 * 11\r", "121");
    terminal.leaves();
    assert_eq!(fs::read(&damaged).unwrap(), bytes);

    let mut terminal = Terminal::open(&folder.path().join("missing/history"), "never");
    terminal.says("1\r", "cannot write the history file");
    assert!(!terminal.types("2\r").sees(LISTENING).contains("history"));
    terminal.leaves();

    let mut terminal = Terminal::open("/dev/null".as_ref(), "never");
    assert!(!terminal.types("1\r").sees(LISTENING).contains("history"));
    terminal.leaves();
}

#[test]
fn prompts_stay_out_of_redirected_results_and_ctrl_c_drops_an_entry() {
    for term in ["dumb", "emacs", "xterm"] {
        let folder = tempfile::tempdir().unwrap();
        let results = folder.path().join("results");
        let history = folder.path().join("history");
        let mut command = repl(&history);
        command.env("TERM", term);
        let mut terminal = Terminal::start(command, Some(File::create(&results).unwrap()));
        terminal.sees("sim> ");
        for (keys, prompt) in [
            ("print(1,\r", "...> "),
            (CTRL_C, "sim> "),
            (CTRL_C, "sim> "),
            ("read n\r", "input> "),
            (CTRL_C, "sim> "),
            ("read n\r", "input> "),
            ("21\r", "sim> "),
            ("print(2 * n)\r", "sim> "),
        ] {
            terminal.types(keys).sees("\n");
            terminal.sees(prompt);
        }
        terminal.leaves();
        assert_eq!(fs::read_to_string(results).unwrap(), "42\n", "{term}");
        assert!(fs::read_to_string(history).unwrap().ends_with("print(2 * n)\n"), "{term}");
    }
}
