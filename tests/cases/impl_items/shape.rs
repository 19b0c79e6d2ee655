pub trait Tr {
    fn takes_self(&self) {}
    fn no_self() {}
    fn generic<T>() {}
    fn kind<T>() {}
    fn inputs(_: u8) {}
    fn synthetic(_: impl Copy) {}
    fn late<'a>(_: &'a u8) {}
}
impl Tr for u8 {
    fn takes_self() {} //~ E0186
    fn no_self(&self) {} //~ E0185
    fn generic() {} //~ E0049
    fn kind<const N: usize>() {} //~ E0053
    fn inputs() {} //~ E0050
    fn synthetic<T: Copy>(_: T) {} //~ E0643
    fn late<'a: 'a>(_: &'a u8) {} //~ E0195
}
