pub struct Needs<'a, T: 'a>(&'a T);
pub trait Lasting: 'static {}

pub fn by_signature<'a, T>(_: &'a T) where Needs<'a, T>: Sized {}
pub fn not_by_clause<'a, T>() where Needs<'a, T>: Sized {} //~ E0309
impl<T: 'static> Lasting for Vec<T> {}
impl<T> Lasting for Option<T> {} //~ E0310

//? for<'a, T> &'a T: 'a => no
//? for<'a, T: 'a> Vec<T>: 'a => yes
//? for<'a> &'a u8: Lasting => no
