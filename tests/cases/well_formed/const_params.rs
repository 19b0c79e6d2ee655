pub struct Allowed<const N: u8, const B: bool, const C: char>;
pub struct Float<const X: f32>; //~ error
pub struct Length<const N: u8>([u8; N]); //~ error
