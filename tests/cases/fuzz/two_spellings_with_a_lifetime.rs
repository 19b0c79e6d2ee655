//@ rustc: differs, both solvers take the two spellings for rivals (E0283)
pub trait Same { type Out; }
impl<T> Same for T { type Out = T; }
pub trait Tag<U> { type Of<'b>; }
pub trait Mark {}

impl<'a, T> Mark for T
where
    for<'b> (T, &'b u8): Tag<&'a u8, Of<'b> = T>,
    for<'b> (T, &'b u8): Tag<<&'a u8 as Same>::Out, Of<'b> = T>,
{
}
