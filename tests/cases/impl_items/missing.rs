pub trait Tr { type Out; const N: u8; const D: u8 = 0; fn required(); fn provided() {} }
impl Tr for u8 { type Out = (); const N: u8 = 0; fn required() {} }
impl Tr for u16 { type Out = (); } //~ E0046

pub trait OnlySized { fn sized(self) where Self: Sized; }
impl OnlySized for str {}
impl OnlySized for u8 {} //~ E0046
