pub fn main() {
    assert!(250u8.wrapping_add(10) == 4);
    assert!(i64::MAX.checked_mul(2).is_none());
    assert!(5u32.checked_sub(2) == Some(3));
    assert!(2u64.pow(40) == 1_099_511_627_776);
}
