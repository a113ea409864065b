//! Files that hold one mistake and end in `# expect: CODE line N "words"`.

use std::path::Path;

use super::{Ran, run_text};

/// Runs the file, and checks its first diagnostic against its last line.
pub fn run_and_check(path: &Path) -> Ran {
    let text = std::fs::read_to_string(path).expect("a readable file");
    let expectation = text.rsplit_once("# expect: ").expect("an expectation").1.trim_end();
    let (code, rest) = expectation.split_once(" line ").expect("an exit code and a line");
    let (line, quoted) = rest.split_once(' ').expect("a line and words");
    let words = &quoted[1..quoted.len() - 1];

    let ran = run_text(&text, &[], "");
    let said = ran.first_words();
    let starts_a_word = |(at, _): (usize, &str)| {
        !(said[..at].ends_with(char::is_alphanumeric) && words.starts_with(char::is_alphanumeric))
    };
    assert!(
        ran.code.to_string() == code
            && ran.first_line("test.sim") == line.parse().ok()
            && said.match_indices(words).any(starts_a_word),
        "{} expects {expectation}, but got {ran}",
        path.display()
    );
    ran
}
