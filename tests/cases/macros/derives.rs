// A derive bounds each type parameter, and asks the trait of each field.
use std::marker::PhantomData;

pub struct Plain;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct All<T>(PhantomData<T>, u8);

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Choice<T> {
    #[default]
    Nothing,
    Some { value: T },
}

#[derive(Debug, PartialEq)]
pub struct Tail<T: ?Sized>(u8, T);

#[derive(Clone)]
pub struct Next<I: Iterator>(I::Item);

#[derive(Clone)]
pub struct NotClone(
    Plain, //~ E0277
);

#[derive(PartialEq, Eq)]
pub struct NotEq {
    pub ratio: f32, //~ E0277
}

#[derive(PartialEq)]
pub struct NotComparable(
    Plain, //~ E0369
);

//? All<u8>: Copy + Ord + std::hash::Hash => yes
//? All<Plain>: Clone => no
//? Choice<Plain>: Default => yes
//? Tail<[u8]>: std::fmt::Debug => yes
//? Next<std::iter::Empty<Plain>>: Clone => no
