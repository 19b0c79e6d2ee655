pub fn main() {
    let mut total = 0;
    for round in 1..=3 {
        let mut local = 0;
        let view = &mut local;
        *view += round;
        total += local;
    }
    assert!(total == 6);
}
