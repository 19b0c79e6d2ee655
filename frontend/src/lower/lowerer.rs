//! The state that the items of one crate share while they are lowered.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::rc::Rc;

use indexmap::{IndexMap, IndexSet};
use lazuli_hir::{CrateIndex, Diagnostic, Facts, Item, ItemKind, Level, WrittenTerm};
use lazuli_ir::{
    AliasId, Clause, CrateId, DefId, ImplId, Name, Program, Span, Term, TraitId, with_stack,
};
use lazuli_syntax::limits::MAX_NESTING;
use lazuli_syntax::{Crate, Node, ScopeId};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::Mode;
use super::generics::Generics;

/// Something that is computed on demand, and so may turn out to need itself.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Query<'a> {
    /// The term that a node of another item stands for.
    Term(Node<'a>),
    /// Which traits a trait extends.
    SupertraitIds(TraitId),
    /// The clauses that follow from a trait.
    SupertraitClauses(TraitId),
}

/// An expression in a type, whose body is lowered once the items are.
pub(super) struct AnonConst<'a> {
    pub def: DefId,
    pub value: Node<'a>,
    pub generics: Rc<Generics<'a>>,
    pub scope: ScopeId,
}

pub(super) struct Lowerer<'a> {
    pub program: &'a Program,
    pub facts: &'a Facts,
    pub krate: &'a Crate,
    pub id: CrateId,
    pub mode: Mode,
    pub features: Vec<Name>,
    /// Some nodes are lowered twice, so equal diagnostics are merged.
    pub diagnostics: IndexSet<Diagnostic, FxBuildHasher>,

    /// The items being lowered. Empty when reading goals, which see only declarations.
    pub items: FxHashMap<DefId, Item>,
    /// The constructors, opaque types and anonymous consts, in the order of their making.
    pub unwritten: Vec<DefId>,
    /// Impls of traits that could not be resolved, and their items. Nothing is checked of them.
    pub unresolved: FxHashSet<DefId>,
    pub impls: Vec<ImplId>,
    pub index: Cow<'a, CrateIndex>,
    pub anon_consts: VecDeque<AnonConst<'a>>,
    /// For each function that a generic const expression calls, the const that stands for its calls.
    pub calls: FxHashMap<DefId, AliasId>,
    /// The impls that have a const of each name.
    pub impl_consts: FxHashMap<Name, Vec<DefId>>,

    pub generics: FxHashMap<DefId, Rc<Generics<'a>>>,
    pub terms: FxHashMap<Node<'a>, Term>,
    pub supertrait_ids: FxHashMap<TraitId, Rc<[TraitId]>>,
    pub supertrait_clauses: FxHashMap<TraitId, Rc<[Clause]>>,
    /// Where each item has a clause that is written under a `for<..>`.
    pub quantified: FxHashMap<DefId, Vec<Span>>,
    /// The clauses of the trait whose items are being lowered.
    pub trait_clauses: Vec<Clause>,
    pub traits_in_scope: FxHashMap<ScopeId, Rc<FxHashSet<TraitId>>>,
    /// Supertrait bounds that close a cycle, and are left out.
    pub cyclic_bounds: FxHashSet<Node<'a>>,
    /// What has been lowered so far of each item that is not yet defined.
    pub written_terms: FxHashMap<DefId, Vec<WrittenTerm>>,
    /// How often a query has needed itself.
    pub cycles: usize,
    /// The queries under way, each with the place that asked it.
    active: IndexMap<Query<'a>, Span, FxBuildHasher>,
}

impl<'a> Lowerer<'a> {
    pub fn new(
        program: &'a Program,
        facts: &'a Facts,
        krate: &'a Crate,
        id: CrateId,
        mode: Mode,
    ) -> Self {
        let attrs = krate.node(krate.root().node).attrs().filter(|attr| attr.name() == "feature");
        Lowerer {
            program,
            facts,
            krate,
            id,
            mode,
            features: attrs.flat_map(|attr| attr.words()).map(Name::new).collect(),
            diagnostics: IndexSet::default(),
            items: FxHashMap::default(),
            unwritten: Vec::new(),
            unresolved: FxHashSet::default(),
            impls: Vec::new(),
            index: Cow::default(),
            anon_consts: VecDeque::new(),
            calls: FxHashMap::default(),
            impl_consts: FxHashMap::default(),
            generics: FxHashMap::default(),
            terms: FxHashMap::default(),
            supertrait_ids: FxHashMap::default(),
            supertrait_clauses: FxHashMap::default(),
            quantified: FxHashMap::default(),
            trait_clauses: Vec::new(),
            traits_in_scope: FxHashMap::default(),
            cyclic_bounds: FxHashSet::default(),
            written_terms: FxHashMap::default(),
            cycles: 0,
            active: IndexMap::default(),
        }
    }

