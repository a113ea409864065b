//! `sim test`: verdicts, differences, and folders that cannot be tested.

mod support;

use support::workspace::Workspace;

const DOUBLE: &str = "read n\nwhile n == 9 {}\nassert n != 8\nprint(n, 2 * n)";
/// The two ways to name what is tested.
const FORMS: [&str; 2] = ["double.sim .", ". -- SIM run double.sim"];

fn cases(files: &[(&str, &str)]) -> Workspace {
    Workspace::with(&[&[("double.sim", DOUBLE)], files].concat())
}

#[test]
fn cases_pass_in_the_order_of_their_numbers() {
    let folder = cases(&[("10.in", "1"), ("10.out", "1 2\n"), ("9.in", "2"), ("9.ans", "2 4\n")]);
    for form in FORMS {
        let run = folder.sim(&format!("test {form}"));
        let lines: Vec<Vec<_>> = run
            .expect(0, &[])
            .stdout
            .lines()
            .map(|line| line.split_whitespace().collect())
            .collect();
        assert_eq!([&lines[0][..2], &lines[1][..2]], [["pass", "9"], ["pass", "10"]]);
        assert_eq!(lines[0].last(), Some(&"ms"));
        assert_eq!(lines[2], ["2", "passed,", "0", "failed"]);
    }
}

#[test]
fn trailing_white_space_counts_only_when_exact() {
    let folder = cases(&[
        ("a.in", "1"),
        ("a.out", "\u{feff}1 2 \r\n\r\n"),
        ("b.in", "1"),
        ("b.out", "1 2 \n"),
    ]);
    for form in FORMS {
        folder.sim(&format!("test {form}")).expect(0, &["2 passed"]);
        let shown = ["line 1, column 4", "expected  1·2·↵", "actual    1·2↵", "2 failed"];
        folder.sim(&format!("test --exact {form}")).expect(1, &shown);
    }
}

#[test]
fn each_kind_of_failure_is_named_and_the_other_cases_still_run() {
    let inputs = [("a.in", "3"), ("b.in", "8"), ("c.in", "x"), ("d.in", "1")];
    let folder =
        cases(&[inputs, ["a.out", "b.out", "c.out", "d.out"].map(|name| (name, "1 2"))].concat());
    let common = ["wrong answer", "actual    3·6", "found `x`", "1 passed, 3 failed"];
    let [program, command] = FORMS.map(|form| folder.sim(&format!("test {form}")));
    program.expect(1, &common).expect(1, &["run-time error", "bad input"]);
    command.expect(1, &common).expect(1, &["exit code 1", "exit code 4"]);
}

#[test]
fn an_endless_case_is_timed_out() {
    let folder = cases(&[("a.in", "9"), ("a.out", "9 18")]);
    for form in FORMS {
        folder.sim(&format!("test --time-limit 0.2 {form}")).expect(1, &["timed out after 0.2 s"]);
    }
}

#[test]
fn what_cannot_be_tested_is_an_error_and_not_a_pass() {
    cases(&[]).sim("test double.sim .").expect(2, &["no cases"]);
    cases(&[]).sim("test double.sim nowhere").expect(2, &["nowhere"]);
    cases(&[]).sim("test double.sim").expect(2, &["sim test PROGRAM DIR"]);
    let folder = cases(&[("a.in", "1"), ("a.out", "1 2"), ("bad.sim", "print(x)")]);
    folder.sim("test . -- ./no-such-command").expect(2, &["no-such-command"]);
    folder.sim("test double.sim . -- SIM").expect(2, &["sim test PROGRAM DIR"]);
    folder.sim("test bad.sim .").expect(3, &["`x`"]);
    let unanswered = cases(&[("a.in", "1"), ("a.out", "1 2"), ("b.in", "1")]);
    assert_eq!(unanswered.sim("test double.sim .").expect(2, &["b.in", "b.out"]).stdout, "");
}

#[test]
fn a_program_that_passes_a_limit_is_told_which() {
    let folder = cases(&[
        ("a.in", ""),
        ("a.out", "1"),
        ("flood.sim", "let line = \"x\" * 9999\nloop { print(line) }"),
        ("hog.sim", "print(([0] * 10 ** 6).len)"),
    ]);
    for (program, verdict) in
        [("flood.sim", "printed more than 16 MiB"), ("hog.sim", "exceeded the memory limit")]
    {
        let ran = folder.sim(&format!("test {program} . --max-memory 1"));
        assert!(ran.expect(1, &[]).stdout.contains(verdict), "{ran}");
    }
}

#[test]
fn a_closed_pipe_does_not_change_the_exit_code() {
    for (first, last, code) in [("1 2", "1 2", 0), ("wrong", "1 2", 1), ("1 2", "wrong", 1)] {
        let folder = cases(&[("a.in", "1"), ("a.out", first), ("b.in", "1"), ("b.out", last)]);
        for form in FORMS {
            assert_eq!(folder.code_on_closed_pipe(&format!("test {form}")), Some(code), "{form}");
        }
    }
}

#[cfg(unix)]
#[test]
fn a_command_is_judged_when_it_ends_though_its_child_runs_on() {
    let folder = cases(&[("a.in", ""), ("a.out", "1")]);
    folder.sim("test . -- sh -c 'sleep 60 & echo 1'").expect(0, &["1 passed"]);
    folder.sim("test . -- sh -c 'sleep 60 & echo 1; exit 7'").expect(1, &["exit code 7"]);
}
