//! Types, lifetimes and clauses.

use super::Generator;
use crate::model::*;

/// Terms are trees, and are made by substituting into each other, so they could grow exponentially.
const MAX_SIZE: usize = 128;

/// What a term may mention.
#[derive(Default)]
pub(super) struct Scope {
    pub generics: Generics,
    /// A clause that a projection needs may be added.
    pub may_assume: bool,
    /// How many binders are around the term.
    pub binders: usize,
}

impl Scope {
    pub(super) fn new(generics: Generics) -> Scope {
        Scope { generics, may_assume: true, binders: 0 }
    }

    pub(super) fn assume(&mut self, clause: Term) {
        if self.generics.clauses.len() >= 32 || clause.size() > MAX_SIZE {
            return;
        }
        let is_generic = clause.mentions(&|con| matches!(con, Con::Param(_)));
        if self.may_assume && is_generic && !self.generics.clauses.contains(&clause) {
            self.generics.clauses.push(clause);
        }
    }
}

impl Generator<'_, '_> {
    pub(super) fn type_kind(&mut self) -> Kind {
        if self.dice.percent(self.style.maybe_sized) { Kind::MaybeSized } else { Kind::Sized }
    }

    pub(super) fn generated_traits(&self) -> impl Iterator<Item = TraitIx> + Clone + use<> {
        (TraitIx::FIRST.0..self.model.traits.len()).map(TraitIx)
    }

    pub(super) fn any_trait(&mut self) -> TraitIx {
        let generated = self.dice.pick(self.generated_traits());
        generated.filter(|_| self.dice.percent(88)).unwrap_or(TraitIx::SYNC)
    }

    pub(super) fn any_struct(&mut self) -> StructIx {
        let generated = self.dice.pick(StructIx::FIRST.0..self.model.structs.len());
        generated.filter(|_| self.dice.percent(80)).map_or(StructIx::BOX, StructIx)
    }

    /// An argument for a parameter of this kind.
    pub(super) fn arg(&mut self, scope: &mut Scope, kind: Kind, depth: usize) -> Term {
        if kind == Kind::Lifetime {
            return self.lifetime(scope);
        }
        let ty = match depth.checked_sub(1).filter(|_| self.dice.percent(60)) {
            Some(depth) => self.compound(scope, kind, depth),
            None => None,
        };
        let ty = ty.unwrap_or_else(|| self.leaf(scope, kind));
        if self.dice.percent(self.style.respelling) { self.respell(ty) } else { ty }
    }

    pub(super) fn args(&mut self, scope: &mut Scope, kinds: &[Kind], depth: usize) -> Vec<Term> {
        kinds.iter().map(|&kind| self.arg(scope, kind, depth)).collect()
    }

    /// A projection that normalizes to `ty`.
    pub(super) fn respell(&mut self, ty: Term) -> Term {
        if ty.con.has_known_head() && self.dice.percent(50) {
            Con::Assoc(TraitIx::ID).of([ty])
        } else {
            Con::Assoc(TraitIx::PICK).of([Con::Tuple.leaf(), ty])
        }
    }

    pub(super) fn lifetime(&mut self, scope: &Scope) -> Term {
        if scope.binders > 0 && self.dice.percent(65) {
            return Con::Bound(self.dice.below(scope.binders)).leaf();
        }
        let params = scope.generics.params.iter().enumerate().filter(|it| *it.1 == Kind::Lifetime);
        let param = self.dice.pick(params).filter(|_| self.dice.percent(75));
        param.map_or(Con::Static, |(index, _)| Con::Lifetime(index)).leaf()
    }

    pub(super) fn param(&mut self, scope: &Scope, kind: Kind) -> Option<Term> {
        let fits = |it: &(usize, &Kind)| *it.1 == Kind::Sized || *it.1 == kind;
        let (index, _) = self.dice.pick(scope.generics.params.iter().enumerate().filter(fits))?;
        Some(Con::Param(index).leaf())
    }

    fn leaf(&mut self, scope: &Scope, kind: Kind) -> Term {
        if self.dice.percent(self.style.lifetimes / 2) {
            return Con::Ref.of([self.lifetime(scope)]);
        }
        let param = self.param(scope, kind).filter(|_| self.dice.percent(60));
        param.unwrap_or_else(|| match self.dice.below(10) {
            0..=4 => Con::U8.leaf(),
            5..=7 => Con::U16.leaf(),
            8 if kind == Kind::MaybeSized => Con::Str.leaf(),
            _ => Con::Tuple.leaf(),
        })
    }

