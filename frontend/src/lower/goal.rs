//! Reads goals, types and paths that are given apart from the crate.

use std::borrow::Cow;
use std::rc::Rc;

use lazuli_hir::{Diagnostic, Hir, ItemKind};
use lazuli_ir::*;
use lazuli_syntax::SyntaxKind::*;
use lazuli_syntax::{Ast, Crate, Expected, Node, Result, ScopeId, Snippet};

use super::Mode;
use super::cx::{Cx, Elision, Placeholders};
use super::generics::{Generics, ParamInfo};
use super::lowerer::Lowerer;
use super::tree::Parts;
use super::types::{Omitted, Root, Site};

/// A goal or a type that was read from text.
#[derive(Clone, Debug)]
pub struct Goal<T> {
    /// Whose parameters it mentions and whose clauses it assumes, if anyone's.
    pub scope: Option<DefId>,
    /// The sort of each `_`. They are parameters, numbered on from the scope's.
    pub unknowns: Vec<Sort>,
    /// The predicates, or the type.
    pub value: T,
    /// All of its text.
    pub span: Span,
}

/// Reads text as if it were written in an item, or else at the crate's root.
#[derive(Clone, Copy)]
pub(crate) struct GoalReader<'s> {
    pub hir: &'s Hir,
    pub krate: &'s Crate,
    pub within: Option<DefId>,
}

impl GoalReader<'_> {
    /// Where its names resolve.
    pub fn scope(self) -> ScopeId {
        let inside = |def| {
            self.krate.module_scope(def).filter(|_| self.hir.item(def).kind == ItemKind::Module)
        };
        let scope =
            self.within.and_then(|def| inside(def).or_else(|| Some(self.krate.item(def)?.scope)));
        scope.unwrap_or(self.krate.root_scope())
    }

    pub fn predicates(self, text: &str) -> Result<Goal<Vec<Predicate>>> {
        let ast = self.parse(text, Snippet::Goal)?;
        let root = ast.root();
        self.read(root, root.children().filter_map(|predicate| predicate.child(FOR_BINDER)), |cx| {
            let mut clauses = Vec::new();
            root.children().for_each(|predicate| cx.goal_predicate(predicate, &mut clauses));
            clauses.into_iter().map(|clause| clause.predicate).collect()
        })
    }

    pub fn ty(self, text: &str) -> Result<Goal<Ty>> {
        let ast = self.parse(text, Snippet::Type)?;
        let root = ast.root();
        let binder = root.child(FOR_BINDER).filter(|&binder| has_assumptions(binder));
        self.read(root, binder.into_iter(), |cx| {
            cx.opt_ty(if binder.is_some() { root.ty() } else { Some(root) })
        })
    }

    /// The item that a path names: also `Type::method`, `Trait::item` and `<Type as Trait>::item`.
    pub fn item(self, text: &str) -> Result<DefId> {
        let ast = self.parse(text, Snippet::Path)?;
        let found =
            self.read(ast.root(), std::iter::empty(), |cx| cx.named_item(self.hir, ast.root()))?;
        found.value.ok_or_else(|| {
            Diagnostic::error(found.span, format!("`{text}` does not name exactly one item")).into()
        })
    }

    fn parse(self, text: &str, snippet: Snippet) -> Result<Ast> {
        let file = self.hir.sources.add("<goal>", text.to_owned());
        self.krate.parse_snippet(&self.hir.sources, file, snippet, self.scope())
    }

    /// Runs `lower` with the parameters of the item and those of the `for<T: ..>`s in scope.
    fn read<'a, T>(
        self,
        root: Node<'a>,
        binders: impl Iterator<Item = Node<'a>>,
        lower: impl FnOnce(&mut Cx<'_, 'a>) -> T,
    ) -> Result<Goal<T>>
    where
        Self: 'a,
    {
        let (Hir { program, facts, local, .. }, span) = (self.hir, root.span());
        let mut lowerer = Lowerer::new(program, facts, self.krate, local.id, Mode::Upstream);
        lowerer.index = Cow::Borrowed(&local.index);
        let mut scope = self.within.filter(|&def| program.try_decl(def).is_some());
        let mut generics = lowerer.generics(scope.unwrap_or(local.root));
        let declared = binders
            .filter(|&binder| has_assumptions(binder))
            .flat_map(|binder| binder.list(GENERIC_PARAM_LIST));
        let own: Vec<_> = declared.filter_map(ParamInfo::declared).collect();
        if !own.is_empty() {
            let def = program.reserve(1);
            generics = Rc::new(Generics {
                scope: Some(self.scope()),
                ..Generics::new(def, scope.map(|_| generics), own)
            });
            let signature = lowerer.within(generics.clone(), |cx| cx.signature());
            let decl = lowerer.child_decl("", span, scope.replace(def), DeclKind::Scope);
            program
                .define(def, Decl { params: signature.params, clauses: signature.clauses, ..decl });
        }
        let (value, unknowns) = lowerer.within(generics, |cx| {
            (cx.scope, cx.placeholders, cx.position.elision) =
                (self.scope(), Placeholders::Unknowns, Elision::To(Region::STATIC));
            (lower(cx), std::mem::take(&mut cx.unknowns))
        });
        lowerer.lower_anon_consts();
        match lowerer.diagnostics.into_iter().next() {
            Some(error) => Err(error.into()),
            None => Ok(Goal { scope, unknowns, value, span }),
        }
    }
}

