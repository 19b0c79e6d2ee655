// `T::Item` has two values, so it is ambiguous. Lazily, the header matches without asking.
pub trait Source { type Item; }
pub trait Tag {}
pub struct Pair<T: ?Sized, U: ?Sized>(fn(&T, &U));
impl<T: Source> Tag for Pair<Vec<T>, T::Item> {}
pub fn f<T: Source<Item = u8> + Source<Item = T>>() {}

//@ in: f
//? Pair<Vec<T>, T::Item>: Tag => lazy: yes; eager: maybe
