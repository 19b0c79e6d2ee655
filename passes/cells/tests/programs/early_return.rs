fn first_multiple(of: u32, tries: &mut u32) -> Option<u32> {
    let mut n = 10;
    while n < 20 {
        *tries += 1;
        if n % of == 0 {
            return Some(n);
        }
        n += 1;
    }
    None
}

pub fn main() {
    let mut tries = 0;
    assert!(first_multiple(7, &mut tries) == Some(14) && tries == 5);
    assert!(first_multiple(23, &mut tries).is_none() && tries == 15);
}
