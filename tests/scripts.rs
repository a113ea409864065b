//! Runs every script under `tests/scripts`, and every `sim` block of the docs, on both engines.
//!
//! A script carries what is expected of it in comments:
//! `#> text` is a line of output and `#< text` one of input. `#! CODE "words"` marks the line that
//! the first diagnostic points at, with the exit code and words that it contains; `#@ LINE:COLUMN`
//! is its place in the input. A line `#--- title` starts another program.
//! A block fenced as `sim file` belongs to a transcript, and is run by that page's own test.

mod support;

use std::path::{Path, PathBuf};

use support::{ROOT, Ran, files_under, in_parallel, sim};

struct Script {
    place: String,
    text: String,
}

fn marked<'a>(text: &'a str, marker: &'a str) -> impl Iterator<Item = (usize, &'a str)> {
    (1..).zip(text.lines()).filter_map(move |(number, line)| {
        let rest = line.split_once(&format!("{marker} ")).map(|pair| pair.1);
        Some((number, rest.or(line.ends_with(marker).then_some(""))?))
    })
}

impl Script {
    fn lines(&self, marker: &str) -> String {
        marked(&self.text, marker).map(|(_, line)| format!("{line}\n")).collect()
    }

    fn run(&self, folder: &Path, engine: &str) -> Ran {
        sim(["run", "script.sim", "--engine", engine]).folder(folder).input(self.lines("#<")).run()
    }

    fn complaint(&self) -> Option<String> {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("script.sim"), &self.text).unwrap();
        let ran = self.run(folder.path(), "interpreter");
        let problem = self.problem(&ran).or_else(|| {
            let native = (ran.code != 3).then(|| self.run(folder.path(), "native"))?;
            (native != ran).then(|| format!("the native engine differs:\n{native}"))
        })?;
        Some(format!("{}: {problem}\n{ran}", self.place))
    }

    fn problem(&self, ran: &Ran) -> Option<String> {
        if ran.stdout != self.lines("#>") {
            return Some(format!("expected the output\n{}", self.lines("#>")));
        }
        let Some((line, expected)) = marked(&self.text, "#!").next() else {
            return (ran.code != 0 || ran.stderr.contains("sim::"))
                .then(|| "expected no diagnostic".to_owned());
        };
        let code = expected.split(' ').next().unwrap().parse().unwrap();
        let words =
            expected.split_once('"').map_or("", |(_, rest)| rest.rsplit_once('"').unwrap().0);
        let is_at_input = marked(&self.text, "#@")
            .all(|(_, place)| ran.stderr.contains(&format!("<stdin>:{place}]")));
        // Input that is left over has a place in the input only.
        let points_right =
            ran.first_line("script.sim").map_or(self.text.contains("#@"), |found| found == line);
        let fits =
            ran.code == code && points_right && ran.first_words().contains(words) && is_at_input;
        (!fits).then(|| format!("expected {expected} at line {line}"))
    }
}

fn check_all(scripts: &[Script]) {
    assert!(!scripts.is_empty());
    let complaints: Vec<String> =
        in_parallel(scripts, Script::complaint).into_iter().flatten().collect();
    assert!(
        complaints.is_empty(),
        "{}\n{} of {} scripts failed",
        complaints.join("\n"),
        complaints.len(),
        scripts.len()
    );
}

/// The stretches of a file that begin after a line for which `starts` holds and end before one
/// for which `ends` does.
fn sections(
    path: &PathBuf,
    is_open: bool,
    starts: fn(&str) -> bool,
    ends: fn(&str) -> bool,
) -> Vec<Script> {
    let script = |line: usize| Script {
        place: format!("{}:{line}", path.strip_prefix(ROOT).unwrap().display()),
        text: String::new(),
    };
    let mut scripts = Vec::new();
    let mut current = is_open.then(|| script(1));
    for (number, line) in (1..).zip(std::fs::read_to_string(path).unwrap().split_inclusive('\n')) {
        if ends(line) {
            scripts.extend(current.take());
        }
        match &mut current {
            Some(current) => current.text += line,
            None if starts(line) => current = Some(script(number)),
            None => {}
        }
    }
    scripts.extend(current);
    scripts
}

#[test]
fn scripts_do_what_they_say() {
    let is_break = |line: &str| line.starts_with("#---");
    check_all(
        &files_under("tests/scripts", "sim")
            .iter()
            .flat_map(|path| sections(path, true, is_break, is_break))
            .collect::<Vec<_>>(),
    );
}

#[test]
fn examples_in_the_docs_do_what_they_say() {
    let pages = files_under("docs", "md").into_iter().chain([Path::new(ROOT).join("README.md")]);
    let blocks = pages.flat_map(|path| {
        sections(&path, false, |line| line == "```sim\n", |line| line.starts_with("```"))
    });
    check_all(&blocks.collect::<Vec<_>>());
}
