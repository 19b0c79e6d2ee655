pub trait Echo { type Out; }
impl<T: Echo> Echo for T { type Out = T; }

pub trait Into<U> {}
impl<T: Echo> Into<T::Out> for T where u8: Into<T> {}
impl<U> Into<U> for fn() {}

//? fn(): Into<u8> => yes
