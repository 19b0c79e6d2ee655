//@ rustc: verdict
// The binding is the only candidate for `Item<'b>`, and it holds for `'static` alone.
pub trait Lend { type Item<'a>; }
pub trait Tag {}
impl<L, V> Tag for L where L: Lend<Item<'static> = V>, for<'b> L::Item<'b>: Tag {} //~ error
