//! Runs a file of cases, in order, in one temporary folder.
//!
//! `=== file NAME` starts a file's text, in which `␀` stands for a NUL. `=== sim ARGUMENTS` starts
//! a case, in which `SIM` stands for the binary. The lines of a case are:
//!
//! | Line | Meaning |
//! |---|---|
//! | `< text` | A line of standard input |
//! | `exit N CODE` | The exit code, and the code of the first diagnostic if there is one |
//! | `> text` | A line of standard output, which is exactly these lines unless `~` or `json` is used |
//! | `~ text` | Standard output contains this, and is otherwise free |
//! | `json VALUE` | Standard output has at least these fields and items; `"*"` is any text or null |
//! | `creates NAME` | This file exists afterwards |

use std::ffi::OsString;
use std::path::Path;

use serde_json::Value;

use crate::support::{binary, sim};

pub fn check(cases: &str) {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let mut failures = Vec::new();
    let mut count = 0;
    for section in format!("\n{}", cases.trim_end()).split("\n=== ").skip(1) {
        let (heading, body) = section.split_once('\n').unwrap_or((section, ""));
        match heading.split(' ').collect::<Vec<_>>()[..] {
            ["file", name] => {
                let path = folder.path().join(name);
                std::fs::create_dir_all(path.parent().expect("a folder")).expect("a new folder");
                std::fs::write(path, format!("{body}\n").replace('␀', "\0")).expect("a new file");
            }
            ["sim", ref arguments @ ..] => {
                count += 1;
                let failure = run_case(arguments, body, folder.path()).err();
                failures.extend(failure.map(|ran| format!("=== {section}\n--- but got {ran}")));
            }
            _ => panic!("unknown heading: {heading}"),
        }
    }
    assert!(count > 0 && failures.is_empty(), "{}", failures.join("\n"));
}

fn run_case(arguments: &[&str], body: &str, folder: &Path) -> Result<(), String> {
    let lines: Vec<_> =
        body.lines().map(|line| line.split_once(' ').unwrap_or((line, ""))).collect();
    let text = |marker: &str| -> String {
        lines.iter().filter(|line| line.0 == marker).map(|line| format!("{}\n", line.1)).collect()
    };
    let words = arguments.iter().map(|&word| match word {
        "SIM" => binary().into(),
        _ => OsString::from(word),
    });
    let ran = sim(words).folder(folder).input(text("<")).run();

    let code = ran.stderr.lines().find(|line| line.starts_with("sim::")).unwrap_or("");
    let ends_right = format!("{} {code}", ran.code).trim_end() == text("exit").trim_end();
    let is_free = lines.iter().any(|line| matches!(line.0, "~" | "json"));
    let lines_hold = lines.iter().all(|&(marker, rest)| match marker {
        "<" | ">" | "exit" => true,
        "~" => ran.stdout.contains(rest),
        "json" => serde_json::from_str(&ran.stdout)
            .is_ok_and(|actual| covers(&actual, &serde_json::from_str(rest).expect("JSON"))),
        "creates" => folder.join(rest).is_file(),
        _ => panic!("unknown line: {marker} {rest}"),
    });
    let holds = ends_right && lines_hold && (is_free || ran.stdout == text(">"));
    if holds { Ok(()) } else { Err(ran.to_string()) }
}

fn covers(actual: &Value, expected: &Value) -> bool {
    match (actual, expected) {
        (Value::Object(actual), Value::Object(expected)) => expected
            .iter()
            .all(|(key, expected)| actual.get(key).is_some_and(|actual| covers(actual, expected))),
        (Value::Array(actual), Value::Array(expected)) => {
            actual.len() >= expected.len()
                && actual.iter().zip(expected).all(|(actual, expected)| covers(actual, expected))
        }
        (Value::String(_) | Value::Null, _) if expected == "*" => true,
        _ => actual == expected,
    }
}
