//! Which generic parameters an item has. This takes no lowering, so it cannot be part of a cycle.

use std::rc::Rc;

use lazuli_hir::ItemKind;
use lazuli_ir::{DefId, Head, Name, ParamKind, PredicateKind, Program, Sort, Span, Term, Terms};
use lazuli_syntax::SyntaxKind::*;
use lazuli_syntax::{Node, ScopeId};

use super::lowerer::Lowerer;
use super::tree::Parts;

/// The parameters in scope in an item.
pub(super) struct Generics<'a> {
    pub owner: DefId,
    pub parent: Option<Rc<Generics<'a>>>,
    /// The index of the first of `own`.
    pub first: usize,
    /// A function's elided late-bound lifetimes may be missing from the end.
    pub own: Vec<ParamInfo<'a>>,
    /// Where the paths of its syntax resolve. `None` if it is known by its declaration.
    pub scope: Option<ScopeId>,
    /// Its syntax.
    pub node: Option<Node<'a>>,
    /// Whether the lifetimes that its `impl Trait` arguments elide are parameters.
    pub declares_elided_lifetimes: bool,
}

pub(super) struct ParamInfo<'a> {
    pub name: Name,
    pub span: Span,
    pub sort: Sort,
    pub origin: Origin,
    pub has_default: bool,
    pub is_late_bound: bool,
    pub outlives: Outlives,
    pub node: Option<Node<'a>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    /// A trait's `Self`.
    SelfType,
    /// Written between `<` and `>`.
    Named,
    /// An `impl Trait` argument, or an elided lifetime.
    Anonymous,
}

/// The lifetimes that a type parameter is declared to outlive, for the `dyn` types given for it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Outlives {
    Nothing,
    Static,
    Param(usize),
    Several,
}

impl Outlives {
    fn add(&mut self, bound: Outlives) {
        *self =
            if *self == Outlives::Nothing || *self == bound { bound } else { Outlives::Several };
    }
}

impl<'a> ParamInfo<'a> {
    fn new(name: &str, span: Span, sort: Sort, origin: Origin, node: Option<Node<'a>>) -> Self {
        let (name, outlives) = (Name::new(name), Outlives::Nothing);
        ParamInfo {
            name,
            span,
            sort,
            origin,
            has_default: false,
            is_late_bound: false,
            outlives,
            node,
        }
    }

    /// The parameter that a `TYPE_PARAM`, `LIFETIME_PARAM` or `CONST_PARAM` declares.
    pub fn declared(node: Node<'a>) -> Option<Self> {
        let (sort, name) = match node.kind() {
            TYPE_PARAM => (Sort::Ty, node.child(NAME)?),
            LIFETIME_PARAM => (Sort::Region, node.child(LIFETIME)?),
            CONST_PARAM => (Sort::Const, node.child(NAME)?),
            _ => return None,
        };
        let span = if sort == Sort::Const { node.span() } else { name.span() };
        let param = ParamInfo::new(name.text(), span, sort, Origin::Named, Some(node));
        Some(ParamInfo { has_default: node.has(EQ), ..param })
    }

    fn anonymous(node: Node<'a>) -> Self {
        match node.kind() {
            IMPL_TRAIT_TYPE => {
                ParamInfo::new(&node.source(), node.span(), Sort::Ty, Origin::Anonymous, Some(node))
            }
            _ => ParamInfo::new("'_", node.span(), Sort::Region, Origin::Anonymous, Some(node)),
        }
    }
}

impl<'a> Generics<'a> {
    pub fn new(owner: DefId, parent: Option<Rc<Generics<'a>>>, own: Vec<ParamInfo<'a>>) -> Self {
        let first = parent.as_ref().map_or(0, |parent| parent.count());
        Generics {
            owner,
            parent,
            first,
            own,
            scope: None,
            node: None,
            declares_elided_lifetimes: false,
        }
    }

    pub fn count(&self) -> usize {
        self.first + self.own.len()
    }

