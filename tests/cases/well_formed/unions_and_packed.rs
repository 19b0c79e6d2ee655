use std::mem::ManuallyDrop;
pub union Allowed<'a> { a: u8, b: ManuallyDrop<String>, c: &'a mut u8, d: (ManuallyDrop<String>, u8) }
pub union Owns { a: String } //~ E0740

#[repr(packed)]
pub struct Bytes(u8, [u8]);
#[repr(packed)]
pub struct Strings(u8, [String]); //~ E0277
