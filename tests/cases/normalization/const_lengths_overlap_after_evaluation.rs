//@ edition: 2021
// The two array lengths are spelt differently and evaluate alike, so the impls
// overlap.
pub trait Block { const SIZE: usize; }
pub struct Word;
impl Block for Word { const SIZE: usize = 2 * 2; }

pub trait Aligned {}
impl Aligned for [u8; <Word as Block>::SIZE] {}
impl Aligned for [u8; 1 + 3] {} //~ E0119
