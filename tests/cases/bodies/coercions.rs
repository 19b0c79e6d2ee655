use std::cell::RefCell;
use std::fmt::Debug;
use std::rc::Rc;

pub trait Animal: Debug {}
#[derive(Debug)]
pub struct Cat;
impl Animal for Cat {}
pub struct Stone;

fn one(_: u8) {}
fn two(_: u8) {}

pub fn derefs(text: &mut Box<String>) -> &str {
    text
}

pub fn unsizing(flag: bool) {
    let _: &[u8] = &[1, 2];
    let _: Option<Box<dyn Animal>> = Some(Box::new(Cat));
    let _: Rc<RefCell<dyn Debug>> = Rc::new(RefCell::new(1));
    let _: *const dyn Debug = &mut 1.0;
    let _: [&dyn Debug; 2] = [&1, &"one"];
    let _: Box<dyn Debug> = if flag { Box::new(1) } else { Box::new(Cat) };
}

pub fn upcast(animal: &dyn Animal) -> &dyn Debug {
    animal
}

pub fn functions(choice: u8) {
    let picked = match choice {
        0 => one,
        1 => two,
        2 => |_| (),
        _ => return,
    };
    let _: unsafe fn(u8) = picked;
}

pub fn missing_bound() -> &'static dyn Animal {
    &Stone //~ E0277
}

pub fn capturing(n: u8) -> fn() -> u8 {
    move || n //~ E0308
}

pub fn gains_mutability(n: &u8) -> &mut u8 {
    n //~ E0308
}

pub fn branches(flag: bool) {
    let _ = if flag { 1u8 } else { "one" }; //~ E0308
    let _: u8 = if flag { 1 }; //~ E0317
}
