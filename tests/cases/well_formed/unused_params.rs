use std::marker::PhantomData;
pub struct Unused<'a, T>; //~ E0392
pub struct Marked<'a, T>(PhantomData<&'a T>);
pub struct ByBinding<I: Iterator<Item = T>, T>(I);
pub struct ConstIsFree<const N: usize>;
pub struct Recursive<T>(Option<Box<Recursive<T>>>); //~ error
