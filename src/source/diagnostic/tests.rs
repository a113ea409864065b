//! How diagnostics look, on a terminal and as JSON.

use serde_json::json;

use super::{Diagnostic, InputExcerpt};
use crate::{SourceId, Sources, Span};

/// An error with a label on the first occurrence of each of `marked`.
fn marking(text: &str, marked: &[&str]) -> (Diagnostic, Sources) {
    let mut sources = Sources::default();
    let source = sources.add("a.sim", text);
    let mut error = Diagnostic::error("test::sample", "something is wrong");
    for (number, part) in marked.iter().enumerate() {
        let start = text.find(part).unwrap();
        error =
            error.label(Span::new(source, start..start + part.len()), format!("label {number}"));
    }
    (error, sources)
}

fn drawn(text: &str, marked: &[&str]) -> String {
    let (error, sources) = marking(text, marked);
    error.render(&sources, false)
}

#[test]
fn labels() {
    let far = format!("first\n{}last\n", "between\n".repeat(9));
    let wide = format!("{0}here{0}there{0}", " + 1".repeat(80_000));
    let reports = [
        drawn("a\n\tlet 점수 =\t합계 + 1\nb\n", &["합계", "점수"]),
        drawn("if a {\n    b\n}\n", &["if a {\n    b\n}"]),
        drawn(&far, &[&far]),
        drawn(&far, &["last", "first"]),
        drawn(&wide, &["there", "here"]),
        drawn(&format!("{wide}\nshort"), &["short"]),
        drawn(&wide, &[&wide]),
        drawn("\u{1B}[2J \u{202E} bell\u{7}", &["bell"]),
        drawn("", &[""]),
        drawn("no labels", &[]),
    ];
    insta::assert_snapshot!(reports.join("\n"));
}

#[test]
fn every_part_together() {
    let (error, mut sources) = marking("read n: 1..=9\n", &["1..=9"]);
    let entry = sources.add("<entry 2>", "f(n)");
    let mut error = error
        .label(Span::new(entry, 0..4), "")
        .label(Span::new(SourceId::LIBRARY, 0..4), "never shown")
        .note("in `f`\nand \u{1B}[31m")
        .help("try 9");
    error.input = Some(Box::new(InputExcerpt {
        name: "in.txt".into(),
        line: 1_234,
        column: 70_001,
        text: "…가 12\r 5".into(),
        marked: 7..9,
        label: "too big".into(),
    }));
    insta::assert_snapshot!(error.render(&sources, false));
    assert!(error.render(&sources, true).contains("\u{1B}[31msim::test::sample"));
}

#[test]
fn any_spans_render() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..2_000 {
        let pieces = ["a", "가", "\n", "\n", "\t", "\r", "\u{301}", &"long ".repeat(30)];
        let text: String = (0..random.usize(..14)).map(|_| pieces[random.usize(..8)]).collect();
        let (mut error, sources) = marking(&text, &[]);
        let count = random.usize(1..4);
        for _ in 0..count {
            let [start, end] = [(); 2].map(|()| random.usize(..text.len() + 3));
            error = error.label(Span::new(SourceId::default(), start..end), "mark");
        }
        let rendered = error.render(&sources, false);
        assert!(rendered.contains("[a.sim:") && rendered.contains("mark"), "{text:?} {error:?}");
    }
}

#[test]
fn json_counts_characters() {
    let (error, sources) = marking("a\n점수 + 합계\n", &["합계"]);
    assert_eq!(
        error.note("a note").to_json(&sources),
        json!({
            "severity": "error", "code": "sim::test::sample", "message": "something is wrong",
            "help": null, "notes": ["a note"], "file": "a.sim", "line": 2, "column": 6,
            "labels": [{
                "text": "label 0", "file": "a.sim",
                "line": 2, "column": 6, "end_line": 2, "end_column": 8,
            }],
        })
    );
    let unplaced = Diagnostic::warning("test::sample", "careful").to_json(&sources);
    assert_eq!((&unplaced["severity"], &unplaced["line"]), (&json!("warning"), &json!(null)));
}
