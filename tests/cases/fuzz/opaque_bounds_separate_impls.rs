// In coherence an opaque type could be any type that meets its bounds.
#![feature(type_alias_impl_trait)]
pub trait Source { type Item; }
impl Source for u16 { type Item = u8; }
impl Source for u32 { type Item = u32; }

pub type Hidden = impl Source<Item = u8>;
#[define_opaque(Hidden)]
pub fn define() -> Hidden { 0u16 }

pub trait Tag {}
impl Tag for Hidden {}
impl Tag for u8 {}
impl Tag for u32 {}
impl Tag for str {}
impl Tag for u16 {} //~ E0119

// `u8` meets the bound by one impl, whatever becomes of the other. So `Out` is known, and tells them apart.
pub trait Mark {}
pub trait Takes<U> { type Out; }
pub type Marked = impl Mark;
#[define_opaque(Marked)]
pub fn marked() -> Marked { 0u8 }
impl Takes<u8> for Marked { type Out = u16; }
impl Mark for u8 {}
impl<U> Mark for U where U: Takes<U>, U: Takes<<U as Takes<U>>::Out> {}
