#[derive(Clone, Copy)]
pub enum Level { Low }
pub struct Point { pub x: u8, pub y: u8 }

pub fn fine(a: &u8, text: String, bytes: &[u8; 2]) -> Option<usize> {
    let mut sum = a + 1;
    sum <<= 1u64;
    let _ = (text + "!" == "hi!", -1.5 * 2.0, !true & false, bytes[..1].len());
    let _ = (Level::Low as u8 as char, bytes as *const u8 as usize, a as *const _ as *const i8);
    for byte in bytes {
        sum += byte.checked_add(1)?;
    }
    Some(sum.into())
}

pub fn mixed() { let _ = 1u8 + 1.0; } //~ E0277
pub fn no_operator(p: Point) { let _ = p * 2; } //~ E0369
pub fn no_assignment(mut p: Point) { p += 1; } //~ E0368
pub fn unsigned(n: u8) { let _ = -n; } //~ E0600
pub fn not_a_place() { 1 = 2; } //~ E0070
pub fn no_deref(n: u8) { *n; } //~ E0614
pub fn no_index(n: u8) { n[0]; } //~ E0608
pub fn no_call(n: u8) { n(); } //~ E0618
pub fn to_bool() { let _ = 1 as bool; } //~ E0054
pub fn to_char() { let _ = 1u32 as char; } //~ E0604
pub fn to_struct() { let _ = 1 as Point; } //~ E0605
pub fn to_wide(p: *const u8) { let _ = p as *const [u8]; } //~ E0607
pub fn missing() { let _ = Point { x: 1 }; } //~ E0063
pub fn extra() { let _ = Point { x: 1, y: 2, z: 3 }; } //~ E0560
pub fn not_copy() { let _ = [String::new(); 2]; } //~ E0277
pub fn raw(p: *const u8) -> u8 { *p } //~ E0133
pub fn bare_return() -> u8 { return; } //~ E0069
