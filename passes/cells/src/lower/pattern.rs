//! Patterns, as tests on places and the values to bind if the tests pass.

use itertools::Itertools;
use lazuli::{Ty, with_stack};
use lazuli_typeck::typed::{BinaryOp, ExprId, LocalId, PatId, PatKind, Projection};

use super::state::{Body, Result};
use crate::tree::{Expr, Place, SlotId};

/// How many ways of matching the `|`s in one pattern may multiply to.
const CASE_LIMIT: usize = 1024;

/// One way for a pattern to match.
#[derive(Clone, Default)]
struct Case {
    tests: Vec<Expr>,
    bindings: Vec<(SlotId, Expr)>,
}

impl Case {
    fn testing(test: Expr) -> Case {
        Case { tests: vec![test], bindings: Vec::new() }
    }

    fn and(mut self, other: Case) -> Case {
        self.tests.extend(other.tests);
        self.bindings.extend(other.bindings);
        self
    }
}

impl Body<'_, '_> {
    /// The variable, if the pattern is nothing else.
    pub fn plain_variable(&self, pat: PatId) -> Option<LocalId> {
        match self.typed.pats[pat].kind {
            PatKind::Binding { local, by_ref: None, sub: None } => Some(local),
            _ => None,
        }
    }

    /// Declares the variables of a pattern, with no values yet.
    pub fn declare(&mut self, pat: PatId) -> Result<Expr> {
        let (mut pending, mut slots) = (vec![pat], Vec::new());
        while let Some(pat) = pending.pop() {
            let kind = &self.typed.pats[pat].kind;
            if let PatKind::Binding { local, .. } = *kind {
                slots.push(self.variable(local)?);
            }
            kind.for_each_part(|part| pending.push(part));
        }
        Ok(Expr::block(slots.into_iter().rev().unique().map(|slot| Expr::Let(slot, None))))
    }

    /// `let pat = place else { otherwise };`
    pub fn destructure(
        &mut self,
        pat: PatId,
        place: Place,
        otherwise: Option<ExprId>,
    ) -> Result<Expr> {
        let mut parts = Vec::new();
        let (test, bindings) = self.test_then_bind(pat, place, &mut parts)?;
        if test != Expr::Bool(true) {
            let otherwise = otherwise.map_or(Ok(Expr::unreachable()), |id| self.value(id))?;
            parts.push(Expr::choice(vec![(test.negated(), otherwise)], Expr::Unit));
        }
        parts.push(bindings);
        Ok(Expr::block(parts))
    }

    /// A test, and the statements that bind the pattern's variables once it has passed.
    pub fn test_then_bind(
        &mut self,
        pat: PatId,
        place: Place,
        before: &mut Vec<Expr>,
    ) -> Result<(Expr, Expr)> {
        let Ok([case]) = <[Case; 1]>::try_from(self.cases(pat, place.clone(), false)?) else {
            return Ok((self.test_and_assign(pat, place, None, before)?, Expr::Unit));
        };
        let lets = case.bindings.into_iter().map(|(slot, it)| Expr::Let(slot, Some(Box::new(it))));
        Ok((Expr::all(case.tests), Expr::block(lets)))
    }

    /// A test that assigns the pattern's variables, which it declares in `before`.
    /// As in Rust, the guard is tried again for each alternative that matches.
    pub fn test_and_assign(
        &mut self,
        pat: PatId,
        place: Place,
        guard: Option<&Expr>,
        before: &mut Vec<Expr>,
    ) -> Result<Expr> {
        before.push(self.declare(pat)?);
        let cases = self.cases(pat, place, guard.is_some_and(|guard| !guard.only_reads()))?;
        Ok(Expr::any(cases.into_iter().map(|Case { tests, bindings }| {
            let assignments =
                bindings.into_iter().map(|(slot, it)| self.assign(Place::Variable(slot), it));
            let rest = Expr::block(assignments.chain([guard.cloned().unwrap_or(Expr::Bool(true))]));
            Expr::all(tests.into_iter().chain([rest]))
        })))
    }

