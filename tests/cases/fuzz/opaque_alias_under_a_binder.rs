// A struct's bounds are not checked under a binder, but those of an alias for an opaque type are.
//@ rustc: verdict
#![feature(type_alias_impl_trait)]
pub trait Lend { type Item<'a>: ?Sized; }
pub trait Tag {}

pub type Hidden<T> = impl Sized;
#[define_opaque(Hidden)]
pub fn define<T>() -> Hidden<T> {}

pub fn unmet<L: Lend>() where for<'b> Hidden<L::Item<'b>>: Tag {} //~ E0277
pub fn met<L: Lend>() where for<'b> Hidden<Box<L::Item<'b>>>: Tag {}
pub fn assumed<L: Lend>() where for<'b> Hidden<L::Item<'b>>: Tag, for<'b> L::Item<'b>: Sized {}
