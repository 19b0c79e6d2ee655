// An alias's value need not have the binders of the type that it is a subtype or supertype of.
pub trait Pick<U> { type Out; }
impl<T> Pick<T> for () { type Out = T; }

//? for<'a> fn(&'a u8) <: <() as Pick<fn(&'static u8)>>::Out => yes
//? <() as Pick<for<'a> fn(&'a u8)>>::Out <: fn(&'static u8) => yes
//? <() as Pick<fn(&'static u8)>>::Out <: for<'a> fn(&'a u8) => no
