//! Matches the arguments of a macro call against a rule's pattern.
//!
//! Repetitions are greedy. rustc rejects as ambiguous the calls where that could be wrong.

use std::ops::Range;

use ra_ap_parser::SyntaxKind::*;

use super::fragment::fragment_len;
use super::rules::{Pattern, Repetition, Rule};
use crate::Result;
use crate::tree::{Ast, Fragment, Token, Tokens};

/// What a parameter matched.
#[derive(Clone)]
pub(super) enum Capture {
    One(Range<usize>, Fragment),
    Many(Vec<Capture>),
}

const NOTHING: Capture = Capture::Many(Vec::new());

/// The captures of each parameter, or the index of the token where matching got stuck.
pub(super) fn match_rule(
    ast: &Ast,
    rule: &Rule,
    args: &[Token],
) -> Result<std::result::Result<Vec<Capture>, usize>> {
    let mut matcher = Matcher { ast, args, captures: vec![NOTHING; rule.params], furthest: 0 };
    let end = matcher.sequence(&rule.pattern, 0, args.len())?;
    Ok(if end == Some(args.len()) { Ok(matcher.captures) } else { Err(matcher.furthest) })
}

struct Matcher<'a> {
    ast: &'a Ast,
    args: &'a [Token],
    captures: Vec<Capture>,
    furthest: usize,
}

impl Matcher<'_> {
    /// Matches from `at`, looking no further than `end`, and returns where it stopped.
    fn sequence(
        &mut self,
        patterns: &[Pattern],
        mut at: usize,
        end: usize,
    ) -> Result<Option<usize>> {
        for pattern in patterns {
            let Some(next) = self.pattern(pattern, at, end)? else { return Ok(None) };
            at = next;
            self.furthest = self.furthest.max(at);
        }
        Ok(Some(at))
    }

    fn pattern(&mut self, pattern: &Pattern, at: usize, end: usize) -> Result<Option<usize>> {
        let rest = &self.args[at..end];
        Ok(match pattern {
            Pattern::Exact(tokens) => self.starts_with(rest, tokens).then_some(at + tokens.len()),
            Pattern::Group(kind, inner) => {
                if !rest.first().is_some_and(|open| open.kind == *kind && !open.is_invisible()) {
                    return Ok(None);
                }
                let close = at + rest.tree_end(0) - 1;
                self.sequence(inner, at + 1, close)?
                    .filter(|&stop| stop == close)
                    .map(|_| close + 1)
            }
            Pattern::Param(param, fragment) => {
                fragment_len(self.ast, rest, *fragment)?.map(|len| {
                    self.captures[*param] = Capture::One(at..at + len, *fragment);
                    at + len
                })
            }
            Pattern::Repeat { inner, repetition, params } => {
                self.repeat(inner, repetition, params.clone(), at, end)?
            }
        })
    }

    fn repeat(
        &mut self,
        inner: &[Pattern],
        repetition: &Repetition,
        params: Range<usize>,
        mut at: usize,
        end: usize,
    ) -> Result<Option<usize>> {
        let mut lists = vec![Vec::new(); params.len()];
        let mut count = 0;
        while at < end && !(count == 1 && repetition.operator == QUESTION) {
            let separator = if count == 0 { &[][..] } else { &repetition.separator };
            if !separator.is_empty() && !self.starts_with(&self.args[at..end], separator) {
                break;
            }
            let Some(next) =
                self.sequence(inner, at + separator.len(), end)?.filter(|&next| next > at)
            else {
                break;
            };
            for (list, capture) in lists.iter_mut().zip(&mut self.captures[params.clone()]) {
                list.push(std::mem::replace(capture, NOTHING));
            }
            (at, count) = (next, count + 1);
        }
        for (list, capture) in lists.into_iter().zip(&mut self.captures[params]) {
            *capture = Capture::Many(list);
        }
        Ok((count > 0 || repetition.operator != PLUS).then_some(at))
    }

    fn starts_with(&self, rest: &[Token], wanted: &[Token]) -> bool {
        let same = |(a, b): (&Token, &Token)| !a.opens() && self.ast.text(a) == self.ast.text(b);
        !rest.is_empty() && rest.operator(0).1 == wanted.len() && rest.iter().zip(wanted).all(same)
    }
}
