pub trait Object {}
impl Drop for dyn Object { fn drop(&mut self) {} } //~ E0120
