pub struct Fits([u8; 3 - 2]);
pub struct Negative([u8; 2 - 3]); //~ E0080
