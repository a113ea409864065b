//! Both sides of every limit, and hostile programs that must end with their own message.

mod support;

use support::{in_parallel, run_text};

const ENGINES: [&str; 2] = ["interpreter", "native"];

fn nest(open: &str, core: &str, close: &str, levels: usize) -> String {
    open.repeat(levels) + core + &close.repeat(levels)
}

fn ones(count: usize) -> String {
    vec!["1"; count].join(",")
}

/// At the limit the program prints `output`; one past it, it is refused with `words`.
#[track_caller]
fn assert_source_limit(limit: usize, words: &str, output: &str, program: impl Fn(usize) -> String) {
    assert_eq!(run_text(program(limit), &[], "").to_string(), format!("exit code 0\n{output}\n"));
    assert_eq!(
        run_text(program(limit + 1), &[], "").expect(3, &["sim::limit::", words]).stdout,
        ""
    );
}

#[test]
fn source_size() {
    assert_source_limit(1 << 20, "1 MiB", "1", |bytes| {
        format!("print(1){}", "#".repeat(bytes - 8))
    });
}

#[test]
fn nesting() {
    for (open, close) in [("(", ")"), ("abs(", ")"), ("if true {", "} else {0}"), ("\"{", "}\"")] {
        assert_source_limit(200, "200", "1", |levels| {
            format!("let x = {}\nprint(x)", nest(open, "1", close, levels))
        });
    }
}

#[test]
fn chains() {
    for (before, link, after, output) in [
        ("print(1", " + 1", ")", "1001"),
        ("print(north", ".right", ")", "north"),
        ("if false {}", " else if false {}", " else { print(1) }", "1"),
        ("", "for _ in 0..1 ", "{ print(1) }", "1"),
    ] {
        assert_source_limit(1_000, "1,000", output, |links| {
            format!("{before}{}{after}", link.repeat(links))
        });
    }
}

#[test]
fn depth_of_the_tree() {
    let sum = |operators| " + 1".repeat(operators);
    assert_source_limit(2_000, "2,000", "2000", |depth| {
        format!("let x = (1{}){}\nprint(x)", sum(1_000), sum(depth - 1_001))
    });
}

#[test]
fn depth_of_a_type() {
    assert_source_limit(32, "32", "1", |depth| format!("print({})", nest("[", "1", "]", depth)));
    assert_source_limit(32, "32", "0", |depth| {
        let structs = (1..depth).map(|n| format!("struct S{n} {{ inner: S{} }}\n", n - 1));
        format!("struct S0 {{ inner: int }}\n{}print(0)", structs.collect::<String>())
    });
}

#[test]
fn parts_of_a_type() {
    assert_source_limit(1_000, "1,000", "1", |parts| format!("print(({}).0)", ones(parts)));
    assert_source_limit(1_000, "1,000", "1", |parts| {
        format!("print(({}, die()).0)", ones(parts - 6))
    });
}

#[test]
fn a_type_that_keeps_growing_is_reported_once() {
    let ran = run_text(format!("let t = 1\n{}", "let t = (t, t)\n".repeat(60)), &[], "");
    assert_eq!(ran.expect(3, &["test.sim:11:"]).stderr.matches("sim::").count(), 1);
}

#[test]
fn calls_in_progress() {
    let program = "read n\nfn down(n: int) -> int { if n == 1 { 1 } else { 1 + down(n - 1) } }\nprint(down(n))";
    in_parallel(&["interpreter", "native", "auto"], |engine| {
        let run = |calls| run_text(program, &["--engine", engine], calls);
        assert_eq!(run("2000000").to_string(), "exit code 0\n2000000\n");
        run("2000001").expect(1, &["sim::limit::calls", "2,000,000", "the same call 1999998 more"]);
    });
}

#[test]
fn a_recursive_fill_covers_a_board_of_1000_by_1000() {
    let program = "
        let board = grid(1000, 1000, 0)
        fn fill(p: pos) {
            board[p] = 1
            for q in board.neighbors(p) if board[q] == 0 { fill(q) }
        }
        fill(pos(0, 0))
        print(board.sum)";
    in_parallel(&ENGINES, |engine| {
        assert_eq!(
            run_text(program, &["--engine", engine], "").to_string(),
            "exit code 0\n1000000\n"
        );
    });
}

