pub trait Nest { type Out; }
impl<T> Nest for T where T: Nest { type Out = Vec<<T as Nest>::Out>; } //~ E0275
