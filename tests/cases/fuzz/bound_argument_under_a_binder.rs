pub trait Tag {}
pub trait Source { type Item; }
pub struct Needs<T: Tag, U>(T, U);

pub fn subject<T>() where for<'b> Needs<T, &'b u8>: Source<Item = u8> {}
pub fn value<T, F: for<'b> Fn(&'b u8) -> Needs<T, &'b u8>>() {} //~ E0277
pub fn pointer<T>(_: for<'b> fn(Needs<T, &'b u8>)) {} //~ E0277

// A trait with `Self` in its bounds has no `dyn` type, even where nothing else is checked.
pub trait Compares: PartialEq<Self> + Source {}
pub fn object() where for<'b> dyn Compares<Item = &'b u8>: Source<Item = u8> {} //~ E0038
