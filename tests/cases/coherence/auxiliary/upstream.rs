pub trait Remote<T = ()> {}
pub struct Foreign<T>(pub T);
