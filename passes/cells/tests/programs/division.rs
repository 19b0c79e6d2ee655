fn split(a: i32, b: i32) -> (i32, i32) {
    (a / b, a % b)
}

pub fn main() {
    assert!(split(-7, 2) == (-3, -1));
    assert!(split(7, -2) == (-3, 1));
    split(i32::MIN, -1);
}
