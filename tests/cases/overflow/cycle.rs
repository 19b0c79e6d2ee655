//@ snapshot
pub trait Chicken {}
pub trait Egg {}
pub struct Hen<T>(T);
impl<T> Chicken for Hen<T> where Hen<T>: Egg {}
impl<T> Egg for Hen<T> where Hen<T>: Chicken {}
pub struct Farm<T: Chicken>(T);
pub struct Mine(Farm<Hen<u8>>); //~ E0275
