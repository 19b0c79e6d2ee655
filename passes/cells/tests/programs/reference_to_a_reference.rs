pub fn main() {
    let (mut a, mut b) = (1, 2);
    let mut current = &mut a;
    let outer = &mut current;
    **outer += 10;
    *outer = &mut b;
    *current += 20;
    assert!(a == 11 && b == 22);
}
