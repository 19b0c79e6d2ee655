#![feature(negative_impls, auto_traits, marker_trait_attr)]
pub trait Both {}
impl Both for u8 {}
impl !Both for u8 {} //~ E0751

pub trait Never {}
impl<T> !Never for Vec<T> {}
impl !Never for Vec<u8> {} //~ E0119

#[marker]
pub trait Marker {}
impl<T: Copy> Marker for T {}
impl<T: Clone> Marker for T {}

pub trait Items { fn f() {} }
impl !Items for u8 { fn f() {} } //~ E0749