#[test]
fn memory() {
    let programs = [
        "print(([0] * n).len)",
        "print(grid(n, 1, 0).len)",
        "print((\"x\" * n).len)",
        "let xs = []\nrepeat n { xs.push(0) }\nprint(xs.len)",
        "let seen = set()\nfor i in 0..n { seen.add(i) }\nprint(seen.len)",
        "print(bfs([1], i => [min(i + 1, n)]).len)",
        "fn down(n: int) -> int { if n == 0 { 0 } else { 1 + down(n - 1) } }\nprint(down(n))",
    ];
    in_parallel(&programs, |program| {
        for engine in ENGINES {
            let options = ["--max-memory", "1", "--engine", engine];
            let run = |n| run_text(format!("read n\n{program}"), &options, n);
            assert_eq!(run("1000").to_string(), "exit code 0\n1000\n", "{program}");
            run("1000000").expect(1, &["sim::limit::memory", "1 MiB", "test.sim:"]);
        }
    });
}

#[test]
fn memory_counts_input_and_is_given_back() {
    let run = |program, input: &str| run_text(program, &["--max-memory", "1"], input);
    run("read text: line\nprint(text.len)", &"x".repeat(10_000)).expect(0, &["10000"]);
    run("read text: line\nprint(text.len)", &"x".repeat(2_000_000)).expect(1, &["1 MiB"]);
    run("for n in 0..100 { assert ([n] * 50_000).sorted.len > 0 }", "").expect(0, &[]);
}

#[test]
fn memory_that_is_freed_serves_any_size() {
    let programs = [
        // Each round frees blocks of one size, and asks for larger ones.
        "let paths = [[0]] * 100\nfor step in 1..500 { paths = [path + [step] for path in paths] }",
        // The blocks that stay lie between those that go.
        "let kept = []\nfor n in 1..200 { let all = [[n] * n for _ in 0..500]; kept.push(all[250]) }",
        // Small blocks give way to a large list, a set, a sort and a text.
        "print([[i] for i in 0..50_000].sorted.len)\nprint(([1] * 450_000).len)",
        "print([[i] for i in 0..55_000].sorted.len)\nprint(set(0..100_000).len)",
        "let xs = list(0..45_000)\nprint([[i] for i in 0..50_000].sorted.len)\nprint(str(xs).len)",
    ];
    in_parallel(&programs, |program| {
        for engine in ENGINES {
            run_text(program, &["--max-memory", "4", "--engine", engine], "").expect(0, &[]);
        }
    });
}

#[test]
fn a_constant_list_is_not_copied_for_each_of_many_uses() {
    let program = format!("let t = [{}]\nprint([{}].len)", ones(127), "t,".repeat(100_000));
    run_text(program, &["--max-memory", "4"], "").expect(0, &["100000"]);
}

#[test]
fn a_small_set_does_not_inherit_the_room_of_a_large_one() {
    let program = "fn spread(n: int) -> set[int] { set(i * 1000003 for i in 0..n) }
print(spread(100_000).len)
let small, all = spread(150), []
for i in 1..=200 { let more = small; more.add(-i); all.push(more) }
print(all.len)";
    run_text(program, &["--max-memory", "16"], "").expect(0, &["200"]);
}

#[test]
fn cells_that_take_a_byte_count_as_slots_and_are_given_back() {
    let program = "read n\nfor i in 0..50 { let seen = grid(n, n, false); seen[i, i] = true; assert seen.count(true) == 1 }";
    for engine in ENGINES {
        let run = |n| run_text(program, &["--max-memory", "1", "--engine", engine], n);
        run("300").expect(0, &[]);
        run("400").expect(1, &["sim::limit::memory"]);
    }
}

#[test]
fn a_small_flood_takes_little_memory() {
    let program =
        "let g = grid(100, 100, p => (p.r + p.c) % 2)\nprint([g.flood(p) for p in g].len)";
    run_text(program, &["--max-memory", "2"], "").expect(0, &["10000"]);
}

#[test]
fn a_loop_that_is_too_costly_to_compile_is_interpreted() {
    let declarations = (0..2000).map(|i| format!("let v{i} = a\n"));
    let updates = (0..2000).map(|i| format!("if j == {i} {{ v{i} += v{} }}\n", (7 * i + 1) % 2000));
    let program = format!(
        "read a\n{}for j in 0..a {{\n{}}}\nprint(v0)",
        declarations.collect::<String>(),
        updates.collect::<String>()
    );
    assert_eq!(run_text(program, &["--engine", "native"], "9").to_string(), "exit code 0\n18\n");
}

