pub struct Local<T>(T);
pub trait Tr { type Out; }

impl<T, U> Local<T> {} //~ E0207
impl<I: Iterator<Item = T>, T: Iterator<Item = U>, U> Local<I> {}
impl<const N: usize> Local<u8> {} //~ E0207
impl<'a> Tr for u8 { type Out = u8; }
impl<'a> Tr for u16 { type Out = &'a u8; } //~ E0207
impl<I: Iterator> Local<I::Item> {} //~ E0207
