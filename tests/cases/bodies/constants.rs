const fn fibonacci(n: u32) -> usize {
    let (mut pair, mut step) = ((0, 1), 0);
    while step < n {
        pair = (pair.1, pair.0 + pair.1);
        step += 1;
    }
    pair.0
}

const fn or_zero(number: &Option<usize>) -> usize {
    match number {
        Some(small @ 0..=9) => *small,
        _ => 0,
    }
}

pub const RIGHT: [u8; fibonacci(6)] = [0; 8];
pub const WRONG: [u8; fibonacci(6)] = [0; 9]; //~ E0308
pub const MATCHED: [u8; or_zero(&Some(3))] = [0; "abc".len()];
pub fn bytes() -> [u8; size_of::<[u16; 2]>()] { 1u32.to_be_bytes() }
pub const FAILS: () = assert!(fibonacci(3) == 3); //~ E0080
