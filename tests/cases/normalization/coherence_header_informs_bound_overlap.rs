//@ edition: 2021
// Relating the headers fixes `V = u64` only through a projection. `u64: Wide`
// holds, so the impls overlap.
pub trait Lane { type Elem; }
pub struct Mask;
impl Lane for Mask { type Elem = u64; }

pub trait Wide {}
impl Wide for u64 {}

pub trait Load<V> {}
impl<L: Lane> Load<L::Elem> for L {}
impl<V: Wide> Load<V> for Mask {} //~ E0119
