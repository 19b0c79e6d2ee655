fn add(a: u8, b: u8) -> u8 {
    a + b
}

pub fn main() {
    assert!(add(200, 55) == 255);
    add(200, 56);
}
