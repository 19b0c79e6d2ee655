// `T` occurs in its own value, but only inside an alias that drops it.
pub trait View<T> { type Of<'a>; }
impl<T> View<T> for u8 { type Of<'a> = &'a u8; }

fn reader<T>(_: &Vec<*mut T>) -> for<'a> fn(<u8 as View<T>>::Of<'a>) { |_| () }

pub fn knot() {
    let mut readers = Vec::new();
    let mut first = reader(&readers);
    readers.push(&raw mut first);
}
