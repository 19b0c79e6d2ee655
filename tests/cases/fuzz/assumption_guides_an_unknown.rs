// A goal may be `no` though it holds for some value of its unknown: a where-clause picks another.
pub trait Source<U> { type Item; }
impl Source<u16> for () { type Item = u8; }
pub fn f<T>() where (): Source<T, Item = T> {}

//@ in: f
//? <() as Source<_>>::Item: Sync => no
//? <() as Source<u16>>::Item: Sync => yes

// Even where the guess fails for its lifetime.
pub trait Any { type Out; }
impl<T> Any for T { type Out = (); }
pub fn g<T>() where for<'b> (&'b u8, &'b u8): Any<Out = T> {}

//@ in: g
//? for<'b> <(&'b u8, _) as Any>::Out: Sized => no

pub trait Lend { type Item<'a>; }
impl<T> Lend for T { type Item<'a> = u8; }
pub fn h() where for<'b> (fn(&'b u8) -> &'b u8): Lend {}

//@ in: h
//? for<'b> (fn(_) -> &'b u8): Lend<Item<'b> = _> => no
//? for<'b> (fn(u8) -> &'b u8): Lend<Item<'b> = u8> => yes

// A `dyn` type's own binding guides too, even where a where-clause proves the trait.
pub trait Tag {}
pub fn i<U, V>() where dyn Source<U, Item = u16>: Source<V>, <dyn Source<U, Item = u16> as Source<V>>::Item: Tag {}

//@ in: i
//? <dyn Source<_, Item = u16> as Source<V>>::Item: Tag => no
//? <dyn Source<U, Item = u16> as Source<V>>::Item: Tag => yes
