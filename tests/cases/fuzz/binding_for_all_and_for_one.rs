//@ rustc: differs, both solvers take the two bindings for rivals (E0284)
pub trait Lend { type Item<'a>; }
pub trait Tag {}
impl<L, V> Tag for L where L: Lend<Item<'static> = V>, L: for<'b> Lend<Item<'b> = V> {}

pub trait Always: for<'b> Lend<Item<'b> = u8> {}
pub trait Once: Lend<Item<'static> = u8> {}
pub fn inherited<L: Always + Once>() {}
