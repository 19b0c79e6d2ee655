// The where-clause decides the unknown, and so hides the impl that would give the alias a value.
pub trait Source<U> { type Item; }
impl Source<u16> for () { type Item = u8; }
pub fn f<T>() where (): Source<T> {}

//@ in: f
//? <() as Source<_>>::Item: Copy => no
//? <() as Source<u16>>::Item: Copy => yes
