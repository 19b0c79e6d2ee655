// A where-clause decides an unknown only if its goal comes before the one that knows better.
pub trait Nested {}
pub struct Pair<T, U>(T, U);
impl<U, V> Nested for Pair<u16, Pair<U, V>> {}

pub trait SyncFirst {}
impl<T> SyncFirst for T where T: Sync, T: Nested {}
pub trait SyncLast {}
impl<T> SyncLast for T where T: Nested, T: Sync {}

pub fn needs_first<T: SyncFirst>(_: Option<T>) {}
pub fn f<U>() where Pair<u16, U>: Sync {
    needs_first::<Pair<u16, _>>(None) //~ E0277
}

//@ in: f
//? Pair<u16, _>: SyncFirst => no
//? Pair<u16, _>: SyncLast => yes: Pair<u16, Pair<u16, U>>: SyncLast
