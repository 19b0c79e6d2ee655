// The first impl's clause never ends, but its value is `u8` regardless, which rules the second out.
pub trait Same { type Out; }
impl<T> Same for T { type Out = T; }
pub trait Tr<U> { type A; }
impl<T: Tr<T>> Tr<u8> for T { type A = <u8 as Same>::Out; }
impl<T: Tr<u8, A = Vec<T>>> Tr<T> for () { type A = u8; }
