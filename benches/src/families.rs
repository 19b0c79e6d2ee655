//! Families of valid Rust programs whose checking is nearly all trait solving.

use itertools::Itertools;

/// A generator of programs. Their size is proportional to the scale.
pub struct Family {
    /// Its name in tables and charts.
    pub name: &'static str,
    rules: &'static str,
    items: fn(Size) -> Vec<String>,
}

/// How many goals a program has, and how deep each is.
#[derive(Clone, Copy)]
struct Size {
    scale: usize,
    percent: usize,
}

impl Size {
    fn depth(self, usual: usize) -> usize {
        (usual * self.percent).div_ceil(100)
    }
}

/// Every family.
pub const FAMILIES: [Family; 8] = [
    Family { name: "sorting", rules: SORTING, items: sorting },
    Family { name: "records", rules: RECORDS, items: records },
    Family { name: "layers", rules: LAYERS, items: layers },
    Family { name: "syntax_trees", rules: "", items: syntax_trees },
    Family { name: "conversions", rules: CONVERSIONS, items: conversions },
    Family { name: "towers", rules: "", items: towers },
    Family { name: "sessions", rules: SESSIONS, items: sessions },
    Family { name: "search_tree", rules: SEARCH_TREE, items: search_tree },
];

impl Family {
    /// The source of a library crate, in edition 2021.
    pub fn source(&self, scale: usize) -> String {
        self.sized(Size { scale, percent: 100 })
    }

    /// The source at scale 1, with its types cut to a percentage of their depth.
    pub fn shrunk(&self, percent: usize) -> String {
        self.sized(Size { scale: 1, percent })
    }

    fn sized(&self, size: Size) -> String {
        format!("{COMMON}{}{}\n", self.rules, (self.items)(size).join("\n"))
    }
}

const COMMON: &str = "#![recursion_limit = \"512\"]
use std::marker::PhantomData as P;
pub struct Z;
pub struct S<N>(P<N>);
pub struct End;
pub struct Link<H, T>(P<(H, T)>);
pub trait Is<T: ?Sized> {}
impl<T: ?Sized> Is<T> for T {}
pub struct Same<A: Is<B> + ?Sized, B: ?Sized>(P<A>, P<B>);
pub struct Sendable<T: Send>(T);
";

/// A fixed stream of numbers below `bound`, different for each seed.
fn numbers(seed: usize, bound: usize) -> impl Iterator<Item = usize> {
    let next = |state: &u64| {
        Some(state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407))
    };
    std::iter::successors(Some(seed as u64), next)
        .skip(2)
        .map(move |state| (state >> 33) as usize % bound)
}

fn peano(n: usize) -> String {
    format!("{}Z{}", "S<".repeat(n), ">".repeat(n))
}

fn list(elements: impl Iterator<Item = String>) -> String {
    let opened: Vec<_> = elements.map(|element| format!("Link<{element}, ")).collect();
    format!("{}End{}", opened.concat(), ">".repeat(opened.len()))
}

fn unit_structs(prefix: &str, count: usize) -> impl Iterator<Item = String> {
    (0..count).map(move |n| format!("pub struct {prefix}{n};"))
}

const SORTING: &str = "
pub struct Before;
pub struct After;
pub trait Order<R> { type Is; }
impl<R> Order<R> for Z { type Is = Before; }
impl<L> Order<Z> for S<L> { type Is = After; }
impl<L: Order<R>, R> Order<S<R>> for S<L> { type Is = L::Is; }
pub trait Insert<N> { type Out; }
pub trait Place<N, H, T> { type Out; }
impl<N, H, T> Place<N, H, T> for Before { type Out = Link<N, Link<H, T>>; }
impl<N, H, T: Insert<N>> Place<N, H, T> for After { type Out = Link<H, T::Out>; }
impl<N> Insert<N> for End { type Out = Link<N, End>; }
impl<N: Order<H>, H, T> Insert<N> for Link<H, T> where N::Is: Place<N, H, T> {
    type Out = <N::Is as Place<N, H, T>>::Out;
}
pub trait Sort { type Out; }
impl Sort for End { type Out = End; }
impl<H, T: Sort> Sort for Link<H, T> where T::Out: Insert<H> { type Out = <T::Out as Insert<H>>::Out; }
";

