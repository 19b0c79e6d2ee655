// `V` is `u8` by the binding. The caller's `u8: Accepts<X>` must not get to guess it first.
pub trait Source { type Item; }
pub trait Accepts<U> {}
pub trait Tag {}
impl Source for u8 { type Item = u8; }
impl<T, U> Accepts<U> for T {}
impl<S, V> Tag for (S,) where S: Accepts<V>, S: Source<Item = V> {}

pub fn f<X>() where u8: Accepts<X> {}
//@ in: f
//? (u8,): Tag => yes
