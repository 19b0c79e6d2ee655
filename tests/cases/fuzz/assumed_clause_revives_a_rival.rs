// The impls are disjoint, as no function pointer has `Never`. Inside the second, one is assumed to.
pub trait Never {}
pub trait Tag {}
pub struct Wrap<T>(T);
impl<T> Tag for T {}
impl<T> Tag for Wrap<T> where fn(T): Never {} //~ E0283
