// Variance is inferred without normalizing, so a field's spelling matters.
pub trait Pick<U> { type Out; }
impl<T> Pick<T> for () { type Out = T; }
pub struct Plain<T>(T);
pub struct Picked<T>(<() as Pick<T>>::Out);

pub fn plain<'a>(it: Plain<&'static u8>) -> Plain<&'a u8> { it }
pub fn picked<'a>(it: Picked<&'static u8>) -> Picked<&'a u8> { it } //~ error
