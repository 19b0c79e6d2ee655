// A default with no parameters in it must meet the bounds that are on it alone.
pub struct NeedsCopy<T: Copy>(T);
pub struct Meets<T: Copy = u8>(T);
pub struct Breaks<T: Copy = String>(T); //~ E0277
pub struct IllFormed<T = NeedsCopy<String>>(T); //~ E0277
pub struct Unsized<T = str>(Box<T>); //~ E0277
pub struct Dependent<T, U: Copy = Vec<T>>(T, U);
pub struct TwoParams<T: From<U> = u8, U = String>(T, U);
