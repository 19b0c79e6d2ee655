pub trait Echo { type Out; }
impl<T: Echo> Echo for T { type Out = T; }

pub trait Into<U> {}
impl<T: Echo> Into<T::Out> for T where u8: Into<T> {}
impl<U> Into<U> for fn() {}

//? fn(): Into<u8> => yes

// An impl that names `'static` holds only on a condition, so its endless rival still counts.
pub trait Lend { type Item<'a>; }
pub trait Takes<U> {}
impl<U: Lend> Takes<U::Item<'static>> for U where fn(U): Takes<u8> {} //~ E0275
impl<T: Lend + Takes<u8>, U> Takes<U> for T {}