    /// The facts about an item of any crate.
    pub fn item(&self, def: impl Into<DefId>) -> &Item {
        let def = def.into();
        let item = self.items.get(&def).or_else(|| self.facts.item(def));
        item.unwrap_or_else(|| panic!("{def:?} is not an item"))
    }

    /// What an item is. `None` for the scope of a goal.
    pub fn kind(&self, def: DefId) -> Option<ItemKind> {
        self.items.get(&def).or_else(|| self.facts.item(def)).map(|item| item.kind)
    }

    /// The facts about an item that is being lowered.
    pub fn item_mut(&mut self, def: DefId) -> &mut Item {
        self.items.get_mut(&def).unwrap_or_else(|| panic!("{def:?} is not being lowered"))
    }

    /// Whether this lowers a goal, in a crate that is already lowered.
    pub fn is_goal(&self) -> bool {
        self.items.is_empty()
    }

    /// The syntax of an item that is being lowered. Any other has a declaration.
    pub fn source(&self, def: impl Into<DefId>) -> Option<Node<'a>> {
        let item = self.krate.item(def.into()).filter(|_| !self.is_goal())?;
        Some(self.krate.node(item.node))
    }

    /// The item of a trait or impl with this name and kind, or the variant of an enum.
    pub fn member(&self, owner: impl Into<DefId>, name: &str, kind: ItemKind) -> Option<DefId> {
        self.item(owner).members_named(name).find(|member| member.kind == kind).map(|it| it.def)
    }

    /// The item that is marked `#[lang = "name"]`.
    pub fn lang_item(&self, name: &str) -> Option<DefId> {
        self.facts.lang_item(name).or_else(|| self.index.lang_items.get(name).copied())
    }

    pub fn has_feature(&self, name: &str) -> bool {
        self.features.iter().any(|feature| feature == name)
    }

    /// The feature has had two names.
    pub fn has_checked_aliases(&self) -> bool {
        self.has_feature("checked_type_aliases") || self.has_feature("lazy_type_alias")
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.insert(diagnostic);
    }

    /// The error for using `what` at `span`, unless `feature` allows it.
    pub fn gate(&self, feature: &str, span: Span, what: &str) -> Option<Diagnostic> {
        (self.mode != Mode::Upstream && !self.krate.is_expanded() && !self.has_feature(feature))
            .then(|| {
                let help =
                    format!("add `#![feature({feature})]` to the crate attributes to enable");
                Diagnostic::error(span, what).code("E0658").help(help)
            })
    }

    /// Runs a query that was asked at `at`. If it is already under way, reports the cycle.
    pub fn run<T>(
        &mut self,
        query: Query<'a>,
        at: Span,
        describe: impl FnOnce(&Self) -> Diagnostic,
        compute: impl FnOnce(&mut Self) -> T,
    ) -> Option<T> {
        if let Some(start) = self.active.get_index_of(&query) {
            let mut steps = self.active.values().skip(start + 1).copied().chain([at]);
            let mut error = describe(self);
            error.primary.span = error.primary.span.or(steps.next().unwrap_or(at));
            let error =
                steps.take(8).fold(error, |error, step| error.secondary(step, "which needs this"));
            self.report(error);
            self.cycles += 1;
            return None;
        }
        if self.active.len() > MAX_NESTING {
            self.report_too_deep(at);
            return None;
        }
        self.active.insert(query, at);
        let result = with_stack(|| compute(self));
        self.active.pop();
        Some(result)
    }

    /// Refuses types that nest too deeply by way of other items. Once is enough.
    pub fn report_too_deep(&mut self, at: Span) {
        if self.diagnostics.last().is_none_or(|last| last.level != Level::Limit) {
            let message = format!("aliases and bounds may nest at most {MAX_NESTING} deep");
            self.report(Diagnostic::limit(at, message));
        }
    }

    /// The error for a cycle met when `doing` something to an item. [`Lowerer::run`] places it.
    pub fn cycle(&self, doing: &str, def: DefId) -> Diagnostic {
        let message = format!("cycle detected when {doing} `{}`", self.item(def).name);
        Diagnostic::error(Span::NONE, message).code("E0391")
    }
}
