//@ rustc: differs, the old solver misses a clause that only normalizing shows, and the next finds a rival
pub trait Source: Sync { type Item; }
pub trait Lend { type Item<'a>; }
impl<'p, U: Source + 'p> Lend for U { type Item<'a> = U; }

pub trait Goal<'p, U> where U: Source<Item = &'p u8>, U::Item: Source, for<'b> <U::Item as Lend>::Item<'b>: Sync {}
impl<'p, U> Goal<'p, U> for () where U: Source<Item = &'p u8>, U::Item: Source {}
