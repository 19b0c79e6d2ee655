//@ snapshot
pub trait Tr {}
impl<T> Tr for T where Vec<T>: Tr {}
pub struct Needs<T: Tr>(T);
pub struct Start(Needs<u8>); //~ E0275
