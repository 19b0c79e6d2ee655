#![feature(coerce_unsized, unsize)]
use std::marker::{PhantomData, Unsize};
use std::ops::CoerceUnsized;

pub struct Pointer<T: ?Sized>(*const T, PhantomData<T>, u8);
impl<T: ?Sized + Unsize<U>, U: ?Sized> CoerceUnsized<Pointer<U>> for Pointer<T> {}

pub struct Unbounded<T: ?Sized>(*const T);
impl<T: ?Sized, U: ?Sized> CoerceUnsized<Unbounded<U>> for Unbounded<T> {} //~ E0277

pub struct NoField<T: ?Sized>(PhantomData<T>);
impl<T: ?Sized, U: ?Sized> CoerceUnsized<NoField<U>> for NoField<T> {} //~ E0374

pub struct TwoFields<T: ?Sized>(*const T, *mut T);
impl<T: ?Sized + Unsize<U>, U: ?Sized> CoerceUnsized<TwoFields<U>> for TwoFields<T> {} //~ E0375

pub struct Other;
impl CoerceUnsized<Pointer<u8>> for Other {} //~ E0377
