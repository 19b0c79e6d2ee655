pub trait A {}
impl A for <Vec<()> as IntoIterator>::Item {}
fn g<T: A>(_: T) {}

fn items<I: IntoIterator>(_: I) -> Option<Vec<I::Item>> { None }

pub fn at_the_argument() {
    g(
        1i32, //~ E0277
    );
}

pub fn nested_value() -> Option<Vec<u8>> { items([1u8]) }
pub fn nested_mismatch() -> Option<Vec<char>> { items([1u8]) } //~ E0308
pub fn one_mistake_one_error() -> Option<Vec<char>> { items(1u8) } //~ E0277
