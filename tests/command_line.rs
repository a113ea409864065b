//! The everyday commands, their options and their exit codes.

mod support;

use std::io::Read;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use support::workspace::{SIM, Workspace};
use support::{files_under, in_parallel, run_text, sim};

const ESCAPE: char = '\u{1B}';

fn workspace() -> Workspace {
    Workspace::with(&[
        ("double.sim", "read n\nprint(2 * n)"),
        ("typo.sim", "let 점수 = 1\nprint(점수, scroe)"),
        ("warned.sim", "let n = 1\nn = 2"),
        ("crash.sim", "print(1)\nprint(1 / 0)"),
        ("flood.sim", "loop { print(1) }"),
        ("snake", "print(\"mine\")"),
        ("21.txt", "21"),
    ])
}

/// The name and folder of each problem in `programs`.
fn programs() -> Vec<(String, PathBuf)> {
    let named =
        |path: &std::path::Path| Some((path.file_name()?.to_str()?.to_owned(), path.to_owned()));
    files_under("programs", "txt").iter().filter_map(|seeds| named(seeds.parent()?)).collect()
}

fn read(path: PathBuf) -> String {
    std::fs::read_to_string(path).expect("a readable file")
}

#[test]
fn a_file_runs_with_or_without_the_word_run() {
    let workspace = workspace();
    for words in [&["run", "double.sim"][..], &["double.sim"], &["--seed", "1", "double.sim"]] {
        let ran = sim(words).folder(workspace.path()).input("21").run();
        assert_eq!(ran.to_string(), "exit code 0\n42\n");
    }
    assert_eq!(workspace.sim("double.sim --input 21.txt").stdout, "42\n");
}

#[test]
fn a_file_hides_the_bundled_program_of_its_name() {
    assert_eq!(workspace().sim("run snake").stdout, "mine\n");
}

#[test]
fn each_kind_of_ending_has_its_exit_code() {
    let workspace = workspace();
    for (arguments, code, words) in [
        ("warned.sim", 0, "never read"),
        ("crash.sim", 1, "division by zero"),
        ("frobnicate", 2, "frobnicate"),
        ("run", 2, "PROGRAM"),
        ("gears", 2, "sim run gears"),
        ("run gaers", 2, "did you mean the bundled program `gears`?"),
        ("missing.sim", 2, "cannot open missing.sim"),
        ("double.sim --input missing.txt", 2, "cannot open missing.txt"),
        ("double.sim --input .", 2, "cannot open ."),
        ("double.sim --example", 2, "has no example"),
        ("double.sim --time-limit 0", 2, "above 0"),
        ("double.sim --max-memory 0", 2, "--max-memory"),
        ("double.sim --engine fast", 2, "interpreter"),
        ("source nothing", 2, "sim list"),
        ("typo.sim", 3, "scroe"),
        ("double.sim", 4, "input"),
    ] {
        let ran = workspace.sim(arguments);
        assert!(ran.expect(code, &[words]).stderr.starts_with("sim::"), "{arguments}: {ran}");
    }
}

#[test]
fn what_was_printed_before_an_error_is_written() {
    assert_eq!(workspace().sim("crash.sim").stdout, "1\n");
}

#[test]
fn check_reports_on_every_file_and_runs_none() {
    let workspace = workspace();
    assert_eq!(workspace.sim("check crash.sim gears").to_string(), "exit code 0\n");
    let ran = workspace.sim("check typo.sim crash.sim warned.sim");
    assert_eq!(ran.expect(3, &["typo.sim:2:11", "warned.sim:2:1"]).stdout, "");
    workspace.sim("check missing.sim typo.sim").expect(2, &["cannot open", "typo.sim:2:11"]);
}

