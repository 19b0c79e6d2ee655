pub trait Lends { type Item<'a> where Self: 'a; fn next(&mut self) -> Self::Item<'_>; }
pub trait Forgets {
    type Item<'a>; //~ error
    fn next(&mut self) -> Self::Item<'_>;
}
pub trait NotAlways {
    type Item<'a>;
    fn next(&mut self) -> Self::Item<'_>;
    fn fresh<'a>() -> Self::Item<'a>;
}
