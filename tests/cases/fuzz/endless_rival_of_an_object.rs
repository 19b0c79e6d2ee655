// A `dyn` type's own impl is not preferred to one that comes back to it, while the type has unknowns.
//@ rustc: verdict
pub trait Source { type Item; }
pub trait Bytes: Source<Item = u8> { type Other; }
impl<T: Source<Item = u8> + ?Sized> Bytes for T { type Other = u8; }
impl<T: Bytes<Other = u8> + ?Sized> Source for T { type Item = u8; }

pub fn needs<T: Source + ?Sized>() {}
pub fn known() { needs::<dyn Source<Item = u8>>() }
pub fn any<T: ?Sized>() {}
pub fn unknown() { any::<<dyn Source<Item = _> as Bytes>::Other>() } //~ E0283
