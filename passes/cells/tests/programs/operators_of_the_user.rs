use std::ops::{Add, AddAssign};

#[derive(Clone, Copy, PartialEq)]
struct Money(u32);

impl Add for Money {
    type Output = Money;
    fn add(self, other: Money) -> Money {
        Money(self.0 + other.0)
    }
}

impl AddAssign for Money {
    fn add_assign(&mut self, other: Money) {
        self.0 += other.0;
    }
}

pub fn main() {
    let mut purse = Money(1);
    let start = purse;
    purse += start + start;
    assert!(purse == Money(3) && start == Money(1));
}