    fn compound(&mut self, scope: &mut Scope, kind: Kind, depth: usize) -> Option<Term> {
        if self.dice.percent(self.style.lifetimes / 3) {
            scope.binders += 1;
            let input = self.arg(scope, Kind::Sized, depth);
            scope.binders -= 1;
            return Some(Con::FnPtr.of([input, self.leaf(scope, Kind::Sized)]));
        }
        match self.dice.below(20) {
            0..=7 => self.projection(scope, depth),
            8..=9 => Some(Con::Tuple.of(self.args(scope, &[Kind::Sized; 2], depth))),
            10..=11 => {
                let object = self.object(scope, depth)?;
                Some(if kind == Kind::Sized { object.boxed() } else { object })
            }
            12 => self.opaque_use(scope, depth),
            _ => {
                let id = self.any_struct();
                let generics = self.model.structs[id.0].generics.clone();
                Some(Con::Struct(id).of(self.args_meeting(scope, &generics, depth)))
            }
        }
    }

    pub(super) fn opaque_use(&mut self, scope: &mut Scope, depth: usize) -> Option<Term> {
        let id = self.dice.pick(0..self.model.opaques.len())?;
        let kinds = self.model.opaques[id].generics.params.clone();
        Some(Con::Opaque(OpaqueIx(id)).of(self.args(scope, &kinds, depth)))
    }

    /// A `dyn` type, of a trait whose only associated type is its own and is not generic.
    pub(super) fn object(&mut self, scope: &mut Scope, depth: usize) -> Option<Term> {
        let (id, model) = (self.dice.pick(self.generated_traits())?, &self.model);
        let is_unfit = |it| model.assoc(it).is_some_and(|assoc| it != id || assoc.param.is_some());
        if model.any_supertrait(id, &is_unfit) {
            return None;
        }
        let mut kinds = model.traits[id.0].generics.params[1..].to_vec();
        kinds.extend(model.assoc(id).map(|_| Kind::Sized));
        Some(Con::Dyn(id).of(self.args(scope, &kinds, depth)))
    }

    pub(super) fn projection(&mut self, scope: &mut Scope, depth: usize) -> Option<Term> {
        let model = &self.model;
        let id = self.dice.pick(self.generated_traits().filter(|&it| model.assoc(it).is_some()))?;
        let args = self.likely_args(scope, id, depth)?;
        Some(self.assoc_of(scope, id, args))
    }

    /// A trait's associated type, for these arguments of the trait.
    pub(super) fn assoc_of(&mut self, scope: &mut Scope, id: TraitIx, mut args: Vec<Term>) -> Term {
        let own = self.model.assoc(id).and_then(|assoc| assoc.param);
        args.extend(own.map(|kind| self.arg(scope, kind, 0)));
        Con::Assoc(id).of(args)
    }

    /// Arguments for which a trait is likely to hold: by a clause, by an impl, or by a new clause.
    pub(super) fn likely_args(
        &mut self,
        scope: &mut Scope,
        id: TraitIx,
        depth: usize,
    ) -> Option<Vec<Term>> {
        let clauses = scope.generics.clauses.iter().filter(|it| it.con.trait_ix() == Some(id));
        let assumed = self.dice.pick(clauses).map(|it| it.args[..self.model.arity(id)].to_vec());
        let written = self.dice.pick(self.model.impls.iter().filter(|it| it.of == id));
        let new = if scope.may_assume { self.dice.percent(60) } else { false };
        match (assumed, written) {
            (Some(args), None) => Some(args),
            (Some(args), _) if self.dice.percent(60) => Some(args),
            (_, Some(written)) if !new || scope.generics.params.is_empty() => {
                let (generics, header) = (written.generics.clone(), written.header.clone());
                let args = self.args_meeting(scope, &generics, depth);
                let is_small = args.iter().all(|it| it.size() <= MAX_SIZE);
                is_small.then(|| header.iter().map(|it| it.instantiate(&args)).collect())
            }
            _ => {
                let self_ty = self.param(scope, Kind::MaybeSized).filter(|_| scope.may_assume)?;
                let args = self.trait_args(scope, id, self_ty, depth);
                scope.assume(Con::Implements(id).of(args.clone()));
                Some(args)
            }
        }
    }

