// `'b` would have to outlive the lifetime of the unknown, which is chosen outside its binder.
pub trait Pick<U> { type Out; }
impl<T> Pick<T> for () { type Out = T; }

//? for<'b> fn(fn(&'b u8) -> &'b u8) <: for<'b> fn(fn(_) -> &'b u8) => no
//? for<'b> fn(fn(&'b u8) -> &'b u8) <: for<'b> fn(<() as Pick<fn(_) -> &'b u8>>::Out) => no
//? fn(_) == for<'b> fn((_, &'b u8)) => no
//? fn(_) == for<'b> fn(<() as Pick<(_, &'b u8)>>::Out) => no

pub trait Source { type Item; }
//? for<'b> fn(&'b u8) == fn(<_ as Source>::Item) => no
//? for<'b> fn(<() as Pick<&'b u8>>::Out) == fn(<_ as Source>::Item) => maybe: for<'a> fn(<() as Pick<&'a u8>>::Out) == fn(<_ as Source>::Item)
