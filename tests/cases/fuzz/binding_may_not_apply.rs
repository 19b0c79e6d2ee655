// Whether the binding applies is past the limit, so its value refutes nothing.
//@ rustc: differs, the limit counts other steps
#![recursion_limit = "2"]
pub trait Pick<U: ?Sized> { type Out: ?Sized; }
impl<T: ?Sized> Pick<T> for () { type Out = T; }
pub trait Map<U: ?Sized> { type To; }
pub trait Takes<U> {}

pub fn f<T>() where T: Map<str> + Map<T, To = u8>, T: Takes<<T as Map<<() as Pick<<() as Pick<str>>::Out>>::Out>>::To> {} //~ lazy:E0275

//@ in: f
//? T: Takes<<T as Map<str>>::To> => lazy: maybe; eager: yes
