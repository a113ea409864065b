//! Text as people save it: encodings, line ends and white space.

/// Why a file is not text that sim reads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct EncodingError {
    /// What the file is instead, to follow "the file is".
    pub problem: &'static str,
    /// The text up to the end of the bad line, with U+FFFD for what could not be read.
    pub text: String,
    /// The byte of `text` where the trouble starts.
    pub offset: usize,
}

/// White space within a line or between lines.
pub(crate) fn is_space(character: char) -> bool {
    character.is_whitespace() || character == '\u{200B}'
}

/// The text of a UTF-8 file, or of a UTF-16 file with a byte-order mark. Its lines end in LF.
pub(crate) fn decode(bytes: &[u8]) -> Result<String, EncodingError> {
    let refuse = |problem| Err(EncodingError::new(problem, "", ""));
    let text = match bytes {
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] | [_, 0, 0, 0, ..] | [0, 0, 0, _, ..] => {
            return refuse("UTF-32");
        }
        [0xFF, 0xFE, rest @ ..] => decode_utf16(rest, u16::from_le_bytes)?,
        [0xFE, 0xFF, rest @ ..] => decode_utf16(rest, u16::from_be_bytes)?,
        [_, 0, ..] | [0, _, ..] => return refuse("UTF-16 without a byte-order mark"),
        [0xEF, 0xBB, 0xBF, rest @ ..] | rest => decode_utf8(rest)?,
    };
    // No text file has a NUL, and UTF-16 that opens with Hangul has one at its first space.
    if let Some(at) = text.find('\0') {
        return Err(EncodingError::new("not UTF-8 text", &text[..at], &text[at..]));
    }
    Ok(unify_line_ends(text.strip_suffix('\u{1A}').unwrap_or(&text)))
}

impl EncodingError {
    fn new(problem: &'static str, good: &str, rest: &str) -> Self {
        let mut text = unify_line_ends(good);
        let offset = text.len();
        text.extend(rest.split(['\n', '\r']).next());
        Self { problem, text, offset }
    }
}

fn decode_utf8(bytes: &[u8]) -> Result<String, EncodingError> {
    str::from_utf8(bytes).map(str::to_owned).map_err(|error| {
        let (good, rest) = bytes.split_at(error.valid_up_to());
        let [good, rest] = [good, rest].map(String::from_utf8_lossy);
        EncodingError::new("not UTF-8", &good, &rest)
    })
}

fn decode_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, EncodingError> {
    let broken = |good: &str| EncodingError::new("damaged UTF-16", good, "\u{FFFD}");
    let (pairs, odd_byte) = bytes.as_chunks();
    let mut text = String::new();
    for character in char::decode_utf16(pairs.iter().copied().map(unit)) {
        text.push(character.map_err(|_| broken(&text))?);
    }
    // `copy` on Windows appends its end mark as one byte, whatever the encoding.
    if matches!(odd_byte, [] | [0x1A]) { Ok(text) } else { Err(broken(&text)) }
}

fn unify_line_ends(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
        text.encode_utf16().flat_map(bytes).collect()
    }

    #[test]
    fn ordinary_variants_give_the_clean_text() {
        let marked = "\u{FEFF}점수\r\n🎲\rb\n\u{1A}";
        for bytes in [
            marked.into(),
            marked[3..].into(),
            utf16(marked, u16::to_le_bytes),
            utf16(marked, u16::to_be_bytes),
        ] {
            assert_eq!(decode(&bytes).as_deref(), Ok("점수\n🎲\nb\n"));
        }
        assert_eq!(decode(b"").as_deref(), Ok(""));
    }

    #[test]
    fn other_encodings_are_named_with_their_line() {
        let cases: [(&[u8], &str, usize); 8] = [
            (b"a\r\nb\r# \xC1\xA1\xBC\xF6\nc", "not UTF-8", 3),
            (b"a\nb\0", "not UTF-8 text", 2),
            (b"a\0b\0", "UTF-16 without a byte-order mark", 1),
            (b"\0a\0b", "UTF-16 without a byte-order mark", 1),
            (b"\xFF\xFE\0\0a\0\0\0", "UTF-32", 1),
            (b"a\0\0\0", "UTF-32", 1),
            (b"\xFF\xFEa\0\n\0\0\xD8a\0", "damaged UTF-16", 2),
            (b"\xFF\xFEa\0b", "damaged UTF-16", 1),
        ];
        for (bytes, problem, line) in cases {
            let error = decode(bytes).unwrap_err();
            let error_line = error.text[..error.offset].matches('\n').count() + 1;
            assert_eq!((error.problem, error_line), (problem, line), "{bytes:?}");
        }
    }
}
