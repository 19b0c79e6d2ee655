// Nothing is known of a clause that cannot be normalized, so a goal that may need it is not `no`.
//@ rustc: verdict
pub trait Accepts<U> {}
pub trait Grow { type Out; }
impl<T> Grow for T where Vec<T>: Grow { type Out = u8; }

pub fn f<T: Accepts<<u8 as Grow>::Out>>() {} //~ E0275

//@ in: f
//? T: Accepts<u8> => maybe
//? T: Copy => no
