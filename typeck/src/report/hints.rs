//! What almost worked: impls that nearly match, and impls that a where-clause hides.

use itertools::Itertools;
use lazuli::{
    Answer, Cause, Flags, Head, ImplId, Infer, Polarity, Policy, Predicate, PredicateKind,
    ProofTree, Source, Term, Terms,
};
use lazuli_hir::Diagnostic;

use super::words::{Words, count};

const MOST_IMPLS: usize = 5;
const MOST_ALIASES: usize = 4;

/// Lists the impls that come closest to a failed trait goal, each with why it does not apply.
pub(super) fn near_misses(
    words: Words<'_>,
    infer: &mut Infer<'_>,
    goal: Predicate,
    diagnostic: Diagnostic,
) -> Diagnostic {
    let program = words.cx.program;
    let PredicateKind::Trait(trait_id, args) = words.kind(goal) else { return diagnostic };
    let tree = infer.proof_tree_to_depth(goal, 2);
    let (tried, mut misses): (Vec<_>, Vec<_>) = failed_impls(words, &tree).unzip();
    let (all, key) = (program.impls_of(trait_id), program.head(args[0]).index_key());
    let is_close = |self_key| all.len() <= MOST_IMPLS || (key.is_some() && self_key == key);
    let close = all.iter().filter(|entry| is_close(entry.self_key) && !tried.contains(&entry.id));
    let close = close.map(|entry| entry.id).collect_vec();
    let total = misses.len() + close.len();
    misses.extend(close.iter().take(MOST_IMPLS).map(|&id| {
        format!(
            "{}: {}",
            words.located_impl(id),
            infer.probe(|infer| difference(words, infer, id, goal))
        )
    }));
    if misses.is_empty() {
        return diagnostic;
    }
    misses.truncate(MOST_IMPLS);
    if total > misses.len() {
        misses.push(format!("and {}", count(total - misses.len(), "other")));
    }
    let heading = if total == 1 { "this impl does not apply" } else { "these impls do not apply" };
    diagnostic.help(format!("{heading}:\n  {}", misses.join("\n  ")))
}

/// The impls whose headers match the root of `tree`, each with a clause of its that fails.
fn failed_impls(words: Words<'_>, tree: &ProofTree) -> impl Iterator<Item = (ImplId, String)> {
    tree[tree.root()].candidates.iter().filter_map(move |candidate| {
        let Source::Impl(id) = candidate.source else { return None };
        let mut nested = candidate.nested.iter().map(|&(goal, _)| &tree[goal]);
        let failed = nested.find(|goal| goal.answer == Answer::No)?;
        Some((
            id,
            format!("{}: it needs {}", words.located_impl(id), words.quote(failed.predicate)),
        ))
    })
}

/// The first argument in which an impl's header differs from a goal.
fn difference(words: Words<'_>, infer: &mut Infer<'_>, id: ImplId, goal: Predicate) -> String {
    let (cx, program) = (words.cx, words.cx.program);
    let Some(header) = program[id].trait_ref else { return String::new() };
    let (goal, fresh) = (infer.open_fresh(goal), infer.fresh_args(id.0));
    for (&declared, &asked) in program.args(header).iter().zip(program.args(goal)) {
        let offered = program.instantiate(declared, &fresh);
        if !infer.can_eq(Policy::MayHold, offered, asked) {
            let (offered, _) = infer.normalize_deep(Cause::default(), offered);
            let offered = match infer.resolve(offered) {
                open if program.has(open, Flags::INFER) => cx.show(id.0, declared),
                known => cx.show(words.scope, known),
            };
            return format!("it is for `{offered}`, not {}", words.quote(asked));
        }
        infer.evaluate(program.mk_equate(offered, asked));
    }
    match program[id].polarity {
        Polarity::Positive => "its lifetimes are not general enough".to_owned(),
        Polarity::Negative => "it rules the trait out".to_owned(),
        Polarity::Reservation => "it is only reserved".to_owned(),
    }
}

/// Points at each where-clause that keeps a projection in `term` from taking an impl's value.
pub(super) fn hidden_impls(
    words: Words<'_>,
    infer: &mut Infer<'_>,
    term: Term,
    mut diagnostic: Diagnostic,
) -> Diagnostic {
    let program = words.cx.program;
    let mut aliases = Terms::new();
    program.walk(term, |part, node| {
        if matches!(node.head, Head::Alias(..)) && node.escaping == 0 && !aliases.contains(&part) {
            aliases.push(part);
        }
        node.flags.intersects(Flags::ALIAS) && aliases.len() < MOST_ALIASES
    });
    for alias in aliases {
        let Some(trait_ref) = program.projection_trait_ref(alias) else { continue };
        let tree = infer.proof_tree_to_depth(trait_ref, 1);
        let Some((clause, id, args)) = hidden_impl(&tree) else { continue };
        let item = program.head(alias).def().and_then(|item| program[id].item(item));
        let Some(value) = item.and_then(|item| program[lazuli::AliasId(item.def)].value) else {
            continue;
        };
        let own = &program.args(alias)[program.args(trait_ref).len()..];
        let value = program.instantiate(value, &[args, own].concat());
        diagnostic = diagnostic
            .secondary(words.assumption_span(clause), "this bound hides an impl")
            .note(format!(
                "the where-clause {} hides {}, by which {} would be {}",
                words.quote(clause),
                words.located_impl(id),
                words.quote(alias),
                words.quote(value),
            ))
            .help("remove the bound, which the impl proves, or state the associated type in it");
    }
    diagnostic
}

/// The assumption that proves the root of `tree`, and an impl that would have, with its arguments.
fn hidden_impl(tree: &ProofTree) -> Option<(Predicate, ImplId, &[Term])> {
    let candidates = &tree[tree.root()].candidates;
    let clause = candidates.iter().find_map(|candidate| match candidate.source {
        Source::Assumption(clause) if candidate.chosen => Some(clause),
        _ => None,
    })?;
    candidates.iter().find_map(|candidate| match candidate.source {
        Source::Impl(id) if candidate.answer.is_yes() => Some((clause, id, &candidate.args[..])),
        _ => None,
    })
}
