use std::fmt::Debug;

fn send(_: impl Send) {}

pub fn nested() -> impl Iterator<Item = impl Debug> { [1u8].into_iter() }
pub fn recursive(n: u8) -> impl Debug { if n == 0 { return recursive(1); } n }
pub fn shared() -> impl Sized { std::rc::Rc::new(1) }

pub fn leaks() { send(nested()); }
pub fn leaks_not() { send(shared()); } //~ E0277
pub fn stays_opaque() -> u8 { recursive(0) } //~ E0308
pub fn two_types(flag: bool) -> impl Debug { if flag { return 1u8; } 'a' } //~ E0308
pub fn unmet() -> impl Copy { String::new() } //~ E0277
pub fn contains_itself() -> impl Sized { (contains_itself(),) } //~ E0720
