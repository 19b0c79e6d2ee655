//@ rustc: verdict
//@ edition: 2021
// A variable must equal a projection that normalizes to a vector of that same
// variable, which no finite type does.
pub trait Grow { type To; }
impl<N> Grow for Option<N> { type To = Vec<N>; }

fn grow<N>(_: Option<N>) -> Option<<Option<N> as Grow>::To> { None }

pub fn settle() {
    let mut n = None;
    n = grow(n); //~ E0275
}
