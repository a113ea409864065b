//! Fuzzes source text through the checker, as the command and as an editor would.
#![no_main]

use sim_compiler::analyse;
use sim_source::Sources;

const STACK_BYTES: usize = 256 << 20;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let report = sim::check("fuzz.sim", &text);
    assert!(report.exit_code() == 0 || report.to_string().contains("fuzz.sim:"), "{report}");

    let Ok(text) = sim_source::text::decode(text.as_bytes()) else { return };
    let mut sources = Sources::default();
    let id = sources.add("fuzz.sim", text);
    let is_valid = stacker::grow(STACK_BYTES, || analyse(&sources, id).into_valid().is_ok());
    assert_eq!(is_valid, report.exit_code() == 0, "{report}");
});