    /// The ways to match, in the order in which they are tried. Alternatives that bind nothing
    /// are one way, unless they are to be `kept_apart`.
    fn cases(&mut self, id: PatId, place: Place, kept_apart: bool) -> Result<Vec<Case>> {
        let pat = &self.typed.pats[id];
        let ty = self.apply(pat.ty)?;
        let (own, parts) = match pat.kind {
            PatKind::Wild => (Case::default(), Vec::new()),
            PatKind::Binding { local, by_ref, sub } => {
                let value = match by_ref {
                    Some(mutability) => self.borrow(place.clone(), mutability),
                    None => self.read(place.clone(), ty)?,
                };
                let own =
                    Case { tests: Vec::new(), bindings: vec![(self.variable(local)?, value)] };
                (own, Vec::from_iter(sub.map(|sub| (sub, place))))
            }
            PatKind::Value(value) => {
                let operands = vec![Expr::Read(place), self.value(value)?];
                (Case::testing(self.equal(operands, ty)?), Vec::new())
            }
            PatKind::Range { start, end, is_inclusive } => {
                let below = if is_inclusive { BinaryOp::Le } else { BinaryOp::Lt };
                let start = self.bound(BinaryOp::Ge, &place, start, ty)?;
                (start.and(self.bound(below, &place, end, ty)?), Vec::new())
            }
            PatKind::Fields { .. } if ty == Ty::UNIT => (Case::default(), Vec::new()),
            PatKind::Fields { variant, ref fields, .. } => {
                let (variant, module) = (self.out.variant(ty, variant)?, &self.out.module);
                let has_others = module.classes[module.variants[variant].class].variants.len() > 1;
                let own = has_others.then(|| Case::testing(Expr::Is(place.clone(), variant)));
                let part = |&(index, pat)| (pat, self.field(place.clone(), variant, index));
                (own.unwrap_or_default(), fields.iter().map(part).collect())
            }
            PatKind::Deref(inner) => {
                (Case::default(), vec![(inner, self.step(place, ty, Projection::Deref)?)])
            }
            PatKind::Or(ref choices) => return self.alternatives(choices, &place, kept_apart),
            PatKind::Slice { .. } => return self.out.unsupported("a slice pattern"),
        };
        parts.into_iter().try_fold(vec![own], |mut so_far, (part, place)| {
            let mut next = with_stack(|| self.cases(part, place, kept_apart))?;
            match (so_far.len(), next.len()) {
                (1, 1) => Ok(vec![so_far.remove(0).and(next.remove(0))]),
                (a, b) if a * b > CASE_LIMIT => {
                    self.out.unsupported(&format!("a pattern with over {CASE_LIMIT} alternatives"))
                }
                _ => {
                    Ok(so_far.into_iter().cartesian_product(next).map(|(a, b)| a.and(b)).collect())
                }
            }
        })
    }

    fn alternatives(&mut self, pats: &[PatId], place: &Place, apart: bool) -> Result<Vec<Case>> {
        let each = pats.iter().map(|&pat| with_stack(|| self.cases(pat, place.clone(), apart)));
        let cases: Vec<Case> = each.flatten_ok().try_collect()?;
        if apart || cases.iter().any(|case| !case.bindings.is_empty()) {
            return Ok(cases);
        }
        Ok(vec![Case::testing(Expr::any(cases.into_iter().map(|case| Expr::all(case.tests))))])
    }

    fn bound(&mut self, op: BinaryOp, place: &Place, end: Option<ExprId>, ty: Ty) -> Result<Case> {
        let Some(end) = end else { return Ok(Case::default()) };
        let operands = [Expr::Read(place.clone()), self.value(end)?];
        self.binary(op, operands, [ty, ty]).map(Case::testing)
    }
}
