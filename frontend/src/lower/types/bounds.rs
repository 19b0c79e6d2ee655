//! Bounds: trait references, the constraints on their associated items, and sizedness.

use itertools::Itertools;
use lazuli_hir::{Attrs, Diagnostic, ItemKind};
use lazuli_ir::*;
use lazuli_syntax::Node;
use lazuli_syntax::SyntaxKind::*;

use super::args::Omitted;
use crate::lower::cx::{Cx, Elision, ImplTrait, ObjectLifetime};
use crate::lower::tree::Parts;

/// What a list of bounds is on, as far as that decides which bounds are allowed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::lower) enum Site {
    /// A parameter in its own item, or an associated type: it is `Sized` unless it says otherwise.
    Declaration,
    /// An opaque type, which may also have `use<..>`.
    Opaque,
    /// Anything else.
    Other,
}

pub(in crate::lower) fn clause(predicate: impl Into<Predicate>, span: Span) -> Clause {
    Clause { span, ..Clause::new(predicate) }
}

impl<'a> Cx<'_, 'a> {
    /// Adds the clauses for bounds on `subject`. Returns whether one of them lifts `Sized`.
    pub(in crate::lower) fn bounds(
        &mut self,
        subject: Ty,
        bounds: impl Iterator<Item = Node<'a>>,
        site: Site,
        clauses: &mut Vec<Clause>,
    ) -> bool {
        let (mut is_relaxed, mut is_lifted) = (false, false);
        for bound in bounds {
            if let Some(lifetime) = bound.child(LIFETIME) {
                let region = self.lifetime(lifetime);
                clauses.push(clause(self.program.mk_outlives(subject, region), bound.span()));
            } else if bound.has(USE_KW) {
                if site != Site::Opaque {
                    self.reject(bound.span(), "`use<...>` precise capturing syntax is only allowed in return-position `impl Trait`");
                }
            } else if bound.has(QUESTION) {
                let relaxes = self.relaxed_bound(bound, site);
                if relaxes && std::mem::replace(&mut is_relaxed, true) {
                    self.error(bound.span(), "E0203", "duplicate relaxed `Sized` bounds");
                }
            } else if !self.lower.cyclic_bounds.contains(&bound) {
                let start = clauses.len();
                let id = self.trait_bound(subject, bound, clauses).map(|id| id.0);
                if id.is_none() && !self.is_goal() {
                    self.lower.item_mut(self.generics.owner).attrs |= Attrs::BROKEN_BOUND;
                }
                // These hold of every type that is modelled.
                if id.is_some()
                    && [Lang::MetaSized, Lang::PointeeSized]
                        .iter()
                        .any(|&lang| self.program.lang(lang) == id)
                {
                    clauses.truncate(start);
                    is_lifted = true;
                }
            }
        }
        is_relaxed || is_lifted
    }

    /// Whether `?Trait` is a `?Sized` that takes effect.
    fn relaxed_bound(&mut self, bound: Node<'a>, site: Site) -> bool {
        let Some(id) = bound.trait_bound().and_then(|(_, path)| self.resolve_trait(path)) else {
            return false;
        };
        if site == Site::Other {
            if !self.lower.has_feature("more_maybe_bounds") {
                self.reject(bound.span(), "this relaxed bound is not permitted here");
            }
            return false;
        }
        let is_sized = self.program.lang_trait(Lang::Sized) == Some(id);
        if !is_sized {
            self.reject(bound.span(), "bound modifier `?` can only be applied to `Sized`");
        }
        is_sized
    }

    /// The default `Sized` bound, unless it is among `written`.
    pub(in crate::lower) fn implicit_sized(
        &self,
        subject: Ty,
        span: Span,
        written: &[Clause],
    ) -> Option<Clause> {
        let predicate =
            self.program.mk_trait(self.program.lang_trait(Lang::Sized)?, &[subject.term()]);
        let is_written = written.iter().any(|clause| clause.predicate == predicate);
        (!is_written).then_some(Clause { predicate, span, role: ClauseRole::Implicit })
    }

    /// The bounds that an associated or opaque type declares of itself.
    pub(in crate::lower) fn alias_bounds(
        &mut self,
        alias: Ty,
        node: Node<'a>,
        span: Span,
        site: Site,
    ) -> Vec<Clause> {
        let mut bounds = Vec::new();
        if !self.bounds(alias, node.bounds(), site, &mut bounds) {
            let sized = self.implicit_sized(alias, span, &bounds);
            bounds.splice(..0, sized);
        }
        bounds
    }

    /// Adds the trait predicate of a bound, then those of its constraints.
    pub(super) fn trait_bound(
        &mut self,
        subject: Ty,
        bound: Node<'a>,
        clauses: &mut Vec<Clause>,
    ) -> Option<TraitId> {
        let (binder, path) = bound.trait_bound()?;
        if let Some(keyword) = bound.token(CONST_KW).filter(|_| !bound.is_from_macro()) {
            self.gate("const_trait_impl", keyword, "const trait impls are experimental");
        }
        self.quantify(binder, clauses, |cx, clauses| {
            let segment = path.child(PATH_SEGMENT)?;
            let (trait_ref, elision) = cx.trait_ref(path, subject, Omitted::Defaults)?;
            clauses.push(clause(trait_ref, bound.span()));
            if let Some(elision) = elision {
                cx.output_constraint(trait_ref, segment, elision, clauses);
            }
            let constraints =
                segment.list(GENERIC_ARG_LIST).filter(|arg| arg.kind() == ASSOC_TYPE_ARG);
            constraints
                .clone()
                .for_each(|constraint| cx.constraint(trait_ref, segment, constraint, clauses));
            if subject == Ty::DYN_SELF
                && let Some(again) = constraints.duplicates_by(|it| it.ident()).next()
            {
                let message = format!(
                    "the value of the associated type `{}` is already specified",
                    again.ident()
                );
                cx.error(again.span(), "E0719", message);
            }
            Some(cx.program.trait_of(trait_ref))
        })
    }

    /// A trait reference without its constraints. For `Fn(..)`, which needs a binder around it,
    /// also what an elided lifetime means in its output.
    pub(super) fn trait_ref(
        &mut self,
        path: Node<'a>,
        subject: Ty,
        omitted: Omitted,
    ) -> Option<(TraitRef, Option<Elision>)> {
        let segment = path.child(PATH_SEGMENT)?;
        let Some(id) = self.resolve_trait(path) else {
            self.check_args(segment);
            return None;
        };
        let sugar = segment.child(PARENTHESIZED_ARG_LIST);
        if sugar.is_some() != self.lower.item(id).attrs.contains(Attrs::PAREN_SUGAR)
            && !self.is_goal()
            && omitted == Omitted::Defaults
        {
            let what = match sugar {
                Some(_) => {
                    "parenthetical notation is only stable when used with `Fn`-family traits"
                }
                None => {
                    "the precise format of `Fn`-family traits' type parameters is subject to change"
                }
            };
            self.gate("unboxed_closures", path, what);
        }
        let sugar = sugar
            .map(|list| self.bound_inputs(list.children(), "the parameters of `Fn` trait bounds"));
        let (inputs, elision) =
            sugar.map(|(inputs, elision)| (self.program.mk_tuple(inputs), elision)).unzip();
        let args = self.args(id.0, segment, Terms::from([subject.term()]), inputs, omitted);
        Some((self.program.mk_trait_ref(id, &args), elision))
    }

    /// A trait reference that may constrain no associated item.
    pub(in crate::lower) fn plain_trait_ref(
        &mut self,
        path: Node<'a>,
        subject: Ty,
        omitted: Omitted,
    ) -> Option<TraitRef> {
        let segment = path.child(PATH_SEGMENT)?;
        self.forbid_constraints(segment);
        let (lowered, vars) = self.under(None, |cx| cx.trait_ref(path, subject, omitted));
        let (trait_ref, sugar) = lowered?;
        if sugar.is_some() {
            self.misplaced_constraint(segment.span());
        }
        Some(self.program.replace(trait_ref, Flags::PLACEHOLDER, |term, _| {
            vars.contains(&term).then_some(Region::ERROR.term())
        }))
    }

    /// The trait in an impl's header.
    pub(in crate::lower) fn impl_trait_ref(
        &mut self,
        header: Node<'a>,
        self_ty: Ty,
    ) -> Option<TraitRef> {
        let Some(path) = header.child(PATH).filter(|_| header.kind() == PATH_TYPE) else {
            self.reject(header.span(), "expected a trait, found type");
            return None;
        };
        let trait_ref = self.plain_trait_ref(path, self_ty, Omitted::Defaults)?;
        let item = self.lower.item(self.program.trait_of(trait_ref));
        if item.kind == ItemKind::TraitAlias {
            self.error(
                path.span(),
                "E0404",
                format!("expected trait, found trait alias `{}`", item.name),
            );
            return None;
        }
        if item.attrs.contains(Attrs::PAREN_SUGAR)
            && self.lower.gate("unboxed_closures", path.span(), "").is_some()
        {
            self.error(
                path.span(),
                "E0183",
                format!("manual implementations of `{}` are experimental", item.name),
            );
        }
        Some(trait_ref)
    }

    /// The `-> T` of `Fn(..)`, written or not.
    fn output_constraint(
        &mut self,
        trait_ref: TraitRef,
        segment: Node<'a>,
        elision: Elision,
        clauses: &mut Vec<Clause>,
    ) {
        let allows_opaque = self.position.impl_trait != ImplTrait::Argument
            && self.lower.has_feature("impl_trait_in_fn_trait_return");
        let output = self.at(
            |it| {
                it.in_impl_trait = false;
                if !allows_opaque {
                    it.impl_trait = ImplTrait::Forbidden("the return type of `Fn` trait bounds");
                }
            },
            |cx| {
                cx.in_constraint(trait_ref, segment, |cx| cx.output(segment.return_type(), elision))
            },
        );
        let span = segment.return_type().unwrap_or(segment).span();
        if let Some((owner, item)) =
            self.constrained_item(trait_ref, "Output", ItemKind::AssocType, span)
        {
            let binding = self.program.map_bound(owner, |owner| {
                self.program.mk_projection(
                    self.program.mk_alias(AliasId(item), self.program.args(owner)),
                    output,
                )
            });
            self.add_binding(binding, "Output", span, clauses);
        }
    }

    /// `Name = T` or `Name: Bounds`.
    fn constraint(
        &mut self,
        trait_ref: TraitRef,
        segment: Node<'a>,
        node: Node<'a>,
        clauses: &mut Vec<Clause>,
    ) {
        let (program, name, span) = (self.program, node.ident(), node.span());
        if node.has(RETURN_TYPE_SYNTAX) {
            let error = self.lower.gate(
                "return_type_notation",
                span,
                "return type notation is experimental",
            );
            return self.report(
                error.unwrap_or(Diagnostic::undecided(
                    span,
                    "return type notation is not supported",
                )),
            );
        }
        if node.has(CONST_ARG)
            || self
                .lower
                .member(program.trait_of(trait_ref), name, ItemKind::AssocConst)
                .is_some_and(|_| {
                    self.lower
                        .member(program.trait_of(trait_ref), name, ItemKind::AssocType)
                        .is_none()
                })
        {
            let error = self.lower.gate(
                "min_generic_const_args",
                span,
                "associated const equality is incomplete",
            );
            return self.report(error.unwrap_or(Diagnostic::undecided(
                span,
                "associated const equality is not supported",
            )));
        }
        let Some((owner, item)) =
            self.constrained_item(trait_ref, name, ItemKind::AssocType, node.ident_span())
        else {
            return;
        };
        // A supertrait's own `for<..>` binds more variables.
        self.quantify(None, clauses, |cx, clauses| {
            let owner = program.open(owner, |sort, _| cx.bind_innermost(sort));
            let args = cx.plain_args(item, node, program.args(owner).into(), Omitted::Defaults);
            let alias = program.mk_alias(AliasId(item), &args);
            cx.at(
                |it| it.in_impl_trait = false,
                |cx| match node.after(EQ) {
                    Some(value) => {
                        let value = cx.in_constraint(trait_ref, segment, |cx| cx.ty(value));
                        cx.add_binding(program.mk_projection(alias, value), name, span, clauses);
                    }
                    None if program.args(trait_ref)[0] == Ty::DYN_SELF.term() => {
                        cx.reject(span, "associated type bounds are not allowed in `dyn` types");
                    }
                    None => _ = cx.bounds(alias, node.bounds(), Site::Other, clauses),
                },
            );
        });
    }

    /// In a constraint, a `dyn` type has no default lifetime if the trait has lifetime arguments.
    fn in_constraint<T>(
        &mut self,
        trait_ref: TraitRef,
        segment: Node<'a>,
        f: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let has_lifetimes = self
            .program
            .args(trait_ref)
            .iter()
            .any(|&arg| self.program.head(arg).sort() == Sort::Region);
        let is_ambiguous = has_lifetimes && !segment.has(PARENTHESIZED_ARG_LIST);
        let default =
            if is_ambiguous { ObjectLifetime::Ambiguous } else { ObjectLifetime::Unbounded };
        self.at(|it| it.object_lifetime = default, f)
    }

    fn add_binding(
        &mut self,
        binding: Predicate,
        name: &str,
        span: Span,
        clauses: &mut Vec<Clause>,
    ) {
        let program = self.program;
        if let PredicateKind::Projection(alias, value) =
            program.predicate_kind(program.skip_binder(binding))
        {
            // The binders of bounds merge, out to that of the nearest type.
            let merged = self.binders.iter().skip(self.position.outer_binders);
            let own: Terms = merged.flat_map(|binder| binder.vars.iter().copied()).collect();
            if self.has_undetermined(&own, program.args(alias), value) {
                let message = format!(
                    "binding for associated type `{name}` references a lifetime that does not appear in the trait input types"
                );
                self.error(span, "E0582", message);
            }
        }
        clauses.push(clause(binding, span));
    }
}