/// Whether a `for<..>` declares generic parameters with assumptions, not just bound lifetimes.
fn has_assumptions(binder: Node<'_>) -> bool {
    binder
        .list(GENERIC_PARAM_LIST)
        .any(|param| param.kind() != LIFETIME_PARAM || param.bounds().next().is_some())
}

impl<'a> Cx<'_, 'a> {
    fn goal_predicate(&mut self, node: Node<'a>, clauses: &mut Vec<Clause>) {
        if !node.has(EQ2) && !node.has(LTEQ) {
            self.where_predicate(node, Site::Other, clauses);
            return;
        }
        self.quantify(node.child(FOR_BINDER), clauses, |cx, clauses| {
            let (left, right) = (cx.opt_ty(node.ty()), cx.opt_ty(node.types().nth(1)));
            let relation = if node.has(EQ2) {
                cx.program.mk_equate(left, right)
            } else {
                cx.program.mk_subtype(left, right)
            };
            clauses.push(Clause::new(relation));
        });
    }

    fn named_item(&mut self, hir: &Hir, node: Node<'a>) -> Option<DefId> {
        let (program, path) = (self.program, self.resolve(node, Expected::Any));
        let name = path.segments.last()?.ident();
        let member =
            |owner: DefId| hir.item(owner).members_named(name).next().map(|member| member.def);
        let (self_ty, trait_id) = match (path.root, path.segments.len() - path.consumed) {
            (Root::Item(_, def), 0) => return Some(def),
            (Root::Item(ItemKind::Trait, def), 1) => return member(def),
            (Root::Anchor(anchor), 1) if anchor.has(AS_KW) => {
                let self_ty = anchor.ty()?;
                let self_ty =
                    match self_ty.child(PATH).map(|path| self.resolve(path, Expected::Type)) {
                        Some(path) => self.prefix_ty(&path, path.segments.len(), Omitted::Inferred),
                        None => self.ty(self_ty),
                    };
                (self_ty, Some(self.resolve_trait(anchor.after(AS_KW)?.child(PATH)?)?))
            }
            _ => (self.prefix_ty(&path, path.segments.len() - 1, Omitted::Inferred), None),
        };
        let is_for_type = |id: &ImplId| program.head(program[*id].self_ty) == program.head(self_ty);
        let impls_of =
            |id| program.impls_of(id).into_iter().map(|entry| entry.id).filter(is_for_type);
        let inherent = hir.inherent_impls(self_ty).into_iter().filter(|_| trait_id.is_none());
        let mut found: Vec<DefId> = inherent.filter_map(|id| member(id.0)).collect();
        if found.is_empty() {
            let traits = trait_id.map_or_else(|| hir.traits_with_item(name), |id| vec![id]);
            found.extend(traits.into_iter().flat_map(impls_of).filter_map(|id| member(id.0)));
        }
        found.pop().filter(|_| found.is_empty())
    }
}
