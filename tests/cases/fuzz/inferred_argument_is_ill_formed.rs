// Under its binder, `Needs<&'b u8>` is not checked. It is once it has been inferred for `V`.
pub trait Lend { type Item<'a>; }
pub trait Tag {}
pub struct Needs<T: Tag>(T);

fn need<L: Lend<Item<'static> = V>, V: ?Sized>() {}
pub fn f<L: for<'b> Lend<Item<'b> = Needs<&'b u8>>>() { need::<L, _>() } //~ E0277

// The same for a trait's argument.
pub trait Takes<U> {}
fn take<T: Takes<U>, U>() {}
pub fn g<T: for<'b> Takes<Needs<&'b u8>>>() { take::<T, _>() } //~ E0277
