pub trait Super: Copy {}
pub trait Other<T> where T: Copy {}
pub trait Assoc: Iterator<Item: Copy> {}
pub struct NeedsCopy<T: Copy>(T);

pub struct BySupertrait<T: Super>(NeedsCopy<T>);
pub struct ByAssociatedBound<T: Assoc>(NeedsCopy<T::Item>);
pub struct NotByOtherClause<T, U: Other<T>>(NeedsCopy<T>, U); //~ E0277

//? for<T: Super> T: Clone => yes
//? for<T: Assoc> T::Item: Clone => yes
//? for<T: Clone> T: Copy => no
