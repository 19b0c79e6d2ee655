pub trait Tag {}
impl Tag for (u8, u8) {}
impl<T> Tag for (u8, T) {} //~ E0119
impl Tag for (u8, char) {}
