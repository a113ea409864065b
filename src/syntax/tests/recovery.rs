//! The trees that texts with syntax errors get. `?` is a missing value.

use sim_source::SourceId;

use super::{STACK_BYTES, dump};
use crate::parse_with_recovery;

fn tree(text: &str) -> String {
    stacker::grow(STACK_BYTES, || {
        let parsed = parse_with_recovery(SourceId::default(), text);
        assert!(!parsed.errors.is_empty(), "{text}");
        dump::statements(&parsed.tree)
    })
}

fn assert_trees(cases: &[(&str, &str)]) {
    let found: Vec<_> = cases.iter().map(|case| (case.0, tree(case.0))).collect();
    let wrong: Vec<_> = found.iter().zip(cases).filter(|(found, case)| found.1 != case.1).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn what_is_left_out_is_filled_in() {
    assert_trees(&[
        ("xs.\nb", "(broken xs.); b"),
        ("[p. for p in g]", "(broken [p. for p g])"),
        ("\"{s.} a\"", "(broken (str s. \" a\"))"),
        ("let a =\nlet b = 1", "(broken (let a ?)); (let b 1)"),
        ("let a, b", "(broken (let <a b> ?))"),
        ("read n, xs:", "(broken (read n xs:?))"),
        ("for", "(broken (for discard ? {}))"),
        ("for x in { a }", "(broken (for x ? {a}))"),
        ("fn f", "(broken (fn f() {}))"),
        ("fn f(a: ) -> { a }", "(broken (fn f(a:): {a}))"),
        ("struct S { a: int, b }", "(broken (struct S a:int b:))"),
        ("match a { 1 => b; 2 }", "(broken (match a 1 {b} 2 {?}))"),
    ]);
}

#[test]
fn what_makes_no_sense_is_dropped() {
    assert_trees(&[
        ("let a = 1 2\nb", "(broken (let a 1)); b"),
        ("if a && b { c }", "(broken (if a {c}))"),
        ("f(a b, c)", "(broken f(a c))"),
        ("a\n}\nb", "a; (broken ?); b"),
        ("print(\"a)\nb", "(broken print()); b"),
        ("fn f() { a b; c }", "(fn f() {(broken a); c})"),
        ("let a = 'xy'; b", "(broken (let a ' ')); b"),
    ]);
}

#[test]
fn open_brackets_are_closed_where_the_indentation_ends() {
    assert_trees(&[
        ("f(g(1,\n  2\nb", "(broken f(g(1 2))); b"),
        ("if f(a {\n  b\n}", "(broken (if f(a) {b}))"),
        ("loop {\n  f(a\n}\nb", "(loop {(broken f(a))}); b"),
        ("loop {\n  a\nb", "(loop {a; (broken ?)}); b"),
        ("loop {\na\nb.", "(loop {a; (broken b.); (broken ?)})"),
        ("loop {\nfn f() {}", "(loop {(broken ?)}); (fn f() {})"),
        ("fn f() {\n  if a {\n    b\n  c\n}\nd", "(fn f() {(if a {b; (broken ?)}); c}); d"),
        ("fn f() {\n  if a\n    b\n  }\n  c\n}", "(fn f() {(broken (if a {})); b; (broken ?); c})"),
    ]);
}

#[test]
fn what_is_past_a_limit_is_given_up() {
    assert_eq!(tree(&"(".repeat(100_000)), "(broken)");
    assert_eq!(tree(&format!("1{}\nb", " + 1".repeat(1_001))), "(broken); b");
    assert_eq!(tree(&format!(")\n{}\nb", "if ".repeat(100_000))), "(broken ?); (broken ?); b");
    assert!(tree(&"for\n".repeat(20_000)).matches("broken").count() < 2_000);
}
