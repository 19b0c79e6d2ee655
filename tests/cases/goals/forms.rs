pub struct Page<T>(Vec<T>);
pub fn scope<I: Iterator<Item = u8>>() {}

//? Vec<u8>: IntoIterator<Item = u8> + Send => yes
//? Page<std::rc::Rc<u8>>: Send => no
//? u8: Copy, String: Copy => no
//? <Vec<u8> as IntoIterator>::Item == u8 => yes
//? <u8 as Iterator>::Item == <u8 as Iterator>::Item => no
//? for<'a> fn(&'a u8) <: fn(&'static u8) => yes
//? fn(&'static u8) <: for<'a> fn(&'a u8) => no
//? Vec<u8>: IntoIterator<Item = _> => yes: Vec<u8>: IntoIterator<Item = u8>
//? _: Copy => maybe: _: Copy
//? u8: Missing => error
//= <Vec<u8> as IntoIterator>::IntoIter => std::vec::IntoIter<u8>
//= <u8 as Iterator>::Item => no
//= [u8; 1 + 2] => [u8; 3]
//@ in: scope
//? I::Item: Copy => yes
//= Option<I::Item> => Option<u8>
