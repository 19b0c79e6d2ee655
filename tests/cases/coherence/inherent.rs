pub struct Local<T>(T);
pub trait Object {}

impl Local<u8> { fn same() {} }
impl Local<char> { fn same() {} fn shared() {} } //~ E0592
impl<T> Local<T> { fn shared() {} }
impl Local<u16> {
    fn twice() {}
    fn twice() {} //~ E0592
}
impl dyn Object { fn on_object() {} }
