// Only this crate could make these impls overlap, and it does not.
pub struct Local;
pub trait Own {}

pub trait ByLocalType {}
impl<T: Copy> ByLocalType for T {}
impl ByLocalType for Local {}
impl ByLocalType for Box<Local> {}

pub trait ByLocalTrait {}
impl<T: Own> ByLocalTrait for T {}
impl ByLocalTrait for u8 {}
impl<T> ByLocalTrait for Vec<T> {}

pub trait BySize {}
impl<T> BySize for T {}
impl BySize for str {}

pub trait ByLength {}
impl ByLength for [u8; 1] {}
impl ByLength for [u8; 1 + 1] {}
