//@ snapshot
pub struct Sorted<T: Ord>(T);
pub struct Prices(Sorted<Option<(u8, f32)>>); //~ E0277

//? fn(u8): Ord => yes