    /// These generics and their parents', from the inside out.
    pub fn levels(self: &Rc<Self>) -> impl Iterator<Item = &Rc<Generics<'a>>> {
        std::iter::successors(Some(self), |level| level.parent.as_ref())
    }

    /// Its own parameters, with their indices.
    pub fn indexed(&self) -> impl Iterator<Item = (usize, &ParamInfo<'a>)> {
        (self.first..).zip(&self.own)
    }

    /// The innermost parameter in scope that passes `test`, with its index.
    pub fn find(&self, test: impl Fn(&ParamInfo<'a>) -> bool) -> Option<(usize, &ParamInfo<'a>)> {
        self.indexed().find(|(_, param)| test(param)).or_else(|| self.parent.as_ref()?.find(test))
    }

    /// The parameter in scope with this name.
    pub fn named(&self, program: &Program, name: &str) -> Option<Term> {
        let (index, param) =
            self.find(|param| param.name == name && param.origin != Origin::Anonymous)?;
        Some(program.mk_param(param.sort, index))
    }

    /// The parameter that was made for an `impl Trait` or an elided lifetime.
    pub fn made_for(&self, program: &Program, node: Node<'a>) -> Option<Term> {
        let (index, param) = self.find(|param| param.node == Some(node))?;
        Some(program.mk_param(param.sort, index))
    }

    pub fn identity(&self, program: &Program) -> Terms {
        let mut args = self.parent.as_ref().map_or_else(Terms::new, |it| it.identity(program));
        args.extend(self.indexed().map(|(index, param)| program.mk_param(param.sort, index)));
        args
    }

    /// The bounds that its syntax puts on the parameter `name`, each with the `for<..>` of its
    /// where-predicate.
    pub fn bounds_on(&self, name: &str) -> impl Iterator<Item = (Option<Node<'a>>, Node<'a>)> {
        let declared =
            self.own.iter().filter(move |param| param.name == name).filter_map(|param| match param
                .origin
            {
                Origin::SelfType => self.node,
                _ => param.node,
            });
        let predicates =
            self.node.into_iter().flat_map(Parts::predicates).filter(move |predicate| {
                predicate
                    .ty()
                    .map_or_else(|| predicate.text() == name, |ty| ty.bare_name() == Some(name))
            });
        declared.chain(predicates).flat_map(|node| {
            let binder = node.child(FOR_BINDER);
            node.bounds().map(move |bound| (binder, bound))
        })
    }
}

