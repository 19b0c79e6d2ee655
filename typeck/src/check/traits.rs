//! Traits: the special rules of marker and auto traits, and cycles among what they imply.

use lazuli::{ClauseRole, Span, TraitId, with_stack};
use lazuli_hir::{Diagnostic, ItemKind};
use rustc_hash::FxHashMap;

use super::prover::Prover;
use super::required_bounds;
use crate::context::Cx;

pub(super) fn check(prover: &mut Prover<'_>, id: TraitId, out: &mut Vec<Diagnostic>) {
    let cx = prover.cx;
    if cx.program[id].is_marker {
        let message = "marker traits cannot have associated items";
        let members = cx.hir.item(id).members.iter();
        out.extend(members.map(|item| Diagnostic::error(cx.span(item.def), message).code("E0714")));
    }
    if cx.program[id].is_auto {
        check_auto(cx, id, out);
    }
    // The trait's clauses are assumed here, but two of them may be rivals.
    if cx.program.decl(id).clauses.len() > 1 {
        let own = cx.program.mk_trait(id, &cx.program.identity_args(id));
        prover.well_formed_as_written(own, cx.span(id));
    }
    required_bounds::check(cx, id, out);
}

fn check_auto(cx: Cx<'_>, id: TraitId, out: &mut Vec<Diagnostic>) {
    let decl = cx.program.decl(id);
    let mut refuse = |span, code, what| {
        out.push(Diagnostic::error(span, format!("auto traits cannot have {what}")).code(code));
    };
    if decl.params.len() > 1 {
        refuse(cx.hir.written(id).generics, "E0567", "generic parameters");
    }
    if let Some(bound) = decl.clauses.iter().find(|clause| clause.role != ClauseRole::Implicit) {
        refuse(bound.span, "E0568", "supertraits or bounds");
    }
    if let Some(item) = cx.hir.item(id).members.first() {
        refuse(cx.hir.written(item.def).name, "E0380", "associated items");
    }
}

/// No trait implies itself of an associated type, as `trait Tree: Iterator<Item: Tree>` does.
/// Lowering has reported and cut the cycles among supertraits proper.
pub(super) fn check_implied_bounds(cx: Cx<'_>) -> Vec<Diagnostic> {
    let mut search = Search { cx, leads_on: FxHashMap::default(), errors: Vec::new() };
    let items = cx.hir.local.items.iter().filter(|&&def| cx.hir.item(def).kind == ItemKind::Trait);
    items.for_each(|&def| search.enter(TraitId(def)));
    search.errors
}

struct Search<'a> {
    cx: Cx<'a>,
    /// The traits seen. Each that is on the path has the bound by which the path goes on.
    leads_on: FxHashMap<TraitId, Option<Span>>,
    errors: Vec<Diagnostic>,
}

impl Search<'_> {
    fn enter(&mut self, id: TraitId) {
        let cx = self.cx;
        if let Some(seen) = self.leads_on.get(&id) {
            let message =
                || format!("cycle detected when computing what `{}` implies", cx.name(id));
            return self
                .errors
                .extend(seen.map(|span| Diagnostic::error(span, message()).code("E0391")));
        }
        for clause in cx.program.supertrait_clauses(id) {
            if let Some(next) =
                cx.program.trait_id(clause.predicate).filter(|&it| cx.hir.is_local(it))
            {
                self.leads_on.insert(id, Some(clause.span));
                with_stack(|| self.enter(next));
            }
        }
        self.leads_on.insert(id, None);
    }
}
