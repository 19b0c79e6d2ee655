//! Finds the trait behind `T::Name`, `Self::Name` and `Trait<Name = ..>`.
//!
//! Only the bounds whose traits have such an item are lowered, so that `T: A + B<T::Name>` is no cycle.

use std::rc::Rc;

use indexmap::IndexSet;
use lazuli_hir::{Diagnostic, ItemKind};
use lazuli_ir::*;
use lazuli_syntax::Node;
use lazuli_syntax::SyntaxKind::*;
use rustc_hash::FxBuildHasher;

use super::args::Omitted;
use super::path::Root;
use crate::lower::Mode;
use crate::lower::cx::{Cx, Elision, Placeholders};
use crate::lower::generics::Generics;
use crate::lower::lowerer::Lowerer;
use crate::lower::tree::Parts;

/// The associated item being looked for.
#[derive(Clone, Copy)]
pub(super) struct Wanted<'n> {
    pub name: &'n str,
    pub kind: ItemKind,
    pub span: Span,
}

/// Traits that have the wanted item, each with that item. `None` after an error.
pub(super) type Candidates = Option<Vec<(Predicate, DefId)>>;

impl<'a> Lowerer<'a> {
    /// The trait bounds that one item puts on a parameter and that may lead to the wanted item.
    fn bounds_leading_to(
        &mut self,
        generics: &Rc<Generics<'a>>,
        param: Ty,
        name: &str,
        wanted: Wanted<'_>,
    ) -> Option<Vec<Predicate>> {
        let program = self.program;
        let mut found = Vec::new();
        if generics.scope.is_none() {
            for clause in program.try_decl(generics.owner).map_or(&[][..], |decl| &decl.clauses) {
                let id = program
                    .trait_id(clause.predicate)
                    .filter(|_| program.self_ty(clause.predicate) == Some(param));
                found.extend(id.filter(|&id| self.leads_to(id, wanted)).map(|_| clause.predicate));
            }
            return Some(found);
        }
        for (outer, bound) in generics.bounds_on(name) {
            let id = self.bound_trait(generics, bound);
            if id.is_some_and(|id| self.leads_to(id, wanted))
                && !self.cyclic_bounds.contains(&bound)
            {
                let describe = |_: &Self| {
                    let message = format!(
                        "cycle detected when computing the bounds for type parameter `{name}`"
                    );
                    Diagnostic::error(Span::NONE, message).code("E0391")
                };
                let lower = |cx: &mut Cx<'_, 'a>| {
                    cx.quietly(|cx| cx.bare_bound(param, outer, bound))
                        .map_or(Ty::ERROR.term(), Predicate::term)
                };
                let term = self.once(generics.clone(), bound, wanted.span, describe, lower)?;
                found.push(
                    Some(term).filter(|&term| !program.has(term, Flags::ERROR))?.as_predicate(),
                );
            }
        }
        Some(found)
    }

    fn leads_to(&mut self, id: TraitId, wanted: Wanted<'_>) -> bool {
        self.any_supertrait(id, |this, id| this.member(id, wanted.name, wanted.kind).is_some())
    }

    /// Those of `bounds` and their supertraits that have the wanted item.
    fn candidates(&mut self, bounds: Vec<Predicate>, wanted: Wanted<'_>) -> Candidates {
        let program = self.program;
        let mut bounds: IndexSet<Predicate, FxBuildHasher> = bounds.into_iter().collect();
        let (mut found, mut next) = (Vec::new(), 0);
        while let Some(&bound) = bounds.get_index(next) {
            let id = program.trait_id(bound)?;
            found.extend(self.member(id, wanted.name, wanted.kind).map(|item| (bound, item)));
            if self.supertrait_ids(id, wanted.span).is_some_and(|ids| !ids.is_empty()) {
                let generics = self.generics(id);
                for supertrait in
                    self.bounds_leading_to(&generics, program.mk_ty_param(0), "Self", wanted)?
                {
                    bounds.insert(implied_by(program, bound, supertrait));
                }
            }
            next += 1;
        }
        Some(found)
    }
}

/// A clause of a trait, with the arguments and under the binder of a bound by that trait.
pub(super) fn implied_by(program: &Program, bound: Predicate, clause: Predicate) -> Predicate {
    program.map_bound(bound, |bound| program.instantiate(clause, program.args(bound)))
}

