//! The writes that must not copy, and proof that copies and leaks are noticed.

use sim_ir::{Executable, Op};
use sim_vm::engine::{Engine, Machine};

use super::{LOOSE, Subject, with_deep_stack};

/// Nothing here is shared, not even with a constant.
const DATA: &str = "read zero, one, two
let g = grid(4, 4, p => p.r)
let xs, ys, s = [one, two], [two], \"{one}\"
let nested = [[[one], [two]], [[two]]]
let cells = grid(2, 2, p => [p.c])
let groups = dict([(1, [one])])
struct Bag { items: list, seen: set[int] }
let bag = Bag([one], set([two]))
";

fn copies(code: &str) -> [usize; 2] {
    with_deep_stack(|| {
        let text = format!("{DATA}{code}\nprint(g, xs, s, nested, cells, groups, bag)");
        let subject = Subject::new(&text).unwrap();
        [Engine::Interpreter, Engine::Native].map(|engine| {
            let (outcome, copies) =
                subject.run(&mut Machine::new(subject.optimised(), engine), LOOSE);
            assert_eq!((outcome.error.as_str(), outcome.leaked), ("", 0), "{code}");
            copies
        })
    })
}

#[test]
fn writes_in_place_copy_nothing() {
    for code in [
        "for p in g { g[p] += 1 }",
        "for p in g for q in g.neighbors(p) { g[q] += g[p] % 2 }",
        "for p in g for q in g.neighbors(p, dirs8) if g[q] > 0 { g[p] = 1 }",
        "for p in g for q in g.ray(p, east) { g[q] = p.c }",
        "fn mark(p: pos) { g[p] = 1; if p.c > 0 { mark(p + west) } }\nfor p in g { mark(p) }",
        "repeat 9 { xs += ys }",
        "repeat 9 { if let group = groups[1] { groups[1].push(group.len) } }",
        "let h = heap(); for i in 0..9 { h.push([i]); h.push(h.pop()); print(h.first) }",
        "repeat 2 { let mine = [one]; fn add(n: int) { mine.push(n); if n > 0 { add(n - 1) } }; add(3); print(mine) }",
        "repeat 9 { s += \"ab\"; s += str(xs.len) }",
        "repeat 9 { xs.push(xs.pop_front() + xs.last) }",
        "repeat 9 { nested[0][1][0] += 1; nested[1][0].push(nested[0][0][0]) }",
        "for p in cells { cells[p].push(1); cells[p][0] = cells[p].len; cells[p] += ys }",
        "for i in 0..9 { groups[i % 2].push(i); groups[1][0] += 1 }",
        "for i in 0..9 { bag.items.push(i); bag.seen.add(i) }",
        "repeat 9 { xs = xs + [xs.last] + ys; s = s + \"ab\"; g = g.rotated(90) }",
        "fn more(xs: list) -> list { let xs = xs; xs.push(1); xs }\nrepeat 9 { xs = more(more(xs)) }",
        "fn more(xs: list, n: int) -> list { if n == 0 { return [] }; let xs = xs; xs.push(n); _ = more([n], n - 1); xs }\nxs = more(xs, 3)",
        "repeat 9 { let old = bag; bag.items.push(old.items.len) }",
        "repeat 9 { let old = g; print(old.sum); g[0, 0] += 1 }",
        "let ks = groups.keys.reversed\nfor k in ks { groups[k].push(k) }",
        "fn names() -> list { groups.keys }\nfor k in names() { groups[k].push(k) }",
        "let pairs = zip([0, 1], xs)\nfor i, x in pairs { xs[i] = x + 1 }",
        "fn now() -> grid { g }\nlet near = now().neighbors(pos(1, 1))\nfor q in near { g[q] += 1 }",
        "fn around(p: pos) -> list[pos] { let b = g; b.neighbors(p) }\nfor q in around(pos(1, 1)) { g[q] += 1 }",
        "fn now() -> grid { g }\nfn around(b: grid) -> list[pos] { b.neighbors(pos(1, 1)) }\nfor q in around(now()) { g[q] += 1 }",
        "let mine = [one]; let yours = mine; yours.push(2); print(yours)",
        "for k in groups { groups[k].push(k) }; for k in groups.keys { groups[k].push(k) }",
        "fn around(p: pos) -> list[pos] { g.neighbors(p) }\nfor p in g for q in around(p) { g[q] += 1 }",
        "fn around(g: grid, p: pos) -> list[pos] { g.neighbors(p) }\nfor p in g for q in around(g, p) { g[q] += 1 }",
    ] {
        assert_eq!(copies(code), [0, 0], "{code}");
    }
}

