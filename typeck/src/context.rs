//! What every check has at hand, and how it prints terms.

use lazuli::{
    DeclKind, DefId, Flags, Head, Interned, Lang, OutlivesEnv, Predicate, Program, Show, Solver,
    Span, Term, Ty,
};
use lazuli_hir::Hir;
use rustc_hash::FxHashMap;

/// A crate and a solver for it.
#[derive(Clone, Copy)]
pub struct Cx<'a> {
    /// The crate.
    pub hir: &'a Hir,
    /// Its declarations and those of the crates upstream.
    pub program: &'a Program,
    /// The solver.
    pub solver: &'a Solver<'a>,
    /// About how many constructors of a type a message shows.
    pub type_limit: usize,
}

impl<'a> Cx<'a> {
    /// The default [`Cx::type_limit`].
    pub const TYPE_LIMIT: usize = 48;

    /// The context for checking `hir` with `solver`.
    pub fn new(hir: &'a Hir, solver: &'a Solver<'a>) -> Cx<'a> {
        Cx { hir, program: &hir.program, solver, type_limit: Cx::TYPE_LIMIT }
    }

    /// A term as a message shows it, with the parameter names of `scope`.
    pub fn show(self, scope: impl Into<Option<DefId>>, term: impl Interned) -> String {
        self.print(scope.into(), term.term(), &[term.term()], |show| show.to_string())
    }

    /// A trait or projection predicate without its self type: `Iterator<Item = u8>`.
    pub fn show_bound(self, scope: impl Into<Option<DefId>>, bound: impl Interned) -> String {
        self.print(scope.into(), bound.term(), &[bound.term()], |show| show.as_bound().to_string())
    }

    /// Two terms that are to be compared, so that different items never look the same.
    pub fn show_pair<T: Interned>(
        self,
        scope: impl Into<Option<DefId>>,
        a: T,
        b: T,
    ) -> [String; 2] {
        let (scope, both) = (scope.into(), [a.term(), b.term()]);
        both.map(|term| self.print(scope, term, &both, |show| show.to_string()))
    }

    /// Prints each item by as much of its path as tells it from the others in `among` and in the crate.
    fn print(
        self,
        scope: Option<DefId>,
        term: Term,
        among: &[Term],
        finish: fn(Show<'_>) -> String,
    ) -> String {
        let mut bearers = FxHashMap::<_, Vec<_>>::default();
        for &root in among {
            self.program.walk(root, |_, node| {
                if let Head::Adt(_) | Head::Trait(_) = node.head
                    && let Some(def) = node.head.def()
                {
                    bearers.entry(self.name(def)).or_default().push(def);
                }
                true
            });
        }
        let path = |def| match bearers.get(self.name(def)) {
            Some(others) if others.contains(&def) => self.hir.short_path(def, others),
            _ => self.name(def).to_owned(),
        };
        finish(self.program.show(term).in_scope(scope).with_paths(&path).limit(self.type_limit))
    }

    /// The name of a declaration.
    pub fn name(self, def: impl Into<DefId>) -> &'a str {
        &self.program.decl(def).name
    }

    /// Where the header of a declaration is.
    pub fn span(self, def: impl Into<DefId>) -> Span {
        self.program.decl(def).span
    }

    /// Whether the crate being checked has `#![feature(name)]`.
    pub fn has_feature(self, name: &str) -> bool {
        self.hir.local.has_feature(name)
    }

    /// Whether a term mentions something whose error has been reported.
    pub fn has_error(self, term: impl Interned) -> bool {
        self.program.has(term, Flags::ERROR)
    }

    /// `ty: Trait`, for a trait that has a role in the language.
    pub fn lang_bound(self, ty: Ty, lang: Lang) -> Option<Predicate> {
        Some(self.program.mk_trait(self.program.lang_trait(lang)?, &[ty.term()]))
    }

    /// The types that an item may take to be well-formed: its signature and its impl's header.
    pub fn assumed_well_formed(self, def: DefId) -> Vec<Ty> {
        let mut types = Vec::new();
        for (_, decl) in self.program.lineage(def) {
            match &decl.kind {
                DeclKind::Fn(sig) => types.extend(sig.inputs.iter().chain([&sig.output])),
                DeclKind::Impl(header) => match header.trait_ref {
                    None => types.push(header.self_ty),
                    Some(trait_ref) => {
                        let args = self.program.args(trait_ref).iter();
                        let is_ty =
                            |&&arg: &&Term| self.program.head(arg).sort() == lazuli::Sort::Ty;
                        types.extend(args.filter(is_ty).map(|arg| arg.as_ty()));
                    }
                },
                _ => {}
            }
        }
        types
    }

    /// What is known to outlive what inside an item: its where-clauses and its implied bounds.
    pub fn outlives_env(self, def: DefId) -> OutlivesEnv<'a> {
        let env = self.solver.env_of(def);
        let implied = self.solver.implied_bounds(env, &self.assumed_well_formed(def));
        OutlivesEnv::new(self.solver, env, implied)
    }

    /// The opaque type that the body of a trait's method defines, if `alias` is one of its `impl Trait`s.
    pub fn default_opaque(self, method: DefId, alias: Term) -> Option<Term> {
        let Head::Alias(_, id, _) = self.program.head(alias) else { return None };
        let default =
            self.program[id].value.filter(|_| self.hir.item(method).opaques.contains(&id))?;
        Some(self.program.instantiate(default, self.program.args(alias)))
    }
}
