pub trait Sink { type Item; fn send(&self, item: Self::Item); }
pub struct Job<F>(F);
impl Sink for () { type Item = Job<Box<dyn Fn(u8)>>; fn send(&self, _: Self::Item) {} }

pub fn submit() { ().send(Job(Box::new(|_| ()))) }
