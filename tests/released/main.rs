//! What release 0.1.0 (commit e4464d3) promised, and every later one must keep.
//!
//! The data here was recorded from that release, and is not to be recorded again. Only promises
//! are compared: wording, drawings and a seed's sequence may change. A program that was refused may
//! become valid when the language grows, and its case is then removed.
//!
//! `SIM_BINARY=PATH cargo test --test released` runs the cases against another build.

mod api;
mod cases;
mod endings;
#[cfg(unix)]
mod history;
mod scripts;
#[path = "../support/mod.rs"]
mod support;

#[test]
fn command_lines() {
    cases::check(include_str!("command_lines.txt"));
}

#[test]
fn diagnostic_codes() {
    cases::check(include_str!("diagnostic_codes.txt"));
}

#[test]
fn programs() {
    cases::check(include_str!("programs.txt"));
}
