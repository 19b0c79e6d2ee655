// The first impl needs its own projection, but no type could make `u8: Takes<..>` hold.
pub trait Source { type Item: ?Sized; }
pub trait Takes<U: ?Sized> { type Out: ?Sized; }

impl<U, V: ?Sized> Source for U where U: Source, u8: Takes<*const U::Item, Out = V> { type Item = V; }
impl<T: 'static> Source for T { type Item = u16; }
