pub struct NeedsCopy<T: Copy>(T);
pub trait Object {}

pub fn input(_: NeedsCopy<String>) {} //~ E0277
pub fn output<T>() -> Option<NeedsCopy<T>> { loop {} } //~ E0277
pub fn pointer(_: fn(NeedsCopy<String>)) {} //~ E0277
pub fn unsized_input(_: str) {} //~ E0277
pub trait WithoutBody { fn by_value(self) -> Self; }
pub trait WithBody { fn by_value(self) {} } //~ E0277
pub static SHARED: std::cell::Cell<u8> = std::cell::Cell::new(0); //~ E0277
pub static mut EXCLUSIVE: Option<*const u8> = None;
pub type Unchecked = NeedsCopy<String>;
