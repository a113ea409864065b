//! On any program, formatting twice equals formatting once, and the tree and the comments are kept.
//! `SIM_PROGRAMS` asks for more generated programs, and `SIM_SCRAMBLES` for more untidy copies.

use fastrand::Rng;
use serde_json::Value;
use sim_source::SourceId;
use sim_syntax::{TokenKind, format, parse, tokens};
use sim_tools::ide::{Document, apply};

use crate::generator::Sample;
use crate::{cases, corpus, setting, with_deep_stack};

/// None if the text has a syntax error.
fn tree_without_spans(text: &str) -> Option<Value> {
    fn strip(value: &mut Value) {
        match value {
            Value::Object(span) if span.get("start").is_some_and(Value::is_u64) => {
                *value = Value::Null;
            }
            Value::Object(fields) => fields.values_mut().for_each(strip),
            Value::Array(items) => items.iter_mut().for_each(strip),
            _ => {}
        }
    }
    let tree = parse(SourceId::default(), text).ok()?;
    let mut tree = serde_json::to_value(tree).expect("a tree is plain data");
    strip(&mut tree);
    Some(tree)
}

fn comments_and_literals(text: &str) -> Vec<&str> {
    use TokenKind::{Char, Comment, Int, Text};
    let kept = tokens(text).into_iter().filter(|it| matches!(it.kind, Comment | Int | Char | Text));
    kept.map(|token| &text[token.bytes]).collect()
}

/// Gives false for a text with a syntax error, which must be refused.
fn check_laws(text: &str) -> bool {
    let once = format(SourceId::default(), text);
    if once.as_ref().is_ok_and(|once| once == text) {
        return true;
    }
    let Some(tree) = tree_without_spans(text) else {
        assert!(once.is_err(), "{text}");
        return false;
    };
    let once = once.unwrap_or_else(|errors| panic!("{}:\n{text}", errors[0].message));
    let twice = format(SourceId::default(), &once).expect("the result parses");
    let difference = similar::TextDiff::from_lines(&once, &twice);
    assert!(once == twice, "{text}\nchanges again:\n{}", difference.unified_diff());
    assert!(tree_without_spans(&once) == Some(tree), "{text}\nbecame\n{once}");
    assert_eq!(comments_and_literals(&once), comments_and_literals(text));
    true
}

/// With other spaces, and more comments and line ends. It may no longer parse.
fn scrambled(text: &str, rng: &mut Rng) -> String {
    let mut untidy = String::new();
    let mut open = Vec::new();
    for token in tokens(text) {
        let spelling = &text[token.bytes];
        match token.kind {
            TokenKind::Open | TokenKind::InterpolationOpen => open.push((token.kind, spelling)),
            TokenKind::Close | TokenKind::InterpolationClose => _ = open.pop(),
            _ => {}
        }
        let is_in_string = open.iter().any(|it| it.0 == TokenKind::InterpolationOpen);
        let can_break = open.last().is_some_and(|it| it.1 != "{") || spelling == "{";
        untidy += spelling;
        let gaps: &[&str] = match token.kind {
            TokenKind::Text | TokenKind::Comment | TokenKind::InterpolationClose => &[],
            _ if is_in_string => &[],
            TokenKind::LineEnd => &[" ", "\t", "\n\n", "   # 주석\n", "        "],
            _ if can_break => &[" ", "  ", "\n", "\n  ", "\n         ", " # 🎲\n", "\n\n#\n"],
            _ => &[" ", "   ", "\t", "\u{3000}"],
        };
        untidy += rng.choice(gaps).filter(|_| rng.u8(..4) == 0).map_or("", |gap| gap);
    }
    untidy
}

/// On each program as it is, and on untidy copies.
fn check_all(programs: &[String], least: usize) {
    let mut rng = Rng::with_seed(16);
    let mut formatted = 0;
    let mut untidy = 0;
    with_deep_stack(|| {
        for program in programs.iter().filter(|program| check_laws(program)) {
            formatted += 1;
            // The scripts of one file also come one by one.
            let copies = if program.contains("\n#---") { 0 } else { setting("SIM_SCRAMBLES", 1) };
            for _ in 0..copies {
                untidy += usize::from(check_laws(&scrambled(program, &mut rng)));
            }
        }
    });
    println!("{formatted} of {} programs parse, and {untidy} untidy copies", programs.len());
    assert!(formatted >= least && untidy >= least / 2);
}

#[test]
fn the_laws_hold_on_the_projects_programs() {
    check_all(&corpus::of_project(), 500);
}

#[test]
#[ignore = "needs the shared folder"]
fn the_laws_hold_on_the_shared_programs() {
    check_all(&corpus::of_shared_folder(), 50);
}

#[test]
fn the_laws_hold_on_generated_programs() {
    let count = setting("SIM_PROGRAMS", 30);
    let programs: Vec<_> = (0..count as u64).map(|seed| Sample::new(seed).plain()).collect();
    check_all(&programs, count);
}

#[test]
fn the_style_is_as_the_cases_say() {
    cases::check("format.txt", |_, program| {
        check_laws(program);
        let formatted = format(SourceId::default(), program);
        let edited = Document::new(program).format().map(|edits| apply(program, &edits));
        assert_eq!(edited.ok().as_ref(), formatted.as_ref().ok(), "an editor gets another text");
        formatted.unwrap_or_else(|errors| errors[0].full_code())
    });
}
