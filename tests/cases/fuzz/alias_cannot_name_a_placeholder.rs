// The alias is outside the binder, so no value of it has the bound lifetime.
pub trait Source { type Item; }

//? for<'a> fn(&'a u8) == fn(<_ as Source>::Item) => no

// That does not tell two impls apart.
pub trait Accepts<U> {}
impl<T: Source> Accepts<T::Item> for Vec<T> {}
pub trait Tag {}
impl<T> Tag for T where T: for<'a> Accepts<&'a u8> {}
impl<T> Tag for Vec<Box<T>> {} //~ E0119
