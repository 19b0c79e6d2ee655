pub trait Source: std::ops::Index<usize> {
    fn plain(&self) -> impl Sized { 1u8 }
    fn items(&self) -> Option<impl Iterator<Item = &Self::Output>> { Some((0..1).map(|at| &self[at])) }
    fn nested() -> impl std::ops::Deref<Target = impl Sized> { &() }
    async fn later(&self, byte: &u8) -> u8 { *byte }
    fn moved(text: String) -> impl Sized { (text, text) } //~ E0382
    fn longer<'a>(byte: &'a u8) -> impl Iterator<Item = &'static u8> { [byte].into_iter() } //~ error
}
