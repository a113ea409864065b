//! Small helpers for writing messages: near misses of a name, and shortened values.

/// No one types a longer name by hand, and comparing names costs the product of their lengths.
const LONGEST_COMPARED: usize = 200;

/// The candidate that `name` is most likely a misspelling of, whatever order they come in.
pub fn suggest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if name.len() > LONGEST_COMPARED {
        return None;
    }
    let fold = |text: &str| text.to_lowercase().replace('_', "");
    let folded = fold(name);
    let length = folded.chars().count();
    let tolerance = (length / 3).min(3);
    candidates
        .into_iter()
        .filter(|&candidate| candidate != name && candidate.len() <= LONGEST_COMPARED)
        .map(|candidate| (fold(candidate), candidate))
        .filter(|(other, _)| other.chars().count().abs_diff(length) <= tolerance)
        .map(|(other, candidate)| (strsim::osa_distance(&folded, &other), candidate))
        .filter(|&(distance, _)| distance <= tolerance)
        .min()
        .map(|(_, candidate)| candidate)
}

/// `text`, or if it has more than `max_chars` characters, as many that end in `…`.
pub fn shorten(text: &str, max_chars: usize) -> String {
    if text.chars().nth(max_chars).is_none() {
        return text.to_owned();
    }
    text.chars().take(max_chars.saturating_sub(1)).chain(['…']).collect()
}

/// `3 rows`, `1 row`.
pub fn counted(count: impl std::fmt::Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn near_misses_are_suggested_and_far_ones_are_not() {
        let names = ["score", "size", "neighbors", "push_front", "n", "점수판", "cat", "bat"];
        for (typed, meant) in [
            ("scroe", Some("score")),
            ("szie", Some("size")),
            ("neighbours", Some("neighbors")),
            ("SCORE", Some("score")),
            ("pushFront", Some("push_front")),
            ("N", Some("n")),
            ("점수팜", Some("점수판")),
            ("hat", Some("bat")),
            ("m", None),
            ("size", None),
            ("total", None),
            (&"score".repeat(100_000), None),
        ] {
            assert_eq!(suggest(typed, names), meant);
            assert_eq!(suggest(typed, names.into_iter().rev()), meant);
        }
    }

    #[test]
    fn only_text_past_the_limit_is_shortened() {
        assert_eq!(shorten("가나다", 3), "가나다");
        assert_eq!(shorten("가나다라", 3), "가나…");
    }
}
