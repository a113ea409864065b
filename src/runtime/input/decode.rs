//! Turns a stream of bytes, in chunks of any size, into text whose lines end in LF.

const END_OF_FILE_MARK: char = '\x1a';
const BYTE_ORDER_MARK: char = '\u{feff}';

#[derive(Clone, Copy)]
enum Encoding {
    Utf8,
    Utf16(fn([u8; 2]) -> u16),
}

/// Why the bytes from some point on are not text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NotText {
    BadUtf8(u8),
    BadUtf16,
    ZeroByte,
}

#[derive(Default)]
pub(crate) struct Decoder {
    encoding: Option<Encoding>,
    /// The start of a character that the next chunk completes.
    pending: Vec<u8>,
    started: bool,
    after_return: bool,
    /// A 0x1A is held back until it is known not to be the last character.
    held_mark: bool,
}

impl Decoder {
    /// Adds a chunk's text to `text`, up to any fault. An empty chunk is the end of the stream.
    pub fn decode(&mut self, chunk: &[u8], text: &mut String) -> Result<(), NotText> {
        let is_last = chunk.is_empty();
        let mut joined = std::mem::take(&mut self.pending);
        let bytes = if joined.is_empty() {
            chunk
        } else {
            joined.extend_from_slice(chunk);
            &joined
        };
        self.encoding = self.encoding.or(match bytes {
            [0xff, 0xfe, ..] => Some(Encoding::Utf16(u16::from_le_bytes)),
            [0xfe, 0xff, ..] => Some(Encoding::Utf16(u16::from_be_bytes)),
            [0xff | 0xfe] if !is_last => None,
            _ => Some(Encoding::Utf8),
        });
        let rest = match self.encoding {
            None => bytes,
            Some(Encoding::Utf8) => self.decode_utf8(bytes, is_last, text)?,
            Some(Encoding::Utf16(unit)) => self.decode_utf16(bytes, unit, is_last, text)?,
        };
        self.pending = rest.to_vec();
        Ok(())
    }

    fn decode_utf8<'a>(
        &mut self,
        bytes: &'a [u8],
        is_last: bool,
        text: &mut String,
    ) -> Result<&'a [u8], NotText> {
        let error = match std::str::from_utf8(bytes) {
            Ok(valid) => return self.append(valid, text).map(|()| &[][..]),
            Err(error) => error,
        };
        let (valid, rest) = bytes.split_at(error.valid_up_to());
        self.append(&String::from_utf8_lossy(valid), text)?;
        if is_last || error.error_len().is_some() {
            Err(NotText::BadUtf8(rest[0]))
        } else {
            Ok(rest)
        }
    }

    fn decode_utf16<'a>(
        &mut self,
        bytes: &'a [u8],
        unit: fn([u8; 2]) -> u16,
        is_last: bool,
        text: &mut String,
    ) -> Result<&'a [u8], NotText> {
        let units = bytes.as_chunks().0.iter().map(|&pair| unit(pair));
        let valid: String = char::decode_utf16(units).map_while(Result::ok).collect();
        self.append(&valid, text)?;
        match &bytes[2 * valid.encode_utf16().count()..] {
            // Tools that add the mark to a file add one byte, whatever its encoding.
            [] | [0x1a] if is_last => Ok(&[]),
            rest if !is_last && rest.len() < 4 => Ok(rest),
            _ => Err(NotText::BadUtf16),
        }
    }

    fn append(&mut self, mut piece: &str, text: &mut String) -> Result<(), NotText> {
        if piece.is_empty() {
            return Ok(());
        }
        if !std::mem::replace(&mut self.started, true) {
            piece = piece.strip_prefix(BYTE_ORDER_MARK).unwrap_or(piece);
        }
        if std::mem::replace(&mut self.after_return, piece.ends_with('\r')) {
            piece = piece.strip_prefix('\n').unwrap_or(piece);
        }
        if std::mem::replace(&mut self.held_mark, piece.ends_with(END_OF_FILE_MARK)) {
            text.push(END_OF_FILE_MARK);
        }
        piece = piece.strip_suffix(END_OF_FILE_MARK).unwrap_or(piece);
        let zero = piece.find('\0');
        for (index, part) in piece[..zero.unwrap_or(piece.len())].split('\r').enumerate() {
            if index > 0 && !part.starts_with('\n') {
                text.push('\n');
            }
            text.push_str(part);
        }
        zero.map_or(Ok(()), |_| Err(NotText::ZeroByte))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decoded(bytes: &[u8], chunk_size: usize) -> (String, Result<(), NotText>) {
        let (mut decoder, mut text) = (Decoder::default(), String::new());
        let mut chunks = bytes.chunks(chunk_size).chain([&[][..]]);
        let result = chunks.try_for_each(|chunk| decoder.decode(chunk, &mut text));
        (text, result)
    }

    #[test]
    fn where_chunks_end_makes_no_difference() {
        let saved = "\u{feff}1 점\r\n\r\r\n🎲\x1a\r2\x1a";
        let little: Vec<u8> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = saved.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [saved.as_bytes(), &little, &big] {
            for size in 1..=bytes.len() {
                assert_eq!(decoded(bytes, size), ("1 점\n\n\n🎲\x1a\n2".to_owned(), Ok(())));
            }
        }
    }

    #[test]
    fn the_text_before_a_fault_is_kept() {
        let cases: [(&[u8], _); 5] = [
            (b"1\xc1\xa1", NotText::BadUtf8(0xc1)),
            (b"1\xec\xa0", NotText::BadUtf8(0xec)),
            (b"1\0 \0", NotText::ZeroByte),
            (b"\xff\xfe1\0\x00\xd8 \0", NotText::BadUtf16),
            (b"\xff\xfe1\0 ", NotText::BadUtf16),
        ];
        for (bytes, fault) in cases {
            for size in 1..=bytes.len() {
                assert_eq!(decoded(bytes, size), ("1".to_owned(), Err(fault)));
            }
        }
    }
}
