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
