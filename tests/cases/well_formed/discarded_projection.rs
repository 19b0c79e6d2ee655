// Lazy normalization never looks at the discarded argument, but it must still make sense.
pub trait Ignore<T> { type Out; }
impl<T> Ignore<T> for () { type Out = u8; }
pub trait Keep<T: ?Sized> { type Out; }
impl<T: ?Sized> Keep<T> for () { type Out = u8; }

pub struct Sensible(<() as Keep<<Vec<u8> as IntoIterator>::Item>>::Out);
pub struct Senseless(<() as Keep<<u8 as Iterator>::Item>>::Out); //~ E0277
