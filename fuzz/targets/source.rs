//! No text makes the parsers, the checks, the goals or the rendering of errors panic.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| lazuli_fuzz::read_source(text));
