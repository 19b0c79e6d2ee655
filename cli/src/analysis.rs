//! Checking a loaded crate, and answering goals in it.

use itertools::Itertools;
use lazuli::{Answer, DefId, Interned, Options, Predicate, PredicateKind, Show, Solver};
use lazuli_borrowck::{BorrowChecker, Finding};
use lazuli_frontend::{Goal, Session};
use lazuli_hir::{Diagnostic, Hir, ItemKind, Level};
use lazuli_typeck::explain::Step;
use lazuli_typeck::goal::{self, Reply, Setting};
use lazuli_typeck::report::in_source_order;
use lazuli_typeck::{Checker, Cx, check_items, explain, map_in_order};

use crate::answer::{Answered, Verdict};

/// An answer is printed in full up to about this many constructors.
const ANSWER_LIMIT: usize = 10_000;

/// How much of a crate to check.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    /// All but the bodies of functions, consts and statics.
    Items,
    /// Everything. The session must have been loaded with its bodies.
    Bodies,
}

/// Where goals are asked, and how much is said of them.
#[derive(Clone, Copy, Debug, Default)]
pub struct Place {
    /// The item or module in which names resolve and whose clauses are assumed; else the root.
    pub within: Option<DefId>,
    /// Whether to fill in [`Answered::reasons`].
    pub wants_reasons: bool,
}

/// A crate, with a solver for it.
pub struct Analysis<'a> {
    /// The crate.
    pub session: &'a Session,
    /// The solver's host.
    pub checker: &'a Checker<'a>,
    solver: Solver<'a>,
    borrows: BorrowChecker,
}

