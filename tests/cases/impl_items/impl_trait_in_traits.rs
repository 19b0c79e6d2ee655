pub trait Source {
    fn bytes(&self) -> impl Iterator<Item = u8>;
    fn nested(&self) -> impl Iterator<Item = impl Copy>;
    async fn next(&mut self) -> u8;
}
impl Source for Vec<u8> {
    fn bytes(&self) -> impl Iterator<Item = u8> { self.iter().copied() }
    fn nested(&self) -> std::slice::Iter<'_, u8> { self.iter() }
    async fn next(&mut self) -> u8 { 0 }
}
impl Source for String {
    fn bytes(&self) -> u8 { 0 } //~ E0277
    fn nested(&self) -> std::iter::Empty<String> { std::iter::empty() } //~ E0277
    async fn next(&mut self) -> char { 'a' } //~ E0271
}
