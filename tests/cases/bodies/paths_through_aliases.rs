pub trait Pool<N> { type Buffer; }
pub struct Global;
pub struct Dynamic;
pub trait Fixed {}
pub struct Grid<N, B>(N, B);
pub type Owned<N> = Grid<N, <Global as Pool<N>>::Buffer>;

impl Pool<Dynamic> for Global { type Buffer = Vec<u8>; }
impl<N: Fixed, B> Grid<N, B> { pub fn zero() -> Self { todo!() } }
impl<B> Grid<Dynamic, B> { pub fn zero(_: usize) -> Self { todo!() } }

// Only normalizing `Buffer` infers `N`, which picks between the two `zero`s.
pub fn origin<N: Fixed>() -> Owned<N> where Global: Pool<N> { Owned::zero() }

pub trait Lend { type Item<'a>: Default; }
pub fn infers_the_lifetime<L: Lend>() { L::Item::default(); }

pub fn a_const_and_a_type_share_a_name<N>() -> usize {
    const N: usize = 2;
    let pair: [u8; N] = [0; N];
    pair.len()
}