#[test]
#[ignore = "for a release build: cargo test --release --test limits -- --ignored"]
fn compiled_code_can_call_across_a_list_of_2_gb() {
    let program = format!(
        "fn f(n: int) -> int {{ if n < 2 {{ n }} else {{ f(n - 1) + f(n - 2) }} }}\nprint(f(22))\n\
let big = [0] * 265_000_000\nlet rows = [[i] * 20_000 for i in 0..100]\nlet total = 0\n\
{}print(total, rows.len)",
        "for i in 0..10_000 { total += f(i % 3) + big[i] }\n".repeat(60),
    );
    // Where the system puts the list is left to chance.
    for _ in 0..5 {
        assert_eq!(run_text(&program, &[], "").to_string(), "exit code 0\n17711\n399960 100\n");
    }
}

#[test]
fn memory_is_refused_before_it_is_asked_for() {
    run_text("print(([0] * 2 ** 28).len)", &[], "").expect(1, &["2048 MiB"]);
    run_text("print(([0] * 2 ** 31).len)", &["--max-memory", "999999"], "")
        .expect(1, &["16384 MiB"]);
}

/// A small heap that holds 10 ** 12 ints, by sharing.
const VAST: &str =
    "let a, b = [[[0] * 10_000] * 10_000] * 10_000, [[[0] * 10_000] * 10_000] * 10_000";

#[test]
fn the_time_limit_stops_loops_and_built_ins() {
    run_text("print(1)", &["--time-limit", "600"], "").expect(0, &["1"]);
    let endless = [
        "loop {}",
        "let g = grid(2, 2, 0); while g[0, 0] < 2 { g[[0, 1], [0, 1]] = 1; g[0..2, 0..2] = 1 }",
        "let xs, i = [0, 0], 0; while xs[i] == 0 { i += 1; if i == 2 { i = 0 } }",
        "let xs, i = ring([0, 0]), 0; while xs[i] == 0 { i += 1 }",
        "let q, i = [1], 0; while i < q.len { q.push(q[i] % (i + 1) + 7); i += 1 }",
        "let s = 1; for x in [9, 7] * 10 ** 7 { for i in 0..8 for j in 0..8 { s = (s + i + j) / x - 9 } }; print(s)",
        "fn f(n: int) { if n > 0 { f(n - 1); f(n - 1) } }; f(99)",
        "print(a == b)",
        "print([a, b].sorted.len)",
        "print(set([a, b]).len)",
        "for p in (0..20).permutations { assert p.len > 0 }",
        "print(sum(0 * i for i in 0..10 ** 18))",
        "print(fewest_steps([0], n => [n + 1], n => a == b))",
    ];
    in_parallel(&endless, |statement| {
        for engine in ENGINES {
            let options = ["--time-limit", "0.3", "--engine", engine];
            let ran = run_text(format!("{VAST}; {statement}"), &options, "");
            ran.expect(1, &["sim::limit::time", "test.sim:1:", "this was running"]);
        }
    });
}

#[cfg(unix)]
mod unix {
    use std::io::Read;
    use std::process::{Child, Command, Stdio};

    use super::support::workspace::{SIM, Workspace};
    use super::support::{Ran, interruptible_sim};
    use super::*;

    fn spawn(command: &mut Command, workspace: &Workspace) -> Child {
        command.current_dir(workspace.path()).stdin(Stdio::piped());
        command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().expect("it starts")
    }

    /// Its input stays open, and nobody reads its output.
    fn wait(mut child: Child) -> Ran {
        let _input = child.stdin.take();
        let mut stderr = String::new();
        child.stderr.take().expect("a pipe").read_to_string(&mut stderr).expect("UTF-8");
        let code = child.wait().expect("it ends").code().unwrap_or(-1);
        Ran { code, stdout: String::new(), stderr }
    }

    fn press_ctrl_c(child: &Child) {
        let status = Command::new("kill").args(["-INT", &child.id().to_string()]).status();
        assert!(status.expect("kill runs").success());
    }

    const STUCK: [&str; 4] = ["loop {}", "print(a == b)", "read n", "print(a)"];

    #[test]
    fn the_time_limit_ends_a_wait_for_input_or_for_room_in_a_pipe() {
        in_parallel(&STUCK[2..], |statement| {
            let workspace = Workspace::with(&[("test.sim", format!("{VAST}\n{statement}"))]);
            let child =
                spawn(Command::new(SIM).args(["test.sim", "--time-limit", "1"]), &workspace);
            wait(child).expect(1, &["sim::limit::time", "test.sim:"]);
        });
    }

