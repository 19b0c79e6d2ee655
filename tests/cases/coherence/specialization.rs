#![feature(specialization)]
pub trait Speak { fn open() {} fn closed() {} fn omitted() {} }
impl<T> Speak for T { default fn open() {} fn closed() {} }
impl Speak for u8 { fn open() {} }
impl Speak for u16 { fn closed() {} } //~ E0520
impl Speak for u32 { fn omitted() {} } //~ E0520

pub trait Inherit { fn required(); }
impl<T> Inherit for T { default fn required() {} }
impl Inherit for u8 {}

pub trait Crossing {}
impl<T: Copy> Crossing for T {}
impl<T: Default> Crossing for T {} //~ E0119
