//@ edition: 2021
// The nested projection normalizes to `u8`, so its outlives clause says nothing
// about `V`.
pub trait Outer { type Mid: Inner; }
pub trait Inner { type Leaf; }
pub struct Shell<V>(V);
pub struct Kernel<V>(V);
impl<V> Outer for Shell<V> { type Mid = Kernel<V>; }
impl<V> Inner for Kernel<V> { type Leaf = u8; }

pub trait Lives<'a> { type Proof: 'a; }
impl<'a, V> Lives<'a> for Shell<V>
where
    <<Shell<V> as Outer>::Mid as Inner>::Leaf: 'a,
{
    type Proof = V; //~ E0309
}