#[test]
fn check_writes_one_json_array() {
    let workspace = workspace();
    assert_eq!(workspace.sim("check --format json double.sim").to_string(), "exit code 0\n[]\n");
    let ran = workspace.sim("check --format json typo.sim warned.sim missing.sim");
    assert_eq!((ran.code, ran.stderr.as_str()), (2, ""));
    let records: Value = serde_json::from_str(&ran.stdout).unwrap();
    let label = json!({ "text": "not declared", "file": "typo.sim", "line": 2, "column": 11, "end_line": 2, "end_column": 16 });
    let expected = json!({
        "severity": "error", "code": "sim::name::unknown", "message": "there is no variable `scroe`",
        "help": "declare it first, with `let scroe = ...` or `read scroe`", "notes": [],
        "file": "typo.sim", "line": 2, "column": 11, "labels": [label],
    });
    assert_eq!(records[0], expected);
    assert_eq!(records[1]["severity"], "warning");
    assert_eq!(
        (&records[2]["code"], &records[2]["line"]),
        (&json!("sim::usage::file"), &Value::Null)
    );
}

#[test]
fn every_program_is_listed_and_has_no_warning() {
    let listed = sim(["list"]).run().stdout;
    let mut names: Vec<_> = listed.lines().map(|line| line.split_once("  ").unwrap().0).collect();
    let mut expected: Vec<_> = programs().into_iter().map(|program| program.0).collect();
    names.sort_unstable();
    expected.sort_unstable();
    assert_eq!(names, expected);
    let checked = sim([PathBuf::from("check")].into_iter().chain(files_under("programs", "sim")));
    assert_eq!(checked.run().to_string(), "exit code 0\n");
}

#[test]
fn every_program_shows_its_files_and_solves_its_example() {
    in_parallel(&programs(), |(name, path)| {
        for (option, file) in [
            (None, "program.sim"),
            (Some("--example"), "examples/1.in"),
            (Some("--gen"), "generator.sim"),
        ] {
            let ran = sim(["source", name].into_iter().chain(option)).run();
            assert_eq!(ran.stdout, read(path.join(file)), "{name}");
        }
        let expected = format!("exit code 0\n{}", read(path.join("examples/1.out")));
        assert_eq!(sim(["run", name, "--example"]).run().to_string(), expected, "{name}");
    });
}

/// The matches of `\w+|\S` outside comments.
fn token_count(source: &str) -> usize {
    let mut count = 0;
    let mut quote = None;
    let mut previous = ' ';
    let is_word = |ch: char| ch.is_alphanumeric() || ch == '_';
    for line in source.split_inclusive('\n') {
        for ch in line.chars() {
            match (ch, quote) {
                ('#', None) => break,
                ('"' | '\'', None) => quote = Some(ch),
                (_, Some(open)) if ch == open && previous != '\\' => quote = None,
                _ => {}
            }
            count += usize::from(!(ch.is_whitespace() || is_word(ch) && is_word(previous)));
            previous = ch;
        }
        quote = None;
        previous = ' ';
    }
    count
}

#[test]
fn the_median_program_has_at_most_210_tokens() {
    assert_eq!(token_count("if g[p_1] == '#' # it's a wall\nx"), 11);
    let mut counts: Vec<_> =
        programs().into_iter().map(|it| token_count(&read(it.1.join("program.sim")))).collect();
    counts.sort_unstable();
    let twice_the_median = counts[(counts.len() - 1) / 2] + counts[counts.len() / 2];
    assert!(twice_the_median <= 2 * 210, "{counts:?}");
}

#[test]
fn doc_knows_every_public_built_in() {
    let library: String =
        files_under("src/compiler/library", "sim").into_iter().map(read).collect();
    let defined = library.lines().filter_map(|line| line.strip_prefix("fn ")?.split('(').next());
    let mut names: Vec<_> = defined.filter(|name| !name.starts_with('_')).collect();
    names.extend(["print", "show", "exit", "found", "rotated", "dirs4"]);
    names.sort_unstable();
    names.dedup();
    assert!(names.len() > 100, "{names:?}");
    let index = sim(["doc"]).run();
    in_parallel(&names, |name| {
        index.expect(0, &[name]);
        sim(["doc", name]).run().expect(0, &[name]);
    });
    sim(["doc", "neighbours"]).run().expect(2, &["did you mean `neighbors`?"]);
}

#[test]
fn help_version_and_completions_go_to_standard_output() {
    let shells = ["bash", "zsh", "fish", "powershell", "elvish"];
    let completions = shells.map(|shell| (vec!["completions", shell], "time-limit"));
    let others = [(vec!["--help"], "Usage:"), (vec!["--version"], env!("CARGO_PKG_VERSION"))];
    for (arguments, words) in completions.into_iter().chain(others) {
        assert_eq!(sim(arguments).run().expect(0, &[words]).stderr, "");
    }
}

