//@ extern: upstream
use upstream::{Foreign, Remote};
pub struct Local<T>(T);

impl<T> Remote for Local<T> {}
impl Remote for &Local<u8> {}
impl Remote for Box<Local<u8>> {}
impl<T> Remote<Local<u8>> for Foreign<T> {}
impl Remote for Foreign<Local<u8>> {} //~ E0117
impl Remote for (Local<u8>,) {} //~ E0117
impl<T> Remote<Local<char>> for T {} //~ E0210
impl<T> Remote<u16> for Box<T> {} //~ E0210
