// A bound on an alias is found by the names of its lifetimes.
pub trait Lend { type Item<'a>; }
pub trait Lasts {}
impl<T: 'static> Lasts for T {}
pub struct Needs<T: Lasts>(T);

pub struct Same<'a, U: Lend>(Needs<U::Item<'a>>) where U::Item<'a>: 'static;
pub struct Equal<'a: 'b, 'b: 'a, U: Lend>(Needs<U::Item<'b>>, &'a u8) where U::Item<'a>: 'static; //~ E0310

pub fn needs<T: Lasts>() {}
pub fn body<'a: 'b, 'b: 'a, U: Lend>() where U::Item<'a>: 'static { needs::<U::Item<'b>>() } //~ E0310
