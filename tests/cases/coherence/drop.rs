pub struct Same<'a, T: Copy>(&'a T);
impl<'a, T: Copy + Clone + 'a> Drop for Same<'a, T> { fn drop(&mut self) {} }

pub struct Concrete<T>(T);
impl Drop for Concrete<u8> { fn drop(&mut self) {} } //~ E0366

pub struct Twice<T, U>(T, U);
impl<T> Drop for Twice<T, T> { fn drop(&mut self) {} } //~ E0366

pub struct Bounded<T>(T);
impl<T: Copy> Drop for Bounded<T> { fn drop(&mut self) {} } //~ E0367

pub struct Regions<'a, 'b>(&'a u8, &'b u8);
impl<'a: 'b, 'b> Drop for Regions<'a, 'b> { fn drop(&mut self) {} } //~ E0367
