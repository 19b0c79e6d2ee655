//! The properties of the solver, on programs that coverage guides.

#![no_main]

use lazuli_fuzz::{Dice, Property, Tally};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&choice, bytes)) = bytes.split_first() else { return };
    let property = Property::ALL[usize::from(choice) % Property::ALL.len()];
    if let Err(finding) = property.check(&mut Dice::from_bytes(bytes), &mut Tally::default()) {
        panic!("\n{finding}");
    }
});
