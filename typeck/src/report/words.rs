//! The phrases that messages are made of.

use lazuli::{
    AliasKind, Builtin, ClauseId, DeclKind, DefId, ImplId, Interned, Predicate, PredicateKind,
    Source, Span, Term,
};
use lazuli_hir::{Diagnostic, ItemKind};

use crate::context::Cx;

/// Speaks of terms with the parameter names of one item.
#[derive(Clone, Copy)]
pub(crate) struct Words<'a> {
    pub cx: Cx<'a>,
    pub scope: Option<DefId>,
}

impl<'a> Words<'a> {
    pub fn new(cx: Cx<'a>, scope: Option<DefId>) -> Words<'a> {
        Words { cx, scope }
    }

    /// A term in backticks.
    pub fn quote(self, term: impl Interned) -> String {
        format!("`{}`", self.cx.show(self.scope, term))
    }

    /// What a predicate says, under any `for<..>`.
    pub fn kind(self, predicate: Predicate) -> PredicateKind<'a> {
        self.cx.program.predicate_kind(self.cx.program.skip_binder(predicate))
    }

    /// A goal, as the object of a sentence.
    pub fn goal(self, goal: Predicate) -> String {
        match self.cx.program.predicate_kind(goal) {
            PredicateKind::WellFormed(term) => {
                format!("whether {} is well-formed", self.quote(term))
            }
            _ => self.quote(goal),
        }
    }

    pub fn expected_found(self, expected: Term, found: Term) -> String {
        let [expected, found] = self.cx.show_pair(self.scope, expected, found);
        format!("expected `{expected}`, found `{found}`")
    }

    /// `impl Trait for Type`, in the impl's own parameters.
    pub fn impl_header(self, id: ImplId) -> String {
        let (cx, header) = (self.cx, &self.cx.program[id]);
        let self_ty = cx.show(id.0, header.self_ty);
        let Some(trait_ref) = header.trait_ref else { return format!("impl {self_ty}") };
        let names: Vec<_> = cx.program.params(id).map(|param| param.name.as_str()).collect();
        let names: Vec<_> = names.into_iter().filter(|&name| name != "'_").collect();
        let generics =
            if names.is_empty() { String::new() } else { format!("<{}>", names.join(", ")) };
        let not = if header.polarity == lazuli::Polarity::Negative { "!" } else { "" };
        format!("impl{generics} {not}{} for {self_ty}", cx.show_bound(id.0, trait_ref))
    }

    /// `FILE:LINE:COLUMN`, or the crate if there is no source to point at.
    pub fn place(self, def: DefId, span: Span) -> String {
        let hir = self.cx.hir;
        match hir.sources.location(span) {
            Some(location) => format!("at {location}"),
            None => format!("in {}", self.crate_name(def)),
        }
    }

    /// ``crate `name` `` for the crate that declares an item.
    pub fn crate_name(self, def: DefId) -> String {
        let hir = self.cx.hir;
        let root = hir.ancestors(def).last().and_then(|root| hir.facts.item(root));
        root.map_or("this crate".to_owned(), |root| format!("crate `{}`", root.name))
    }

    /// An impl, and where it is.
    pub fn located_impl(self, id: ImplId) -> String {
        format!("`{}` {}", self.impl_header(id), self.place(id.0, self.cx.span(id)))
    }

    /// An item, by its name or its header.
    pub fn item(self, def: DefId) -> String {
        match self.cx.program.decl(def).kind {
            DeclKind::Impl(_) => format!("`{}`", self.impl_header(ImplId(def))),
            _ if self.cx.name(def).is_empty() => {
                let kind = self.cx.hir.facts.item(def).map_or(ItemKind::Opaque, |item| item.kind);
                format!("this {}", kind.describe())
            }
            _ => format!("`{}`", self.cx.name(def)),
        }
    }

