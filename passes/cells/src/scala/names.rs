//! Scala identifiers and string literals.

use std::fmt::Write;

use itertools::Itertools;
use rustc_hash::FxHashMap;

/// Keywords of Scala 2 and 3, the members of objects and case classes, and what the prelude uses.
const RESERVED: &str = "abstract case catch class def do else end enum export extends extension \
    false final finally for forSome given if implicit import inline lazy macro match new null object \
    override package private protected return sealed super then this throw trait true try type using \
    val var while with yield _root_ \
    apply asInstanceOf canEqual clone copy eq equals finalize getClass hashCode isInstanceOf ne \
    notify notifyAll productArity productElement productElementName productElementNames \
    productIterator productPrefix readResolve synchronized toString unapply wait writeReplace \
    Array BigInt Boolean Main MutRef Nothing Predef Program Runnable String Thread Throwable Unit \
    CodePoint I8 I16 I32 I64 I128 Isize U8 U16 U32 U64 U128 Usize \
    assert extern mutable panic print pure require unset";

/// A name is cut here, to keep the names of class files short.
const MAX_LENGTH: usize = 60;

/// The names that are taken in a scope, each with the last number that was tried after it.
#[derive(Default)]
pub struct Names(FxHashMap<String, usize>);

impl Names {
    pub fn reserved() -> Names {
        Names(RESERVED.split_whitespace().map(|word| (word.to_owned(), 1)).collect())
    }

    /// An identifier like `hint` that is taken neither here nor in `outer`.
    pub fn fresh(&mut self, hint: &str, outer: &Names) -> String {
        let stem = identifier(hint);
        let (mut name, mut number) = (stem.clone(), self.0.get(&stem).copied().unwrap_or(1));
        while self.0.contains_key(&name) || outer.0.contains_key(&name) {
            number += 1;
            name = format!("{stem}_{number}");
        }
        self.0.insert(name.clone(), 1);
        self.0.insert(stem, number);
        name
    }
}

/// The words of `hint` in ASCII. A position, such as a tuple's field has, counts from 1.
fn identifier(hint: &str) -> String {
    if let Ok(position) = hint.parse::<usize>() {
        return format!("_{}", position + 1);
    }
    let words = hint.split(|c: char| c.is_ascii() && !c.is_ascii_alphanumeric());
    let joined = words.filter(|word| !word.is_empty()).join("_");
    let ascii = |c: char| if c.is_ascii() { c.into() } else { format!("u{:x}", u32::from(c)) };
    let mut name: String = joined.chars().map(ascii).collect();
    name.truncate(MAX_LENGTH);
    // After a `_`, Scala would take the `:` of an annotation to be part of the name.
    let name = name.trim_end_matches('_');
    if name.starts_with(|c: char| c.is_ascii_alphabetic()) {
        name.into()
    } else {
        format!("v{name}")
    }
}

pub fn string_literal(text: &str) -> String {
    let mut literal = String::from('"');
    for unit in text.encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte @ (b'"' | b'\\' | b'\n' | b'\r')) => {
                literal.extend(byte.escape_ascii().map(char::from))
            }
            Ok(byte @ b' '..=b'~') => literal.push(byte.into()),
            _ => _ = write!(literal, "\\u{unit:04x}"),
        }
    }
    literal + "\""
}
