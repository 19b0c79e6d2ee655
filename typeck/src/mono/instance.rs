//! An item with concrete arguments, and what its calls resolve to.

use itertools::Itertools;
use lazuli::{
    DeclKind, DefId, Env, Foldable, Lang, Region, Resolved, Sort, Term, TraitId, Ty, TyKind,
};

use crate::context::Cx;

/// A function, const, static or closure, with an argument for each parameter in scope in it.
///
/// The arguments are fully normalized and their regions are erased, so two instances are equal
/// just if their types are, however those were spelled.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Instance {
    /// The item.
    pub def: DefId,
    /// Its arguments.
    pub args: Vec<Term>,
}

/// What a use of a function or const leads to.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Callee {
    /// This item. For a trait's, it is the chosen impl's, or else the default.
    Item(Instance),
    /// A trait's method on a `dyn` type.
    Virtual(Instance),
    /// A trait's method that the language implements, such as `clone` for a tuple.
    Builtin(Instance),
}

impl Callee {
    /// The item with its arguments.
    pub fn instance(&self) -> &Instance {
        let (Callee::Item(instance) | Callee::Virtual(instance) | Callee::Builtin(instance)) = self;
        instance
    }
}

impl Instance {
    /// The one instance of an item whose only parameters are lifetimes.
    pub fn root(cx: Cx<'_>, def: DefId) -> Instance {
        Instance::new(cx, def, &[])
    }

    fn new(cx: Cx<'_>, def: DefId, early: &[Term]) -> Instance {
        let mut args = early.to_vec();
        args.resize(cx.program.param_count(def), Region::ERASED.term());
        Instance { def, args }
    }

    /// A value from this item's declaration or body, as it is in this instance. `None` if an alias
    /// in it has no value.
    pub fn apply<T: Foldable>(&self, cx: Cx<'_>, value: T) -> Option<T> {
        let (program, mut is_normal) = (cx.program, true);
        let value = program.instantiate(program.unnormalize(value), &self.args);
        let value = program.erase_regions(value).map_terms(&mut |term| {
            let normalized = cx.solver.normalize(Env::MONOMORPHIC, term);
            is_normal &= normalized.is_ok();
            normalized.unwrap_or(term)
        });
        is_normal.then(|| program.erase_regions(value))
    }

    /// What calling a function item type in this instance's body leads to.
    pub fn callee(&self, cx: Cx<'_>, ty: Ty) -> Option<Callee> {
        let TyKind::FnDef(id, args) = cx.program.kind(self.apply(cx, ty)?) else { return None };
        self.item(cx, id.0, args)
    }

    /// What a use of a function or const in this instance's body leads to.
    pub fn item(&self, cx: Cx<'_>, def: DefId, args: &[Term]) -> Option<Callee> {
        let (program, named) =
            (cx.program, Instance::new(cx, def, &self.apply(cx, args.to_vec())?));
        let Some(owner) = named.owning_trait(cx) else { return Some(Callee::Item(named)) };
        let is_call =
            matches!(program.decl(owner).lang, Some(Lang::Fn | Lang::FnMut | Lang::FnOnce));
        Some(
            match (
                cx.solver.resolve_item(Env::MONOMORPHIC, def, &named.args).ok()?,
                program.kind(named.args[0].as_ty()),
            ) {
                (Resolved::Item { def, args, .. }, _) => {
                    Callee::Item(Instance::new(cx, def, &self.apply(cx, args)?))
                }
                (Resolved::Virtual, _) => Callee::Virtual(named),
                (_, TyKind::Closure(closure)) if is_call => {
                    Callee::Item(Instance::new(cx, closure.id.0, closure.parent_args))
                }
                _ => Callee::Builtin(named),
            },
        )
    }

    fn owning_trait(&self, cx: Cx<'_>) -> Option<TraitId> {
        let parent = cx.program.decl(self.def).parent?;
        matches!(cx.program.decl(parent).kind, DeclKind::Trait(_)).then_some(TraitId(parent))
    }

    /// The instance as a path, such as `<u8 as Shape>::area::<f32>`.
    pub fn show(&self, cx: Cx<'_>) -> String {
        let (program, decl) = (cx.program, cx.program.decl(self.def));
        let show = |term: Term| cx.show(self.def, self.apply(cx, term).unwrap_or(term));
        let list = |terms: &[Term], open: &str| {
            let shown = terms
                .iter()
                .filter(|&&term| program.head(term).sort() != Sort::Region)
                .map(|&term| show(term));
            Some(shown.format(", ").to_string())
                .filter(|list| !list.is_empty())
                .map_or(String::new(), |list| format!("{open}{list}>"))
        };
        let qualified = |id: TraitId, args: &[Term]| {
            format!("<{} as {}{}>", show(args[0]), program.decl(id).name, list(&args[1..], "<"))
        };
        let (outer, own) = self.args.split_at(self.args.len() - decl.params.len());
        let owner = match decl.parent.map(|parent| (parent, &program.decl(parent).kind)) {
            Some((parent, _)) if decl.kind == DeclKind::Scope => {
                let place = cx
                    .hir
                    .sources
                    .location(decl.span)
                    .map_or(String::new(), |at| format!("@{}:{}", at.line, at.column));
                return format!(
                    "{}::{{closure{place}}}",
                    Instance::new(cx, parent, outer).show(cx)
                );
            }
            Some((parent, DeclKind::Trait(_))) => qualified(TraitId(parent), outer),
            Some((_, DeclKind::Impl(header))) => match header.trait_ref {
                Some(trait_ref) => qualified(program.trait_of(trait_ref), program.args(trait_ref)),
                None => format!("<{}>", show(header.self_ty.term())),
            },
            _ => return format!("{}{}", cx.hir.def_path(self.def), list(&self.args, "::<")),
        };
        format!("{owner}::{}{}", decl.name, list(own, "::<"))
    }
}
