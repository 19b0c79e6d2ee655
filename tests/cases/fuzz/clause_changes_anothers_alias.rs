// The first clause has no parameter, so it must hold on its own. But the second makes it `U: Sync`.
pub trait Source { type Item; }
impl Source for () { type Item = u8; }
pub trait Tag {}
impl<U> Tag for u8 where <() as Source>::Item: Sync, (): Source<Item = U> {} //~ E0277
