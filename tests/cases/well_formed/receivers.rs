use std::pin::Pin;
use std::rc::Rc;
pub struct Own;
pub struct Smart(Own);
impl std::ops::Deref for Smart { type Target = Own; fn deref(&self) -> &Own { &self.0 } }

impl Own {
    pub fn nested(self: Pin<&mut Rc<Box<Self>>>) {}
    pub fn unrelated(self: u8) {} //~ E0307
    pub fn container(self: Option<Self>) {} //~ E0307
    pub fn own_pointer(self: Smart) {} //~ E0658
    pub fn generic<P: std::ops::Deref<Target = Own>>(self: P) {} //~ E0801
}
