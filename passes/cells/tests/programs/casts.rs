fn id<T>(value: T) -> T {
    value
}

pub fn main() {
    assert!(id(300) as u8 == 44);
    assert!(id(-1i8) as u64 == u64::MAX);
    assert!(id(200u8) as i8 == -56);
    assert!(id(true) as i32 == 1);
    assert!(id(u128::MAX) as i128 == -1);
}
