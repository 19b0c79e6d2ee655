fn lower(n: &mut usize) {
    *n -= 1;
}

pub fn main() {
    let mut n = 1;
    lower(&mut n);
    assert!(n == 0);
    lower(&mut n);
}
