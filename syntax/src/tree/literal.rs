//! The values of literals.

use ra_ap_parser::SyntaxKind::{self, *};
use rustc_literal_escaper::{unescape_byte, unescape_byte_str, unescape_char, unescape_str};

/// The value of a literal. A number's suffix is empty if none is written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Literal<'a> {
    /// `true` or `false`.
    Bool(bool),
    /// An integer and its suffix.
    Int(u128, &'a str),
    /// A float's digits and its suffix.
    Float(&'a str, &'a str),
    /// `'a'`
    Char(char),
    /// `b'a'`
    Byte(u8),
    /// `"a"`
    Str(String),
    /// `b"a"`
    ByteStr(Vec<u8>),
    /// `c"a"`
    CStr,
}

impl<'a> Literal<'a> {
    pub(crate) fn new(kind: SyntaxKind, text: &'a str) -> Option<Self> {
        Some(match kind {
            TRUE_KW | FALSE_KW => Self::Bool(kind == TRUE_KW),
            INT_NUMBER => integer(text)?,
            FLOAT_NUMBER => {
                let is_suffix = |c: char| c.is_alphabetic() && !matches!(c, 'e' | 'E');
                let (digits, suffix) = text.split_at(text.find(is_suffix).unwrap_or(text.len()));
                Self::Float(digits, suffix)
            }
            CHAR => Self::Char(unescape_char(between(text, '\'')?).ok()?),
            BYTE => Self::Byte(unescape_byte(between(text, '\'')?).ok()?),
            STRING if text.starts_with('r') => Self::Str(between(text, '"')?.to_owned()),
            STRING => {
                let mut value = String::new();
                unescape_str(between(text, '"')?, |_, char| value.extend(char));
                Self::Str(value)
            }
            BYTE_STRING if text.starts_with("br") => Self::ByteStr(between(text, '"')?.into()),
            BYTE_STRING => {
                let mut value = Vec::new();
                unescape_byte_str(between(text, '"')?, |_, byte| value.extend(byte));
                Self::ByteStr(value)
            }
            C_STRING => Self::CStr,
            _ => return None,
        })
    }

    /// The value of a string literal.
    pub fn into_string(self) -> Option<String> {
        match self {
            Self::Str(value) => Some(value),
            _ => None,
        }
    }
}

fn between(text: &str, quote: char) -> Option<&str> {
    Some(text.split_once(quote)?.1.rsplit_once(quote)?.0)
}

fn integer(text: &str) -> Option<Literal<'_>> {
    let (radix, rest) = match text.split_at_checked(2) {
        Some(("0x", rest)) => (16, rest),
        Some(("0o", rest)) => (8, rest),
        Some(("0b", rest)) => (2, rest),
        _ => (10, text),
    };
    let is_suffix = |c: char| c != '_' && !c.is_digit(radix.max(10));
    let (digits, suffix) = rest.split_at(rest.find(is_suffix).unwrap_or(rest.len()));
    if suffix.starts_with('f') {
        return Some(Literal::Float(digits, suffix));
    }
    let value = digits.chars().filter(|&c| c != '_').try_fold(0u128, |value, digit| {
        value.checked_mul(radix.into())?.checked_add(digit.to_digit(radix)?.into())
    })?;
    Some(Literal::Int(value, suffix))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn literals_have_their_values() {
        assert_eq!(Literal::new(INT_NUMBER, "0xf_fu8"), Some(Literal::Int(255, "u8")));
        assert_eq!(Literal::new(INT_NUMBER, "1f32"), Some(Literal::Float("1", "f32")));
        assert_eq!(Literal::new(FLOAT_NUMBER, "1e3f64"), Some(Literal::Float("1e3", "f64")));
        assert_eq!(Literal::new(INT_NUMBER, &"9".repeat(40)), None);
        assert_eq!(Literal::new(CHAR, r"'\''"), Some(Literal::Char('\'')));
        assert_eq!(Literal::new(STRING, r##"r#"\n""#"##), Some(Literal::Str("\\n\"".into())));
        assert_eq!(Literal::new(BYTE_STRING, r#"b"\xff""#), Some(Literal::ByteStr(vec![255])));
    }
}
