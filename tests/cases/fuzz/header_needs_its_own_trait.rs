// To normalize the last header asks whether that impl applies. Its alias is `()` either way.
pub trait Source { type Item; }
pub struct Left<T>(T);
pub struct Right<T>(T);

impl Source for Right<u8> { type Item = (); }
impl Source for Left<<Right<u8> as Source>::Item> { type Item = (); }
impl Source for Right<<Left<<Right<u8> as Source>::Item> as Source>::Item> { type Item = u8; }
