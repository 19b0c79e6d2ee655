pub trait Tr {
    type Out;
    const N: u8;
    fn input(_: u8) {}
    fn output() -> Option<Self::Out> { None }
    fn normalized(_: Self::Out) {}
    fn safe() {}
    unsafe fn risky() {}
    fn more_general<'a>(_: &'a u8, _: &'a u8) {}
    fn less_general(_: &u8) {}
}
impl Tr for u8 {
    type Out = char;
    const N: u16 = 0; //~ E0326
    fn input(_: u16) {} //~ E0053
    fn output() -> Option<u8> { None } //~ E0053
    fn normalized(_: char) {}
    unsafe fn safe() {} //~ E0053
    fn risky() {} //~ E0053
    fn more_general(_: &u8, _: &u8) {}
    fn less_general(_: &'static u8) {} //~ E0308
}
