pub trait Lend<'a> { type View; }
impl<'a> Lend<'a> for u8 { type View = &'a u8; }
pub fn lend<'a>(byte: &'a u8) -> <u8 as Lend<'a>>::View { byte }

pub fn behind_a_projection(mut byte: u8) -> u8 {
    let view = lend(&byte);
    byte = 2; //~ E0506
    *view + byte
}

pub fn annotated(byte: u8) {
    let _: &'static u8 = &byte; //~ E0597
}

pub fn boxed<T: Send>(value: T) -> Box<dyn Send> {
    Box::new(value) //~ E0310
}

pub fn implied<'a, 'b>(nested: &'a &'b u8) -> &'a u8 { *nested }

pub fn compared<'a, 'b: 'a>(left: *mut &'a u8, right: *mut &'b u8) -> bool {
    left == right //~ error
}

pub trait Limit { const MOST: u8; }
impl Limit for &'static str { const MOST: u8 = 9; }

pub fn range<'a>(byte: u8) -> bool {
    match byte {
        0..=<&'a str>::MOST => true, //~ error
        _ => false,
    }
}
