//! The public Rust API. A change in a signature or a trait stops this file from compiling.

use std::fmt::{Debug, Display};
use std::io::{Read, Write};
use std::panic::{RefUnwindSafe, UnwindSafe};

use sim::Report;

const CHECK: fn(&str, &str) -> Report = sim::check;
const EXIT_CODE: fn(&Report) -> u8 = Report::exit_code;

/// The reader and the writer need not be `Send` or `'static`.
fn run(name: &str, source: &str, input: impl Read, output: impl Write) -> Report {
    sim::run(name, source, input, output)
}

fn default_with_its_traits<T>() -> T
where
    T: Clone + Debug + Default + Display + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe,
{
    T::default()
}

#[test]
fn the_default_report_is_empty() {
    let report: Report = default_with_its_traits();
    assert_eq!((EXIT_CODE(&report), report.to_string()), (0, String::new()));
}

#[test]
fn check_reports_without_running() {
    for (source, exit_code, code) in [
        ("print(1 / 0)", 0, ""),
        ("let n = 1\nn = 2", 0, "sim::effect::never_read"),
        ("print(missing)", 3, "sim::name::unknown"),
    ] {
        let report = CHECK("mine.sim", source);
        let text = report.to_string();
        assert_eq!((report.exit_code(), text.lines().next().unwrap_or("")), (exit_code, code));
        assert_eq!(text.contains("mine.sim"), !code.is_empty(), "{text}");
        assert!(!text.contains('\x1b'), "{text}");
    }
}

#[test]
fn run_gives_the_output_and_the_exit_code_of_the_command() {
    for (input, exit_code, printed, code) in [
        ("2", 0, "2\n21\n", ""),
        ("0", 1, "0\n", "sim::run::division"),
        ("x", 4, "", "sim::input::not_a_number"),
    ] {
        let source = "read n\nshow(n)\nprint(n)\nprint(42 / n)";
        let mut output = Vec::new();
        let report = run("mine.sim", source, input.as_bytes(), &mut output);
        let text = report.to_string();
        assert_eq!((report.exit_code(), text.lines().next().unwrap_or("")), (exit_code, code));
        assert_eq!(output, printed.as_bytes());
    }
}