    /// Arguments that are likely to meet the bounds on their parameters.
    fn args_meeting(&mut self, scope: &mut Scope, generics: &Generics, depth: usize) -> Vec<Term> {
        let mut args: Vec<Option<Term>> = vec![None; generics.params.len()];
        for clause in &generics.clauses {
            if let (Some(id), Con::Param(index)) = (clause.con.trait_ix(), clause.args[0].con)
                && args[index].is_none()
                && self.dice.percent(if depth > 0 { 90 } else { 45 / generics.clauses.len() })
            {
                let likely = self.likely_args(scope, id, depth.saturating_sub(1));
                for (pattern, arg) in clause.args.iter().zip(likely.into_iter().flatten()) {
                    if let Con::Param(index) = pattern.con {
                        args[index].get_or_insert(arg);
                    }
                }
            }
        }
        let or_any =
            |(arg, &kind): (Option<Term>, _)| arg.unwrap_or_else(|| self.arg(scope, kind, depth));
        args.into_iter().zip(&generics.params).map(or_any).collect()
    }

    pub(super) fn trait_args(
        &mut self,
        scope: &mut Scope,
        id: TraitIx,
        self_ty: Term,
        depth: usize,
    ) -> Vec<Term> {
        let kinds = self.model.traits[id.0].generics.params[1..].to_vec();
        [self_ty].into_iter().chain(self.args(scope, &kinds, depth)).collect()
    }

    /// `self_ty: Trait<..>`, at times with a binding.
    pub(super) fn bound(
        &mut self,
        scope: &mut Scope,
        id: TraitIx,
        self_ty: Term,
        depth: usize,
    ) -> Term {
        scope.binders += 1;
        let args = self.trait_args(scope, id, self_ty, depth);
        let bound = if self.model.assoc(id).is_some() && self.dice.percent(35) {
            let mut args = self.assoc_of(scope, id, args).args;
            args.push(self.arg(scope, Kind::Sized, depth));
            Con::Binds(id).of(args)
        } else {
            Con::Implements(id).of(args)
        };
        scope.binders -= 1;
        bound
    }

    /// Adds a where-clause, and at times the same again in another spelling.
    pub(super) fn add_clause(&mut self, scope: &mut Scope) {
        let param = self.param(scope, Kind::MaybeSized).filter(|_| self.dice.percent(60));
        let subject = param.unwrap_or_else(|| {
            scope.binders += 1;
            let ty = self.compound(scope, Kind::MaybeSized, 0);
            scope.binders -= 1;
            ty.unwrap_or(Con::U8.leaf())
        });
        let mut clause = if self.dice.percent(self.style.lifetimes / 4) {
            Con::Outlives.of([subject, self.lifetime(scope)])
        } else {
            let id = self.any_trait();
            self.bound(scope, id, subject, 1)
        };
        if !clause.mentions(&Con::is_param) && self.dice.percent(75) {
            return;
        }
        scope.generics.clauses.push(clause.clone());
        if self.dice.percent(self.style.respelling * 2) {
            self.change_a_type(&mut clause, |this, ty| this.respell(ty));
            scope.generics.clauses.push(clause);
        }
    }

    /// Replaces one type among a term's arguments, at any depth.
    pub(super) fn change_a_type(
        &mut self,
        term: &mut Term,
        change: impl FnOnce(&mut Self, Term) -> Term,
    ) {
        let is_respelt = matches!(term.con, Con::Assoc(TraitIx::ID | TraitIx::PICK));
        // The self type of `Id` or `Pick` must stay as it is for the respelling to be one.
        let first = usize::from(is_respelt);
        let types = (first..term.args.len()).filter(|&index| term.args[index].con.is_type());
        let Some(index) = self.dice.pick(types) else { return };
        let arg = &mut term.args[index];
        if arg.args.iter().any(|it| it.con.is_type()) && self.dice.percent(60) {
            self.change_a_type(arg, change);
        } else {
            *arg = change(self, std::mem::replace(arg, Con::U8.leaf()));
        }
    }
}
