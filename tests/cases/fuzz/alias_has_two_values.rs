// Both functions bind `<T as Map<T>>::To` to `u8` and to `T`, but only one spelling shows it.
pub trait Pick<U> { type Out; }
impl<T> Pick<T> for () { type Out = T; }
pub trait Map<U> { type To; }

pub fn spelt<T>() where T: Map<T>, T: Map<<T as Map<T>>::To, To = u8>, T: Map<<() as Pick<T>>::Out, To = T> {}
pub fn plain<T>() where T: Map<T>, T: Map<<T as Map<T>>::To, To = u8>, T: Map<T, To = T> {} //~ E0284
