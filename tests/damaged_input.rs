//! A quick, seeded version of the input fuzzer.

#[path = "fuzz/reader.rs"]
mod reader;

use reader::Reader;

const PIECES: &str =
    "\n|\r|\t| |-|+|,|0|7|x|\0|\u{1A}|\u{FEFF}|\u{A0}|−|１|점|4294967296|9223372036854775807";

#[test]
fn damaged_input_is_read_or_refused() {
    let pieces: Vec<_> = PIECES.split('|').collect();
    let mut random = fastrand::Rng::with_seed(1);
    for mut reader in Reader::all() {
        let example = reader.text[2..reader.text.find('\n').unwrap()].replace("\\n", "\n");
        assert!(reader.read(example.as_bytes()), "{}", reader.text);
        for _ in 0..500 {
            let mut chars: Vec<_> = example.split_inclusive(|_| true).collect();
            for _ in 0..random.usize(1..4) {
                let at = random.usize(..chars.len());
                let piece = random.choice(&pieces).filter(|_| random.u8(..4) > 0);
                chars.splice(at..at + random.usize(..2), piece.copied());
            }
            let text = chars.concat();
            let mut bytes = match random.u8(..8) {
                0 => format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
                _ => text.into_bytes(),
            };
            if random.u8(..4) == 0 {
                bytes.truncate(random.usize(..=bytes.len()));
                bytes.extend(random.bool().then(|| random.u8(..)));
            }
            reader.read(&bytes);
        }
    }
}
