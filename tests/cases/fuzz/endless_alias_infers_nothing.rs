// The alias would be `()`, which is not `Never`. But its impl never ends, so that is not used.
//@ rustc: verdict
pub trait Source { type Item; }
impl<T: Source> Source for T { type Item = (); }
pub trait Never {}
pub struct Local;

pub trait Tag {}
impl<T: Source> Tag for T where T::Item: Never {}
impl Tag for Local {} //~ E0119
