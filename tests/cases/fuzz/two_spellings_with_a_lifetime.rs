//@ rustc: differs, it takes the two spellings for rivals (E0283)
pub trait Same { type Out; }
impl<T> Same for T { type Out = T; }
pub trait Tag {}
pub trait Mark {}

impl<'a> Mark for u8 where &'a u8: Tag, <&'a u8 as Same>::Out: Tag {}
