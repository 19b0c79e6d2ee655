pub struct Pair { pub left: String, pub right: String }
pub struct Guard(pub String);
impl Drop for Guard { fn drop(&mut self) {} }

pub fn partly(pair: Pair) -> (String, String) {
    (pair.left, pair.right)
}

pub fn partly_then_wholly(pair: Pair) -> Pair {
    drop(pair.left);
    pair //~ E0382
}

pub fn restored(mut pair: Pair) -> Pair {
    drop(pair.left);
    pair.left = String::new();
    pair
}

pub fn in_a_loop(text: String) {
    loop {
        drop(text); //~ E0382
    }
}

pub fn on_one_path(flag: bool) -> u8 {
    let count;
    if flag { count = 1; }
    count //~ E0381
}

pub fn from_behind(pair: &Pair) -> String { pair.left } //~ E0507
pub fn from_a_slice(texts: Box<[String]>) -> String { texts[0] } //~ E0508
pub fn from_a_guard(guard: Guard) -> String { guard.0 } //~ E0509

pub union Bits { pub whole: u16, pub halves: [u8; 2] }

pub fn union_never_made() {
    let mut bits: Bits;
    bits.whole = 1; //~ E0381
}

pub fn union_made_again(mut bits: Bits) -> Bits {
    drop(bits);
    bits.whole = 1;
    bits
}
