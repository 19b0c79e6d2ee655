// The blanket impl fails only after a search that the low limit cuts short, so it stays a rival.
#![recursion_limit = "10"]
pub trait Pair {}
pub trait Map<U: ?Sized> { type To: ?Sized; }
pub struct One<T: ?Sized>(fn(&T));
pub struct Two<T: ?Sized>(fn(&T));
impl<T> Pair for Two<T> {}
impl Map<u16> for One<Box<u8>> { type To = u8; }
impl<T: ?Sized> Map<T> for T { type To = u8; }
impl<T: ?Sized, U: ?Sized> Map<U> for T where T: Map<u8, To = u8>, One<U>: Map<u16>, U: Map<One<u8>>, T: Pair { type To = u8; }

//? <Two<<One<Box<u8>> as Map<u16>>::To> as Map<_>>::To: Map<i8> => lazy: maybe: <Two<<One<Box<u8>> as Map<u16>>::To> as Map<_>>::To: Map<i8>; eager: no
