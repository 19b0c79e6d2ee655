//! Traits, structs, impls and opaque types.

use super::Generator;
use super::terms::Scope;
use crate::model::*;

impl Generator<'_, '_> {
    pub(super) fn items(&mut self) {
        for _ in 0..self.dice.between(1, 3) {
            let params: Vec<_> =
                (0..self.dice.between(1, 5) / 2).map(|_| self.type_kind()).collect();
            self.model.structs.push(Struct { generics: Generics::new(params), fields: Vec::new() });
        }
        (0..self.dice.between(2, 4)).for_each(|_| self.add_trait());
        self.generated_traits().for_each(|id| self.add_assoc_bound(id));
        (StructIx::FIRST.0..self.model.structs.len()).for_each(|id| self.add_fields(StructIx(id)));
        for _ in 0..self.dice.between(4, 11) {
            let id = self.any_trait();
            self.add_impl(id);
            if self.model.opaques.len() < 2 && self.dice.percent(8) {
                self.add_opaque();
            }
        }
    }

    fn add_trait(&mut self) {
        let mut generics = Generics::new([Kind::MaybeSized]);
        generics.params.extend(self.dice.percent(45).then(|| self.type_kind()));
        let mut scope = Scope { generics, ..Scope::default() };
        if self.dice.percent(25) {
            let id = self.any_trait();
            let bound = self.bound(&mut scope, id, Con::Param(0).leaf(), 0);
            scope.generics.clauses.push(bound);
        }
        let assoc = self.dice.percent(70).then(|| {
            let param = match self.dice.percent(self.style.lifetimes / 2) {
                true => Some(Kind::Lifetime),
                false => self.dice.percent(12).then(|| self.type_kind()),
            };
            Assoc { param, is_sized: self.type_kind() == Kind::Sized, bounds: Vec::new() }
        });
        self.model.traits.push(Trait { generics: scope.generics, assoc });
    }

    fn add_assoc_bound(&mut self, id: TraitIx) {
        let Some(assoc) = self.model.assoc(id).filter(|_| self.dice.percent(30)) else { return };
        let params = self.model.traits[id.0].generics.params.iter().copied().chain(assoc.param);
        let mut scope = Scope { generics: Generics::new(params), ..Scope::default() };
        let (itself, of) = (Con::Assoc(id).of(scope.generics.identity()), self.any_trait());
        let bound = self.bound(&mut scope, of, itself, 0);
        self.model.traits[id.0].assoc.iter_mut().for_each(|it| it.bounds.push(bound.clone()));
    }

    fn add_fields(&mut self, id: StructIx) {
        let mut scope = Scope::new(self.model.structs[id.0].generics.clone());
        scope.may_assume = self.dice.percent(25);
        // In a box, a struct may contain itself.
        let boxed = |_| self.arg(&mut scope, Kind::MaybeSized, 1).boxed();
        let mut fields: Vec<_> = (0..2).map(boxed).collect();
        fields.truncate(self.dice.below(3));
        let tail = self.projection(&mut scope, 0).or_else(|| self.param(&scope, Kind::MaybeSized));
        fields.extend(tail.filter(|_| self.dice.percent(40)));
        self.model.structs[id.0] = Struct { generics: scope.generics, fields };
    }

    /// Part of an impl's header, with new parameters.
    fn pattern(&mut self, scope: &mut Scope, kind: Kind, depth: usize) -> Term {
        match self.dice.below(10) {
            0..=2 => {
                let kind = if kind == Kind::Sized { kind } else { self.type_kind() };
                scope.generics.params.push(kind);
                Con::Param(scope.generics.params.len() - 1).leaf()
            }
            3..=5 if depth > 0 => {
                let id = self.any_struct();
                self.struct_pattern(scope, id, depth - 1)
            }
            6 if depth > 0 => {
                let con =
                    if self.dice.percent(self.style.lifetimes) { Con::FnPtr } else { Con::Tuple };
                con.of([(); 2].map(|()| self.pattern(scope, Kind::Sized, depth - 1)))
            }
            _ => self.arg(scope, kind, 1),
        }
    }

    fn struct_pattern(&mut self, scope: &mut Scope, id: StructIx, depth: usize) -> Term {
        let Generics { params, clauses } = self.model.structs[id.0].generics.clone();
        let args: Vec<_> = params.iter().map(|&kind| self.pattern(scope, kind, depth)).collect();
        clauses.iter().for_each(|clause| scope.assume(clause.instantiate(&args)));
        Con::Struct(id).of(args)
    }

    fn add_impl(&mut self, of: TraitIx) {
        let lifetime = self.dice.percent(self.style.lifetimes).then_some(Kind::Lifetime);
        let mut scope = Scope::new(Generics::new(lifetime));
        let header = if of == TraitIx::SYNC {
            let id = StructIx(self.dice.between(StructIx::FIRST.0, self.model.structs.len() - 1));
            vec![self.struct_pattern(&mut scope, id, 0)]
        } else {
            let kinds = self.model.traits[of.0].generics.params.clone();
            kinds.into_iter().map(|kind| self.pattern(&mut scope, kind, 2)).collect()
        };
        self.finish_impl(Crate::Local, scope, of, header);
    }

