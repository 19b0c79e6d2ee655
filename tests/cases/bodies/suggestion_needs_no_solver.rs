//@ rustc: verdict
// The search for a trait to suggest meets `impl<T: Send> Ship for T`. To solve its bound would
// need the body of `second`, which needs that of `first`: a cycle, from a mere suggestion.
mod port {
    pub trait Ship { fn ship(&self) {} }
    impl<T: Send> Ship for T {}
}

fn send(_: impl Send) {}

pub fn first() -> impl Sized {
    second().ship(); //~ E0599
}

pub fn second() -> impl Sized {
    send(first());
}
