//@ snapshot
pub trait Plain {}
impl Plain for Vec<u8> {}
impl Plain for Vec<char> {}
impl<T> Plain for (T, u8) {}
impl<T> Plain for (char, T) {} //~ E0119

pub trait Upstream {}
impl<T: Iterator> Upstream for T {}
impl Upstream for u8 {} //~ E0119

pub trait Marker<T> {}
pub trait Downstream<T> {}
impl<T, U: Marker<T>> Downstream<T> for U {}
impl<T> Downstream<T> for u8 {} //~ E0119

pub struct Local;
impl<T> From<T> for Local { fn from(_: T) -> Local { Local } } //~ E0119
