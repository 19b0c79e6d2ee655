fn shift(n: u32, by: u32) -> u32 {
    n << by
}

pub fn main() {
    let (a, b) = (0b1100u8, -8i16);
    assert!(a & 10 == 8 && a | 1 == 13 && a ^ 255 == !a);
    assert!(b >> 1 == -4 && !b == 7);
    assert!(shift(3, 31) == 1 << 31);
    shift(1, 32);
}
