// `Field<T>` is `Sync` for a parameter `T`, but not for a type whose bounds hide the blanket impl.
pub trait Source { type Item; }
impl<T: ?Sized> Source for T { type Item = u8; }
pub struct Field<T: ?Sized>(<T as Source>::Item, fn(&T));

pub fn hidden() -> impl Source {}
pub fn field_of<T>(_: T) -> Field<T> { loop {} }
pub fn needs_sync<T: Sync>(_: T) {}
pub fn opaque() { needs_sync(field_of(hidden())) } //~ E0277

//? Field<u16>: Sync => yes
//? Field<dyn Source<Item = *const u8>>: Sync => no
