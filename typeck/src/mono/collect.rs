//! Following calls, constants, vtables and destructors from some roots.

use indexmap::IndexMap;
use lazuli::{
    AdtKind, ClosureId, DeclKind, DefId, Env, FnId, Lang, ParamKind, Region, Span, Ty, TyKind,
    elaborate, with_stack,
};
use lazuli_hir::Diagnostic;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::instance::{Callee, Instance};
use crate::body::Bodies;
use crate::context::Cx;
use crate::typed::{Coercion, ExprId, ExprKind, TypedBody};

/// What some roots reach.
#[derive(Debug, Default)]
pub struct Reached {
    /// The instances that have a body, each after the one that first uses it.
    pub items: Vec<Reach>,
    /// Endless instantiation, and what could not be resolved.
    pub diagnostics: Vec<Diagnostic>,
}

/// An instance that is reached.
#[derive(Debug)]
pub struct Reach {
    /// The instance.
    pub instance: Instance,
    /// What its body uses, in order.
    pub uses: Vec<Use>,
}

/// A place where an instance calls, names, drops or makes a vtable with another.
#[derive(Debug)]
pub struct Use {
    /// Where.
    pub span: Span,
    /// What.
    pub callee: Callee,
}

/// Collects what the items in `roots`, which must have no type or const parameters, reach.
/// Only bodies that were lowered are followed, so not those of the standard library.
pub fn collect(cx: Cx<'_>, bodies: &Bodies, roots: impl IntoIterator<Item = DefId>) -> Reached {
    let mut collector = Collector {
        cx,
        bodies,
        reached: IndexMap::default(),
        depths: FxHashMap::default(),
        diagnostics: Vec::new(),
    };
    for root in roots {
        collector.visit(&Instance::root(cx, root), Span::NONE);
    }
    let items =
        collector.reached.into_iter().map(|(instance, uses)| Reach { instance, uses }).collect();
    Reached { items, diagnostics: collector.diagnostics }
}

struct Collector<'a> {
    cx: Cx<'a>,
    bodies: &'a Bodies,
    reached: IndexMap<Instance, Vec<Use>, FxBuildHasher>,
    /// How many instances of each item are being visited.
    depths: FxHashMap<DefId, usize>,
    diagnostics: Vec<Diagnostic>,
}

impl Collector<'_> {
    fn visit(&mut self, instance: &Instance, span: Span) {
        let (cx, decl) = (self.cx, self.cx.program.decl(instance.def));
        let closure_owner = decl.parent.filter(|_| decl.kind == DeclKind::Scope);
        let Some(body) = self.bodies.typed(cx, closure_owner.unwrap_or(instance.def)) else {
            return;
        };
        // One error ends it, since an endless family may also branch without end.
        if self.reached.contains_key(instance) || !self.diagnostics.is_empty() {
            return;
        }
        let depth = self.depths.entry(instance.def).or_default();
        if *depth > cx.solver.options().recursion_limit {
            let message =
                format!("reached the recursion limit while instantiating `{}`", instance.show(cx));
            return self
                .diagnostics
                .push(Diagnostic::error(span, message).secondary(decl.span, "defined here"));
        }
        *depth += 1;
        let mut scan = Scan {
            cx,
            instance,
            body: &body,
            uses: Vec::new(),
            dropped: FxHashSet::default(),
            unresolved: None,
        };
        let (params, value) = match body.closure(ClosureId(instance.def)) {
            Some(closure) => (&closure.params, closure.body),
            None => (&body.params, body.value),
        };
        params
            .iter()
            .for_each(|&param| _ = scan.drop_value(body.pats[param].ty, body.pats[param].span));
        scan.expr(value);
        let message = || format!("cannot tell what this is in `{}`", instance.show(cx));
        self.diagnostics.extend(scan.unresolved.map(|span| Diagnostic::undecided(span, message())));
        let (index, _) = self.reached.insert_full(instance.clone(), Vec::new());
        for used in &scan.uses {
            if let Callee::Item(callee) = &used.callee {
                with_stack(|| self.visit(callee, used.span));
            }
        }
        self.reached[index] = scan.uses;
        self.depths.entry(instance.def).and_modify(|depth| *depth -= 1);
    }
}

/// Finds the uses in one instance's body.
struct Scan<'a> {
    cx: Cx<'a>,
    instance: &'a Instance,
    body: &'a TypedBody,
    uses: Vec<Use>,
    dropped: FxHashSet<Ty>,
    unresolved: Option<Span>,
}

