// The outer alias's self type is not known, so no impl may be chosen for it, not even a blanket one.
pub trait Any { type Byte; }
pub trait Source<U> { type Item; }
impl<T> Any for T { type Byte = u8; }

//? for<'b> <<_ as Source<&'b u8>>::Item as Any>::Byte: Iterator => maybe: for<'a> <<_ as Source<&'a u8>>::Item as Any>::Byte: Iterator
