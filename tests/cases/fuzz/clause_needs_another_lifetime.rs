// The second clause is normalized by the first, which holds only for `'static`.
pub trait Tag {}
pub trait Lend { type Item<'a>; }

pub fn shorter<'a, L>() where L: Lend<Item<'static> = u8>, L::Item<'a>: Tag {} //~ E0478
pub fn same<'a, L>() where L: Lend<Item<'a> = u8>, L::Item<'a>: Tag {}
impl Tag for u8 {}
