//! Fuzzes source text through the checker.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let report = sim::check("fuzz.sim", &String::from_utf8_lossy(bytes));
    assert!(report.exit_code() == 0 || report.to_string().contains("fuzz.sim:"), "{report}");
});
