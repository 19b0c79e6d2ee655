// A macro's own locals and labels are apart from those of its caller.
macro_rules! shadow {
    ($value:expr) => {{
        let x = "text";
        let _: &str = x;
        $value
    }};
}

pub fn apart() -> u8 {
    let x = 1u8;
    macro_rules! earlier {
        () => {
            x
        };
    }
    let x = shadow!(x) == 0;
    if x { earlier!() } else { 0 }
}