    fn finish_impl(&mut self, krate: Crate, mut scope: Scope, of: TraitIx, header: Vec<Term>) {
        (0..self.dice.below(3)).for_each(|_| self.add_clause(&mut scope));
        self.bind_new_param(&mut scope);
        for supertrait in &self.model.traits[of.0].generics.clauses {
            scope.assume(supertrait.instantiate(&header));
        }
        let value = self.model.assoc(of).cloned().map(|assoc| self.value(&mut scope, &assoc));
        self.model.impls.push(Impl { krate, generics: scope.generics, of, header, value });
    }

    /// At times adds a parameter that only a binding determines: `T: Tr<A = U>`.
    fn bind_new_param(&mut self, scope: &mut Scope) {
        if self.dice.percent(15)
            && !scope.generics.params.is_empty()
            && let Some(Term { con: Con::Assoc(id), mut args }) = self.projection(scope, 0)
        {
            args.push(Con::Param(scope.generics.params.len()).leaf());
            scope.generics.params.push(self.type_kind());
            scope.generics.clauses.push(Con::Binds(id).of(args));
            self.add_clause(scope);
        }
    }

    fn value(&mut self, scope: &mut Scope, assoc: &Assoc) -> Term {
        // The impl's clauses may not mention the associated type's own parameter.
        scope.generics.params.extend(assoc.param);
        scope.may_assume = assoc.param.is_none();
        let bound = assoc.bounds.first().and_then(|it| it.con.trait_ix());
        let bounded = bound.and_then(|id| self.likely_args(scope, id, 1)?.into_iter().next());
        let kind = if assoc.is_sized { Kind::Sized } else { Kind::MaybeSized };
        let value = bounded.unwrap_or_else(|| self.arg(scope, kind, 2));
        assoc.param.and_then(|_| scope.generics.params.pop());
        value
    }

    fn add_opaque(&mut self) {
        let generics = Generics::new(self.dice.percent(40).then_some(Kind::Sized));
        let itself = Con::Opaque(OpaqueIx(self.model.opaques.len())).of(generics.identity());
        let (mut scope, id) = (Scope { generics, ..Scope::default() }, self.any_trait());
        let (hidden, bounds) = match self.likely_args(&mut scope, id, 0) {
            Some(mut args) => {
                (std::mem::replace(&mut args[0], itself), vec![Con::Implements(id).of(args)])
            }
            None => (self.arg(&mut scope, Kind::Sized, 1), Vec::new()),
        };
        self.model.opaques.push(Opaque { generics: scope.generics, bounds, hidden });
    }

    /// Adds impls that are nearly the same as others, and then a downstream crate's impls that
    /// meet their where-clauses.
    pub(super) fn rivals_and_downstream(&mut self) {
        for _ in 0..self.dice.between(4, 10) {
            let candidates = self.model.impls.iter().filter(|it| it.of != TraitIx::SYNC);
            let Some(Impl { generics, of, header, .. }) = self.dice.pick(candidates).cloned()
            else {
                return;
            };
            let (mut scope, mut header) =
                (Scope::new(Generics::new(generics.params)), Con::Tuple.of(header));
            if self.dice.percent(60) {
                self.change_a_type(&mut header, |this, _| this.pattern(&mut scope, Kind::Sized, 1));
            }
            self.add_clause(&mut scope);
            self.finish_impl(Crate::Local, scope, of, header.args);
        }
        for _ in 0..4 {
            self.add_downstream_impl();
        }
    }

    fn add_downstream_impl(&mut self) {
        let clauses = self
            .model
            .impls
            .iter()
            .flat_map(|it| it.generics.clauses.iter().map(move |clause| (it, clause)));
        let Some((owner, clause)) = self.dice.pick(clauses) else { return };
        let Some(of) = clause.con.trait_ix().filter(|it| it.krate() == Crate::Local) else {
            return;
        };
        let own = Con::Struct(StructIx::DOWNSTREAM).leaf();
        let arg = |&kind| if kind == Kind::Lifetime { Con::Static.leaf() } else { own.clone() };
        let clause = clause.instantiate(&owner.generics.params.iter().map(arg).collect::<Vec<_>>());
        let header = clause.args[..self.model.arity(of)].to_vec();
        // With no parameters, this is all that the orphan rule asks.
        if header.contains(&own) || header.contains(&own.boxed()) {
            let any = self.model.assoc(of).map(|_| Con::U8.leaf());
            let value =
                if clause.con == Con::Binds(of) { clause.args.last().cloned() } else { any };
            let generics = Generics::default();
            self.model.impls.push(Impl { krate: Crate::Downstream, generics, of, header, value });
        }
    }
}
