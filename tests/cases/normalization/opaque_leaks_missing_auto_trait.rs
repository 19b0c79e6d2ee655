//@ edition: 2021
// The hidden type is a projection that normalizes to a raw pointer, so the
// opaque type is not `Send`.
pub trait Model { type Ptr; fn new() -> Self::Ptr; }
pub struct Local;
impl Model for Local {
    type Ptr = *const u8;
    fn new() -> *const u8 { &0 }
}

fn make<M: Model>() -> impl Sized { M::new() }
fn send<S: Send>(_: S) {}

pub fn run() {
    send(make::<Local>()); //~ E0277
}
