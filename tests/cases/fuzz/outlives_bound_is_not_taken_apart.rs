// The clause becomes `Vec<T>: 'static` once it is normalized, which is too late to imply `T: 'static`.
pub trait Source { type Item; }
pub trait Tag {}
impl<T, U> Tag for (T, U) where U: Source<Item = Vec<T>>, U::Item: 'static {} //~ E0310

pub fn needs<'a, T: 'a>() {}
pub fn spelt<'a, 'b: 'b, U: Source<Item = &'b u8>>() where U::Item: 'a { needs::<'a, &'b u8>() } //~ error
