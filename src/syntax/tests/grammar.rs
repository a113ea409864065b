//! What valid programs parse to.

use super::{dump, parsed, rendered};
use crate::ast::{ExprKind, Piece, StatementKind};
use crate::{KEYWORDS, TokenKind, is_complete, tokens};

fn assert_trees(cases: &[(&str, &str)]) {
    for (text, tree) in cases {
        let found = parsed(text).1.map_or_else(|_| rendered(text), |all| dump::statements(&all));
        assert_eq!(found, *tree, "{text}");
    }
}

#[test]
fn precedence() {
    assert_trees(&[
        ("a or b and not c == d", "(or a (and b (Not (c Equal d))))"),
        ("a | b ^ c & d << e + f * g", "(| a (^ b (& c (<< d (+ e (* f g))))))"),
        ("a - b - c / d % e >> 1", "(>> (- (- a b) (% (/ c d) e)) 1)"),
        ("-a ** -b ** c * ~d", "(* (Negate (** a (Negate (** b c)))) (Invert d))"),
        ("0 <= x < n", "(0 LessOrEqual x Less n)"),
        ("a == b == c and a > b >= c", "(and (a Equal b Equal c) (a Greater b GreaterOrEqual c))"),
        ("(a < b) != c", "((paren (a Less b)) NotEqual c)"),
        ("not a + 1 not in 0..n | 1", "(Not (not-in (+ a 1) (.. 0 (| n 1))))"),
        ("a[i] ?? b[i] ?? -1 < 3", "((?? a[i] (?? b[i] (Negate 1))) Less 3)"),
        ("-x.a(1).b[2, 3]", "(Negate x.a(1).b[2 3])"),
    ]);
}