#[test]
fn the_help_of_a_command_starts_with_its_line_in_the_list_of_commands() {
    let help = sim(["--help"]).run().stdout;
    let list = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands: Vec<_> = list.map_while(|line| line.trim().split_once("  ")).collect();
    assert!(commands.len() > 15, "{help}");
    for (name, description) in commands {
        let own = sim(["help", name]).run().stdout;
        assert_eq!(own.lines().next(), Some(description.trim()), "{name}");
    }
}

#[test]
fn a_seed_fixes_a_run_and_is_zero_by_default() {
    let run = |options: &[&str]| run_text("print((0..30).shuffled)", options, "").stdout;
    assert_eq!(run(&[]), run(&["--seed", "0"]));
    assert_eq!(run(&["--seed", "7"]), run(&["--seed", "7"]));
    assert_ne!(run(&["--seed", "7"]), run(&[]));
}

#[test]
fn colour_on_a_pipe_must_be_asked_for() {
    let workspace = workspace();
    for arguments in ["typo.sim", "frobnicate"] {
        for (option, is_coloured) in
            [("", false), (" --color never", false), (" --color always", true)]
        {
            let ran = workspace.sim(&format!("{arguments}{option}"));
            assert_eq!(ran.stderr.contains(ESCAPE), is_coloured, "{arguments}{option}");
        }
    }
}

fn command(workspace: &Workspace, arguments: &str) -> Command {
    let mut command = Command::new(SIM);
    command.args(arguments.split(' ')).current_dir(workspace.path());
    command.env_remove("NO_COLOR").env("TERM", "xterm").stdin(Stdio::null()).stderr(Stdio::piped());
    command
}

#[cfg(target_os = "linux")]
#[test]
#[allow(unsafe_code)]
fn colour_on_a_terminal_heeds_no_color() {
    use std::os::fd::{FromRawFd, OwnedFd};
    use std::ptr::{null, null_mut};

    let workspace = workspace();
    for (arguments, no_color, is_coloured) in [
        ("typo.sim", "", true),
        ("typo.sim", "1", false),
        ("typo.sim --color never", "", false),
        ("typo.sim --color always", "1", true),
    ] {
        let mut ours = 0;
        let mut theirs = 0;
        // SAFETY: the optional arguments are null, and each new descriptor gets one owner.
        let (mut screen, terminal) = unsafe {
            assert_eq!(
                libc::openpty(&raw mut ours, &raw mut theirs, null_mut(), null(), null()),
                0
            );
            (std::fs::File::from_raw_fd(ours), OwnedFd::from_raw_fd(theirs))
        };
        let mut command = command(&workspace, arguments);
        assert_eq!(
            command.env("NO_COLOR", no_color).stderr(terminal).status().unwrap().code(),
            Some(3)
        );
        let mut start = [0; 16];
        screen.read_exact(&mut start).unwrap();
        assert_eq!(start.contains(&(ESCAPE as u8)), is_coloured, "{arguments} {no_color}");
    }
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let workspace = workspace();
    let mut child = command(&workspace, "flood.sim").stdout(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 2]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]));
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    let workspace = workspace();
    for arguments in ["flood.sim", "run snake", "list", "doc", "completions bash"] {
        let full = std::fs::OpenOptions::new().write(true).open("/dev/full").unwrap();
        let output = command(&workspace, arguments).stdout(full).output().unwrap();
        assert_eq!(output.status.code(), Some(1), "{arguments}");
        assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write the output"));
    }
}

#[test]
fn a_closed_pipe_does_not_hide_errors_from_check() {
    let workspace = workspace();
    for (file, code) in [("double.sim", 0), ("typo.sim", 3), ("missing.sim", 2)] {
        let arguments = format!("check --format json {file}");
        assert_eq!(workspace.code_on_closed_pipe(&arguments), Some(code), "{file}");
    }
}