impl<'a> Cx<'_, 'a> {
    /// The trait predicate of a bound, without its constraints. As in rustc, their values count
    /// towards a cycle: `T: Tr<A = T::B>` is one.
    fn bare_bound(
        &mut self,
        subject: Ty,
        outer: Option<Node<'a>>,
        bound: Node<'a>,
    ) -> Option<Predicate> {
        let (binder, path) = bound.trait_bound()?;
        self.position.elision = Elision::Forbidden;
        let ((lowered, inner), outer) = self.under(outer, |cx| {
            cx.under(binder, |cx| {
                let lowered = cx.trait_ref(path, subject, Omitted::Defaults);
                let has_error = cx.lower.mode != Mode::Upstream && cx.has_cyclic_value(path);
                lowered.filter(|_| !has_error)
            })
        });
        Some(self.for_all(&[outer, inner].concat(), lowered?.0.into()))
    }

    fn has_cyclic_value(&mut self, path: Node<'a>) -> bool {
        let Some(segment) = path.child(PATH_SEGMENT) else { return false };
        let constraints = segment.list(GENERIC_ARG_LIST).filter(|arg| arg.kind() == ASSOC_TYPE_ARG);
        let values = constraints.filter_map(Parts::ty).chain(segment.return_type());
        let cycles = self.lower.cycles;
        values.for_each(|value| _ = self.ty(value));
        self.lower.cycles > cycles
    }

    /// The traits with the wanted item that a parameter or `Self` is known to implement.
    pub(super) fn candidates_of(&mut self, qualifier: Root<'a>, wanted: Wanted<'_>) -> Candidates {
        let (program, generics) = (self.program, self.generics.clone());
        let mut bounds = Vec::new();
        match qualifier {
            Root::SelfTy(def) => bounds.push(self.lower.impl_trait_ref(def, wanted.span)?.into()),
            Root::Param(param) => {
                let Head::Param(_, index) = program.head(param) else { return Some(Vec::new()) };
                let mut params = generics.levels().flat_map(|level| level.indexed());
                let name = &params.find(|&(at, _)| at == index.index())?.1.name;
                for level in generics.levels().filter(|level| index.index() < level.count()) {
                    if name == "Self" && level.first == 0 {
                        bounds
                            .push(program.mk_trait(TraitId(level.owner), &level.identity(program)));
                    } else {
                        bounds.extend(self.lower.bounds_leading_to(
                            level,
                            param.as_ty(),
                            name,
                            wanted,
                        )?);
                    }
                }
            }
            _ => {}
        }
        self.lower.candidates(bounds, wanted)
    }

    /// Whether `Self` is that of an impl that names a trait.
    pub(super) fn is_trait_impl(&self, def: DefId) -> bool {
        match self.lower.source(def) {
            Some(node) => node.has(FOR_KW),
            None => {
                matches!(&self.program.decl(def).kind, DeclKind::Impl(decl) if decl.trait_ref.is_some())
            }
        }
    }

    /// `base::Name` as a type, where `qualifier` is the parameter or `Self` that `base` is written as.
    pub(in crate::lower) fn relative_ty(
        &mut self,
        base: Ty,
        qualifier: Option<Root<'a>>,
        segment: Node<'a>,
        omitted: Omitted,
        span: Span,
    ) -> Ty {
        let (program, name) = (self.program, segment.ident());
        let qualifier = qualifier
            .filter(|root| !matches!(*root, Root::SelfTy(def) if !self.is_trait_impl(def)));
        let Some(qualifier) = qualifier else {
            self.report_ambiguous(base, name, span);
            return Ty::ERROR;
        };
        let wanted = Wanted { name, kind: ItemKind::AssocType, span };
        let candidates = self.candidates_of(qualifier, wanted);
        let subject = self.qualifier_name(qualifier);
        let Some((bound, item)) =
            self.only_candidate(candidates, &subject, wanted, segment.ident_span(), "E0221")
        else {
            return Ty::ERROR;
        };
        if program.head(bound) == Head::ForAll && self.placeholders != Placeholders::Holes {
            self.error(
                span,
                "E0212",
                "cannot use the associated type of a trait with uninferred generic parameters",
            );
            return Ty::ERROR;
        }
        let bound = program.open(bound, |_, _| Region::ERASED.term());
        program.mk_alias(
            AliasId(item),
            &self.plain_args(item, segment, program.args(bound).into(), omitted),
        )
    }

    fn qualifier_name(&self, qualifier: Root<'a>) -> Name {
        let mut params = self.generics.levels().flat_map(|level| level.indexed());
        let named = params.find(|&(index, param)| {
            qualifier == Root::Param(self.program.mk_param(param.sort, index))
        });
        named.map_or(Name::new_inline("Self"), |(_, param)| param.name.clone())
    }

    fn report_ambiguous(&mut self, base: Ty, name: &str, span: Span) {
        if self.program.has(base, Flags::ERROR) {
            return;
        }
        let adt = match self.program.head(base) {
            Head::Adt(id) => Some(id),
            _ => None,
        };
        self.report(
            if adt.is_some_and(|id| self.lower.member(id, name, ItemKind::Variant).is_some()) {
                Diagnostic::error(span, format!("expected type, found variant `{name}`"))
            } else if adt.is_some() && self.lower.has_feature("inherent_associated_types") {
                Diagnostic::undecided(span, "inherent associated types are not supported")
            } else {
                let error = Diagnostic::error(span, "ambiguous associated type").code("E0223");
                error.help(format!("use fully-qualified syntax: `<Type as Trait>::{name}`"))
            },
        );
    }

    /// The trait, `trait_ref` or a supertrait, whose item a constraint names; and that item.
    pub(super) fn constrained_item(
        &mut self,
        trait_ref: TraitRef,
        name: &str,
        kind: ItemKind,
        span: Span,
    ) -> Option<(Predicate, DefId)> {
        let id = self.program.trait_of(trait_ref);
        if let Some(item) = self.lower.member(id, name, kind) {
            return Some((trait_ref.into(), item));
        }
        let wanted = Wanted { name, kind, span };
        let candidates = self.lower.candidates(vec![trait_ref.into()], wanted);
        let subject = self.lower.item(id).name.clone();
        self.only_candidate(candidates, &subject, wanted, span, "E0222")
    }

    fn only_candidate(
        &mut self,
        candidates: Candidates,
        subject: &str,
        Wanted { name, span, .. }: Wanted<'_>,
        name_span: Span,
        if_several: &'static str,
    ) -> Option<(Predicate, DefId)> {
        match &candidates?[..] {
            [only] => return Some(*only),
            [] => self.error(
                name_span,
                "E0220",
                format!("associated type `{name}` not found for `{subject}`"),
            ),
            several => {
                let error = Diagnostic::error(
                    span,
                    format!("ambiguous associated type `{name}` in bounds of `{subject}`"),
                );
                let traits = several.iter().filter_map(|&(bound, _)| self.program.trait_id(bound));
                let notes =
                    traits.map(|id| format!("it could come from `{}`", self.lower.item(id).name));
                self.report(Diagnostic { notes: notes.collect(), ..error.code(if_several) });
            }
        }
        None
    }
}
