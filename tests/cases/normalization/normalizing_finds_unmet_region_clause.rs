//@ edition: 2021
// The normalized type is just `u8`, but the impl that normalizes it holds only
// for `'static`, which `'a` is not.
pub trait Intern { type Id; }
impl Intern for &'static str { type Id = u8; }

pub struct Symbol<'a>(&'a str, <&'a str as Intern>::Id); //~ E0478
