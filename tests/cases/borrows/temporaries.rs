use std::pin::{Pin, pin};

pub struct Watch<'a>(pub &'a u8);
impl Drop for Watch<'_> { fn drop(&mut self) {} }

pub fn extended() -> usize {
    let text = &String::new();
    text.len()
}

pub fn not_extended() -> usize {
    let text = String::new().as_str(); //~ E0716
    text.len()
}

pub fn promoted() -> &'static u8 { &(1 + 2) }
pub fn local() -> &'static u8 { let byte = 1; &byte } //~ E0515

pub fn dropped_last() {
    let watch;
    let byte = 1;
    watch = Watch(&byte); //~ E0597
}

pub fn may_dangle() {
    let mut views = Vec::new();
    let byte = 1;
    views.push(&byte);
}

pub fn pinned() -> u8 {
    let byte: Pin<&mut u8> = pin!(1);
    *byte
}

pub fn pinned_in_a_block() -> u8 {
    let byte = {
        let inner = pin!(1); //~ E0716
        inner
    };
    *byte
}
