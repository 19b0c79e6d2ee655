//@ edition: 2021
// The object type binds `Item` to `char` while its supertrait clause normalizes
// to `u8`, so it cannot implement its own trait.
pub trait Bytes: Iterator<Item = <Vec<u8> as IntoIterator>::Item> {}

pub struct Reader<B: ?Sized + Bytes>(Box<B>);
pub struct Chars(Reader<dyn Bytes<Item = char>>); //~ E0271
