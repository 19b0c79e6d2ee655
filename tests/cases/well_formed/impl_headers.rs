pub struct NeedsCopy<T: Copy>(T);
pub trait Derived: Copy {}
impl Derived for u8 {}
impl Derived for String {} //~ E0277

pub trait Takes<T: Copy> {}
impl Takes<String> for u8 {} //~ E0277
impl<T> NeedsCopy<T> {} //~ E0277

pub trait Bytes: Iterator<Item = u8> {}
impl Bytes for std::str::Bytes<'_> {}
impl Bytes for std::str::Chars<'_> {} //~ E0271
