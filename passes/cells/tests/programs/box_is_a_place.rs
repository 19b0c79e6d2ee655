pub fn main() {
    let mut boxed = Box::new((1, Box::new(2)));
    let inner: &mut i32 = &mut boxed.1;
    *inner += 1;
    boxed.0 -= 1;
    let (a, b) = *boxed;
    assert!(a == 0 && *b == 3);
}