impl<'a> Lowerer<'a> {
    /// The parameters in scope in an item of any crate.
    pub fn generics(&mut self, def: impl Into<DefId>) -> Rc<Generics<'a>> {
        let def = def.into();
        if let Some(known) = self.generics.get(&def) {
            return known.clone();
        }
        let generics = Rc::new(match self.source(def) {
            Some(node) => self.written_generics(def, node),
            None => self.declared_generics(def),
        });
        self.generics.insert(def, generics.clone());
        generics
    }

    fn written_generics(&mut self, def: DefId, node: Node<'a>) -> Generics<'a> {
        let (kind, parent) = (self.item(def).kind, self.item(def).parent);
        let inherits = kind.is_associated();
        let parent = parent.filter(|_| inherits).map(|parent| self.generics(parent));

        let mut own = Vec::new();
        if matches!(kind, ItemKind::Trait | ItemKind::TraitAlias) {
            let span = node.child(NAME).unwrap_or(node).span();
            own.push(ParamInfo::new("Self", span, Sort::Ty, Origin::SelfType, None));
        }
        let first_named = own.len();
        own.extend(node.list(GENERIC_PARAM_LIST).filter_map(ParamInfo::declared));
        own[first_named..].sort_by_key(|param| param.sort != Sort::Region);
        let declares_elided_lifetimes =
            node.has(ASYNC_KW) || self.has_feature("anonymous_lifetime_in_impl_trait");
        match node.kind() {
            IMPL => node.types().for_each(|header| anonymous_params(header, true, false, &mut own)),
            FN => {
                let inputs = node.list(PARAM_LIST).filter_map(Parts::ty);
                inputs.for_each(|input| {
                    anonymous_params(input, false, declares_elided_lifetimes, &mut own)
                });
                self.mark_late_bound(def, node, &mut own);
                own.sort_by_key(|param| param.is_late_bound);
            }
            _ => {}
        }

        let scope = self.krate.item(def).map(|item| item.scope);
        let mut generics = Generics {
            scope,
            node: Some(node),
            declares_elided_lifetimes,
            ..Generics::new(def, parent, own)
        };
        if !matches!(node.kind(), FN | IMPL) {
            for index in 0..generics.own.len() {
                generics.own[index].outlives = written_outlives(&generics, &generics.own[index]);
            }
        }
        generics
    }

    fn declared_generics(&mut self, def: DefId) -> Generics<'a> {
        let program = self.program;
        let Some(decl) = program.try_decl(def) else { return Generics::new(def, None, Vec::new()) };
        let own = decl.params.iter().map(|param| {
            let origin = match param.kind {
                ParamKind::Ty { synthetic: true, .. } => Origin::Anonymous,
                _ if param.name == "'_" => Origin::Anonymous,
                _ if param.name == "Self" => Origin::SelfType,
                _ => Origin::Named,
            };
            let info = ParamInfo::new(&param.name, param.span, param.kind.sort(), origin, None);
            ParamInfo {
                has_default: param.default.is_some(),
                is_late_bound: param.is_late_bound(),
                ..info
            }
        });
        let mut generics =
            Generics::new(def, decl.parent.map(|parent| self.generics(parent)), own.collect());
        for clause in &decl.clauses {
            if let PredicateKind::Outlives(longer, shorter) =
                program.predicate_kind(clause.predicate)
                && let Head::Param(Sort::Ty, index) = program.head(longer)
                && let Some(own) = index.index().checked_sub(generics.first)
            {
                generics.own[own].outlives.add(match program.head(shorter) {
                    Head::Param(_, region) => Outlives::Param(region.index()),
                    _ => Outlives::Static,
                });
            }
        }
        generics
    }
}

fn written_outlives(generics: &Generics<'_>, param: &ParamInfo<'_>) -> Outlives {
    let mut outlives = Outlives::Nothing;
    let bounds = generics.bounds_on(&param.name).filter(|(binder, _)| binder.is_none());
    for lifetime in bounds.filter_map(|(_, bound)| bound.child(LIFETIME)) {
        let named = generics.find(|param| param.name == lifetime.text());
        outlives.add(named.map_or(Outlives::Static, |(index, _)| Outlives::Param(index)));
    }
    outlives
}

/// Adds the early-bound parameters that a type declares without naming them: its `impl Trait`s,
/// and its elided lifetimes if `lifetimes`, or those inside `impl Trait` if `lifetimes_in_impl`.
fn anonymous_params<'a>(
    ty: Node<'a>,
    lifetimes: bool,
    lifetimes_in_impl: bool,
    params: &mut Vec<ParamInfo<'a>>,
) {
    ty.walk(&mut |node| {
        match node.kind() {
            // These have their own rules of elision, and may not contain `impl Trait`.
            FN_PTR_TYPE | PARENTHESIZED_ARG_LIST | RET_TYPE | CONST_ARG => return false,
            IMPL_TRAIT_TYPE => {
                params.push(ParamInfo::anonymous(node));
                node.bounds().for_each(|bound| {
                    anonymous_params(bound, lifetimes_in_impl, lifetimes_in_impl, params)
                });
                return false;
            }
            REF_TYPE if lifetimes && !node.has(LIFETIME) => params.push(ParamInfo::anonymous(node)),
            LIFETIME if lifetimes && node.text() == "'_" => params.push(ParamInfo::anonymous(node)),
            _ => {}
        }
        true
    });
}
