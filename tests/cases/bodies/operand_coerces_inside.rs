// `Option<&u8>` compares with one type only, so that is what the right operand is expected to be.
pub fn ends_with(bytes: &[u8], last: &mut u8) -> bool { bytes.last() == Some(last) }
