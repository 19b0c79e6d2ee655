pub trait Base {}
pub trait Derived<T>: Base {}
impl Base for u16 {}

pub fn unmet<T>() where u8: Derived<T> {} //~ E0277
pub fn met<T>() where u16: Derived<T> {}
