pub fn by_field(mut pair: (String, String)) {
    let mut grow = || pair.0.push('a');
    pair.1.clear();
    grow();
}

pub fn rivals(mut count: u8) {
    let mut raise = || count += 1;
    let read = || count; //~ E0502
    raise();
    read();
}

pub fn escapes(count: u8) -> impl Fn() -> u8 {
    || count //~ E0373
}

pub fn owns(count: u8) -> impl Fn() -> u8 {
    move || count
}

pub fn called_twice(text: String) {
    let consume = || drop(text);
    consume();
    consume(); //~ E0382
}
