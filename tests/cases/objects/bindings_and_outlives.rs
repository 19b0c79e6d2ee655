// A `dyn` type outlives a region if the values of its bindings do.
pub struct Needs<'a, T: ?Sized + 'a>(&'a T);
pub trait Outlives<'a>: 'a {}

impl<'a, T> Outlives<'a> for &'a (dyn Iterator<Item = T> + 'a) {}
impl<'a, T> Outlives<'a> for Box<dyn Iterator<Item = T> + 'a> {} //~ E0309
impl Outlives<'static> for Vec<Box<dyn Iterator<Item = u8>>> {}
