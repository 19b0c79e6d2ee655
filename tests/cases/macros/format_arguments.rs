// Each use of a format argument asks for its own trait, and only borrows.
pub struct Plain;

pub fn traits(text: String) {
    println!("{}", Plain); //~ E0277
    println!("{:x}", text); //~ E0277
    println!("{text} {text:?}");
    drop(text);
}

pub fn comparison() {
    assert_eq!(1u8, "one"); //~ E0308
}

pub fn moved(text: String) {
    drop(text);
    println!("{text}"); //~ E0382
}