    #[test]
    fn ctrl_c_reports_the_line_that_was_running() {
        in_parallel(&STUCK, |statement| {
            let workspace =
                Workspace::with(&[("test.sim", format!("{VAST}\nshow(1); {statement}"))]);
            let mut child =
                spawn(interruptible_sim().args(["test.sim", "--time-limit", "600"]), &workspace);
            child.stderr.as_mut().unwrap().read_exact(&mut [0]).unwrap();
            // Lets it begin to wait, if it is going to. It must stop either way.
            std::thread::sleep(std::time::Duration::from_millis(120));
            press_ctrl_c(&child);
            wait(child).expect(130, &["stopped by Ctrl-C", "test.sim:2:"]);
        });
    }

    #[test]
    fn a_second_ctrl_c_ends_a_run_that_is_stuck_on_a_full_pipe() {
        let workspace = Workspace::with(&[("test.sim", "print([0] * 10 ** 6)")]);
        let mut child = spawn(interruptible_sim().arg("test.sim"), &workspace);
        child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        for pause in [500, 1500] {
            std::thread::sleep(std::time::Duration::from_millis(pause));
            press_ctrl_c(&child);
        }
        wait(child).expect(130, &[]);
    }

    #[test]
    #[ignore = "for a release build: cargo test --release --test limits -- --ignored"]
    fn hostile_programs_end_with_their_own_message_in_4_gb() {
        let sum = |terms| " + 1".repeat(terms);
        let doubled = format!("let t = 1\n{}", "let t = (t, t)\n".repeat(60));
        let wide = |line: &str| {
            format!("let a = ({})\nlet b = a\n{}print(a, b)", ones(1_000), line.repeat(70_000))
        };
        let nested_regions = format!(
            "let g = grid(1, 1, 0)\nprint({})",
            nest("g.regions(p => ", "true", ").empty", 60)
        );
        let breaks = (0..12_000).map(|i| format!("let a{i} = [a]; if a == {i} {{ break }}\n"));
        let later_uses = (0..12_000).map(|i| format!("print(a{i})\n"));
        let body: String = breaks.chain(later_uses).collect();
        let releases_at_every_break = format!("let a = random(0..9)\nloop {{\n{body}}}");
        let bad_token = format!("{}x", "1 ".repeat(5_000_000));
        for (program, input, code, words) in [
            ("(".repeat(100_000), "", 3, "limit::nesting"),
            (format!("print(1{})", sum(99_999)), "", 3, "limit::chain"),
            (
                format!("print({})", nest("(", "1", &format!("{})", sum(899)), 190)),
                "",
                3,
                "limit::depth",
            ),
            (doubled, "", 3, "limit::type"),
            ("let xs = []\nxs.push(xs)".into(), "", 3, "type::infinite"),
            ("fn f(n: int) -> int { 1 + f(n + 1) }\nprint(f(0))".into(), "", 1, "limit::calls"),
            ("print(grid(10 ** 6, 10 ** 6, 0))".into(), "", 1, "limit::memory"),
            ("print(\"x\" * 10 ** 12)".into(), "", 1, "limit::memory"),
            ("let all = (0..20).permutations\nprint(all.last)".into(), "", 1, "limit::memory"),
            ("read h, w, g: grid(h, w)".into(), "1000000000 2\n1 2\n", 4, "input::ended"),
            (wide("let a = a\n"), "", 1, "limit::code_size"),
            (wide("a = b; b = a\n"), "", 1, "limit::code_size"),
            (nested_regions, "", 1, "limit::code_size"),
            (releases_at_every_break, "", 1, "limit::code_size"),
            ("loop {}".into(), "", 1, "limit::time"),
            ("read xs: list(..)".into(), &bad_token, 4, "input::not_a_number"),
        ] {
            let workspace = Workspace::with(&[("test.sim", program.as_str()), ("test.in", input)]);
            let seconds = if words == "limit::time" { "1" } else { "600" };
            let script =
                "ulimit -v 4000000 && exec \"$0\" test.sim --input test.in --time-limit \"$1\"";
            let ran =
                wait(spawn(Command::new("sh").args(["-c", script, SIM, seconds]), &workspace));
            assert!(ran.expect(code, &[words]).stderr.len() < 3_000, "{ran}");
        }
    }
}
