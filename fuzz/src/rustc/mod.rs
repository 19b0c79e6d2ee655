//! Generated programs, valid and slightly broken, get rustc's verdict.
//!
//! One run of rustc judges a batch. A part on which it differs from lazuli is then compiled alone,
//! by each of rustc's solvers, and is a finding only if none of them agrees.

mod judge;
mod known;
mod sample;

use std::slice;

use anyhow::{Result, ensure};
use itertools::Itertools;

use crate::dice::Dice;
use crate::finding::Finding;
use crate::model::Model;
use crate::property::{Fault, catch, rules};
use crate::shrink::shrink;
use crate::tally::Tally;
use judge::{Judgment, Oracle, Source, Verdict};
use sample::{Part, Sample};

/// How many valid programs, each with its broken ones, go to one run of rustc.
const FAMILIES: usize = 12;

/// The solvers of rustc that are installed.
pub struct Rustc {
    /// The next solver is first, as an overflow does not stop it from judging the rest of a batch.
    oracles: Vec<Oracle>,
}

/// A verdict of lazuli's that none of rustc's solvers gives.
struct Dispute {
    fault: Fault,
    /// The program, with rustc's errors marked.
    case: String,
}

impl Rustc {
    /// Finds stable rustc, and nightly if it is there.
    pub fn find() -> Result<Rustc> {
        let mut oracles = Vec::new();
        for oracle in lazuli_tests::SOLVERS.into_iter().rev() {
            oracles.extend(Source::new(&[]).rustc(oracle)?.map(|_| oracle));
        }
        ensure!(!oracles.is_empty(), "`rustc` does not run");
        Ok(Rustc { oracles })
    }

    /// Generates and checks one batch. It stops at the `wanted`th finding.
    pub fn check(
        &self,
        dice: &mut Dice<'_>,
        wanted: usize,
        tally: &mut Tally,
    ) -> Result<Vec<Finding>> {
        let samples = (0..FAMILIES).flat_map(|_| Sample::family(dice)).collect_vec();
        rules::count(&samples[0].model, tally);
        let mut findings = Vec::new();
        for (sample, theirs) in samples.iter().zip(self.judge_batch(&samples)?) {
            tally.programs += 1;
            if let Some(suspect) = self.suspect(sample, theirs.as_ref(), tally)? {
                findings.extend(self.shrunk(suspect)?);
            }
            if findings.len() == wanted {
                break;
            }
        }
        Ok(findings)
    }

    /// A batch that rustc does not finish is halved, until the samples to blame are alone.
    fn judge_batch(&self, samples: &[Sample]) -> Result<Vec<Option<Judgment>>> {
        if samples.len() == 1 {
            return Ok(vec![None]);
        }
        if let Some(judgments) = Source::new(samples).rustc(self.oracles[0])? {
            return Ok(judgments.into_iter().map(Some).collect());
        }
        let (first, second) = samples.split_at(samples.len() / 2);
        Ok([self.judge_batch(first)?, self.judge_batch(second)?].concat())
    }

    /// The first part of a sample that is disputed even when it is alone.
    fn suspect(
        &self,
        sample: &Sample,
        theirs: Option<&Judgment>,
        tally: &mut Tally,
    ) -> Result<Option<Sample>> {
        let Ok([lazy, eager]) = judge_alone(sample)? else { return Ok(Some(sample.clone())) };
        for part in sample.lines().into_iter().map(|it| it.0).dedup() {
            let verdict = eager.verdict(part);
            let what = if part == Part::Items { "items" } else { "goal" };
            tally.case(&format!("{what} {verdict:?}").to_lowercase());
            if lazy.verdict(part) != verdict {
                tally.count("also", "lazy differs from eager");
            }
            let is_confirmed = theirs.is_some_and(|it| it.verdict(part) == verdict);
            if !is_confirmed || !strategies_agree(&lazy, &eager, part) {
                tally.count("also", "compiled again alone");
                let alone = sample.only(part);
                if self.dispute(&alone, None, tally)?.is_some() {
                    return Ok(Some(alone));
                }
            }
            // A goal has no verdict of its own among faulty items.
            if verdict != Verdict::Accepted && part == Part::Items {
                break;
            }
        }
        Ok(None)
    }

    /// The dispute over a sample with one goal at most. Only one about `claim`, if that is given.
    fn dispute(
        &self,
        sample: &Sample,
        claim: Option<&str>,
        tally: &mut Tally,
    ) -> Result<Option<Dispute>> {
        let (source, part) = (Source::new(slice::from_ref(sample)), Part::Goal(0));
        let [lazy, eager] = match judge_alone(sample)? {
            Ok(judgments) => judgments,
            Err(fault) => return Ok(Some(Dispute { fault, case: source.annotated([].iter()) })),
        };
        let show = |it: &Judgment| it.marks(part).map(|it| &it.word).join(" ");
        let detail = format!("lazy: [{}]; eager: [{}]", show(&lazy), show(&eager));
        let (own, asks_all) = match eager.verdict(part) {
            _ if !strategies_agree(&lazy, &eager, part) => {
                ("lazy and eager give one verdict", false)
            }
            Verdict::Accepted => ("what rustc rejects is rejected", true),
            Verdict::Rejected => ("what rustc accepts is accepted", true),
            Verdict::Undecided => return Ok(None),
        };
        if claim.is_some_and(|claim| claim != own) {
            return Ok(None);
        }
        let mut seen = Vec::new();
        for &oracle in self.oracles.iter().rev() {
            let Some(theirs) = source.rustc(oracle)?.and_then(|mut it| it.pop()) else {
                tally.count("excused", "rustc hangs or crashes");
                return Ok(None);
            };
            if asks_all && theirs.verdict(part) == eager.verdict(part) {
                return Ok(None);
            }
            seen.push(theirs);
        }
        let (old, theirs) = (&seen[0], &seen[seen.len() - 1]);
        if eager.verdict(part) == Verdict::Accepted
            && let Some(known) = known::difference(sample, [old, theirs], &self.oracles)?
        {
            tally.count("excused", known);
            return Ok(None);
        }
        let case = source.annotated(theirs.marks(part));
        Ok(Some(Dispute { fault: Fault { claim: own, detail }, case }))
    }

    fn shrunk(&self, sample: Sample) -> Result<Option<Finding>> {
        let tally = &mut Tally::default();
        let Some(mut best) = self.dispute(&sample, None, tally)? else { return Ok(None) };
        shrink(sample.model.clone(), |model: Model| {
            let smaller = Sample { model, ..sample };
            let again = self.dispute(&smaller, Some(best.fault.claim), tally).ok()??;
            (again.fault.claim == best.fault.claim).then(|| best = again)?;
            Some(smaller.model)
        });
        Ok(Some(Finding::new(&best.fault, &best.case)))
    }
}

/// lazuli's judgments of a sample, or its panic.
fn judge_alone(sample: &Sample) -> Result<Result<[Judgment; 2], Fault>> {
    catch(|| Ok(Source::new(slice::from_ref(sample)).lazuli()))
        .map_or_else(|it| Ok(Err(it)), |it| it.map(Ok))
}

/// The one intended difference is that lazy may answer where eager overflows.
fn strategies_agree(lazy: &Judgment, eager: &Judgment, part: Part) -> bool {
    let verdicts = [lazy, eager].map(|it| it.verdict(part));
    verdicts[0] == verdicts[1] || verdicts.contains(&Verdict::Undecided) || eager.overflows(part)
}