/// Insertion sort on lists of unary numbers. Every projection is needed.
fn sorting(size: Size) -> Vec<String> {
    let goal = |n| {
        let keys = || numbers(n, 12).take(size.depth(16));
        format!(
            "pub struct G{n}(Same<<{} as Sort>::Out, {}>);",
            list(keys().map(peano)),
            list(keys().sorted().map(peano))
        )
    };
    (0..60 * size.scale).map(goal).collect()
}

const RECORDS: &str = "
pub trait Get<I> { type Field; }
impl<H, T> Get<Z> for Link<H, T> { type Field = H; }
impl<H, T: Get<I>, I> Get<S<I>> for Link<H, T> { type Field = T::Field; }
pub trait Select<R> { type Row; }
impl<R> Select<R> for End { type Row = End; }
impl<R: Get<I>, I, T: Select<R>> Select<R> for Link<I, T> { type Row = Link<R::Field, T::Row>; }
";

/// Selecting fields of wide records by position.
fn records(size: Size) -> Vec<String> {
    let goal = |n| {
        let fields: Vec<_> =
            numbers(n, 100).take(size.depth(30)).map(|field| format!("F{field}")).collect();
        let picked = || numbers(!n, fields.len()).take(size.depth(8));
        let (indices, row) =
            (list(picked().map(peano)), list(picked().map(|at| fields[at].clone())));
        format!(
            "pub struct G{n}(Same<<{indices} as Select<{}>>::Row, {row}>);",
            list(fields.iter().cloned())
        )
    };
    unit_structs("F", 100).chain((0..150 * size.scale).map(goal)).collect()
}

const LAYERS: &str = "
pub trait Service<Req> { type Response; type Error: Send; }
pub struct Echo;
pub struct Retry<I>(I);
pub struct Buffer<I>(I);
pub struct Boxed<I>(I);
impl<Req> Service<Req> for Echo { type Response = Req; type Error = (); }
impl<Req: Clone, I: Service<Req>> Service<Req> for Retry<I> { type Response = I::Response; type Error = I::Error; }
impl<Req: Send, I: Service<Req>> Service<Req> for Buffer<I> where I::Response: Send {
    type Response = I::Response;
    type Error = Option<I::Error>;
}
impl<Req, I: Service<Req, Response = R>, R> Service<Req> for Boxed<I> { type Response = R; type Error = Box<I::Error>; }
";

/// Stacks of middleware, in the manner of tower.
fn layers(size: Size) -> Vec<String> {
    let goal = |n| {
        let wrap =
            |inner, layer: usize| format!("{}<{inner}>", ["Retry", "Buffer", "Boxed"][layer]);
        let stack = numbers(n, 3).take(size.depth(30)).fold("Echo".to_owned(), wrap);
        format!(
            "#[derive(Clone)] pub struct R{n}; pub struct G{n}(Sendable<<{stack} as Service<R{n}>>::Error>);"
        )
    };
    (0..200 * size.scale).map(goal).collect()
}

/// `Send` for groups of mutually recursive enums.
fn syntax_trees(size: Size) -> Vec<String> {
    let nodes = size.depth(12);
    let node = |(group, n): (usize, usize)| {
        let variant =
            |(at, other)| format!("V{at}({}<N{group}x{other}>, String)", ["Box", "Vec"][at % 2]);
        let variants = numbers(group * 100 + n, nodes)
            .take(3)
            .chain([(n + 1) % nodes])
            .enumerate()
            .map(variant)
            .join(", ");
        format!(
            "pub enum N{group}x{n} {{ {variants} }} pub struct G{group}x{n}(Sendable<N{group}x{n}>);"
        )
    };
    (0..50 * size.scale).cartesian_product(0..nodes).map(node).collect()
}

const CONVERSIONS: &str = "
pub trait Convert<To> {}
pub struct Quantity<Unit, Repr>(P<(Unit, Repr)>);
";

/// Thousands of impls of one trait, which must not overlap.
fn conversions(size: Size) -> Vec<String> {
    let conversion = |(from, step): (usize, usize)| {
        let to = (from + step) % (100 * size.scale);
        format!("impl<R: Copy> Convert<Quantity<U{to}, R>> for Quantity<U{from}, R> {{}}")
    };
    unit_structs("U", 100 * size.scale)
        .chain((0..100 * size.scale).cartesian_product(0..20).map(conversion))
        .collect()
}

