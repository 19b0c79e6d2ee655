pub trait Nest { type Out; }
impl<T> Nest for T where T: Nest { type Out = Vec<<T as Nest>::Out>; } //~ E0275

pub trait Echo { type Out; }
impl<T> Echo for T where T: Echo { type Out = <T as Echo>::Out; }

pub trait Family { type Of<V>; }
impl<T> Family for T where T: Family { type Of<V> = Vec<<T as Family>::Of<T>>; } //~ E0275
