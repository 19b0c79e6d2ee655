//! Words and punctuation, and the report of what was expected where parsing got furthest.

use std::cell::{Cell, RefCell};

use itertools::Itertools;
use lazuli::{FileId, Span, with_stack};
use lazuli_hir::Diagnostic;
use winnow::ascii::{digit1, till_line_ending};
use winnow::combinator::{alt, delimited, eof, opt, repeat, separated, terminated};
use winnow::error::EmptyError;
use winnow::stream::Location;
use winnow::token::{one_of, take_while};
use winnow::{LocatingSlice, Parser, Stateful};

use crate::text::tree::Word;

/// How deep types and goals may be nested.
const MAX_DEPTH: usize = 1000;

const KEYWORDS: [&str; 11] =
    ["as", "const", "dyn", "exists", "extern", "fn", "for", "forall", "mut", "unsafe", "where"];

pub type Input<'t, 's> = Stateful<LocatingSlice<&'t str>, &'s Progress>;
pub type Parsed<T> = Result<T, EmptyError>;

/// What backtracking must not undo.
#[derive(Debug)]
pub struct Progress {
    file: FileId,
    furthest: Cell<usize>,
    /// What would have been accepted there, and whether each is a token's own text.
    expected: RefCell<Vec<(&'static str, bool)>>,
    /// Where the last token ended.
    end: Cell<usize>,
    depth: Cell<usize>,
    is_too_deep: Cell<bool>,
}

/// Parses all of `text`.
pub fn parse<'t, T>(
    file: FileId,
    text: &'t str,
    mut grammar: impl FnMut(&mut Input<'t, '_>) -> Parsed<T>,
) -> Result<T, Box<Diagnostic>> {
    let progress = Progress {
        file,
        furthest: Cell::new(0),
        expected: RefCell::default(),
        end: Cell::new(0),
        depth: Cell::new(0),
        is_too_deep: Cell::new(false),
    };
    let mut input = Stateful { input: LocatingSlice::new(text), state: &progress };
    let parsed = (blanks, &mut grammar, token(("the end", false), eof)).parse_next(&mut input);
    parsed.map(|(_, value, _)| value).map_err(|_| Box::new(progress.error(text)))
}

impl Progress {
    fn span(&self, start: usize, end: usize) -> Span {
        Span { file: self.file, start: start as u32, end: end as u32 }
    }

    fn error(&self, text: &str) -> Diagnostic {
        let start = self.furthest.get();
        let rest = &text[start..];
        let word = rest.find(|c| !is_word_char(c)).unwrap_or(rest.len());
        let found = &rest[..word.max(rest.chars().next().map_or(0, char::len_utf8))];
        let span = self.span(start, start + found.len());
        if self.is_too_deep.get() {
            return Diagnostic::limit(span, format!("this is nested more than {MAX_DEPTH} deep"));
        }
        let quote = |&(what, is_text): &(&str, bool)| {
            if is_text { format!("`{what}`") } else { what.to_owned() }
        };
        let expected = self.expected.borrow().iter().unique().map(quote).join(" or ");
        let found = quote(&if found.is_empty() { ("the end", false) } else { (found, true) });
        Diagnostic::error(span, format!("expected {expected}, found {found}"))
    }
}

fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn blanks(input: &mut Input<'_, '_>) -> Parsed<()> {
    repeat(0.., alt((take_while(1.., char::is_whitespace).void(), ("//", till_line_ending).void())))
        .parse_next(input)
}

/// A token, with the blanks after it.
fn token<'t, 's>(
    expected: (&'static str, bool),
    mut text: impl Parser<Input<'t, 's>, &'t str, EmptyError>,
) -> impl Parser<Input<'t, 's>, Word<'t>, EmptyError> {
    move |input: &mut Input<'t, 's>| {
        let (progress, start) = (input.state, input.current_token_start());
        let Ok(text) = text.parse_next(input) else {
            if start > progress.furthest.get() {
                progress.furthest.set(start);
                progress.expected.borrow_mut().clear();
            }
            if start == progress.furthest.get() {
                progress.expected.borrow_mut().push(expected);
            }
            return Err(EmptyError);
        };
        progress.end.set(start + text.len());
        blanks(input)?;
        Ok(Word { text, span: progress.span(start, start + text.len()) })
    }
}

