#[derive(Clone)]
pub struct Owns(String);
impl Copy for Owns {} //~ E0204

#[derive(Clone)]
pub struct Generic<T>(T);
impl<T: Copy> Copy for Generic<T> {}

#[derive(Clone)]
pub struct Dropped;
impl Drop for Dropped { fn drop(&mut self) {} }
impl Copy for Dropped {} //~ E0184

impl Copy for &'static mut Dropped {} //~ E0206