/// Generic items whose bounds have long chains of supertraits, in the manner of numeric crates.
fn towers(size: Size) -> Vec<String> {
    let levels = size.depth(20);
    let level = |n: usize| {
        let below = if n == 0 { "Copy".to_owned() } else { format!("L{}", n - 1) };
        format!(
            "pub trait Op{n}<R> {{ type Out; }} pub trait L{n}: {below} + Op{n}<Self, Out = Self> {{}}"
        )
    };
    let goal = |n| {
        let uses = numbers(n, levels)
            .take(6)
            .map(|at| format!("Same<<A as Op{at}<A>>::Out, A>"))
            .join(", ");
        format!(
            "pub struct G{n}<A: L{}, B: L{} + Is<[u8; {n}]>>({uses}, B);",
            levels - 1,
            n % levels
        )
    };
    (0..levels).map(level).chain((0..400 * size.scale).map(goal)).collect()
}

const SESSIONS: &str = "
pub struct Put<T, Next>(P<(T, Next)>);
pub struct Take<T, Next>(P<(T, Next)>);
pub trait Protocol { type Dual: Protocol; type Frame<'a>; }
impl Protocol for End { type Dual = End; type Frame<'a> = (); }
impl<T: 'static, N: Protocol> Protocol for Put<T, N> { type Dual = Take<T, N::Dual>; type Frame<'a> = (&'a T, N::Frame<'a>); }
impl<T: 'static, N: Protocol> Protocol for Take<T, N> { type Dual = Put<T, N::Dual>; type Frame<'a> = N::Frame<'a>; }
pub struct Channel<C: Protocol>(C) where for<'a> <C::Dual as Protocol>::Frame<'a>: Copy;
";

/// Session types, with a higher-ranked bound on a generic associated type.
fn sessions(size: Size) -> Vec<String> {
    let goal = |n| {
        let step =
            |next, kind: usize| format!("{}<M{}, {next}>", ["Put", "Take"][kind % 2], kind / 2);
        format!(
            "pub struct G{n}(Channel<{}>);",
            numbers(n, 100).take(size.depth(24)).fold("End".to_owned(), step)
        )
    };
    unit_structs("M", 50).chain((0..200 * size.scale).map(goal)).collect()
}

const SEARCH_TREE: &str = "
pub struct Off;
pub struct On;
pub trait Switch { type Case<A: ?Sized, B: ?Sized>: ?Sized; }
impl Switch for Off { type Case<A: ?Sized, B: ?Sized> = A; }
impl Switch for On { type Case<A: ?Sized, B: ?Sized> = B; }
pub trait Lookup { type Find<Code>: ?Sized; }
impl Lookup for End { type Find<Code> = Code; }
impl<Bit: Switch, Rest: Lookup> Lookup for Link<Bit, Rest> {
    type Find<Code> = Bit::Case<Rest::Find<Link<Off, Code>>, Rest::Find<Link<On, Code>>>;
}
";

/// Look-ups in a binary tree of 512 leaves that a type-level `match` describes. Of its projections
/// only those on one path are needed.
fn search_tree(size: Size) -> Vec<String> {
    let goal = |n| {
        let bits: Vec<_> =
            numbers(n, 2).take(size.depth(9)).map(|bit| ["Off", "On"][bit].to_owned()).collect();
        let leaf = bits.iter().fold(format!("K{n}"), |code, bit| format!("Link<{bit}, {code}>"));
        format!(
            "pub struct K{n}; pub struct G{n}(Same<<{} as Lookup>::Find<K{n}>, {leaf}>);",
            list(bits.into_iter())
        )
    };
    (0..50 * size.scale).map(goal).collect()
}

#[test]
fn every_family_is_accepted_under_both_strategies() {
    use lazuli::Strategy::{Eager, Lazy};
    for (family, strategy) in FAMILIES.iter().cartesian_product([Lazy, Eager]) {
        // The rules, all the declarations that goals could need, and a few goals.
        let goals = family.source(1).matches("pub struct G").count();
        let text =
            family.source(1).lines().dropping_back(goals.saturating_sub(12) / 12 * 12).join("\n");
        let session = crate::timing::load(text, false);
        let options = lazuli::Options { strategy, ..Default::default() };
        let errors =
            lazuli_cli::Analysis::run(&session, options, |it| it.check(lazuli_cli::Depth::Items));
        assert!(errors.is_empty(), "{}: {errors:?}", family.name);
    }
}
