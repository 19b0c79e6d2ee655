fn read(pair: &(u8, u8)) -> (u8, u8) {
    *pair
}

pub fn main() {
    let mut pair = (1, 2);
    let mut other = read(&pair);
    *&mut pair.0 = 5;
    *&mut other.1 = 6;
    assert!(pair == (5, 2) && other == (1, 6));
}
