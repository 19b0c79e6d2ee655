pub fn again(count: u8) -> u8 {
    count = 2; //~ E0384
    count
}

pub fn late(flag: bool) -> u8 {
    let count;
    if flag { count = 1 } else { count = 2 }
    count
}

pub fn through_shared(pair: &(u8, u8)) { pair.0 = 1; } //~ E0594
pub fn lent(bytes: Vec<u8>) { bytes.push(1); } //~ E0596
pub fn through_unique(bytes: &mut Vec<u8>) { bytes.push(1); }
