#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    ownlog_fuzz::facts(data);
});
