struct Counter<'a> {
    hits: &'a mut u32,
    step: u32,
}

impl Counter<'_> {
    fn hit(&mut self) {
        *self.hits += self.step;
        self.step += 1;
    }
}

pub fn main() {
    let mut hits = 0;
    let mut counter = Counter { hits: &mut hits, step: 1 };
    counter.hit();
    counter.hit();
    assert!(counter.step == 3);
    assert!(hits == 3);
}
