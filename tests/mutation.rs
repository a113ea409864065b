//! A quick, seeded version of the source fuzzer in `tests/fuzz`: a damaged program gets
//! a diagnostic or an answer, and never a panic.

mod support;

use fastrand::Rng;
use sim_compiler::{analyse, validate};
use sim_source::Sources;
use support::{files_under, in_parallel, run_text};

/// `SIM_MUTATIONS` asks for a longer run.
fn seeds() -> Vec<u64> {
    let count =
        std::env::var("SIM_MUTATIONS").map_or(1_000, |count| count.parse().expect("a count"));
    (0..count).collect()
}

/// Words, and every other character by itself.
fn pieces(text: &str) -> Vec<&str> {
    let is_word = |ch: char| ch.is_alphanumeric() || ch == '_';
    let mut rest = text;
    let next = || {
        let word = rest.find(|ch| !is_word(ch)).unwrap_or(rest.len());
        let piece;
        (piece, rest) = rest.split_at(word.max(rest.chars().next()?.len_utf8()));
        Some(piece)
    };
    std::iter::from_fn(next).collect()
}

/// Most changes put like for like, so that many results get past the first check.
fn mutated(text: &str, extras: &[&str], random: &mut Rng) -> String {
    const NUMBERS: [&str; 7] = ["0", "1", "2", "-1", "63", "4294967296", "9223372036854775807"];
    let mut pieces = pieces(text);
    for _ in 0..random.usize(1..3) {
        let class =
            |piece: &str| piece.chars().next().map(|ch| (ch.is_alphabetic(), ch.is_numeric()));
        let at =
            (0..9).map(|_| random.usize(..pieces.len())).find(|&at| pieces[at] != " ").unwrap_or(0);
        let alike: Vec<_> =
            pieces.iter().copied().filter(|it| class(it) == class(pieces[at])).collect();
        match random.u8(..8) {
            0 => pieces[at] = "",
            1 => pieces.insert(at, extras[random.usize(..extras.len())]),
            _ if pieces[at].parse::<u64>().is_ok() => {
                pieces[at] = NUMBERS[random.usize(..NUMBERS.len())]
            }
            _ => pieces[at] = alike[random.usize(..alike.len())],
        }
    }
    pieces.concat()
}

/// Each test script without its comments, and its input.
fn scripts() -> Vec<(String, String)> {
    let mut scripts = Vec::new();
    for path in files_under("tests/scripts", "sim") {
        for script in std::fs::read_to_string(path).expect("a readable file").split("\n#---") {
            let lines = || script.lines().skip(1).map(|line| format!("{line}\n"));
            let code: String = lines()
                .filter(|line| !line.starts_with('#'))
                .map(|line| {
                    line.split_once(" #").map_or(line.clone(), |(code, _)| format!("{code}\n"))
                })
                .collect();
            let input =
                lines().filter_map(|line| Some(line.split_once("#< ")?.1.to_owned())).collect();
            scripts.extend((!code.is_empty() && !script.contains("#! 3")).then_some((code, input)));
        }
    }
    scripts
}

/// Checking past syntax errors changes nothing about what is refused, and why.
fn assert_recovery_agrees(source: &str) {
    let mut sources = Sources::default();
    let id = sources.add("test.sim", source);
    stacker::grow(256 << 20, || {
        assert_eq!(analyse(&sources, id).into_valid().err(), validate(&sources, id).err());
    });
}

#[test]
fn damaged_programs_are_refused_or_run_alike_on_both_engines() {
    let dictionary = include_str!("fuzz/tokens.dict").lines().filter(|line| !line.contains('\\'));
    let extras: Vec<_> =
        dictionary.filter_map(|line| line.strip_prefix('"')?.strip_suffix('"')).collect();
    let scripts = scripts();
    let were_run = in_parallel(&seeds(), |&seed| {
        let mut random = Rng::with_seed(seed);
        let (original, input) = &scripts[random.usize(..scripts.len())];
        let source = mutated(original, &extras, &mut random);
        let report = std::panic::catch_unwind(|| {
            assert_recovery_agrees(&source);
            sim::check("test.sim", &source)
        });
        let report = report.unwrap_or_else(|_| panic!("the checker panics on:\n{source}"));
        assert!(!report.to_string().contains("sim's own"), "{source}\n{report}");
        if report.exit_code() != 0 || source == *original {
            return false;
        }
        let [interpreted, native] = ["interpreter", "native"].map(|engine| {
            let options = ["--engine", engine, "--max-memory", "4", "--time-limit", "0.2"];
            let ran = run_text(&source, &options, input);
            assert!(matches!(ran.code, 0 | 1 | 4), "{source}\n{ran}");
            ran
        });
        let is_cut_short =
            [&interpreted, &native].iter().any(|ran| ran.stderr.contains("sim::limit::"));
        assert!(is_cut_short || interpreted == native, "{source}\n{interpreted}\n{native}");
        true
    });
    assert!(were_run.iter().filter(|&&was_run| was_run).count() > were_run.len() / 20);
}