impl Scan<'_> {
    fn expr(&mut self, id: ExprId) {
        let expr = &self.body.exprs[id];
        if self.own_uses(id).is_none() {
            self.unresolved.get_or_insert(expr.span);
        }
        if !matches!(expr.kind, ExprKind::Closure(_)) {
            with_stack(|| expr.kind.for_each_operand(|operand| self.expr(operand)));
        }
    }

    fn own_uses(&mut self, id: ExprId) -> Option<()> {
        let (cx, instance, expr) = (self.cx, self.instance, &self.body.exprs[id]);
        let callee = match expr.kind {
            ExprKind::Fn(_) => instance.callee(cx, expr.ty)?,
            ExprKind::Const { id, ref args, .. } => instance.item(cx, id.0, args)?,
            ExprKind::Static(def) => Callee::Item(Instance::root(cx, def)),
            ExprKind::Closure(ref closure) => {
                Callee::Item(Instance { def: closure.id.0, args: instance.args.clone() })
            }
            ExprKind::Coerce(Coercion::Unsize, operand) => {
                let (from, to) = instance.apply(cx, (self.body.exprs[operand].ty, expr.ty))?;
                return self.vtable(from, to, expr.span);
            }
            ExprKind::Call { .. } | ExprKind::Adt(_) => return self.drop_value(expr.ty, expr.span),
            _ => return Some(()),
        };
        self.uses.push(Use { span: expr.span, callee });
        Some(())
    }

    /// The methods that making `from` a trait object puts in a vtable.
    fn vtable(&mut self, from: Ty, to: Ty, span: Span) -> Option<()> {
        let program = self.cx.program;
        let TyKind::Dyn(object) = program.kind(to) else {
            let mut parts = program.args(from).iter().zip(program.args(to));
            let differing =
                parts.find(|(a, b)| a != b).filter(|_| program.head(to) != lazuli::Head::Slice);
            return differing.map_or(Some(()), |(a, b)| self.vtable(a.as_ty(), b.as_ty(), span));
        };
        let principal =
            object.principal(program).filter(|_| !matches!(program.kind(from), TyKind::Dyn(_)));
        for bound in
            elaborate(program, principal.map(|(_, bound)| program.with_self_ty(bound, from)))
        {
            let Some(id) = program.trait_id(bound) else { continue };
            let args = program.args(program.open(bound, |_, _| Region::ERASED.term()));
            for &method in program[id]
                .items
                .iter()
                .filter(|&&item| self.is_dispatched(item))
                .collect::<Vec<_>>()
            {
                let callee = self.instance.item(self.cx, method, args)?;
                self.uses.push(Use { span, callee });
            }
        }
        Some(())
    }

    fn is_dispatched(&self, item: DefId) -> bool {
        let (program, decl) = (self.cx.program, self.cx.program.decl(item));
        matches!(&decl.kind, DeclKind::Fn(_) if program[FnId(item)].has_self)
            && decl.params.iter().all(|param| matches!(param.kind, ParamKind::Region { .. }))
            && !self.cx.solver.requires_sized_self(item)
    }

    fn drop_value(&mut self, ty: Ty, span: Span) -> Option<()> {
        self.destructors(self.instance.apply(self.cx, ty)?, span, 0)
    }

    /// The `drop`s with a body that dropping a value may run. A library type is taken to drop its arguments.
    fn destructors(&mut self, ty: Ty, span: Span, depth: usize) -> Option<()> {
        let (cx, program) = (self.cx, self.cx.program);
        if depth > cx.solver.options().recursion_limit || !self.dropped.insert(ty) {
            return Some(());
        }
        let parts: Vec<Ty> = match program.kind(ty) {
            TyKind::Array(part, _) | TyKind::Slice(part) => vec![part],
            TyKind::Closure(closure) => vec![closure.captures],
            TyKind::Tuple(parts) => parts.iter().collect(),
            TyKind::Adt(id, args)
                if !matches!(
                    program.decl(id).lang,
                    Some(Lang::ManuallyDrop | Lang::PhantomData)
                ) =>
            {
                let has_own = self.own_destructor(ty, span)?;
                let owned = args.iter().filter(|&&arg| {
                    has_own && !cx.hir.is_local(id) && program.head(arg).sort() == lazuli::Sort::Ty
                });
                let fields = program[id].fields().filter(|_| program[id].kind != AdtKind::Union);
                let fields = fields.map(|field| program.instantiate(field.ty, args));
                self.instance.apply(cx, fields.chain(owned.map(|arg| arg.as_ty())).collect())?
            }
            _ => Vec::new(),
        };
        with_stack(|| {
            parts.into_iter().try_for_each(|part| self.destructors(part, span, depth + 1))
        })
    }

    /// Whether the type implements `Drop`.
    fn own_destructor(&mut self, ty: Ty, span: Span) -> Option<bool> {
        let (cx, id) = (self.cx, self.cx.program.lang_trait(Lang::Drop)?);
        let has_own =
            cx.solver.prove(Env::MONOMORPHIC, cx.program.mk_trait(id, &[ty.term()])).is_yes();
        if has_own {
            let callee = self.instance.item(cx, cx.hir.member(id, "drop", false)?, &[ty.term()])?;
            self.uses.extend(cx.hir.body(callee.instance().def).map(|_| Use { span, callee }));
        }
        Some(has_own)
    }
}
