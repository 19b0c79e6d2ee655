pub trait Base {}
pub trait Derived<T>: Base {}
impl Base for u16 {}

pub fn unmet<T>() where u8: Derived<T> {} //~ E0277
pub fn met<T>() where u16: Derived<T> {}

// A `for<..>` exempts a supertrait, even if only its binding uses the lifetime.
pub trait Lend { type Item<'a>; }
pub trait Always<U>: for<'b> Lend<Item<'b> = U> {}
pub fn quantified<T>() where u8: Always<T> {}

// Each trait implies that its self type has a size, which is checked as a global bound too.
pub trait Source { type Item: ?Sized; }
impl Source for u8 { type Item = u8; }
pub trait Accepts<T> {}
pub fn sized<T, U: ?Sized>() where u8: Source<Item = U>, <u8 as Source>::Item: Accepts<T> {} //~ E0277
