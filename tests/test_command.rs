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
        assert_eq!(lines[0][3], "ms");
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
    cases(&[]).sim("test double.sim").expect(2, &["sim test SOLUTION DIR"]);
    let folder = cases(&[("a.in", "1"), ("a.out", "1 2"), ("bad.sim", "print(x)")]);
    folder.sim("test . -- ./no-such-command").expect(2, &["no-such-command"]);
    folder.sim("test double.sim . -- SIM").expect(2, &["sim test SOLUTION DIR"]);
    folder.sim("test bad.sim .").expect(3, &["`x`"]);
    let unclear = cases(&[("in1.txt", "1"), ("out1.txt", "1 2"), ("ans1.txt", "1 3")]);
    let ran = unclear.sim("test double.sim .");
    assert_eq!(ran.expect(2, &["in1.txt", "out1.txt", "ans1.txt"]).stdout, "");
}

#[test]
fn cases_are_found_in_every_layout_at_any_depth() {
    let pairs = [
        ("1.in", "1.out"),
        ("2.IN", "2.Ans"),
        ("3.in", "3.sol"),
        ("input4.txt", "output4.txt"),
        ("in5.txt", "ans5.txt"),
        ("in/6.txt", "out/6.txt"),
        ("07", "07.a"),
        ("I.8", "O.8"),
        ("x.in.9", "x.out.9"),
        ("sample_input.txt", "sample_output.txt"),
        ("secret/group/1.in", "secret/group/1.ans"),
    ];
    let folder = cases(&[]);
    for (n, (input, answer)) in (10..).zip(pairs) {
        folder.write(input, n.to_string());
        folder.write(answer, format!("{n} {}", 2 * n));
    }
    for form in FORMS {
        assert_eq!(folder.sim(&format!("test {form}")).expect(0, &["11 passed"]).stderr, "");
    }
    folder.write("secret/group/1.ans", "wrong");
    folder.write("lost.out", "");
    folder
        .sim("test double.sim .")
        .expect(1, &["FAIL  secret/group/1 ", "no input for ./lost.out"]);
}

#[test]
fn an_input_without_an_answer_is_shown_or_recorded() {
    for form in FORMS {
        let folder = cases(&[("a.in", "1"), ("a.ans", "wrong"), ("b.in", "21"), ("c.in", "8")]);
        let shown = ["b.in has no answer", "b.ans", "21 42", "0 passed, 1 failed, 2 not judged"];
        folder.sim(&format!("test {form}")).expect(2, &shown);
        assert_eq!(folder.code_on_closed_pipe(&format!("test {form}")), Some(2));

        let ran = folder.sim(&format!("test --record {form}"));
        ran.expect(2, &["the run failed", "1 failed, 1 recorded, 1 not judged"]);
        assert_eq!([folder.read("a.ans"), folder.read("b.ans")], ["wrong", "21 42\n"]);
        assert_eq!(folder.files().len(), 7, "nothing else is written");

        folder.write("a.ans", "1 2");
        folder.write("c.in", "3");
        folder.sim(&format!("test --record {form}")).expect(0, &["2 passed, 0 failed, 1 recorded"]);
    }
}

#[test]
fn a_program_alone_is_checked_against_its_comments() {
    for (program, code, shown) in [
        ("read a #< 1\r\nread b #<2\r\nprint(a + b, \"#> 4\") #> 3 #> 4", 0, "1 passed"),
        ("print(1) #> 1\nprint() #>\nprint(2) #> 3", 1, "at line 3"),
        ("read n #< x\nprint(n) #> 1", 1, "bad input"),
        ("read n #< 21\nprint(2 * n)", 2, "42"),
        ("print(1) # > 1", 2, "no `#<` or `#>` comments"),
    ] {
        Workspace::with(&[("p.sim", program)]).sim("test p.sim").expect(code, &[shown]);
    }
}

#[test]
fn numbers_may_be_close_and_letters_of_either_case() {
    let folder =
        cases(&[("p.sim", "print(\"YES 0.3333333\")"), ("a.in", ""), ("a.out", "yes 0.333333")]);
    for (options, code) in [
        ("--ignore-case", 1),
        ("--tolerance 1e-6", 1),
        ("--ignore-case --tolerance 1e-7", 1),
        ("--ignore-case --tolerance 1e-6", 0),
        ("--tolerance nan", 2),
        ("--tolerance -1", 2),
        ("--tolerance 1 --exact", 2),
    ] {
        folder.sim(&format!("test p.sim . {options}")).expect(code, &[]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_peak_memory_of_a_sim_program_is_shown_for_each_case() {
    let program = "read n\nlet xs = [1000] * (n << 17)\nxs[n] = 2\nprint(xs.sum > 0)";
    let answers = [("a.out", "true"), ("b.out", "true")];
    let folder =
        cases(&[&[("p.sim", program), ("a.in", "64"), ("b.in", "1")], &answers[..]].concat());
    let ran = folder.sim("test p.sim .");
    let figures = ran.stdout.lines().filter_map(|it| it.split_whitespace().nth(4)?.parse().ok());
    assert!(matches!(figures.collect::<Vec<u32>>()[..], [60..100, 1..30]), "{ran}");
}

#[cfg(unix)]
#[test]
fn links_pipes_and_compiled_files_are_not_taken_for_what_they_look_like() {
    let folder = cases(&[("a.in", "1"), ("a.ans", "1 2")]);
    folder.shell("ln -s . loop && cp /bin/sh a.out && cp /bin/sh 14891").expect(0, &[]);
    assert_eq!(folder.sim("test double.sim .").expect(0, &["1 passed"]).stderr, "");
    folder.sim("test 14891 .").expect(1, &["write `./14891`"]);
    for setup in
        ["ln -s nowhere b.in", "rm b.in; mkfifo b.in", "rm b.in; echo 1 >b.in; mkfifo b.out"]
    {
        folder.shell(setup).expect(0, &[]);
        folder.sim("test double.sim . --record").expect(2, &["cannot open ./b."]);
    }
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
