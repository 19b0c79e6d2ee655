// The first clause is `U: Source<u8>`, which hides the impl. So the second is about a rigid alias.
pub trait Same { type Is; }
impl<T> Same for T { type Is = T; }
pub trait Source<K> { type Item; }
impl<T, K> Source<K> for T { type Item = u8; }
pub trait Marked {}

pub fn scope<U>() where U: Source<<u8 as Same>::Is>, <U as Source<u8>>::Item: Marked {}

//@ in: scope
//? u8: Marked => no
//? <U as Source<u8>>::Item: Marked => yes