#[test]
fn literals() {
    assert_trees(&[
        ("[1_000, 0b101, 0xfF, 0, true, false,]", "[1000 5 255 0 #true #false]"),
        ("9223372036854775807, -9223372036854775808", "<9223372036854775807 -9223372036854775808>"),
        (r#"'#', '\'', '"', '가', '{', '}', '\\'"#, r#"<'#' '\'' '"' '가' '{' '}' '\\'>"#),
        (r#""a # \n\t\\\"\'\{\}  ""#, r#"(str "a # \n\t\\\"'{}  ")"#),
        (r#"" { f("{x}" , '}') }{y} ""#, r#"(str " " f((str x) '}') y " ")"#),
        (r#""{if a { "" } else { "b" }}""#, r#"(str (if a {(str )} {(str "b")}))"#),
        ("t.0.1 + t.10.r", "(+ (part (part t 0) 1) (part t 10).r)"),
        ("(1), (1, 2,), 1.abs", "<(paren 1) <1 2> 1.abs>"),
    ]);
}

#[test]
fn ranges() {
    assert_trees(&[
        ("1..2, 'a'..='z', t.0..t.1", "<(.. 1 2) (..= 'a' 'z') (.. (part t 0) (part t 1))>"),
        (
            "g[.., 1..][..n - 1, ..=2]",
            "g[(.. open open) (.. 1 open)][(.. open (- n 1)) (..= open 2)]",
        ),
        ("for i in 0.. { }", "(for i (.. 0 open) {})"),
        ("-1..-n", "(.. (Negate 1) (Negate n))"),
        ("0..if a { 1 } else { 2 }", "(.. 0 (if a {1} {2}))"),
        (
            "read n: 1.. if n > 2, m: 2..\nm",
            "(read n:(.. 1 open) if (n Greater 2) m:(.. 2 open)); m",
        ),
        (
            "read n if ok, (a, _): list(.., int)",
            "(read n if ok <a discard>:list((.. open open) int))",
        ),
    ]);
}

#[test]
fn statements() {
    assert_trees(&[
        ("let a, (b, _): (int, pos) = 1, p", "(let <a <b discard>>:<int pos> <1 p>)"),
        ("a, b = b, a; _ = f()", "(= <a b> <b a>); (= discard f())"),
        ("a += 1; a <<= 2; a |= 3; a %= -4", "(+= a 1); (<<= a 2); (|= a 3); (%= a (Negate 4))"),
        ("while a { loop { repeat n { break } } }", "(while a {(loop {(repeat n {break})})})"),
        ("for a, b in c if d let e = 1 for f in g {}", "(for <a b> c if d (let e 1) for f g {})"),
        ("require a; assert b, c", "(require a); (assert b c)"),
        ("if a { 1, 2 } else if b {} else { return }", "(if a {<1 2>} b {} {(return)})"),
        (
            "match k {\n 1, (2, _) => a += 1; 3.. => { b }\n\n _ => continue\n}",
            "(match k 1 <2 discard> {(+= a 1)} (.. 3 open) {b} discard {continue})",
        ),
        (
            "struct S {\n a: int, b: dict[K, V],\n c: pos\n d: T,\n}",
            "(struct S a:int b:dict[K V] c:pos d:T)",
        ),
        ("fn f(a, b: grid,) -> int { a }", "(fn f(a b:grid):int {a})"),
        ("fn _f(g: &T, t: fn(T) -> bool = _) {}", "(fn _f(g:&T t:fn(T):bool=discard) {})"),
    ]);
}

#[test]
fn jumps_after_a_fallback() {
    assert_trees(&[
        ("return a, b", "(return <a b>)"),
        ("f(x ?? return a + 1, b)", "f((?? x (return (+ a 1))) b)"),
        ("x ?? return\ny ?? break", "(?? x (return)); (?? y break)"),
        ("if x ?? { 1 } > 0 { }", "(if ((?? x {1}) Greater 0) {})"),
        ("x ?? breaks", "(?? x breaks)"),
    ]);
}

#[test]
fn lambdas_and_comprehensions() {
    assert_trees(&[
        (
            "f(x => x + 1, (a, _) => a, ((a, b)) => a)",
            "f((=> x (+ x 1)) (=> a discard a) (=> <a b> a))",
        ),
        ("sum(g[q] for q in ps if q)", "sum(g[q] for q ps if q)"),
        ("f([z for x in xs let z = x,])", "f([z for x xs (let z x)])"),
    ]);
}

#[test]
fn line_ends() {
    assert_trees(&[
        ("", ""),
        ("\n# only a comment\n;;a;\n\n", "a"),
        ("f(1,\n 2 # two\n + 3\n)", "f(1 (+ 2 3))"),
        ("let a =\n b +\n\n c and\n d", "(let a (and (+ b c) d))"),
        ("a\n-b\n(c)\n[d]", "a; (Negate b); (paren c); [d]"),
        ("xs\n # why\n\n .sum\n .abs", "xs.sum.abs"),
        ("if a {\n}\n\nelse {\n}", "(if a {} {})"),
        ("f(if a {\n b\n -c\n} else { d }\n, e)", "f((if a {b; (Negate c)} {d}) e)"),
        ("match a { 1 =>\n b }", "(match a 1 {b})"),
    ]);
}

#[test]
fn names() {
    assert_trees(&[
        ("let\u{A0}점수\u{3000}=\u{200B}é1", "(let 점수 é1)"),
        (
            "format + index + iffy + nots + letter + true_",
            "(+ (+ (+ (+ (+ format index) iffy) nots) letter) true_)",
        ),
        ("let def, var = lambda, elif; do(is, new)", "(let <def var> <lambda elif>); do(is new)"),
    ]);
    for keyword in KEYWORDS {
        assert!(parsed(&format!("let {keyword} = 1")).1.is_err(), "{keyword}");
        assert!(parsed(&format!("{keyword}점 = 1")).1.is_ok(), "{keyword}");
    }
}

#[test]
fn spans_cover_exactly_their_text() {
    let (sources, program) = parsed("  \"점 { a.b  +  f(1) } \"   # note\n");
    let statement = &program.unwrap().statements[0];
    assert_eq!(sources.text(statement.span), "\"점 { a.b  +  f(1) } \"");
    let StatementKind::Expr(string) = &statement.kind else { panic!() };
    let ExprKind::Str(pieces) = &string.kind else { panic!() };
    let Piece::Value(sum) = &pieces[1] else { panic!() };
    let ExprKind::Binary { left, operator_span, right, .. } = &sum.kind else { panic!() };
    let spans = [sum.span, left.span, *operator_span, right.span];
    assert_eq!(spans.map(|span| sources.text(span)), ["a.b  +  f(1)", "a.b", "+", "f(1)"]);
}

#[test]
fn tokens_for_highlighting() {
    use TokenKind::*;
    let kinds = |text| tokens(text).into_iter().map(|token| token.kind).collect::<Vec<_>>();
    assert_eq!(kinds("if x#c"), [Keyword, Space, Name, Comment]);
    assert_eq!(kinds("\"a{1}\"?"), [Text, InterpolationOpen, Int, InterpolationClose, Text, Stray]);
    assert_eq!(kinds("(\"a{b\n'c'"), [Open, UnclosedText, LineEnd, Char]);
}

#[test]
fn entries_are_complete_unless_more_could_follow() {
    for text in ["f(", "fn f() {\n", "[1,\n2", "a +", "a = # later\n", "a and", "x ??", "1..="] {
        assert!(!is_complete(text), "{text}");
    }
    for text in ["", "a", "1..", "f(]", ")", "\"(", "'('", "a # (", "if a {\n}\n", "a++"] {
        assert!(is_complete(text), "{text}");
    }
}
