//@ edition: 2021
// The two bounds normalize to different arguments, so nothing chooses between
// them for the inferred one.
pub trait Put<V> {}
pub trait Alphabet { type Letter; }
pub struct Binary;
impl Alphabet for Binary { type Letter = bool; }

fn put<S: Put<V>, V>() {}

pub fn write<S: Put<char> + Put<<Binary as Alphabet>::Letter>>() {
    put::<S, _>(); //~ E0283
}
