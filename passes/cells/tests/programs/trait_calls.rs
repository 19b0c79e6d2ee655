trait Grow {
    fn grow(&mut self);
    fn grow_twice(&mut self) {
        self.grow();
        self.grow();
    }
}

impl Grow for u8 {
    fn grow(&mut self) {
        *self += 1;
    }
}

impl<A: Grow, B: Grow> Grow for (A, B) {
    fn grow(&mut self) {
        self.0.grow();
        self.1.grow_twice();
    }
}

pub fn main() {
    let mut nest = (0u8, (0u8, 0u8));
    nest.grow();
    assert!(nest == (1, (2, 4)));
}
