//! Both sides of each source limit, and input that would be slow for a careless grammar.

use sim_source::Sources;

use super::{STACK_BYTES, parsed};
use crate::{MAX_SOURCE_BYTES, load};

fn first_error(text: &str) -> Option<&'static str> {
    stacker::grow(STACK_BYTES, || parsed(text).1.err().map(|errors| errors[0].code))
}

fn nest(open: &str, core: &str, close: &str, levels: usize) -> String {
    open.repeat(levels) + core + &close.repeat(levels)
}

fn assert_limit(limit: usize, code: &str, program: impl Fn(usize) -> String) {
    assert_eq!(first_error(&program(limit)), None, "{}", program(2));
    assert_eq!(first_error(&program(limit + 1)), Some(code), "{}", program(2));
}

#[test]
fn size() {
    assert_limit(MAX_SOURCE_BYTES, "limit::source_size", |bytes| "#".repeat(bytes));
    let loaded = |bytes| load(&mut Sources::default(), "a.sim", &vec![b'#'; bytes]);
    assert!(loaded(MAX_SOURCE_BYTES).is_ok());
    assert_eq!(loaded(MAX_SOURCE_BYTES + 1).unwrap_err().code, "limit::source_size");
}

#[test]
fn nesting() {
    for (open, close) in [("(", ")"), ("[", "]"), ("f(", ")"), ("if a {", "}"), ("\"{", "}\"")] {
        assert_limit(200, "limit::nesting", |levels| nest(open, "1", close, levels));
    }
    assert_eq!(first_error(&"(".repeat(100_000)), Some("limit::nesting"));
}

#[test]
fn chains() {
    for (before, link, after) in [
        ("1", " + 1", ""),
        ("-1", " * -x[0]", ""),
        ("1", " ** 1", ""),
        ("1", " < 1", ""),
        ("a", " ?? a", ""),
        ("", "not ", "a"),
        ("a", ".b", ""),
        ("a", "[0]", ""),
        ("if a {}", " else if a {}", " else {}"),
        ("", "for a in b ", "{}"),
        ("[a", " for a in b", "]"),
    ] {
        assert_limit(1_000, "limit::chain", |links| {
            format!("{before}{}{after}", link.repeat(links))
        });
    }
}

#[test]
fn depth() {
    let sum = |operators| " + 1".repeat(operators);
    assert_limit(2_000, "limit::depth", |depth| format!("(1{}){}", sum(1_000), sum(depth - 1_001)));
    assert_limit(2_000, "limit::depth", |depth| nest("if ", "a", " {}", depth - 1));
    assert_limit(2_000, "limit::depth", |depth| nest("a ?? return ", "a", "", depth));
    for head in ["if ", "match ", "a ?? return ", "if if a {} else if b {} + "] {
        assert_eq!(first_error(&head.repeat(10_000)), Some("limit::depth"), "{head}");
    }
}

#[test]
fn wide_programs_are_not_chains() {
    for item in ["if a {} else {}, ", "a + 1, "] {
        assert_eq!(first_error(&format!("[{}]", item.repeat(2_500))), None);
    }
}

/// Any of these would never end if a failure made the grammar read a level twice.
#[test]
fn an_error_deep_inside_is_found_in_one_pass() {
    for (open, close) in [
        ("(", ")"),
        ("f(a => ", ")"),
        ("1..-(", ")"),
        ("a ?? return b + (", ")"),
        ("a ?? return -(", ")"),
        ("[a for a in 1.. if ", "]"),
        ("[a for a in b ?? return if ", "]"),
        ("if a {} else if b { c; ", "}"),
        ("match a { 1 => b, c = ", "}"),
        ("read a: 1.. if a ?? {", "}"),
    ] {
        assert!(
            first_error(&nest(open, "*", close, 100)).unwrap().starts_with("syntax::"),
            "{open}"
        );
    }
}
