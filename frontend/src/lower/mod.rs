//! Lowers the syntax tree to declarations, item facts and bodies.
//!
//! Items are lowered in source order. What one needs of another (its generics, an alias's value, a
//! supertrait) is a query on [`Lowerer`], answered from the syntax for an item of the same crate
//! and from the declaration otherwise. A query that needs itself is error E0391.

mod body;
mod cx;
mod facts;
mod generics;
mod goal;
mod item;
mod late_bound;
mod lowerer;
mod queries;
mod repr;
mod tree;
mod types;
mod validate;

use lazuli_hir::{Diagnostic, Facts, ItemKind};
use lazuli_ir::{CrateId, ImplId, Program};
use lazuli_syntax::{Crate, Namespace, Res};

pub use goal::Goal;
pub(crate) use goal::GoalReader;
use lowerer::Lowerer;

/// How much of a crate to lower.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
    /// Declarations alone, of a crate that rustc accepts: no bodies and no feature gates.
    Upstream,
    /// Also the bodies that decide an opaque type or a const.
    Signatures,
    /// Everything.
    Bodies,
}

/// What lowering a crate gives, besides the declarations and facts that it defines.
pub(crate) struct Lowered {
    pub krate: lazuli_hir::Crate,
    /// Its trait impls, for [`Program::add_impl`].
    pub impls: Vec<ImplId>,
    pub diagnostics: Vec<Diagnostic>,
}

/// Defines the declarations of `krate` in `program`, and its items and bodies in `facts`.
pub(crate) fn lower_crate(
    program: &Program,
    facts: &Facts,
    krate: &Crate,
    id: CrateId,
    mode: Mode,
) -> Lowered {
    let mut lowerer = Lowerer::new(program, facts, krate, id, mode);
    lowerer.collect_facts();
    let root = krate.root();
    let written = || krate.items()[1..].iter();
    for item in written() {
        lowerer.lower_item(item);
    }
    if mode != Mode::Upstream {
        written().for_each(|item| lowerer.validate(item));
        lowerer.lower_bodies();
    }

    let limit = krate.node(root.node).attr("recursion_limit").and_then(|limit| limit.value());
    let main = match krate.lookup(krate.root_scope(), "main", Namespace::Value) {
        Some(Res::Def(ItemKind::Fn, main)) => Some(main),
        _ => None,
    };
    let items = written().map(|item| item.def).chain(lowerer.unwritten.iter().copied());
    let krate = lazuli_hir::Crate {
        id,
        root: root.def,
        edition: krate.edition(),
        features: std::mem::take(&mut lowerer.features),
        recursion_limit: limit.and_then(|limit| limit.parse().ok()),
        items: items.filter(|def| !lowerer.unresolved.contains(def)).collect(),
        main,
        index: std::mem::take(&mut lowerer.index).into_owned(),
    };
    for (def, item) in lowerer.items {
        facts.items.insert(def, item);
    }
    Lowered { krate, impls: lowerer.impls, diagnostics: lowerer.diagnostics.into_iter().collect() }
}
