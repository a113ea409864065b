//! Guesses why a word of the input is not the number that was wanted.

const DASHES: &str = "‐‑‒–—―﹣－";

/// Advice that names the likely cause. `is_first` says that the word starts the input.
pub(super) fn not_a_number(word: &str, is_first: bool) -> Option<&'static str> {
    let has = |set: &str| word.chars().any(|ch| set.contains(ch));
    let digits_and = |set: &str| word.chars().all(|ch| ch.is_ascii_digit() || set.contains(ch));
    let has_digits = word.chars().any(|ch| ch.is_ascii_digit());
    Some(if word.chars().any(|ch| ('０'..='９').contains(&ch)) {
        "these are full-width digits; switch the input method and type 0 to 9"
    } else if word.chars().any(|ch| ch.is_numeric() && !ch.is_ascii()) {
        "only the digits 0 to 9 are read; type the number with those"
    } else if has("\u{feff}") {
        "a byte-order mark lies inside the input, as when files are joined; remove it"
    } else if word.starts_with(|ch| DASHES.contains(ch)) && has_digits {
        "this dash is not a minus sign; type `-`"
    } else if has("[]{}()") && digits_and("[]{}(),+-…") {
        "remove the brackets and commas: numbers are separated by white space alone"
    } else if has("\"'“”‘’") && has_digits {
        "remove the quotes: a number is a sign and digits, with white space around it"
    } else if has(",，") && digits_and(",，+-−…") {
        "commas do not separate numbers or group digits here: put spaces between numbers, or \
         read the commas with a text shape such as \"{int},{int}\""
    } else if has(";") && digits_and(";+-−…") {
        "semicolons do not separate numbers here: put spaces between them, or read the \
         semicolons with a text shape such as \"{int};{int}\""
    } else if has(".eE") && has_digits && digits_and(".eE,+-−%…") {
        "sim has no decimals: write a whole number, with no decimal point or exponent"
    } else if matches!(word, "-" | "+" | "−") {
        "a sign must stand directly before its digits"
    } else if is_first {
        "if this line is a title or a heading, remove it, or skip it with `read _: line`"
    } else {
        return None;
    })
}
