//! Takes pattern types, which the parser cannot read, out of the expanded standard library.

/// Replaces `T is PATTERN` by `T`, and drops the impls for such types.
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
}
