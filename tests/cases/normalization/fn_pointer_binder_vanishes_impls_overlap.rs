//@ edition: 2021
// The two impls are for one type: the binder of the second is unused once its
// argument is normalized.
pub trait Peel { type Core; }
impl<'a> Peel for &'a Marker { type Core = (); }
pub struct Marker;

pub trait Symbol {}
impl Symbol for fn(()) {}
impl Symbol for for<'a> fn(<&'a Marker as Peel>::Core) {} //~ E0119
