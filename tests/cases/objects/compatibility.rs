//@ snapshot
pub trait Plain { fn method(&self); fn exempt<T>(&self) where Self: Sized; }
pub trait Generic { fn method<T>(&self, _: T); }
pub trait Returns { fn method(&self) -> Self; }
pub trait Constant { const N: u8; }

pub struct A(Box<dyn Plain>);
pub struct B(Box<dyn Generic>); //~ E0038
pub struct C(Box<dyn Returns>); //~ E0038
pub struct D(Box<dyn Constant>); //~ E0038
pub struct E(Box<dyn Clone>); //~ E0038
