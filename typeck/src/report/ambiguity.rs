//! Goals that could hold in several ways.

use lazuli::{Answer, Cause, Infer, Lang, MaybeCause, Predicate, PredicateKind, Source};
use lazuli_hir::Diagnostic;

use super::words::{Words, count};
use super::{chain, overflow};

const MOST_RIVALS: usize = 6;

/// Names the goal that cannot be settled, and lists the rival candidates.
pub(super) fn ambiguous(
    words: Words<'_>,
    infer: &mut Infer<'_>,
    goal: Predicate,
    cause: Cause,
) -> Option<Diagnostic> {
    let (program, blame) = (words.cx.program, infer.blame(goal));
    let leaf = blame.leaf;
    if words.cx.has_error(leaf) {
        return None;
    }
    if blame.answer == Answer::Maybe(MaybeCause::Overflow) {
        return Some(overflow::overflow(words, infer, goal, cause));
    }
    let (code, contested) = match words.kind(leaf) {
        PredicateKind::Trait(id, _) if program.decl(id).lang != Some(Lang::Sized) => {
            ("E0283", leaf)
        }
        PredicateKind::Projection(..) => {
            let trait_goal = |inner| {
                program.projection_trait_ref(program.args(inner)[0]).map_or(inner, Into::into)
            };
            ("E0284", program.map_bound(leaf, trait_goal))
        }
        PredicateKind::ConstHasType(..) => ("E0284", leaf),
        _ => return Some(Diagnostic::error(cause.span, "type annotations needed").code("E0282")),
    };
    let message = format!("type annotations needed: cannot satisfy {}", words.quote(leaf));
    let mut diagnostic = Diagnostic::error(cause.span, message).code(code);
    let rivals = [leaf, contested].map(|goal| rivals(words, infer, goal));
    if let Some(rivals) = rivals.iter().find(|rivals| rivals.len() > 1) {
        let listed = rivals[..rivals.len().min(MOST_RIVALS)].join("\n  ");
        let number = count(rivals.len(), "candidate");
        diagnostic = diagnostic.note(format!("{number} could apply:\n  {listed}"));
    }
    Some(chain::explain(words, &blame, cause, diagnostic))
}

fn rivals(words: Words<'_>, infer: &mut Infer<'_>, goal: Predicate) -> Vec<String> {
    let tree = infer.proof_tree_to_depth(goal, 1);
    let viable = tree[tree.root()].candidates.iter().filter(|rival| rival.answer != Answer::No);
    let describe = |source: &Source| match *source {
        Source::Impl(id) => words.located_impl(id),
        Source::Assumption(clause) => {
            match words.cx.hir.sources.location(words.assumption_span(clause)) {
                Some(location) => format!("{} at {location}", words.source(source)),
                None => words.source(source),
            }
        }
        _ => words.source(source),
    };
    viable.map(|rival| describe(&rival.source)).collect()
}
