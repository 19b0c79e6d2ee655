fn halve(n: &mut u32) -> Result<u32, bool> {
    if *n % 2 == 1 {
        return Err(*n == 1);
    }
    *n /= 2;
    Ok(*n)
}

fn quarter(n: &mut u32) -> Result<u32, bool> {
    halve(n)?;
    halve(n)
}

pub fn main() {
    let mut n = 24;
    assert!(quarter(&mut n) == Ok(6));
    assert!(quarter(&mut n) == Err(false) && n == 3);
}
