pub trait Forever {}
impl<T: 'static> Forever for T {}

pub trait Tag {}
impl<T> Tag for T where for<'b> &'b T: Forever {}
impl Tag for u8 {} //~ E0119
