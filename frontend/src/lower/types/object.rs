//! `dyn` types: the principal, a binding for each associated type, the auto traits and the region.

use indexmap::{IndexMap, IndexSet};
use lazuli_hir::{Diagnostic, Edition, ItemKind};
use lazuli_ir::*;
use lazuli_syntax::Node;
use lazuli_syntax::SyntaxKind::*;
use rustc_hash::FxBuildHasher;

use super::assoc::implied_by;
use super::bounds::clause;
use crate::lower::cx::{Cx, ObjectLifetime, Placeholders};
use crate::lower::tree::Parts;

/// Bindings, by the predicate that says that their alias is well-formed.
type Bindings = IndexMap<Predicate, Predicate, FxBuildHasher>;

impl<'a> Cx<'_, 'a> {
    /// Lowers `dyn A + B`, or the same without `dyn`.
    pub(in crate::lower) fn object(&mut self, node: Node<'a>) -> Ty {
        let start = self.diagnostics.len();
        let object = self.object_type(node);
        // rustc looks at the defaults of the principal's parameters last.
        if object == Ty::ERROR {
            let own = self.diagnostics.split_off(start);
            self.diagnostics.extend(own.into_iter().filter(|error| error.code != Some("E0393")));
        }
        object
    }

    fn object_type(&mut self, node: Node<'a>) -> Ty {
        let (program, span) = (self.program, node.span());
        let Some((written, region)) = self.object_bounds(node) else { return Ty::ERROR };
        if !node.has(DYN_KW) && node.edition() >= Edition::E2021 {
            let error = Diagnostic::error(span, "expected a type, found a trait").code("E0782");
            self.report(error.help("add the `dyn` keyword if you want a trait object"));
            return Ty::ERROR;
        }
        let clauses = self.expand_trait_aliases(written);
        let traits = clauses
            .iter()
            .filter_map(|clause| Some((program.trait_id(clause.predicate)?, *clause)));
        let (mut autos, principals): (Vec<_>, Vec<_>) =
            traits.partition(|&(id, _)| self.lower.is_auto(id));
        if let Some((_, second)) = principals.get(1) {
            self.error(
                second.span,
                "E0225",
                "only auto traits can be used as additional traits in a trait object",
            );
            return Ty::ERROR;
        }
        if principals.is_empty() && autos.is_empty() {
            self.error(span, "E0224", "at least one trait is required for an object type");
            return Ty::ERROR;
        }
        autos.sort_by_key(|&(id, _)| id);
        autos.dedup_by_key(|&mut (id, _)| id);

        let (mut bounds, mut implied) = (Vec::new(), Vec::new());
        if let Some(&(id, principal)) = principals.first() {
            implied = self.implied_clauses(id, principal);
            let Some(bindings) = self.bindings(&clauses, &implied, principal.span) else {
                return Ty::ERROR;
            };
            bounds.push(principal.predicate);
            bounds.extend(bindings);
        }
        bounds.extend(autos.iter().map(|(_, auto)| auto.predicate));
        let region = region.unwrap_or_else(|| self.object_region(&implied, span));
        program.mk_dyn(bounds, region)
    }

    /// The trait and projection predicates that are written, and the lifetime if one is.
    fn object_bounds(&mut self, node: Node<'a>) -> Option<(Vec<Clause>, Option<Region>)> {
        let (mut clauses, mut region, mut is_resolved) = (Vec::new(), None, true);
        let outer_binders = self.binders.len();
        for bound in node.bounds().chain((node.kind() != DYN_TRAIT_TYPE).then_some(node)) {
            if let Some(lifetime) = bound.child(LIFETIME) {
                let written = self.lifetime(lifetime);
                if region.is_some() {
                    self.error(
                        lifetime.span(),
                        "E0226",
                        "only a single explicit lifetime bound is permitted",
                    );
                }
                region.get_or_insert(written);
            } else if bound.has(QUESTION) {
                self.reject(bound.span(), "relaxed bounds are not permitted in trait object types");
            } else if bound.has(USE_KW) {
                self.reject(
                    bound.span(),
                    "`use<...>` precise capturing syntax not allowed in `dyn` trait object bounds",
                );
            } else {
                let id = self.at(
                    |it| it.outer_binders = outer_binders,
                    |cx| cx.trait_bound(Ty::DYN_SELF, bound, &mut clauses),
                );
                is_resolved &= id.is_some();
            }
        }
        is_resolved.then_some((clauses, region))
    }

    fn expand_trait_aliases(&mut self, mut pending: Vec<Clause>) -> Vec<Clause> {
        let program = self.program;
        let (mut expanded, mut seen) = (Vec::new(), IndexSet::<_, FxBuildHasher>::default());
        pending.reverse();
        while let Some(next) = pending.pop() {
            match program
                .trait_id(next.predicate)
                .filter(|&id| self.lower.item(id).kind == ItemKind::TraitAlias)
            {
                Some(_) if !seen.insert(next.predicate) => {}
                Some(alias) => {
                    let parts = self.lower.supertrait_clauses(alias, next.span);
                    let parts = parts
                        .iter()
                        .rev()
                        .map(|part| implied_by(program, next.predicate, part.predicate));
                    let on_self = parts.filter(|&part| program.self_ty(part) == Some(Ty::DYN_SELF));
                    pending.extend(on_self.map(|part| clause(part, next.span)));
                }
                None => expanded.push(next),
            }
        }
        expanded
    }

    /// The principal and all that follows from it about `Self`. They are found for the trait's own
    /// parameters and then instantiated, so that their number does not depend on the arguments.
    fn implied_clauses(&mut self, id: TraitId, principal: Clause) -> Vec<Predicate> {
        let program = self.program;
        let identity = program.mk_trait(id, &self.lower.generics(id).identity(program));
        let mut clauses = IndexSet::<_, FxBuildHasher>::from_iter([identity]);
        let mut next = 0;
        while let Some(&bound) = clauses.get_index(next) {
            if let Some(id) = program.trait_id(bound) {
                let direct = self.lower.supertrait_clauses(id, principal.span);
                let on_self = direct
                    .iter()
                    .filter(|it| program.self_ty(it.predicate) == Some(program.mk_ty_param(0)));
                clauses.extend(on_self.map(|it| implied_by(program, bound, it.predicate)));
            }
            next += 1;
        }
        clauses.into_iter().map(|it| implied_by(program, principal.predicate, it)).collect()
    }

    /// One binding for each associated type. `None` after an error.
    fn bindings(
        &mut self,
        written: &[Clause],
        implied: &[Predicate],
        span: Span,
    ) -> Option<Vec<Predicate>> {
        let program = self.program;
        let mut bindings = Bindings::default();
        let is_reported = self.diagnostics.last().is_some_and(|last| last.code == Some("E0719"));
        for clause in written {
            if let Some((key, _)) = split_binding(program, clause.predicate)
                && let Some(earlier) = bindings.insert(key, clause.predicate)
                && earlier != clause.predicate
                && !is_reported
            {
                self.reject(clause.span, "conflicting associated type bounds in a trait object");
            }
        }
        // Of two inherited bindings that conflict, rustc takes the later.
        for &inherited in implied.iter().rev() {
            if let Some((key, value)) = split_binding(program, inherited)
                && !program.contains(value, Ty::DYN_SELF)
            {
                bindings.entry(key).or_insert(inherited);
            }
        }

        let (mut slots, mut missing, mut is_compatible) =
            (Vec::new(), IndexSet::<_, FxBuildHasher>::default(), true);
        for (id, &bound) in
            implied.iter().filter_map(|bound| Some((program.trait_id(*bound)?, bound)))
        {
            let args = program.args(program.skip_binder(bound));
            is_compatible &= !args[1..].iter().any(|&arg| program.contains(arg, Ty::DYN_SELF));
            let members =
                self.lower.item(id).members.iter().filter(|it| it.kind == ItemKind::AssocType);
            for item in members.map(|member| member.def).collect::<Vec<_>>() {
                let key = program.map_bound(bound, |bound| {
                    program.mk_well_formed(program.mk_alias(AliasId(item), program.args(bound)))
                });
                match bindings.get(&key) {
                    Some(&binding) => slots.push(binding),
                    None if self.requires_sized_self(item) => {}
                    None if !self.lower.generics(item).own.is_empty() => is_compatible = false,
                    None => _ = missing.insert(format!("`{}`", self.lower.item(item).name)),
                }
            }
        }
        // A trait that cannot be `dyn` gets that error instead, from the check of the type.
        if missing.is_empty() || !is_compatible {
            return Some(slots);
        }
        let (plural, names) =
            (if missing.len() == 1 { "" } else { "s" }, Vec::from_iter(missing).join(", "));
        self.error(
            span,
            "E0191",
            format!("the value of the associated type{plural} {names} must be specified"),
        );
        None
    }

    /// Whether an associated type has `where Self: Sized`.
    fn requires_sized_self(&mut self, item: DefId) -> bool {
        let (program, generics) = (self.program, self.lower.generics(item));
        let traits: Vec<TraitId> = match generics.scope {
            Some(_) => generics
                .bounds_on("Self")
                .filter_map(|(_, bound)| self.lower.bound_trait(&generics, bound))
                .collect(),
            None => {
                let clauses = program.decl(item).clauses.iter().map(|clause| clause.predicate);
                let on_self = clauses
                    .filter(|&clause| program.self_ty(clause) == Some(program.mk_ty_param(0)));
                on_self.filter_map(|clause| program.trait_id(clause)).collect()
            }
        };
        let sized = program.lang_trait(Lang::Sized);
        let owner = generics.parent.as_ref().map(|parent| TraitId(parent.owner));
        traits
            .into_iter()
            .chain(owner)
            .any(|id| self.lower.any_supertrait(id, |_, id| Some(id) == sized))
    }

    /// The region of a `dyn` type that writes none: the one that its trait demands, or the default.
    fn object_region(&mut self, implied: &[Predicate], span: Span) -> Region {
        let program = self.program;
        let demanded = implied.iter().filter_map(|&clause| match program.predicate_kind(clause) {
            PredicateKind::Outlives(_, region) => Some(region),
            _ => None,
        });
        let demanded: Vec<Region> = demanded.collect();
        if demanded.contains(&Region::STATIC) {
            return Region::STATIC;
        }
        if let Some(&first) = demanded.first() {
            if demanded.iter().any(|&other| other != first) {
                self.error(
                    span,
                    "E0227",
                    "ambiguous lifetime bound, explicit lifetime bound required",
                );
                return Region::ERROR;
            }
            return first;
        }
        match self.position.object_lifetime {
            ObjectLifetime::Given(region) => region,
            _ if self.placeholders == Placeholders::Holes => Region::ERASED,
            ObjectLifetime::Unbounded => Region::STATIC,
            ObjectLifetime::Ambiguous => {
                self.error(
                    span,
                    "E0228",
                    "the lifetime bound for this object type cannot be deduced from context",
                );
                Region::ERROR
            }
        }
    }
}

/// A binding's key in [`Bindings`], and its value.
fn split_binding(program: &Program, predicate: Predicate) -> Option<(Predicate, Term)> {
    let PredicateKind::Projection(_, value) =
        program.predicate_kind(program.skip_binder(predicate))
    else {
        return None;
    };
    Some((
        program.map_bound(predicate, |binding| program.mk_well_formed(program.args(binding)[0])),
        value,
    ))
}