#[test]
fn a_name_or_a_function_builds_no_list_that_its_code_would_not() {
    for code in [
        "let lanes = g.lanes(east)\nfor lane in lanes for p in lane { print(p) }",
        "let all = 0..n\nlet odd = all.filter(i => i % 2 == 1)\nprint(odd.sum, all.len)",
        "fn span(n: int) -> list { 1..=n }\nfor i in span(n) { print(i) }",
        "let near = g.neighbors(pos(n, n)).filter(q => g[q] > 0)\ng[near] += near.len",
        "fn open(p: pos) -> list[pos] { [q for q in g.neighbors(p) if g[q] > 0] }\nprint(open(pos(n, n)).len)",
        "fn both() -> list { let out = [n]; if n > 1 { out.push(1) }; out }\nfor x in both() { print(x) }",
        "let faces = [n, 2, 3]\nrepeat n { faces = [faces[1], faces[2], faces[0]] }\nprint(faces[0])",
        "print(g[n, 1..].first(x => x > 0) ?? 0)",
        "fn say(xs: list) { for x in xs { print(x) } }\nfor lane in g.lanes(east) { say(g[lane]) }\nsay(g[n, 1..])",
        "g[[pos(0, n), pos(n, 0), pos(n, n)]].rotate(if n > 1 { 1 } else { -1 })",
    ] {
        let program = with_deep_stack(|| {
            Subject::new(&format!("read n, g: grid(n, n)\n{code}\nprint(g)")).unwrap().optimised()
        });
        let mut code_of_all = program.functions.iter().flat_map(|function| &function.code);
        assert!(
            !code_of_all.any(|inst| matches!(inst.op, Op::NewList(..))),
            "{code}\n{}",
            *program
        );
    }
}

fn has(code: &str, is_wanted: fn(Op) -> bool) -> bool {
    let program = with_deep_stack(|| Subject::new(&format!("read n\n{code}")).unwrap().optimised());
    program.functions.iter().flat_map(|function| &function.code).any(|inst| is_wanted(inst.op))
}

#[test]
fn cells_take_a_byte_only_if_they_fit_and_nothing_else_reads_them() {
    for (code, is_narrow) in [
        ("let g = grid(n, n, false); g[1, 1] = n > 1; print(g.count(true))", true),
        ("let rows = [[-128] * n for _ in 0..n]; rows[1][1] = 127; print(rows[1][0])", true),
        ("let g = grid(n, n, p => p.r % 100); print(g[1, 1])", true),
        ("let xs = [0] * n; xs[1] = 128; print(xs[n / 2])", false),
        ("let xs = [0] * n; xs[1] = -129; print(xs[n / 2])", false),
        ("let xs = [0] * n; xs[1] += 1; print(xs[n / 2])", false),
        ("let xs = [0] * n; xs.push(1); print(xs[n / 2])", false),
        ("let rows = [[0] * n]; print(rows[0][1], rows)", false),
        ("read xs: list(n, digit); print(xs[n / 2])", false),
    ] {
        assert_eq!(has(code, |op| matches!(op, Op::Load(it) if it.is_byte)), is_narrow, "{code}");
    }
}

#[test]
fn the_bounds_of_cells_prove_that_nothing_overflows() {
    for (shape, is_checked) in [("digit", false), ("0..=1000", false), ("0..", true), ("int", true)]
    {
        let code = format!("read xs: list(n, {shape})\nprint(xs[0] * xs[1])");
        assert_eq!(has(&code, |op| matches!(op, Op::Checked(..))), is_checked, "{shape}");
    }
}

#[test]
fn a_copy_is_made_once_at_the_first_write() {
    assert_eq!(copies("let old = g\nprint(old)"), [0, 0]);
    assert_eq!(copies("let old = g\nfor p in g { g[p] += 1 }\nprint(old)"), [1, 1]);
}

#[test]
#[cfg_attr(debug_assertions, should_panic = "1 collections have leaked")]
fn a_missing_release_shows_as_a_leak() {
    with_deep_stack(|| {
        let subject = Subject::new("read n\nprint([n, n])").unwrap();
        let mut program = subject.optimised().into_program();
        program.functions[0].code.retain(|inst| inst.op != Op::Release);
        #[allow(unsafe_code)]
        // SAFETY: with fewer releases, every collection only lives longer.
        let program = unsafe { Executable::new(program) };
        assert_eq!(subject.interpret(subject.optimised(), LOOSE).leaked, 0);
        assert_eq!(subject.interpret(program, LOOSE).leaked, 1);
    });
}
