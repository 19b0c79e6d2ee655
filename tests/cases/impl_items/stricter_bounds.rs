pub trait Tr {
    type Gat<T>;
    fn weaker<T: Copy>() {}
    fn stricter<T: Clone>() {}
    fn sized<T: ?Sized>() {}
    fn outlives<T>() {}
    fn implied<'a, T>(_: &'a T) where 'a: 'a {}
}
impl Tr for u8 {
    type Gat<T> = () where T: Copy; //~ E0276
    fn weaker<T: Clone>() {}
    fn stricter<T: Copy>() {} //~ E0276
    fn sized<T>() {} //~ E0276
    fn outlives<T: 'static>() {} //~ E0276
    fn implied<'a, T: 'a>(_: &'a T) where 'a: 'a {}
}