impl<'a> Analysis<'a> {
    /// Analyses `session` with a new solver for `checker`.
    pub fn new(session: &'a Session, checker: &'a Checker<'a>, options: Options) -> Analysis<'a> {
        Analysis {
            session,
            checker,
            solver: checker.solver(options),
            borrows: BorrowChecker::default(),
        }
    }

    /// Makes an analysis for the length of one call.
    pub fn run<R>(session: &Session, options: Options, work: impl FnOnce(&Analysis<'_>) -> R) -> R {
        let checker = Checker::new(&session.hir);
        work(&Analysis::new(session, &checker, options))
    }

    /// What the checks take.
    pub fn cx(&self) -> Cx<'_> {
        self.checker.cx(&self.solver)
    }

    /// The crate's diagnostics, in source order.
    pub fn check(&self, depth: Depth) -> Vec<Diagnostic> {
        let (cx, mut all) = (self.cx(), self.session.diagnostics.clone());
        // What was read of refused input is partial, so errors in it mean nothing.
        if all.iter().any(|diagnostic| diagnostic.level == Level::Limit) {
            all.retain(|diagnostic| diagnostic.level == Level::Limit);
            return all;
        }
        all.extend(check_items(cx));
        let owners =
            self.owners().filter(|&def| depth == Depth::Bodies || is_in_signature(cx.hir, def));
        let found = map_in_order(&owners.collect_vec(), |&owner| self.check_body(owner));
        all.extend(found.into_iter().flatten());
        in_source_order(all)
    }

    /// What the borrow checker finds in the crate, in source order. [`Analysis::check`] includes it.
    pub fn borrow_findings(&self) -> Vec<Finding> {
        let found = map_in_order(&self.owners().collect_vec(), |&owner| self.check_borrows(owner));
        found.into_iter().flatten().sorted_by_key(|finding| finding.diagnostic.span()).collect()
    }

    /// Each body that has no type error, as the borrow checker sees it.
    pub fn dump_bir(&self) -> String {
        self.owners()
            .map(|owner| self.borrows.dump(self.cx(), &self.checker.bodies, owner))
            .join("")
    }

    /// The items that have bodies.
    fn owners(&self) -> impl Iterator<Item = DefId> {
        let hir = &self.session.hir;
        hir.local.items.iter().copied().filter(|&def| hir.body(def).is_some())
    }

    fn check_body(&self, owner: DefId) -> Vec<Diagnostic> {
        let mut diagnostics = self.checker.check_body(self.cx(), owner);
        diagnostics.extend(self.check_borrows(owner).into_iter().map(|finding| finding.diagnostic));
        diagnostics
    }

    fn check_borrows(&self, owner: DefId) -> Vec<Finding> {
        self.borrows.check(self.cx(), &self.checker.bodies, owner)
    }

    /// Whether a goal holds.
    pub fn prove(&self, text: &str, place: Place) -> Answered {
        match self.session.goal(text, place.within) {
            Ok(goal) => self.proved(
                text,
                place,
                &goal,
                goal::prove(self.cx(), setting(&goal, place), &goal.value),
            ),
            Err(error) => Answered::unreadable(text, *error),
        }
    }

    /// Whether a goal holds, with the tree of each of its predicates.
    pub fn explain(&self, text: &str, place: Place) -> (Answered, Vec<Step>) {
        match self.session.goal(text, place.within) {
            Ok(goal) => {
                let (reply, steps) =
                    explain::explain(self.cx(), setting(&goal, place), &goal.value);
                (self.proved(text, place, &goal, reply), steps)
            }
            Err(error) => (Answered::unreadable(text, *error), Vec::new()),
        }
    }

    /// A type with its aliases resolved.
    pub fn normalize(&self, text: &str, place: Place) -> Answered {
        let goal = match self.session.ty(text, place.within) {
            Ok(goal) => goal,
            Err(error) => return Answered::unreadable(text, *error),
        };
        let reply = goal::normalize(self.cx(), setting(&goal, place), goal.value);
        let verdict = self.verdict(reply.answer, self.cx().has_error(reply.value));
        let ty =
            (verdict == Verdict::Yes).then(|| self.print(reply.value, goal.scope, place, |it| it));
        Answered { ty, reasons: reply.reasons, ..Answered::new(text, verdict) }
    }

    fn proved(
        &self,
        text: &str,
        place: Place,
        goal: &Goal<Vec<Predicate>>,
        reply: Reply<Vec<Predicate>>,
    ) -> Answered {
        let (cx, predicates) = (self.cx(), &reply.value);
        let verdict = self.verdict(reply.answer, predicates.iter().any(|&one| cx.has_error(one)));
        // `T: Iterator<Item = u8>` says `T: Iterator` too.
        let bound_by = |&one: &Predicate| match cx.program.predicate_kind(one) {
            PredicateKind::Projection(alias, _) => {
                cx.program.projection_trait_ref(alias).map(Predicate::from)
            }
            _ => None,
        };
        let implied = predicates.iter().filter_map(bound_by).collect_vec();
        let has_unknowns = goal.unknowns.iter().any(|&sort| sort != lazuli::Sort::Region);
        let solution = (has_unknowns && verdict != Verdict::No).then(|| {
            let shown = predicates.iter().filter(|one| !implied.contains(one));
            let print = |&one: &Predicate| match bound_by(&one).filter(|it| predicates.contains(it))
            {
                Some(bound) => {
                    let subject = cx.program.args(bound)[0];
                    let subject = self.print(subject, goal.scope, place, |it| it);
                    format!("{subject}: {}", self.print(one, goal.scope, place, |it| it.as_bound()))
                }
                None => self.print(one, goal.scope, place, |it| it),
            };
            shown.map(print).join(", ")
        });
        Answered { solution, reasons: reply.reasons, ..Answered::new(text, verdict) }
    }

    fn verdict(&self, answer: Answer, has_error: bool) -> Verdict {
        match answer {
            Answer::Yes if has_error => {
                Verdict::Maybe("it depends on an item that has errors".to_owned())
            }
            Answer::Yes => Verdict::Yes,
            Answer::No => Verdict::No,
            Answer::Maybe(cause) => Verdict::Maybe(goal::reason(self.cx(), cause)),
        }
    }

    /// Prints a term so that it parses back where the goal was asked.
    fn print(
        &self,
        term: impl Interned,
        scope: Option<DefId>,
        place: Place,
        style: impl Fn(Show<'_>) -> Show<'_>,
    ) -> String {
        let path = |def| self.session.path(def, place.within);
        let show = self.session.hir.program.show(term).in_scope(scope).with_paths(&path);
        style(show).limit(self.checker.type_limit.max(ANSWER_LIMIT)).to_string()
    }
}

/// Whether this is an expression in a type or a discriminant, outside any other body.
fn is_in_signature(hir: &Hir, def: DefId) -> bool {
    let (item, span) = (hir.item(def), hir.program.decl(def).span);
    item.kind == ItemKind::AnonConst
        && item.parent.is_none_or(|owner| !hir.written(owner).value.contains(span))
}

fn setting<T>(goal: &Goal<T>, place: Place) -> Setting<'_> {
    Setting {
        scope: goal.scope,
        unknowns: &goal.unknowns,
        span: goal.span,
        wants_reasons: place.wants_reasons,
    }
}
