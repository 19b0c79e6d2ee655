//! Hygiene in rustc's expanded source.
//!
//! `-Zunpretty=expanded,hygiene` follows each name with `/* SYMBOL#CONTEXT */`, and ends with a table
//! of the contexts. Few of those comments say anything, so the rest are dropped before the text is kept.

use std::ops::Range;

use ra_ap_rustc_lexer::{FrontmatterAllowed, TokenKind, tokenize};
use rustc_hash::FxHashMap;

/// A context of rustc's. Each is greater than the one that it comes from, and 0 is a file's own.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Context(u32);

impl Context {
    /// The context of a name in the output of [`simplify_hygiene`], given the text after it.
    pub(crate) fn noted_in(after: &str) -> Context {
        let number = after.strip_prefix("/*#").and_then(|rest| rest.split_once('*'));
        Context(number.and_then(|(number, _)| number.parse().ok()).unwrap_or(0))
    }

    fn parse(text: &str) -> Option<Context> {
        text.split_once('#')?.1.parse().ok().map(Context)
    }
}

/// A name with its comment.
struct Noted<'t> {
    name: &'t str,
    /// From the end of the name to the end of the comment.
    comment: Range<usize>,
    /// `None` for a field, or a later segment of a path, which no context changes.
    context: Option<Context>,
}

/// Rewrites the output of `-Zunpretty=expanded,hygiene`. A name keeps a `/*#CONTEXT*/` only if it
/// occurs in several contexts within one item.
pub fn simplify_hygiene(text: &str) -> String {
    let (text, table) = text.rsplit_once("\n/*\nExpansions:\n").unwrap_or((text, ""));
    let (opaque, mut out, mut copied) = (opaque_contexts(table), String::new(), 0);
    for_each_item(text, |names| {
        let context = |it: &Noted<'_>| it.context.map(|own| *opaque.get(&own).unwrap_or(&own));
        let mut only = FxHashMap::<&str, Option<Context>>::default();
        for (name, own) in names.iter().filter_map(|it| Some((it.name, context(it)?))) {
            only.entry(name).or_insert(Some(own)).take_if(|other| *other != own);
        }
        for noted in names {
            out += &text[copied..noted.comment.start];
            if let Some(Context(number @ 1..)) =
                context(noted).filter(|_| only[noted.name].is_none())
            {
                out += &format!("/*#{number}*/");
            }
            copied = noted.comment.end;
        }
    });
    out + &text[copied..]
}

/// For each context that hides no name, as that of a procedural macro's call site, the one that counts.
fn opaque_contexts(table: &str) -> FxHashMap<Context, Context> {
    let mut opaque = FxHashMap::default();
    for line in
        table.lines().filter(|line| line.ends_with("Transparent)") && !line.contains("Semi"))
    {
        let mut words = line.split([':', ',']).filter_map(Context::parse);
        if let (Some(own), Some(parent)) = (words.next(), words.next()) {
            opaque.insert(own, *opaque.get(&parent).unwrap_or(&parent));
        }
    }
    opaque
}

/// Passes on the names in the text, in runs that never split a function, const or static.
fn for_each_item<'t>(text: &'t str, mut f: impl FnMut(&[Noted<'t>])) {
    let (mut names, mut end, mut depth) = (Vec::new(), 0, 0usize);
    let (mut before, mut last, mut item_depth) = (0..0, 0..0, None);
    for token in tokenize(text, FrontmatterAllowed::No) {
        let range = end..end + token.len as usize;
        end = range.end;
        let word = &text[range.clone()];
        match token.kind {
            TokenKind::Whitespace => continue,
            TokenKind::BlockComment { doc_style: None, .. } => {
                if let Some(context) = Context::parse(word.trim_end_matches("*/").trim_end()) {
                    let lead = &text[..before.end];
                    let is_member =
                        lead.ends_with("::") || lead.ends_with('.') && !lead.ends_with("..");
                    let (name, context) = (&text[last.clone()], (!is_member).then_some(context));
                    names.push(Noted { name, comment: last.end..end, context });
                }
                continue;
            }
            TokenKind::Ident
                if matches!(word, "fn" | "const" | "static") && item_depth.is_none() =>
            {
                f(&std::mem::take(&mut names));
                item_depth = Some(depth);
            }
            TokenKind::OpenBrace | TokenKind::OpenBracket | TokenKind::OpenParen => depth += 1,
            TokenKind::CloseBrace | TokenKind::CloseBracket | TokenKind::CloseParen => {
                depth = depth.saturating_sub(1);
            }
            _ => {}
        }
        item_depth.take_if(|own| depth < *own || depth == *own && matches!(word, "}" | ";"));
        before = std::mem::replace(&mut last, range);
    }
    f(&names);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_context_stays_only_where_it_tells_names_apart() {
        let text = "fn f /* 1#0 */(e /* 2#0 */: u8 /* 3#0 */) { let e\n/*\n2#5\n*/ = \"/* 2#5 */\"; \
            e /* 2#6 */.e /* 2#5 */ }\nfn g /* 4#0 */(e /* 2#5 */: u8 /* 3#5 */) {}\n\
            /*\nExpansions:\n\nSyntaxContexts:\n\
            #5: parent: #0, outer_mark: (crate0::{{expn3}}, SemiOpaque)\n\
            #6: parent: #0, outer_mark: (crate0::{{expn4}}, Transparent)\n*/";
        let simple = "fn f(e: u8) { let e/*#5*/ = \"/* 2#5 */\"; e.e }\nfn g(e: u8) {}";
        assert_eq!(simplify_hygiene(text), simple);
    }
}
