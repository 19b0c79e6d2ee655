//! From the typed bodies of instances to a [`Module`].

mod call;
mod control;
mod copy;
mod expr;
mod format;
mod library;
mod pattern;
mod place;
mod scalar;
mod state;
mod types;

use lazuli::{ClosureId, DeclKind, DefId, Sort, Span, Ty};
use lazuli_hir::{Diagnostic, ItemKind};
use lazuli_typeck::mono::Instance;
use lazuli_typeck::typed::PatId;
use lazuli_typeck::{Bodies, Cx};
use rustc_hash::FxHashSet;

use crate::tree::{Expr, FunctionId, Module, Place};
pub use library::MODEL_NAME;
use state::{Body, Lowering, Result};

/// Lowers the crate, and warns of the functions that are left out.
pub fn lower(cx: Cx<'_>, bodies: &Bodies, needs_main: bool) -> Result<(Module, Vec<Diagnostic>)> {
    let mut lowering = Lowering::new(cx, bodies)?;
    let (roots, generic): (Vec<_>, Vec<_>) = (cx.hir.local.items.iter().copied())
        .filter(|&def| is_plain_function(cx, def))
        .partition(|&def| cx.program.params(def).all(|param| param.kind.sort() == Sort::Region));
    for root in roots {
        lowering.span = cx.span(root);
        lowering.function(Instance::root(cx, root))?;
    }
    if needs_main {
        lowering.module.main = Some(lowering.main()?);
    }
    // Depth first, so that an endless family of instances soon meets the limit.
    while let Some((id, instance, blame)) = lowering.pending.pop() {
        lowering.blame = blame;
        lowering.define(id, &instance)?;
    }
    lowering.add_copiers();

    let used: FxHashSet<DefId> = lowering.functions.keys().map(|instance| instance.def).collect();
    let warnings = generic.into_iter().filter(|def| !used.contains(def)).map(|def| {
        let message = format!("`{}` is left out: it is generic, and has no instance", cx.name(def));
        Diagnostic::warning(cx.span(def), message)
    });
    Ok((lowering.module, warnings.collect()))
}

/// Whether this is a function with a body that belongs to no trait.
fn is_plain_function(cx: Cx<'_>, def: DefId) -> bool {
    let is_inherent = || {
        let parent = cx.program.decl(def).parent.map(|parent| &cx.program.decl(parent).kind);
        matches!(parent, Some(DeclKind::Impl(header)) if header.trait_ref.is_none())
    };
    match cx.hir.item(def).kind {
        ItemKind::Fn => cx.hir.body(def).is_some(),
        ItemKind::AssocFn => is_inherent(),
        _ => false,
    }
}

impl Lowering<'_> {
    fn main(&mut self) -> Result<FunctionId> {
        let (cx, missing) = (self.cx, "the crate has no `main` function to run");
        let main = cx.hir.local.main.ok_or_else(|| Diagnostic::error(Span::NONE, missing))?;
        self.span = cx.span(main);
        match &cx.program.decl(main).kind {
            DeclKind::Fn(sig) if sig.inputs.is_empty() && sig.output == Ty::UNIT => {
                self.function(Instance::root(cx, main))
            }
            _ => self.unsupported("a `main` that takes or returns a value"),
        }
    }

    /// Fills in the function for an instance of a function, closure, const or static.
    fn define(&mut self, id: FunctionId, instance: &Instance) -> Result<()> {
        let decl = self.cx.program.decl(instance.def);
        self.span = decl.span;
        let closure_owner = decl.parent.filter(|_| decl.kind == DeclKind::Scope);
        let Some(typed) = self.bodies.typed(self.cx, closure_owner.unwrap_or(instance.def)) else {
            return self.unsupported("a body whose types are not known");
        };
        let mut body = Body::new(self, &typed, instance);
        let (mut slots, mut parts) = (Vec::new(), Vec::new());
        let (params, value): (&[PatId], _) =
            match closure_owner.and_then(|_| typed.closure(ClosureId(instance.def))) {
                Some(closure) => {
                    slots.push(body.environment(closure)?);
                    (&closure.params, closure.body)
                }
                None => (&typed.params, typed.value),
            };
        for &param in params {
            body.out.span = typed.pats[param].span;
            let slot = match body.plain_variable(param) {
                Some(local) => body.variable(local)?,
                None => {
                    let slot = body.out.slot("argument", body.apply(typed.pats[param].ty)?)?;
                    parts.push(body.destructure(param, Place::Variable(slot), None)?);
                    slot
                }
            };
            slots.push(slot);
        }
        parts.push(body.value(value)?);
        let result = body.type_of(value)?;
        let function = &mut self.module.functions[id];
        (function.params, function.result, function.body) = (slots, result, Expr::block(parts));
        Ok(())
    }
}
