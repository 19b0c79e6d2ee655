//@ rustc: differs, the next solver overflows and the old one wants the alias to be `'static`
pub trait Tr { type A: ?Sized; }
impl<T: ?Sized + 'static> Tr for T { type A = T; }
pub fn f<T: ?Sized>() where <T as Tr>::A: Tr {}
