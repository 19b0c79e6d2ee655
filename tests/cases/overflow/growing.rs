//@ snapshot
pub trait Tr {}
impl<T> Tr for T where Vec<T>: Tr {} //~ E0275
