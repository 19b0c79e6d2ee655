//@ rustc: differs, it reaches its recursion limit looking for the struct's tail
pub trait Next { type Is: ?Sized; }
pub struct Chain<T: Next>(u8, T::Is);
pub trait Tag {}
impl<T: Next<Is = Chain<T>>> Tag for Chain<T> {}
