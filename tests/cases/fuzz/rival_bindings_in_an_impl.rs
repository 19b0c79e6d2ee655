pub trait Source { type Item; }
pub trait Bytes: Source<Item = u8> {}
pub trait Tag {}

pub fn unused<T>() where T: Source<Item = u8>, T: Source<Item = u16> {}
impl<T> Tag for (T,) where T: Source<Item = u8>, T: Source<Item = u16> {} //~ E0284
impl<T> Tag for [T] where T: Source<Item = u8>, T: Source<Item = u8> {}
impl<T: Bytes> Source for T { type Item = u16; } //~ E0284

pub trait Lend { type Item<'a>; }
impl<T: Lend<Item<'static> = u8>> Lend for T { type Item<'a> = T; } //~ E0284
