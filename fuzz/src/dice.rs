//! The source of the generator's choices.

/// Makes choices from a fuzzer's bytes while they last, and then from a seeded generator.
pub struct Dice<'b> {
    bytes: std::slice::Iter<'b, u8>,
    rng: fastrand::Rng,
}

impl<'b> Dice<'b> {
    /// The choices of one seed.
    pub fn from_seed(seed: u64) -> Dice<'b> {
        Dice { bytes: [].iter(), rng: fastrand::Rng::with_seed(seed) }
    }

    /// One choice a byte, so that a small change of the bytes is often a small change of the program.
    pub fn from_bytes(bytes: &'b [u8]) -> Dice<'b> {
        Dice { bytes: bytes.iter(), ..Dice::from_seed(0) }
    }

    /// A number below `bound`, which is between 1 and 256.
    pub(crate) fn below(&mut self, bound: usize) -> usize {
        match self.bytes.next() {
            Some(&byte) => usize::from(byte) % bound,
            None => self.rng.u32(..bound as u32) as usize,
        }
    }

    pub(crate) fn between(&mut self, least: usize, most: usize) -> usize {
        least + self.below(most - least + 1)
    }

    pub(crate) fn percent(&mut self, chance: usize) -> bool {
        self.below(100) < chance
    }

    pub(crate) fn pick<T>(&mut self, mut items: impl Iterator<Item = T> + Clone) -> Option<T> {
        let count = items.clone().count();
        items.nth(self.below(count.max(1)))
    }

    pub(crate) fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).rev().for_each(|last| items.swap(last, self.below(last + 1)));
    }
}
