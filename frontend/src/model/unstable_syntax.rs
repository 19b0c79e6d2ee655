//! Takes what the parser cannot read out of the expanded standard library.

/// Replaces `T is PATTERN` by `T`, drops the impls for such types, and makes `const` closures plain.
pub(super) fn remove(text: &str) -> String {
    let ranges = lazuli_syntax::token_ranges(text);
    let word = |index: usize| ranges.get(index).map_or("", |range| &text[range.clone()]);
    let mut kept = String::with_capacity(text.len());
    let (mut copied, mut item_start, mut at) = (0, 0, 0);
    while at < ranges.len() {
        let starts_pattern =
            matches!((word(at + 1), word(at + 2)), ("const", _) | (".", ".") | ("!", "null"));
        if word(at) == "is" && starts_pattern {
            let is_impl = (item_start..at).any(|index| word(index) == "impl");
            let ends = |index: &usize| {
                if is_impl {
                    word(index - 1) == "}"
                } else {
                    matches!(word(*index), ")" | ">" | "," | ";")
                }
            };
            let end = (at + 1..ranges.len()).find(ends).unwrap_or(ranges.len());
            kept.push_str(
                &text[copied..ranges[if is_impl { item_start } else { at }].start.max(copied)],
            );
            (copied, at) = (ranges[end - 1].end, end - 1);
        }
        if word(at) == "const" && matches!(word(at + 1), "move" | "|") {
            kept.push_str(&text[copied..ranges[at].start]);
            copied = ranges[at].end;
        }
        if matches!(word(at), ";" | "{" | "}") {
            item_start = at + 1;
        }
        at += 1;
    }
    kept + &text[copied..]
}

#[cfg(test)]
mod tests {
    #[test]
    fn fields_keep_the_base_type_and_impls_go() {
        let text =
            "struct N(u8 is const 1..); #[a] impl<T> U<T is !null> for T is !null {} fn is() {}";
        assert_eq!(super::remove(text), "struct N(u8 );  fn is() {}");
    }

    #[test]
    fn a_const_closure_becomes_plain() {
        assert_eq!(
            super::remove("const F: u8 = f(const move |a| a);"),
            "const F: u8 = f( move |a| a);"
        );
    }
}
