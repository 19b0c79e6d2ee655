pub fn main() {
    let mut total = 3u8;
    let view = &mut total;
    *view *= 5;
    assert!(total == 15);
    assert!(total == 3);
}
