//@ snapshot
pub trait Tr<'a, 'b> { type Out; }
pub struct Ordered<'a: 'b, 'b>(&'a u8, &'b u8);
pub struct Forever<T: 'static>(T);

impl<'a, 'b, T> Tr<'a, 'b> for &'a T { type Out = &'a T; }
impl<'a, 'b, T> Tr<'a, 'b> for Vec<T> { type Out = &'a T; } //~ E0309
impl<'a, 'b> Tr<'a, 'b> for u8 { type Out = &'a &'b u8; } //~ E0491
impl<'a, 'b> Tr<'a, 'b> for u16 { type Out = Ordered<'a, 'b>; } //~ E0478
impl<'a, 'b> Tr<'a, 'b> for u32 { type Out = Forever<&'a u8>; } //~ E0477
pub struct Inferred<'a, 'b, T>(&'a T, Ordered<'a, 'b>);
pub struct StaticIsNotInferred<T>(Forever<T>); //~ E0310
