//! The programs that rustc is known to reject and lazuli to accept. `notes/differences.md` lists them.

use std::collections::HashSet;

use anyhow::Result;
use itertools::Itertools;

use super::judge::{Judgment, Oracle, Source, Verdict};
use super::sample::{Part, Sample};
use crate::model::{Con, Model, Term};
use crate::property::ambiguity::plainly_spelt;

const AMBIGUOUS: [&str; 2] = ["E0283", "E0284"];

/// Which known difference explains all of rustc's errors in a sample with one goal at most.
/// The judgments are the old solver's, and the next one's if that is installed.
pub(super) fn difference(
    sample: &Sample,
    [old, theirs]: [&Judgment; 2],
    oracles: &[Oracle],
) -> Result<Option<&'static str>> {
    let only = |words: &[&str]| theirs.marks(Part::Goal(0)).all(|it| words.contains(&&*it.word));
    let any = |word: &str| theirs.marks(Part::Goal(0)).any(|it| it.word == word);
    let accepts = |model: Model| -> Result<bool> {
        let is_accepted = |it: Vec<Judgment>| it[0].verdict(Part::Goal(0)) == Verdict::Accepted;
        let is_changed = model != sample.model;
        let source = Source::new(&[Sample { model, ..*sample }]);
        let judgments = oracles.iter().filter_map(|&it| source.rustc(it).transpose());
        Ok(is_changed && judgments.process_results(|mut all| all.any(is_accepted))?)
    };
    // A goal is put as a where-clause. That is to blame only if the old solver has no error there.
    let blames_goal = old.marks(Part::Goal(0)).count() > old.marks(Part::Items).count();
    let goals = sample.model.functions.iter().flat_map(|it| &it.goals).filter(|_| !blames_goal);
    let mut clauses = clause_lists(&sample.model).flatten().chain(goals);
    let overflows = only(&["E0275"]) || old.marks(Part::Goal(0)).all(|it| it.word == "E0275");
    Ok(if overflows && clauses.any(|it| bounds_own_alias(&sample.model, it)) {
        Some("rustc overflows on a clause that consults itself")
    } else if only(&["E0792", "error"]) && nests_opaques(&sample.model) {
        Some("rustc wants an opaque type in another's bounds defined too")
    } else if only(&AMBIGUOUS) && accepts(plainly_spelt(&sample.model))? {
        Some("rustc takes two spellings of a bound for rivals")
    } else if only(&["E0284"]) && binds_twice(&sample.model) {
        Some("rustc takes a binding for all lifetimes and one for some for rivals")
    } else if accepts(with_plain_tails(&sample.model, any("E0277")))? {
        Some("rustc normalizes a struct's last field where `?Sized` is enough")
    } else if only(&AMBIGUOUS) && !old.marks(Part::Goal(0)).any(|it| AMBIGUOUS.contains(&&*it.word))
    {
        Some("each of rustc's solvers has an error that the other does not see")
    } else {
        None
    })
}

/// Whether a where-clause for a trait has that trait's own projection in it: `T::Item: Iterator`.
fn bounds_own_alias(model: &Model, clause: &Term) -> bool {
    implied(model, clause).iter().any(|clause| match clause.con {
        Con::Implements(id) | Con::Binds(id) => clause.mentions(&|con| con == Con::Assoc(id)),
        _ => false,
    })
}

/// Whether two clauses of an item give an alias one value, and just one does so for all lifetimes.
fn binds_twice(model: &Model) -> bool {
    let are_rivals = |[a, b]: [Term; 2]| {
        matches!(a.con, Con::Binds(_))
            && (a.con, a.args.last()) == (b.con, b.args.last())
            && is_general(&a) != is_general(&b)
    };
    clause_lists(model).any(|clauses| {
        clauses.iter().flat_map(|it| implied(model, it)).array_combinations().any(are_rivals)
    })
}

/// A clause and its supertraits' clauses. A generated trait has only earlier ones as supertraits.
fn implied(model: &Model, clause: &Term) -> Vec<Term> {
    let supertraits = clause.con.trait_ix().into_iter();
    let supertraits = supertraits.flat_map(|id| &model.traits[id.0].generics.clauses);
    let inherited = supertraits.flat_map(|it| implied(model, &it.instantiate(&clause.args)));
    inherited.chain([clause.clone()]).collect()
}

fn clause_lists(model: &Model) -> impl Iterator<Item = &Vec<Term>> {
    let functions = model.functions.iter().map(|it| &it.generics.clauses);
    let traits = model.traits.iter().map(|it| &it.generics.clauses);
    functions.chain(traits).chain(model.impls.iter().map(|it| &it.generics.clauses))
}

fn nests_opaques(model: &Model) -> bool {
    let is_opaque = |arg: &Term| arg.mentions(&|con| matches!(con, Con::Opaque(_)));
    model
        .opaques
        .iter()
        .flat_map(|it| &it.bounds)
        .any(|bound| bound.args[1..].iter().any(is_opaque))
}

/// The program with a box around the last field of each struct that ends in a projection. To excuse an unmet
/// bound, only in those that are given a bound lifetime, where nothing checks their own clauses.
fn with_plain_tails(model: &Model, is_unmet: bool) -> Model {
    let (mut plain, mut used) = (model.clone(), HashSet::new());
    plain.rewrite(&mut |term| {
        if let Con::Struct(id) = term.con
            && (!is_unmet || is_general(term))
        {
            used.insert(id);
        }
    });
    for id in used {
        let last = plain.structs[id.0].fields.last_mut();
        if let Some(last) = last.filter(|it| it.mentions(&|con| matches!(con, Con::Assoc(_)))) {
            *last = last.clone().boxed();
        }
    }
    plain
}

fn is_general(term: &Term) -> bool {
    term.mentions(&|con| matches!(con, Con::Bound(_)))
}
