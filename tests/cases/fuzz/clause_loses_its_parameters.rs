pub trait Endless {}
impl<T: Endless> Endless for T {}
pub trait Source { type Item; }

pub fn f<T: Source<Item = u16>>() where T::Item: Endless {} //~ E0275
