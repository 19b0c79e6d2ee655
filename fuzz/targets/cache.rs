//! No bytes make the reader of cached crates panic.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    lazuli_fuzz::read_image(bytes);
});
