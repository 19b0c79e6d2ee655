// By the time of the report the unknown is known, and the bound holds. No part of it is to blame.
//@ snapshot
//@ rustc: verdict
pub trait Nested {}
pub struct Pair<T, U>(T, U);
impl<U, V> Nested for Pair<u16, Pair<U, V>> {}
pub trait Both {}
impl<T> Both for T where T: Sync, T: Nested {}

pub fn needs<T: Both>(_: T) {}
pub fn f<U>(known: Pair<u16, Pair<u8, u8>>) where Pair<u16, U>: Sync {
    let mut later = None;
    needs::<Pair<u16, _>>(Option::unwrap(later)); //~ E0277
    later = Some(known);
}
