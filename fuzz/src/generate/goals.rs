//! Environments and goals.

use super::Generator;
use super::terms::Scope;
use crate::model::*;

const FUNCTIONS: usize = 4;
const GOALS_PER_FUNCTION: usize = 12;

impl Generator<'_, '_> {
    /// The first function assumes nothing.
    pub(super) fn functions(&mut self) {
        for index in 0..FUNCTIONS {
            let mut scope = if index == 0 { Scope::default() } else { self.environment() };
            scope.may_assume = false;
            let mut goals = Vec::new();
            for _ in 0..GOALS_PER_FUNCTION {
                goals.extend(Some(self.goal(&mut scope)).filter(|goal| !goals.contains(goal)));
            }
            self.model.functions.push(Function { generics: scope.generics, goals });
        }
    }

    fn environment(&mut self) -> Scope {
        let lifetimes = (0..2).filter(|_| self.dice.percent(self.style.lifetimes)).count();
        let mut scope = Scope::new(Generics::new(vec![Kind::Lifetime; lifetimes]));
        for _ in 0..self.dice.between(1, 2) {
            scope.generics.params.push(self.type_kind());
        }
        (0..self.dice.between(1, 4)).for_each(|_| self.add_clause(&mut scope));
        scope
    }

    fn goal(&mut self, scope: &mut Scope) -> Term {
        let mut goal = match self.dice.below(20) {
            0..=2 => self.relation(scope),
            3 if self.style.lifetimes > 0 => {
                Con::Outlives.of([self.aliased(scope), self.lifetime(scope)])
            }
            3..=5 => {
                let id = if self.dice.percent(75) { TraitIx::SYNC } else { TraitIx::SIZED };
                Con::Implements(id).of([self.arg(scope, Kind::MaybeSized, 2)])
            }
            6..=8 => {
                let self_ty = self.aliased(scope);
                let id = self.promised_trait(&self_ty).unwrap_or_else(|| self.any_trait());
                self.bound(scope, id, self_ty, 0)
            }
            _ => self.likely_bound(scope),
        };
        if self.dice.percent(20) {
            self.change_a_type(&mut goal, |this, _| this.arg(scope, Kind::Sized, 1));
        }
        if self.dice.percent(25) {
            self.change_a_type(&mut goal, |_, _| Con::Unknown.leaf());
        }
        goal
    }

    /// A type that has bounds of its own, if one can be made.
    fn aliased(&mut self, scope: &mut Scope) -> Term {
        let ty = match self.dice.below(4) {
            0 => self.object(scope, 1),
            1 => self.opaque_use(scope, 1),
            _ => self.projection(scope, 1),
        };
        ty.unwrap_or_else(|| self.arg(scope, Kind::MaybeSized, 2))
    }

    fn promised_trait(&self, ty: &Term) -> Option<TraitIx> {
        let bounds = match ty.con {
            Con::Dyn(id) => return Some(id),
            Con::Assoc(id) => &self.model.assoc(id)?.bounds,
            Con::Opaque(id) => &self.model.opaques[id.0].bounds,
            _ => return None,
        };
        bounds.first()?.con.trait_ix()
    }

    fn likely_bound(&mut self, scope: &mut Scope) -> Term {
        let id = self.any_trait();
        scope.binders += 1;
        let args = self.likely_args(scope, id, 2).unwrap_or_else(|| {
            let self_ty = self.arg(scope, Kind::MaybeSized, 2);
            self.trait_args(scope, id, self_ty, 1)
        });
        let goal = if self.model.assoc(id).is_some() && self.dice.percent(45) {
            let mut args = self.assoc_of(scope, id, args).args;
            args.push(if self.dice.percent(65) {
                Con::Unknown.leaf()
            } else {
                self.arg(scope, Kind::Sized, 1)
            });
            Con::Binds(id).of(args)
        } else {
            Con::Implements(id).of(args)
        };
        scope.binders -= 1;
        goal
    }

    /// Relates a type to one that is nearly the same.
    fn relation(&mut self, scope: &mut Scope) -> Term {
        let left = if self.dice.percent(50) {
            self.aliased(scope)
        } else {
            self.arg(scope, Kind::Sized, 3)
        };
        let mut right = Con::Tuple.of([left.clone()]);
        self.change_a_type(&mut right, |this, ty| match this.dice.below(3) {
            0 => this.respell(ty),
            1 => this.arg(scope, Kind::Sized, 1),
            _ => Con::Unknown.leaf(),
        });
        let con = if self.dice.percent(65) { Con::Equal } else { Con::Subtype };
        con.of([left].into_iter().chain(right.args))
    }
}
