// Once normalized, the second clause hides the impl that normalized the first, and so on in a circle.
// As in rustc, the first pass stands, and there the spelling counts.
pub trait Pick<U> { type Out; }
impl<T> Pick<T> for () { type Out = T; }
pub trait Map<U> { type To<V>; }
impl<T, U> Map<U> for T { type To<V> = T; }

pub fn spelt<T>(it: T) -> <T as Map<T>>::To<u8>
where T: Map<u16, To<<() as Pick<T>>::Out> = <T as Map<T>>::To<T>>, <T as Map<u16>>::To<T>: Map<T> { it }

pub fn plain<T>(it: T) -> <T as Map<T>>::To<u8>
where T: Map<u16, To<T> = <T as Map<T>>::To<T>>, <T as Map<u16>>::To<T>: Map<T> { it } //~ E0308
