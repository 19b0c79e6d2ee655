// The first clause hides the impl from the second, but only where it needs no normalizing itself.
pub trait Id { type Out; }
impl<T> Id for T { type Out = T; }
pub trait Map<U> { type To; }
impl<T, U> Map<U> for T { type To = U; }

pub fn spelt<T>() -> <T as Map<u8>>::To where T: Map<<u8 as Id>::Out>, T: Map<<T as Map<u8>>::To, To = u8> { 0u8 }
pub fn plain<T>() -> <T as Map<u8>>::To where T: Map<u8>, T: Map<<T as Map<u8>>::To, To = u8> { 0u8 } //~ E0308
