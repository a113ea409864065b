//! Fuzzes the input reader. The first byte picks the program that reads the rest.
#![no_main]

mod reader;

use std::cell::RefCell;

use reader::Reader;

thread_local!(static READERS: RefCell<Vec<Reader>> = RefCell::new(Reader::all()));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&pick, input)) = bytes.split_first() else { return };
    READERS.with_borrow_mut(|readers| {
        let count = readers.len();
        readers[usize::from(pick) % count].read(input);
    });
});
