pub trait Accepts<U> {}
pub trait Reads<'a>: Accepts<&'a u8> {}
pub trait Id { type Out; }
impl<T> Id for T { type Out = T; }

pub fn rivals<'a, T>() where T: Accepts<&'static u8>, T: Accepts<&'a u8> {} //~ E0283
pub fn implied_rival<'a, T: Accepts<&'static u8> + Reads<'a>>() {} //~ E0283
pub fn implied_bound<'a, T: Reads<'static> + Accepts<&'a u8>>() {} //~ E0283
pub fn spelt_apart<'a, T: Reads<'a>>() where <T as Id>::Out: Reads<'static> {} //~ E0283
pub fn no_type_parameter<'a>() where &'static u8: Copy, &'a u8: Copy {} //~ E0283

pub struct Holder<'a, T>(&'a T);
impl<'a, T: Reads<'a>> Holder<'a, T> { pub fn inherited_rival() where T: Reads<'static> {} } //~ E0283

pub fn distinct<'a, T>() where T: Accepts<&'static u8>, T: Accepts<&'a u16> {}
pub fn has_an_impl() where &'static str: Into<String> {}
