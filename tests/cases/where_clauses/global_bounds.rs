// A bound that mentions no parameter must hold, unless it is under a `for<..>`.
pub fn holds() where u8: Copy {}
pub fn fails() where String: Copy {} //~ E0277
pub fn exempt() where for<'a> String: Copy {}
pub struct Binding where Vec<u8>: IntoIterator<Item = char>; //~ E0271
pub fn generic<T>() where Vec<T>: Copy {}
