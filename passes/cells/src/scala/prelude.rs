//! The definitions that the output starts with: cells, helpers and integers.

use std::collections::BTreeSet;

use itertools::Itertools;
use lazuli::{Name, Scalar};

/// The class of one integer type. Its invariant is the type's range, so an overflow fails at run
/// time and is a condition for the verifier. A method takes one line, and is left out unless used.
const INTEGER: &str = include_str!("integer.scala");

pub const CELL: &str = "final case class MutRef[@mutable T](var t: T)";

/// A function that the translated code may call.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Helper {
    Panic,
    /// Gives the value of a variable that is not yet initialized.
    Unset,
    Print,
}

impl Helper {
    pub fn definition(self) -> &'static str {
        match self {
            Helper::Panic => {
                "@extern def panic(place: String): Nothing = { require(false, place); ??? }"
            }
            Helper::Unset => "@extern def unset[@mutable T]: T = null.asInstanceOf[T]",
            Helper::Print => "@extern def print(text: String): Unit = Predef.print(text)",
        }
    }
}

/// Runs `$MAIN` with a stack that is deep enough for what Rust's would hold.
pub const LAUNCHER: &str = "def main(args: Array[String]): Unit = {
var failure: Throwable = null
val task = new Runnable { def run(): Unit = try Main.$MAIN() catch { case e: Throwable => failure = e } }
val thread = new Thread(null, task, \"main\", 1L << 28)
thread.start()
thread.join()
if (failure != null) throw failure
}";

pub fn without_annotations(definition: &str) -> String {
    definition.replace("@extern ", "").replace("@pure ", "").replace("@mutable ", "")
}

fn method_name(line: &str) -> Option<&str> {
    line.split_once("def ")?.1.split(['(', ':', ' ']).next()
}

/// Whether the integer classes have a method that does what Rust's of this name does.
pub fn is_integer_method(name: &str) -> bool {
    let mut class = INTEGER.lines().take_while(|&line| line != "}");
    class.any(|line| method_name(line) == Some(name))
}

/// `I32` for `i32`.
pub fn class_name(scalar: Scalar) -> String {
    match scalar {
        Scalar::Char => "CodePoint".to_owned(),
        _ => scalar.name()[..1].to_uppercase() + &scalar.name()[1..],
    }
}

/// The value of the low bits, as an `Int` if it is one and else as a `BigInt`.
pub fn number(scalar: Scalar, bits: u128, pointer_bits: u32) -> String {
    let unused = 128 - scalar.bits(pointer_bits);
    let digits = match scalar.is_signed() {
        true => (((bits << unused) as i128) >> unused).to_string(),
        false => (bits << unused >> unused).to_string(),
    };
    if digits.parse::<i32>().is_ok() { digits } else { format!("BigInt(\"{digits}\")") }
}

pub fn integer_class(scalar: Scalar, methods: &BTreeSet<Name>, pointer_bits: u32) -> String {
    let saturates = methods.iter().any(|name| name.starts_with("saturating"));
    let mut lines = INTEGER.lines().filter(|line| match method_name(line) {
        None | Some("fits" | "wrap") => true,
        Some("clamp") => saturates,
        Some(name) => methods.contains(name),
    });
    let (name, width) = (class_name(scalar), scalar.bits(pointer_bits));
    let greatest = u128::MAX >> (128 - width + u32::from(scalar.is_signed()));
    (lines.join("\n"))
        .replace("$T", &name)
        .replace("$U", &format!("U{}", &name[1..]))
        .replace("$BITS", &width.to_string())
        .replace("$MIN", &number(scalar, !greatest, pointer_bits))
        .replace("$MAX", &number(scalar, greatest, pointer_bits))
}
