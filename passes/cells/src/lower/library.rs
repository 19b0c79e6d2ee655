//! Finding what stands for an item of the standard library in the model, `model.rs.in`.

use lazuli::{
    AdtId, Cause, DeclKind, DefId, Env, FnId, FnSig, Fulfillment, Name, Scalar, Span, TyKind,
};
use lazuli_hir::{Diagnostic, ItemKind};
use lazuli_typeck::Cx;
use lazuli_typeck::mono::Instance;
use rustc_hash::FxHashMap;

/// The name by which the model crate is found.
pub const MODEL_NAME: &str = "cells_model";

/// The model's module of functions that are not translated.
pub const INTRINSICS: &str = "scala";

/// The trait, type or module that an item belongs to.
#[derive(Clone, Copy, PartialEq)]
pub enum Owner<'a> {
    Integer(Scalar),
    Named(&'a str),
}

impl<'a> Owner<'a> {
    pub fn of(cx: Cx<'a>, def: DefId) -> Owner<'a> {
        let (program, parent) = (cx.program, cx.hir.item(def).parent.unwrap_or(def));
        let Some(DeclKind::Impl(header)) = program.try_decl(parent).map(|decl| &decl.kind) else {
            return Owner::Named(&cx.hir.item(parent).name);
        };
        match (header.trait_ref, program.kind(header.self_ty)) {
            (Some(trait_ref), _) => Owner::Named(cx.name(program.trait_of(trait_ref))),
            (None, TyKind::Scalar(scalar)) if scalar.is_integer() => Owner::Integer(scalar),
            (None, TyKind::Scalar(scalar)) => Owner::Named(scalar.name()),
            (None, TyKind::Adt(id, _)) => Owner::Named(cx.name(id)),
            _ => Owner::Named(""),
        }
    }
}

/// The model's items.
pub struct Model {
    krate: lazuli::CrateId,
    /// By their module and their name up to any `__`.
    functions: FxHashMap<(Name, Name), Vec<FnId>>,
    structs: FxHashMap<Name, AdtId>,
}

impl Model {
    pub fn find(cx: Cx<'_>) -> Result<Model, Box<Diagnostic>> {
        let hir = cx.hir;
        let krate = hir.facts.externs.iter().find(|it| hir.item(it.root).name == MODEL_NAME);
        let missing = || Diagnostic::error(Span::NONE, "`lazuli_cells::MODEL` is not loaded");
        let (krate, (functions, structs)) = (krate.ok_or_else(missing)?, Default::default());
        let mut model = Model { krate: krate.id, functions, structs };
        for (def, item) in krate.items.iter().map(|&def| (def, hir.item(def))) {
            let name = item.name.split_once("__").map_or(&*item.name, |parts| parts.0).into();
            match item.kind {
                ItemKind::Fn => {
                    let key = (hir.item(item.module).name.clone(), name);
                    model.functions.entry(key).or_default().push(FnId(def));
                }
                ItemKind::Struct => _ = model.structs.insert(name, AdtId(def)),
                _ => {}
            }
        }
        Ok(model)
    }

    pub fn declares(&self, cx: Cx<'_>, def: DefId) -> bool {
        cx.program.decl(def).krate == self.krate
    }

    /// The struct that stands for a library type whose fields are private.
    pub fn fields_of(&self, name: &str) -> Option<AdtId> {
        self.structs.get(name).copied()
    }

    /// The first function under this owner and name that can have the signature `sig`.
    pub fn stand_in(&self, cx: Cx<'_>, of: Owner<'_>, name: &str, sig: &FnSig) -> Option<Instance> {
        let module = if let Owner::Named(module) = of { module } else { "integer" };
        let candidates = self.functions.get(&(module.into(), name.into()))?;
        candidates.iter().find_map(|&candidate| instance_with(cx, candidate, sig))
    }
}

/// Infers a function's generic arguments from its signature, if its where-clauses then hold.
fn instance_with(cx: Cx<'_>, id: FnId, sig: &FnSig) -> Option<Instance> {
    let (program, cause) = (cx.program, Cause::at(Span::NONE));
    let (mut infer, mut goals) = (cx.solver.infer(Env::MONOMORPHIC), Fulfillment::default());
    infer.ignore_regions();
    let args = infer.fresh_args(id);
    let declared = program.mk_tuple(program[id].inputs.iter().copied().chain([program[id].output]));
    let wanted = program.mk_tuple(sig.inputs.iter().copied().chain([sig.output]));
    for goal in infer.equate(cause, program.instantiate(declared, &args), wanted).ok()? {
        goals.register(goal);
    }
    for (_, clause) in cx.solver.clauses_of(id) {
        goals.register(infer.obligation(cause, program.instantiate(clause.predicate, &args)));
    }
    let holds = goals.finish(&mut infer).is_empty();
    holds.then(|| Instance { def: id.0, args: program.erase_regions(infer.resolve(args.to_vec())) })
}
