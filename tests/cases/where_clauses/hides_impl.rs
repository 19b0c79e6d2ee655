//@ snapshot
// `T: Wrap` is true of every type, but assuming it hides what the impl says of `Out`.
pub trait Wrap { type Out; }
impl<T> Wrap for T { type Out = Option<T>; }
pub struct Holds<T: Wrap<Out = Option<T>>>(T);

pub struct WithoutBound<T>(Holds<T>);
pub struct WithBound<T: Wrap>(Holds<T>); //~ E0271
