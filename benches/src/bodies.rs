//! Source files whose work is in their bodies.

use std::fmt::Write;

const PRELUDE: &str = "\
pub struct Nil;
pub struct Cons<H, T>(pub H, pub T);
pub struct Here;
pub struct There<I>(I);

pub trait Pluck<X, I> {
    type Rest;
    fn pluck(self) -> (X, Self::Rest);
}
impl<X, T> Pluck<X, Here> for Cons<X, T> {
    type Rest = T;
    fn pluck(self) -> (X, T) { (self.0, self.1) }
}
impl<X, H, T: Pluck<X, I>, I> Pluck<X, There<I>> for Cons<H, T> {
    type Rest = Cons<H, T::Rest>;
    fn pluck(self) -> (X, Self::Rest) {
        let (found, rest) = self.1.pluck();
        (found, Cons(self.0, rest))
    }
}
";

/// Each keeps the items `u64`s.
const ADAPTERS: [&str; 7] = [
    ".map(|x| x.wrapping_mul(3) + 1)",
    ".filter(|x| *x % 3 != 0)",
    ".enumerate().map(|(i, x)| x ^ i as u64)",
    ".flat_map(|x| [x, x / 2])",
    ".zip(data).map(|(a, b)| a.max(*b))",
    ".take_while(|&x| x < limit)",
    ".filter_map(|x| x.checked_sub(limit))",
];

const CHAIN_LEN: usize = 20;
const LIST_LEN: usize = 24;

/// A crate with `40 * scale` functions of each of two kinds: long iterator chains with closures, and
/// indices that are inferred through type-level lists.
pub fn source(scale: usize) -> String {
    let mut out = PRELUDE.to_owned();
    out.extend((0..LIST_LEN).map(|index| format!("pub struct Field{index};\n")));
    for index in 0..40 * scale {
        out += &chain(index);
        out += &plucking(index);
    }
    out
}

/// One function of `2,000 * scale` statements that borrow, reborrow, branch and move.
pub fn long_function(scale: usize) -> String {
    let mut out = "pub fn long(texts: &mut Vec<String>, flag: bool) -> usize {\n".to_owned();
    out += "    let mut total = 0;\n";
    for n in 0..400 * scale {
        _ = writeln!(
            out,
            "    let mut text{n} = String::new();
    let lent{n} = if flag {{ &mut text{n} }} else {{ &mut texts[{n}] }};
    lent{n}.push('x');
    total += lent{n}.len();
    texts.push(text{n});"
        );
    }
    out + "    total\n}\n"
}

fn chain(index: usize) -> String {
    let adapter = |step: usize| ADAPTERS[(index + step * (1 + index % 6)) % ADAPTERS.len()];
    let adapters = (0..CHAIN_LEN).map(adapter).collect::<Vec<_>>().join("\n        ");
    format!(
        "pub fn chain{index}(data: &[u64], limit: u64) -> Vec<u64> {{\n    \
         data.iter().copied()\n        {adapters}\n        .collect()\n}}\n"
    )
}

/// Takes a list apart in an order of its own. The list ends in a type that no other has.
fn plucking(index: usize) -> String {
    let wrap = |rest, field| format!("Cons<Field{field}, {rest}>");
    let end = format!("Cons<[u8; {index}], Nil>");
    let list = (0..LIST_LEN).rev().fold(end.clone(), wrap);
    let mut out = format!("pub fn pluck{index}(list: {list}) -> {end} {{\n");
    for step in 0..LIST_LEN {
        let field = (index + step * 7) % LIST_LEN;
        _ = writeln!(out, "    let (_, list): (Field{field}, _) = list.pluck();");
    }
    out + "    list\n}\n"
}
