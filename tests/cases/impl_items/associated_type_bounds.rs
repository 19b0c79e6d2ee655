#![feature(associated_type_defaults)]
pub trait Tr { type Out: Copy; type Items: Iterator<Item = Self::Out>; }
impl Tr for u8 { type Out = u8; type Items = std::vec::IntoIter<u8>; }
impl Tr for u16 {
    type Out = String; //~ E0277
    type Items = std::vec::IntoIter<u8>; //~ E0271
}
pub trait Plain { type Out; }
impl Plain for u8 { type Out = str; } //~ E0277
pub trait Defaults {
    type Good: Copy = u8;
    type Bad: Copy = String; //~ E0277
}
