fn next(n: &mut i32) -> i32 {
    *n += 1;
    *n
}

struct Pair {
    first: i32,
    second: i32,
}

pub fn main() {
    let mut n = 0;
    let triple = (n, next(&mut n), n);
    assert!(triple == (0, 1, 1));
    let pair = Pair { second: next(&mut n), first: next(&mut n) };
    assert!(pair.first == 3 && pair.second == 2);
    n += next(&mut n);
    assert!(n == 8);
}
