//! Random programs that copy, borrow and overwrite the parts of a few nested values.

use fastrand::Rng;

const ITEMS: &str = "
#[derive(Clone, Copy, PartialEq)] struct Pair<T> { left: T, right: T }
#[derive(Clone, Copy, PartialEq)] struct Nest { pair: Pair<i16>, tuple: (i16, Pair<i16>), option: Option<Pair<i16>> }
fn pick<'a, T>(first: bool, a: &'a mut T, b: &'a mut T) -> &'a mut T { if first { a } else { b } }
fn set<T>(place: &mut T, value: T) { *place = value; }
fn bump(n: &mut i16) -> i16 { *n = n.wrapping_mul(3).wrapping_add(1); *n }
fn sum(pair: Pair<i16>) -> i32 { pair.left as i32 * 7 + pair.right as i32 }
fn show(nest: &Nest) { println!(\"{} {} {} {}\", sum(nest.pair), nest.tuple.0, sum(nest.tuple.1), nest.option.map_or(0, sum)); }
pub fn main() {
let pair = Pair { left: 1, right: 2 };
let mut a = Nest { pair, tuple: (3, pair), option: Some(pair) };
let mut b = a;
let mut c = Box::new(Nest { option: None, ..a });
";

const ROOTS: [&str; 3] = ["a", "b", "(*c)"];

/// The paths to the parts of a `Nest`, by their type.
const INTEGERS: &[&str] =
    &[".pair.left", ".pair.right", ".tuple.0", ".tuple.1.left", ".tuple.1.right"];
const PAIRS: &[&str] = &[".pair", ".tuple.1"];
const TYPES: [&[&str]; 6] = [INTEGERS, INTEGERS, PAIRS, &[".tuple"], &[".option"], &[""]];

pub fn program(seed: u64) -> String {
    let mut rng = Rng::with_seed(seed);
    let statements = String::from_iter((0..16).map(|_| statement(&mut rng, 2) + "\n"));
    format!(
        "{ITEMS}{statements}show(&a); show(&b); show(&c);\nassert!({});\n}}\n",
        condition(&mut rng)
    )
}

/// Two places of one type, in different variables.
fn places(rng: &mut Rng, paths: &[&str]) -> [String; 2] {
    let mut roots = ROOTS;
    rng.shuffle(&mut roots);
    [0, 1].map(|at| format!("{}{}", roots[at], rng.choice(paths).unwrap()))
}

fn condition(rng: &mut Rng) -> String {
    let [x, y] = places(rng, INTEGERS);
    format!("{x} {} {y}", rng.choice(["<", "<=", "!=", "=="]).unwrap())
}

fn statement(rng: &mut Rng, depth: u32) -> String {
    let paths = rng.choice(TYPES).unwrap();
    let ([x, y], [m, n], [p, q]) = (places(rng, paths), places(rng, INTEGERS), places(rng, PAIRS));
    let (test, root) = (condition(rng), rng.choice(ROOTS).unwrap());
    match rng.u32(..if depth == 0 { 11 } else { 14 }) {
        0 => format!("{x} = {y};"),
        1 => format!("set(&mut {x}, {y});"),
        2 => format!("std::mem::swap(&mut {x}, &mut {y});"),
        3 => format!("{{ let first = {test}; bump(pick(first, &mut {m}, &mut {n})); }}"),
        4 => format!("{{ let first = {test}; pick(first, &mut {p}, &mut {q}).left ^= 5; }}"),
        5 => format!("{m} = {n}.wrapping_sub(bump(&mut {n}));"),
        6 => format!(
            "{{ let value = {n}; if let Some(Pair {{ right, .. }}) = &mut {root}.option {{ *right ^= value; }} }}"
        ),
        7 => format!("{root}.option = if {test} {{ Some({p}) }} else {{ None }};"),
        8 => format!(
            "{{ let mut copy = {p}; bump(&mut copy.left); {q} = copy; bump(&mut copy.right); }}"
        ),
        9 => format!("{{ let both = ({p}, bump(&mut {p}.left)); {q} = both.0; }}"),
        10 => format!("{m} += {n};"),
        11 => format!(
            "if {test} {{ {} }} else {{ {} }}",
            statement(rng, depth - 1),
            statement(rng, depth - 1)
        ),
        12 => format!("for _ in 0..3 {{ {} if {test} {{ break; }} }}", statement(rng, depth - 1)),
        _ => format!(
            "{{ let saved = {x}; {} {} {y} = saved; }}",
            statement(rng, depth - 1),
            statement(rng, depth - 1)
        ),
    }
}
