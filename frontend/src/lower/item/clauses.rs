//! An item's own parameters, with their defaults, and the clauses from its bounds and where-clauses.

use lazuli_ir::*;
use lazuli_syntax::Node;
use lazuli_syntax::SyntaxKind::*;

use super::Signature;
use crate::lower::cx::{Cx, Elision, ImplTrait, error_term};
use crate::lower::generics::{Origin, ParamInfo};
use crate::lower::tree::Parts;
use crate::lower::types::{Site, clause};

impl<'a> Cx<'_, 'a> {
    /// The parameters and clauses of the item, but for a trait's supertraits.
    pub(in crate::lower) fn signature(&mut self) -> Signature {
        let generics = self.generics.clone();
        let (mut written, mut is_lifted) = (Vec::new(), Vec::new());
        (self.position.elision, self.position.impl_trait) =
            (Elision::Forbidden, ImplTrait::Forbidden("bounds"));
        for (index, param) in generics.indexed() {
            is_lifted.push(
                param.origin == Origin::SelfType || self.param_bounds(index, param, &mut written),
            );
        }
        for predicate in generics.node.into_iter().flat_map(Parts::predicates) {
            let name = predicate.ty().and_then(Parts::bare_name);
            match generics.own.iter().position(|param| Some(param.name.as_str()) == name) {
                Some(own) if generics.own[own].origin == Origin::SelfType => {}
                Some(own) => {
                    let lifts = self.where_predicate(predicate, Site::Declaration, &mut written);
                    if lifts
                        && std::mem::replace(&mut is_lifted[own], true)
                        && predicate.bounds().any(|it| it.has(QUESTION))
                    {
                        self.error(
                            generics.own[own].span,
                            "E0203",
                            "duplicate relaxed `Sized` bounds",
                        );
                    }
                }
                None => _ = self.where_predicate(predicate, Site::Other, &mut written),
            }
        }

        let mut signature = Signature::default();
        for (own, is_lifted) in is_lifted.into_iter().enumerate() {
            let param = self.param(own, is_lifted);
            let term = self.program.mk_param(param.kind.sort(), generics.first + own);
            signature.clauses.extend(match param.kind {
                ParamKind::Ty { maybe_unsized: false, .. } => {
                    self.implicit_sized(term.as_ty(), param.span, &written)
                }
                ParamKind::Const(ty) => {
                    let predicate = self.program.mk_const_has_type(term.as_const(), ty);
                    Some(Clause { predicate, span: param.span, role: ClauseRole::Implicit })
                }
                _ => None,
            });
            signature.params.push(param);
        }
        signature.params.extend_from_slice(&self.elided_params);
        signature.clauses.append(&mut written);
        signature
    }

    fn param(&mut self, own: usize, maybe_unsized: bool) -> Param {
        let generics = self.generics.clone();
        let info = &generics.own[own];
        if info.origin == Origin::Named {
            let is_repeated = generics.own[..own].iter().any(|other| other.name == info.name);
            let shadows = generics
                .parent
                .as_ref()
                .is_some_and(|parent| parent.named(self.program, &info.name).is_some());
            self.check_param_name(info, is_repeated, shadows);
        }
        let kind = match info.sort {
            Sort::Ty => {
                ParamKind::Ty { maybe_unsized, synthetic: info.origin == Origin::Anonymous }
            }
            Sort::Region => ParamKind::Region { late_bound: info.is_late_bound },
            Sort::Const => ParamKind::Const(self.lower.const_param_type(&generics, own, info.span)),
        };
        let default = info.has_default.then(|| self.lower.param_default(&generics, own, info.span));
        Param { name: info.name.clone(), span: info.span, kind, default, variance: None }
    }

    /// Adds the bounds written where a parameter is declared. Returns whether they lift `Sized`.
    fn param_bounds(
        &mut self,
        index: usize,
        param: &ParamInfo<'a>,
        clauses: &mut Vec<Clause>,
    ) -> bool {
        let (term, Some(node)) = (self.program.mk_param(param.sort, index), param.node) else {
            return false;
        };
        match node.kind() {
            LIFETIME_PARAM => self.region_bounds(term.as_region(), node, clauses),
            TYPE_PARAM => {
                return self.bounds(term.as_ty(), node.bounds(), Site::Declaration, clauses);
            }
            IMPL_TRAIT_TYPE => {
                let elision = if self.generics.declares_elided_lifetimes {
                    Elision::Declared
                } else {
                    Elision::Unstable
                };
                return self.at(
                    |it| {
                        (it.elision, it.impl_trait, it.in_impl_trait) =
                            (elision, ImplTrait::Argument, true)
                    },
                    |cx| cx.bounds(term.as_ty(), node.bounds(), Site::Declaration, clauses),
                );
            }
            _ => {}
        }
        false
    }

    fn region_bounds(&mut self, longer: Region, node: Node<'a>, clauses: &mut Vec<Clause>) {
        for bound in node.bounds() {
            match bound.child(LIFETIME) {
                Some(shorter) => clauses.push(clause(
                    self.program.mk_outlives(longer, self.lifetime(shorter)),
                    bound.span(),
                )),
                None => self.reject(bound.span(), "lifetimes can only be bounded by lifetimes"),
            }
        }
    }

    /// Adds the clauses of `T: Bounds` or `'a: 'b`. Returns whether they lift `Sized`.
    pub(in crate::lower) fn where_predicate(
        &mut self,
        node: Node<'a>,
        site: Site,
        clauses: &mut Vec<Clause>,
    ) -> bool {
        if let Some(longer) = node.child(LIFETIME) {
            let longer = self.lifetime(longer);
            self.region_bounds(longer, node, clauses);
            return false;
        }
        let binder = node.child(FOR_BINDER);
        let declares = |binder: Option<Node<'a>>| {
            binder.is_some_and(|it| it.list(GENERIC_PARAM_LIST).next().is_some())
        };
        if declares(binder)
            && !self.is_goal()
            && let Some(nested) = node.bounds().find(|bound| declares(bound.child(FOR_BINDER)))
        {
            self.error(nested.span(), "E0316", "nested quantification of lifetimes");
        }
        self.quantify(binder, clauses, |cx, clauses| {
            let subject = cx.opt_ty(node.ty());
            if node.bounds().next().is_none()
                && !matches!(cx.program.head(subject), Head::Param(..))
            {
                clauses.push(clause(
                    cx.program.mk_well_formed(subject),
                    node.ty().unwrap_or(node).span(),
                ));
            }
            cx.bounds(subject, node.bounds(), site, clauses)
        })
    }

    /// The bounds that a trait puts on `Self`.
    pub(in crate::lower) fn supertraits(&mut self) -> Vec<Clause> {
        let (mut clauses, Some(node)) = (Vec::new(), self.generics.node) else { return Vec::new() };
        self.position.impl_trait = ImplTrait::Forbidden("bounds");
        self.bounds(self.program.mk_ty_param(0), node.bounds(), Site::Other, &mut clauses);
        self.position.elision = Elision::Forbidden;
        for predicate in node
            .predicates()
            .filter(|predicate| predicate.ty().and_then(Parts::bare_name) == Some("Self"))
        {
            self.where_predicate(predicate, Site::Other, &mut clauses);
        }
        clauses.iter_mut().for_each(|clause| clause.role = ClauseRole::Supertrait);
        clauses
    }

    /// The default of one of the item's own parameters, which may mention only those before it.
    pub(in crate::lower) fn param_default(&mut self, own: usize, node: Node<'a>) -> Term {
        let generics = self.generics.clone();
        let sort = generics.own[own].sort;
        let is_adt = generics.node.is_some_and(|item| matches!(item.kind(), STRUCT | ENUM | UNION));
        node.walk(&mut |part| {
            let name = if part.kind() == PATH && !part.has(PATH) { part.text() } else { return part.def().is_none() };
            if generics.own[own..].iter().any(|later| later.name == name) {
                self.error(part.span(), "E0128", "generic parameter defaults cannot reference parameters before they are declared");
            } else if name == "Self" && is_adt {
                self.error(part.span(), "E0735", "generic parameters cannot use `Self` in their defaults");
            }
            true
        });
        if !self.diagnostics.is_empty() {
            return error_term(sort);
        }
        self.position.impl_trait = ImplTrait::Forbidden("generic parameter defaults");
        if sort == Sort::Ty {
            return self.ty(node).term();
        }
        let expected = self.lower.const_param_type(&generics, own, node.span());
        self.const_arg(Some(node), expected).term()
    }

    /// The type of a const parameter.
    pub(in crate::lower) fn const_param_type(&mut self, node: Node<'a>) -> Ty {
        self.position.elision = Elision::Forbidden;
        let ty = self.in_place("generics", |cx| cx.ty(node));
        if self.program.has(ty, Flags::PARAM)
            && !self.lower.has_feature("generic_const_parameter_types")
        {
            self.error(
                node.span(),
                "E0770",
                "the type of const parameters must not depend on other generic parameters",
            );
            return Ty::ERROR;
        }
        ty
    }
}
