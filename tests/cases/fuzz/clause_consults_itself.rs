//@ rustc: differs, the next solver overflows and the old one wants the alias to be `'static`
pub trait Tr { type A: ?Sized; }
impl<T: ?Sized + 'static> Tr for T { type A = T; }
pub fn f<T: ?Sized>() where <T as Tr>::A: Tr {}

// Here the clause is reached through a rival impl's condition.
pub trait Source { type Item: ?Sized; }
pub struct Pair<T: ?Sized, U>(fn(&T, U));
unsafe impl<U> Sync for Pair<u8, U> {}
impl<T> Source for T { type Item = T; }
impl<T: ?Sized> Source for T where Pair<T, u8>: Source<Item = u8>, T: Sync { type Item = T; }
pub fn g() where <u8 as Source>::Item: Sync {}

// Or through a supertrait.
pub trait Sub: Tr {}
pub fn h<T: ?Sized + 'static>() where <T as Tr>::A: Sub {}

// Or under a binder, where only the next solver overflows.
pub trait Lend { type Item<'a>; }
impl<T> Lend for T { type Item<'a> = T; }
pub fn i() where for<'b> <u8 as Lend>::Item<'b>: Lend {}

// Or through another impl's value, where the old solver overflows and the next finds no impl.
pub trait Wrap { type Of<U>; }
impl Wrap for u16 { type Of<T> = (T, T); }
impl<T: Other> Wrap for T where <u16 as Wrap>::Of<T>: Wrap<Of<u16> = u8> { type Of<V> = u8; }
pub trait Other {}

// Or with the projection in the trait's argument.
pub trait Map<U> { type To; }
impl<U: Map<U>, V> Map<(V, Box<<U as Map<U>>::To>)> for U { type To = U; }
pub fn j<U>()
where U: Map<<U as Map<U>>::To, To = u8>, U: Map<<U as Map<(U, Box<<U as Map<U>>::To>)>>::To, To = u8>, U: Map<U> {}
