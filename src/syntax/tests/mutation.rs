//! Damaged programs get errors that render, and never a panic.

use sim_source::SourceId;
use sim_source::diagnostic::MAX_ERRORS;

use super::errors::{HABITS, MISTAKES};
use super::{dump, parsed};
use crate::{KEYWORDS, is_complete, recover, tokens};

const PROGRAM: &str = r#"# A die rolls over a board.
read height: 2.. if height > 1, (a, b): "p={int},{int}", board: grid(.., 1..=9)
struct Shark { at: pos, size: (int, list[char]) }
fn best(g: grid, depth: int) -> int {
    let 점수, _ = g[0, ..].map(x => -x ** 2).sum ?? return 0
    match g.find('\n') ?? { 1 } {
        1, 2..5 => 점수 += t.0.1
        _ => { print("turn {f("{a}")} \{") }
    }
    for p in g if 0 <= p.r < 3 let q = [c for c in p] { if p not in q { break }
    else { continue } }
}
"#;

const ODD: [&str; 24] = [
    "\"",
    "'",
    "\\",
    "{",
    "}",
    "(",
    ")",
    "[",
    "]",
    "\n",
    "\r",
    "\t",
    ";",
    ",",
    "\u{1B}[2J",
    "\0",
    "\u{9B}",
    "\u{2028}",
    "🎲",
    "\u{301}",
    "（",
    "//",
    "9223372036854775808",
    "..",
];

#[test]
fn damaged_programs_never_panic() {
    assert!(parsed(PROGRAM).1.is_ok());
    let mut random = fastrand::Rng::with_seed(1);
    let samples: Vec<_> =
        HABITS.iter().map(|habit| habit.0).chain(MISTAKES.iter().copied()).collect();
    for round in 0..3_000 {
        let seed = if round % 3 == 0 { PROGRAM } else { samples[random.usize(..samples.len())] };
        let mut pieces: Vec<_> = tokens(seed).into_iter().map(|token| &seed[token.bytes]).collect();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..pieces.len());
            let other = random.usize(..pieces.len());
            match random.u8(..5) {
                0 => pieces[at] = "",
                1 => pieces.swap(at, other),
                2 => pieces.insert(at, pieces[other]),
                3 => pieces[at] = KEYWORDS[random.usize(..KEYWORDS.len())],
                _ => pieces.insert(at, ODD[random.usize(..ODD.len())]),
            }
        }
        check(&pieces.concat());
    }
}

fn check(text: &str) {
    assert_eq!(tokens(text).into_iter().map(|token| &text[token.bytes]).collect::<String>(), text);
    let (sources, result) = parsed(text);
    let recovered = recover::tree(SourceId::default(), text);
    let errors = match result {
        Ok(tree) => {
            assert_eq!(format!("{recovered:?}"), format!("{tree:?}"), "{text:?}");
            return assert!(is_complete(text), "{text:?}");
        }
        Err(errors) => errors,
    };
    assert_ne!(dump::statements(&recovered), "(broken)", "recovery gave up on {text:?}");
    for statement in &recovered.statements {
        assert!(text.get(statement.span.bytes()).is_some(), "{text:?}");
    }
    assert!((1..=MAX_ERRORS).contains(&errors.len()), "{text:?}");
    for error in errors {
        assert!(text.get(error.labels[0].span.bytes()).is_some(), "{text:?}");
        assert!(!error.message.contains("something else"), "{text:?}");
        let rendered = error.render(&sources, false);
        assert!(!rendered.contains(|next: char| next.is_control() && next != '\n'), "{text:?}");
    }
}
