//@ edition: 2021
// The impl's extra parameter is a fresh variable on each round, equal to the
// one before. The goal only ever depends on itself, so it does not hold.
pub trait Same { type It; }
impl<V> Same for V { type It = V; }

pub trait Sound {}
pub struct Claim<V>(V);
impl<V: Same<It = W>, W> Sound for Claim<V> where Claim<W>: Sound {}

pub struct Checked<S: Sound>(S);
pub struct Thesis(Checked<Claim<u8>>); //~ E0275
