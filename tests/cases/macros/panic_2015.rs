//@ edition: 2015
// Before edition 2021, a lone argument of `panic!` is a payload, not a format string.
use std::num::ParseIntError;

pub fn payloads(text: String) -> Result<u8, ParseIntError> {
    assert!(text.is_empty(), "{}");
    let parsed = try!(text.parse());
    if parsed == 0 {
        panic!(text);
    }
    Ok(parsed)
}