    /// What the host could not say of an item.
    pub fn unknown(self, def: DefId) -> String {
        let decl = self.cx.program.decl(def);
        let owner = decl.parent.map_or("a type alias".to_owned(), |parent| self.item(parent));
        match &decl.kind {
            DeclKind::Alias(alias) if alias.const_ty.is_some() => {
                format!("the value of {} could not be computed", self.item(def))
            }
            DeclKind::Alias(alias) if alias.kind != AliasKind::Free => {
                format!("the type behind an `impl Trait` of {owner} is not known")
            }
            _ => format!("the types that an `async` body in {owner} holds are not known"),
        }
    }

    /// What a candidate is.
    pub fn source(self, source: &Source) -> String {
        match source {
            Source::Impl(id) => format!("`{}`", self.impl_header(*id)),
            Source::Assumption(clause) => format!("the where-clause {}", self.quote(*clause)),
            Source::AliasBound(bound) => format!("the declared bound {}", self.quote(*bound)),
            Source::Dyn(bound) => {
                format!("the trait object's own `{}`", self.cx.show_bound(self.scope, *bound))
            }
            Source::Builtin(rule) => builtin(*rule).to_owned(),
            Source::Unknowable => "an impl that another crate could add".to_owned(),
        }
    }

    /// Where the written clause is that an assumption of this scope follows from.
    pub fn assumption_span(self, assumption: Predicate) -> Span {
        let (cx, Some(scope)) = (self.cx, self.scope) else { return Span::NONE };
        let wanted = cx.program.unnormalize(assumption);
        let clauses = cx.solver.clauses_of(scope);
        let find = |test: &dyn Fn(Predicate) -> bool| {
            let mut implying = clauses.iter().filter(|(_, clause)| {
                lazuli::elaborate(cx.program, [clause.predicate]).into_iter().any(test)
            });
            implying.next().map(|(_, clause)| clause.span)
        };
        let is_alike = |clause| {
            let program = cx.program;
            program.trait_id(clause).is_some_and(|id| Some(id) == program.trait_id(wanted))
        };
        find(&|clause| clause == wanted).or_else(|| find(&is_alike)).unwrap_or_default()
    }

    /// Points at the clause that demands a goal, or names its item if it has no source.
    pub fn required_by(self, diagnostic: Diagnostic, id: ClauseId) -> Diagnostic {
        self.required_by_clause(diagnostic, id.owner, self.cx.solver.clause(id))
    }

    /// The same, for a clause or a declared bound of `def`.
    pub fn required_by_clause(
        self,
        diagnostic: Diagnostic,
        def: DefId,
        clause: lazuli::Clause,
    ) -> Diagnostic {
        let owner = self.item(def);
        let kind =
            if clause.role == lazuli::ClauseRole::Implicit { "implicit bound" } else { "bound" };
        let bound = self.cx.show(def, clause.predicate);
        if self.cx.hir.sources.location(clause.span).is_none() {
            diagnostic.note(format!("required by the {kind} `{bound}` of {owner}"))
        } else if clause.span == diagnostic.span() {
            diagnostic
        } else {
            diagnostic.secondary(clause.span, format!("required by this {kind} in {owner}"))
        }
    }
}

fn builtin(rule: Builtin) -> &'static str {
    match rule {
        Builtin::Sized => "the rule for `Sized`, which looks at the last field",
        Builtin::CopyClone => "the built-in impl, which looks at each part",
        Builtin::AutoTrait => "the auto trait's rule, which looks at each field",
        Builtin::Callable | Builtin::AsyncCallable => "the signature of the function or closure",
        Builtin::Future => "the built-in impl for `async` bodies",
        Builtin::Pointee | Builtin::Discriminant | Builtin::Marker => "the built-in impl",
        Builtin::Unsize => "unsizing",
        Builtin::Upcast(_) => "upcasting",
        Builtin::TraitAlias => "the bounds of the trait alias",
        Builtin::Alias => "the alias's value",
        Builtin::Rigid => "an assumption that gives the alias no value",
        Builtin::Normalize => "normalizing its aliases",
        Builtin::Structural => "its parts",
    }
}

/// `1 parameter`, `2 parameters`
pub(crate) fn count(n: usize, noun: &str) -> String {
    format!("{n} {noun}{}", if n == 1 { "" } else { "s" })
}
