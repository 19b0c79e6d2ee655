use std::mem;

struct Pair {
    left: u16,
    right: u16,
}

pub fn main() {
    let mut pair = Pair { left: 1, right: 2 };
    mem::swap(&mut pair.left, &mut pair.right);
    let old = mem::replace(&mut pair, Pair { left: 7, right: 8 });
    let taken = mem::take(&mut pair.left);
    assert!(old.left == 2 && old.right == 1);
    assert!(taken == 7 && pair.left == 0);
}
