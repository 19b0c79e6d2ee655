pub struct Local;
pub trait Safe {}
pub unsafe trait Unsafe {}
unsafe impl Safe for Local {} //~ E0199
impl Unsafe for Local {} //~ E0200
unsafe impl Unsafe for u8 {}
impl Sized for Local {} //~ E0322

pub trait Base {}
pub trait Derived: Base {}
impl Base for dyn Derived {} //~ E0371
impl Safe for dyn Derived {}
