// The first impl's clause never ends, but its value is `u8` regardless, which rules the second out.
pub trait Same { type Out; }
impl<T> Same for T { type Out = T; }
pub trait Tr<U> { type A; }
impl<T: Tr<T>> Tr<u8> for T { type A = <u8 as Same>::Out; }
impl<T: Tr<u8, A = Vec<T>>> Tr<T> for () { type A = u8; }

// The value need only be known to be a pair.
pub trait Map<U> { type To; }
impl Map<()> for u16 { type To = u8; }
impl<T: Map<u8>> Map<<T as Map<u8>>::To> for T { type To = (<T as Map<u8>>::To, u8); }

// Outside coherence too: the impl fails for `u8`, so the where-clause stands.
pub trait Grow { type Out; }
impl<T> Grow for T where Box<T>: Grow<Out = T> { type Out = u16; }
pub fn f<T: Grow<Out = u8> + ?Sized>() where T::Out: Grow {}
