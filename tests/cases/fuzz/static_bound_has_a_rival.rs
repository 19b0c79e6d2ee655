pub trait Accepts<U> {}

pub fn rivals<'a, T>() where T: Accepts<&'static u8>, T: Accepts<&'a u8> {} //~ E0283
pub fn distinct<'a, T>() where T: Accepts<&'static u8>, T: Accepts<&'a u16> {}
