// The stand-ins for the standard macros give the types that the real ones do.
use std::cell::Cell;
use std::fmt::Write;
use std::pin::{Pin, pin};

thread_local! {
    static COUNT: Cell<u8> = const { Cell::new(0) };
    pub static NAME: String = String::new()
}

pub fn types(out: &mut String, width: usize, value: Option<u8>) -> std::fmt::Result {
    let _: Vec<Box<dyn Send>> = vec![Box::new(1), Box::new("two")];
    let _: Vec<u8> = vec![0; 3];
    let _: String = format!("{2:?} {2:width$?} {named:x} {:.*}", 2, 1.5, value, named = 3).clone();
    let _: (bool, u32, &str) = (matches!(value, Some(1 | 2) if width > 0), line!(), concat!("a", 1, stringify!(b)));
    let _: Option<&str> = option_env!("LAZULI_UNSET");
    let pinned: Pin<&mut u8> = pin!(0);
    let _: *const usize = std::ptr::addr_of!(width);
    let _: u8 = COUNT.with(Cell::get) + dbg!(*pinned);
    assert_eq!(value, None, "with {width}");
    debug_assert!(cfg!(unix), concat!("{}", "!"), width);
    let _: u8 = match value {
        Some(0) => unreachable!("{width}"),
        Some(_) => todo!(),
        None => panic!("{}", width),
    };
    writeln!(out, "{width}")
}
