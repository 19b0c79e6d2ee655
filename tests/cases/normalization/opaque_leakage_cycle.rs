//@ edition: 2021
// Each body needs the other's hidden type to prove `Send`, which neither opaque
// type declares: a cycle between the two inferences.
fn send<S: Send>(_: S) {}

pub fn even(n: u8) -> impl Copy { //~ E0391
    send(odd(n));
    true
}

pub fn odd(n: u8) -> impl Copy {
    send(even(n));
    false
}
