// The types and traits in a where-clause must meet their own bounds.
pub struct NeedsCopy<T: Copy>(T);
pub trait Takes<T: Copy> {}

pub fn assumed<T: Copy, U: Takes<T>>() where NeedsCopy<T>: Sized {}
pub fn in_subject<T>() where NeedsCopy<T>: Sized {} //~ E0277
pub fn in_argument<T, U: Takes<T>>() {} //~ E0277
pub fn in_binding<T, I: Iterator<Item = NeedsCopy<T>>>() {} //~ E0277
pub fn in_outlives<'a, T>() where NeedsCopy<T>: 'a {} //~ E0277
pub trait InSupertrait<T>: Takes<T> {} //~ E0277
pub fn under_binder<T>() where for<'a> NeedsCopy<&'a mut T>: Sized {}