#[test]
fn a_value_that_starts_with_a_hyphen_gets_advice_that_works() {
    let workspace = workspace();
    for (arguments, words) in [
        ("run gears --seed -1", "a whole number from 0 to 18446744073709551615"),
        ("run gears --seed=-1", "a whole number from 0"),
        ("--seed -12 double.sim", "a whole number from 0"),
        ("--seed -1", "a whole number from 0"),
        ("run gears --max-memory -1", "a whole number from 1"),
        ("run gears --time-limit -.5", "a number above 0"),
        ("run gears --engine -1", "interpreter"),
        ("gen gears --size -1", "a whole number from 0"),
        ("stress gears --runs -1 -- SIM", "a whole number from 1"),
        ("trace gears --from -1 --output x", "a whole number from 0"),
        ("trace gears --steps -1 --output x", "a whole number from 1"),
        ("run gears --input -1.txt", "write `--input=-1.txt`"),
    ] {
        let ran = workspace.sim(arguments);
        assert!(!ran.expect(2, &[words]).stderr.contains("-- -"), "{ran}");
    }
}

#[test]
fn a_source_in_any_encoding_hides_the_bundled_program_of_its_name() {
    let utf_16 = "\u{feff}print(\"mine\")".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin_1 = b"# caf\xe9, and a little more".to_vec();
    let workspace = Workspace::with(&[("snake", utf_16), ("gears", latin_1)]);
    workspace.sim("run snake").expect(0, &["mine"]);
    workspace.sim("run gears").expect(3, &["UTF-8"]);
}

#[cfg(target_os = "linux")]
mod under_a_cap_on_address_space {
    use super::*;

    #[test]
    fn the_deepest_programs_and_recursion_still_run() {
        let chain = ".map(p => p)".repeat(990);
        let workspace = Workspace::with(&[
            ("one.sim", "print(1)"),
            ("deep.sim", &format!("print((([1]{chain}){chain}).sum)")),
            (
                "calls.sim",
                "fn f(n: int) -> int { if n == 0 { 1 } else { f(n - 1) * 1 + 0 } }\nprint(f(1000000))",
            ),
        ]);
        for arguments in ["one.sim", "deep.sim", "calls.sim --engine native"] {
            let ran = workspace.shell(&format!("ulimit -v 262144 && exec \"$0\" {arguments}"));
            assert_eq!(ran.to_string(), "exit code 0\n1\n", "{arguments}");
        }
    }

    #[test]
    fn endless_recursion_is_reported() {
        let workspace =
            Workspace::with(&[("a.sim", "fn f(n: int) -> int { 1 + f(n + 1) }\nprint(f(0))")]);
        in_parallel(&[(128, "auto"), (256, "auto"), (256, "interpreter")], |(mib, engine)| {
            let script = format!("ulimit -v {} && exec \"$0\" a.sim --engine {engine}", mib << 10);
            workspace.shell(&script).expect(1, &["sim::limit::"]);
        });
    }

    #[test]
    fn every_command_runs_or_says_what_it_lacks() {
        let workspace =
            Workspace::with(&[("echo.sim", "read n\nprint(n)"), ("a.in", "1"), ("a.out", "1")]);
        let commands = [
            "run echo.sim --input a.in --time-limit 60",
            "test echo.sim .",
            "test . -- cat",
            "stress echo.sim --runs 4 -- cat",
        ];
        in_parallel(&commands, |command| {
            let runs = [64, 96, 128, 192, 320, 576, 1200].map(|mib| {
                workspace.shell(&format!("ulimit -v {} && exec \"$0\" {command}", mib << 10))
            });
            for ran in runs.iter().filter(|ran| ran.code != 0) {
                ran.expect(1, &["sim::limit::memory", "ulimit"]);
            }
            assert!(runs[3..].iter().all(|ran| ran.code == 0), "{command}: {runs:?}");
        });
    }

    #[test]
    fn a_command_is_not_blamed_when_its_output_does_not_fit() {
        // An answer of 40 MiB lets the command print 96 MiB, which is more than the cap leaves.
        let workspace =
            Workspace::with(&[("a.in", String::new()), ("a.out", "y".repeat(40 << 20))]);
        let ran = workspace.shell("ulimit -v 204800 && exec \"$0\" test --exact . -- yes");
        ran.expect(1, &["sim::limit::memory", "no memory to judge yes"]);
    }
}
