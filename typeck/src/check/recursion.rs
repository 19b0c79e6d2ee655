//! Types that contain themselves, and so have no size.

use std::rc::Rc;

use itertools::Itertools;
use lazuli::{AdtId, Head, Span, Term, Ty, with_stack};
use lazuli_hir::{Diagnostic, ItemKind};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::context::Cx;

/// Reports each cycle of ADTs that hold one another by value, and returns their members.
pub(super) fn check_representable(cx: Cx<'_>) -> (Vec<Diagnostic>, FxHashSet<AdtId>) {
    let mut search = Search {
        cx,
        held: <_>::default(),
        path: Vec::new(),
        infinite: <_>::default(),
        errors: Vec::new(),
    };
    for &def in &cx.hir.local.items {
        if matches!(cx.hir.item(def).kind, ItemKind::Struct | ItemKind::Enum | ItemKind::Union) {
            search.params_held(AdtId(def));
        }
    }
    (search.errors, search.infinite)
}

struct Search<'a> {
    cx: Cx<'a>,
    /// For each ADT, the parameters that it holds by value; `None` while it is on the path.
    held: FxHashMap<AdtId, Option<Rc<[usize]>>>,
    /// The ADTs being entered, each with the field that leads on.
    path: Vec<(AdtId, Span)>,
    infinite: FxHashSet<AdtId>,
    errors: Vec<Diagnostic>,
}

impl Search<'_> {
    fn params_held(&mut self, id: AdtId) -> Option<Rc<[usize]>> {
        if let Some(known) = self.held.get(&id).cloned() {
            if known.is_none() {
                self.report_cycle(id);
            }
            return known;
        }
        self.held.insert(id, None);
        let (mut params, mut seen) = (Vec::new(), FxHashSet::default());
        for field in self.cx.program[id].fields() {
            self.path.push((id, field.span));
            self.enter(field.ty, &mut params, &mut seen);
            self.path.pop();
        }
        let params = Some(Rc::from(params));
        self.held.insert(id, params.clone());
        params
    }

    fn enter(&mut self, ty: Ty, params: &mut Vec<usize>, seen: &mut FxHashSet<Ty>) {
        let node = self.cx.program.node(ty);
        let parts: Vec<Term> = match node.head {
            Head::Param(_, index) if !params.contains(&index.index()) => {
                return params.push(index.index());
            }
            Head::Tuple | Head::Array | Head::Adt(_)
                if !node.args().is_empty() && !seen.insert(ty) =>
            {
                return;
            }
            Head::Tuple => node.args().to_vec(),
            Head::Array => node.args()[..1].to_vec(),
            // An upstream type can lead back here only through its arguments.
            Head::Adt(id) if !node.args().is_empty() || self.cx.hir.is_local(id) => {
                let held = with_stack(|| self.params_held(id)).unwrap_or_default();
                held.iter().map(|&index| node.args()[index]).collect()
            }
            _ => return,
        };
        node.descend(|| parts.into_iter().for_each(|part| self.enter(part.as_ty(), params, seen)));
    }

    fn report_cycle(&mut self, head: AdtId) {
        const MOST_NAMED: usize = 5;
        let start = self.path.iter().rposition(|&(id, _)| id == head).unwrap_or_default();
        if self.infinite.contains(&head) {
            return;
        }
        let (cx, mut cycle) = (self.cx, self.path[start..].to_vec());
        self.infinite.extend(cycle.iter().map(|&(id, _)| id));
        let first = cycle.iter().position_min_by_key(|&(id, _)| cx.span(id)).unwrap_or_default();
        cycle.rotate_left(first);
        let names =
            cycle.iter().take(MOST_NAMED).map(|&(id, _)| format!("`{}`", cx.name(id))).join(", ");
        let message = match cycle.len() {
            1 => format!("recursive type {names} has infinite size"),
            ..=MOST_NAMED => format!("recursive types {names} have infinite size"),
            all => {
                format!("recursive types {names} and {} more have infinite size", all - MOST_NAMED)
            }
        };
        let error = Diagnostic::error(cx.span(cycle[0].0), message).code("E0072");
        let label = |error: Diagnostic, &(_, field): &(_, Span)| {
            error.secondary(field, "recursive without indirection")
        };
        let error = cycle.iter().take(MOST_NAMED).fold(error, label);
        self.errors.push(error.help("put a `Box`, an `Rc` or a reference in the cycle"));
    }
}