fn word<'t>(input: &mut Input<'t, '_>) -> Parsed<&'t str> {
    (one_of(|c: char| c.is_alphabetic() || c == '_'), take_while(0.., is_word_char))
        .take()
        .parse_next(input)
}

/// A keyword or a piece of punctuation.
pub fn the<'t, 's>(mut text: &'static str) -> impl Parser<Input<'t, 's>, Word<'t>, EmptyError> {
    token((text, true), move |input: &mut Input<'t, 's>| match text.starts_with(is_word_char) {
        true => word.verify(|found: &str| found == text).parse_next(input),
        false => text.parse_next(input),
    })
}

/// Whether a keyword or a piece of punctuation comes next. If so, it is passed.
pub fn flag<'t, 's>(text: &'static str) -> impl Parser<Input<'t, 's>, bool, EmptyError> {
    opt(the(text)).map(|found| found.is_some())
}

pub fn name<'t>(input: &mut Input<'t, '_>) -> Parsed<Word<'t>> {
    token(("a name", false), word.verify(|found: &str| !KEYWORDS.contains(&found)))
        .parse_next(input)
}

/// The argument of an attribute, which may be a keyword.
pub fn any_word<'t>(input: &mut Input<'t, '_>) -> Parsed<Word<'t>> {
    token(("a name", false), word).parse_next(input)
}

pub fn lifetime<'t>(input: &mut Input<'t, '_>) -> Parsed<Word<'t>> {
    token(("a lifetime", false), ('\'', word).take()).parse_next(input)
}

pub fn number(input: &mut Input<'_, '_>) -> Parsed<u64> {
    let digits = digit1.verify(|digits: &str| digits.parse::<u64>().is_ok());
    token(("a 64-bit number", false), digits)
        .verify_map(|word| word.text.parse().ok())
        .parse_next(input)
}

/// The text between double quotes.
pub fn string<'t>(input: &mut Input<'t, '_>) -> Parsed<Word<'t>> {
    delimited(
        '"',
        token(("a name", false), take_while(1.., |c| is_word_char(c) || c == '-')),
        the("\""),
    )
    .parse_next(input)
}

/// Elements with a separator between them, and perhaps after the last.
pub fn list<'t, 's, T>(
    separator: &'static str,
    element: impl Parser<Input<'t, 's>, T, EmptyError>,
) -> impl Parser<Input<'t, 's>, Vec<T>, EmptyError> {
    terminated(separated(0.., element, the(separator)), opt(the(separator)))
}

/// Something between two brackets, which are given as one text: `"()"`.
pub fn within<'t, 's, T>(
    brackets: &'static str,
    inner: impl Parser<Input<'t, 's>, T, EmptyError>,
) -> impl Parser<Input<'t, 's>, T, EmptyError> {
    delimited(the(&brackets[..1]), inner, the(&brackets[1..]))
}

/// Parses one more level of nesting, and gives its span too.
pub fn nested<'t, 's, T>(
    input: &mut Input<'t, 's>,
    mut inner: impl Parser<Input<'t, 's>, T, EmptyError>,
) -> Parsed<(T, Span)> {
    let (progress, start) = (input.state, input.current_token_start());
    if progress.depth.get() > MAX_DEPTH || progress.is_too_deep.get() {
        progress.is_too_deep.set(true);
        return Err(EmptyError);
    }
    progress.depth.update(|depth| depth + 1);
    let parsed = with_stack(|| inner.parse_next(input));
    progress.depth.update(|depth| depth - 1);
    Ok((parsed?, progress.span(start, progress.end.get())))
}

/// Where `inner` fails at its first token, `what` is expected in place of each token that can start it.
pub fn described<'t, 's, T>(
    what: &'static str,
    mut inner: impl Parser<Input<'t, 's>, T, EmptyError>,
) -> impl Parser<Input<'t, 's>, T, EmptyError> {
    move |input: &mut Input<'t, 's>| {
        let (progress, start) = (input.state, input.current_token_start());
        let before =
            if progress.furthest.get() == start { progress.expected.borrow().len() } else { 0 };
        inner.parse_next(input).inspect_err(|_| {
            if progress.furthest.get() == start {
                progress.expected.borrow_mut().splice(before.., [(what, false)]);
            }
        })
    }
}
