fn larger<'a>(a: &'a mut i32, b: &'a mut i32) -> &'a mut i32 {
    if *a > *b { a } else { b }
}

pub fn main() {
    let (mut low, mut high) = (1, 9);
    *larger(&mut low, &mut high) -= 20;
    *larger(&mut low, &mut high) += 1;
    assert!(low == 2 && high == -11);
}
