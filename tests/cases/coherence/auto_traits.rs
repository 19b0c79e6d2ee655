#![feature(negative_impls, auto_traits)]
pub struct Local<T>(T);
pub trait Object {}
pub auto trait Own {}

unsafe impl Send for Local<u8> {}
unsafe impl Sync for &'static Local<u8> {} //~ E0321
impl !Own for u8 {}
impl Own for dyn Object {} //~ E0321
impl !Unpin for Local<u8> {} //~ E0366
impl<T: Copy> !std::panic::UnwindSafe for Local<T> {} //~ E0367
