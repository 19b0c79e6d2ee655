//! Makes BIR from a typed body.

mod expr;
mod extend;
mod flow;
mod order;
mod pattern;
mod place;
mod promote;
mod scope;

use lazuli::{ClosureKind, DefId, Mutability, Name, Program, Region, Span, Ty, TyKind};
use lazuli_typeck::Bodies;
use lazuli_typeck::typed::{
    Capture, CaptureMode, Closure, ExprId, ExprKind, LabelId, LocalId, PatId, PatKind, Projection,
    TypedBody,
};
use oxc_index::IndexVec;
pub use promote::is_inert_const;
use rustc_hash::FxHashMap;

use crate::bir::*;
use crate::types::{self, Types};
use promote::Promoter;
use scope::{Scopes, Target};

struct Builder<'a> {
    types: &'a Types<'a>,
    program: &'a Program,
    body: &'a TypedBody,
    promoter: Promoter<'a>,
    bir: Bir,
    /// The points that the next statement follows. Empty in unreachable code.
    frontier: Points,
    scopes: Scopes,
    return_target: Target,
    unwind_target: Target,
    labels: FxHashMap<LabelId, flow::Label>,
    variables: FxHashMap<LocalId, Place>,
    statics: FxHashMap<DefId, Place>,
    /// For a captured place as the closure's body writes it, where the closure keeps it.
    captured: FxHashMap<Place, Place>,
    /// The temporaries that outlive their statement, with their scope if they have one.
    extended: FxHashMap<ExprId, Option<scope::Depth>>,
    /// The blocks whose `super let`s outlive their statement, with the scope of those.
    extending_blocks: FxHashMap<ExprId, scope::Depth>,
}

/// The BIR of a typed body, or of the closure expression in it that is given.
pub fn build(types: &Types<'_>, bodies: &Bodies, body: &TypedBody, closure: Option<ExprId>) -> Bir {
    let closure = closure.and_then(|expr| match &body.exprs[expr].kind {
        ExprKind::Closure(closure) => Some((&**closure, body.exprs[expr].ty)),
        _ => None,
    });
    let (params, value) =
        closure.map_or((&body.params, body.value), |(it, _)| (&it.params, it.body));
    let value = match &body.exprs[value].kind {
        ExprKind::Closure(future) if closure.is_some_and(|(it, _)| it.is_async) => future.body,
        _ => value,
    };
    let mut builder = Builder::new(types, bodies, body, value);
    let span = body.exprs[value].span;
    builder.scoped(span, |builder| {
        match closure {
            Some((closure, ty)) => builder.receive_captures(closure, ty),
            None if !types.is_function() => builder.extend_temporaries(value, None),
            None => {}
        }
        builder.receive_params(params);
        builder.terminating(span, |builder| builder.store(Local::RETURN, value));
    });
    builder.link(builder.return_target.point);
    order::sort(builder.bir, builder.unwind_target.point)
}

impl<'a> Builder<'a> {
    fn new(types: &'a Types<'a>, bodies: &'a Bodies, body: &'a TypedBody, value: ExprId) -> Self {
        let span = body.exprs[value].span;
        let mut statements = IndexVec::new();
        let [start, exit, resume] = [
            (StatementKind::Nop, span),
            (StatementKind::Return, scope::end_of(span)),
            (StatementKind::Resume, scope::end_of(span)),
        ]
        .map(|(kind, span)| {
            statements.push(Statement { kind, span, role: Role::Plain, successors: Points::new() })
        });
        let bir = Bir {
            owner: body.owner,
            closure: None,
            params: Vec::new(),
            locals: IndexVec::new(),
            places: Places::default(),
            statements,
            predecessors: IndexVec::new(),
            annotations: Vec::new(),
            children: Vec::new(),
        };
        let mut builder = Builder {
            types,
            program: types.cx.program,
            body,
            promoter: Promoter::new(types, bodies, body),
            bir,
            frontier: Points::from([start]),
            scopes: Scopes::default(),
            return_target: Target { point: exit, depth: scope::Depth::OUTSIDE },
            unwind_target: Target { point: resume, depth: scope::Depth::OUTSIDE },
            labels: FxHashMap::default(),
            variables: FxHashMap::default(),
            statics: FxHashMap::default(),
            captured: FxHashMap::default(),
            extended: FxHashMap::default(),
            extending_blocks: FxHashMap::default(),
        };
        builder.new_local(LocalKind::Return, body.exprs[value].ty, span);
        builder
    }

    fn receive_params(&mut self, params: &[PatId]) {
        for &pat in params {
            let (ty, span) = (self.body.pats[pat].ty, self.body.pats[pat].span);
            let variable = self.plain_variable(pat);
            let param = match variable {
                Some(variable) => self.declare(variable, LocalKind::Param),
                None => self.new_local(LocalKind::Param, ty, span),
            };
            self.bir.params.push(param);
            self.schedule_drop(self.scopes.innermost(), param);
            if variable.is_none() {
                self.destructure(pat, self.whole(param), span);
            }
        }
    }

    /// The variable, if the pattern does nothing but bind one by value.
    fn plain_variable(&self, pat: PatId) -> Option<LocalId> {
        match self.body.pats[pat].kind {
            PatKind::Binding { local, by_ref: None, sub: None } => Some(local),
            _ => None,
        }
    }

    fn receive_captures(&mut self, closure: &Closure, ty: Ty) {
        let program = self.program;
        let kind = match program.kind(ty) {
            TyKind::Closure(closure) => program.kind(closure.kind),
            other => other,
        };
        let env_ty = match kind {
            TyKind::ClosureKind(ClosureKind::Fn) => {
                program.mk_ref(Region::ERASED, ty, Mutability::Not)
            }
            TyKind::ClosureKind(ClosureKind::FnMut) => {
                program.mk_ref(Region::ERASED, ty, Mutability::Mut)
            }
            _ => ty,
        };
        let env = self.new_local(LocalKind::Param, env_ty, self.types.cx.span(closure.id));
        self.schedule_drop(self.scopes.innermost(), env);
        let holder = if env_ty == ty { self.whole(env) } else { self.deref(self.whole(env)) };
        let captures = closure.captures.iter().enumerate();
        let upvars = captures.map(|(index, capture)| self.upvar(holder, index, capture)).collect();
        let Closure { id, written_sig, is_async, .. } = *closure;
        self.bir.closure = Some(ClosureInfo { id, ty, env, written_sig, is_async, upvars });
    }

    fn upvar(&mut self, holder: Place, index: usize, capture: &Capture) -> Upvar {
        let ty = types::capture(self.program, self.bir.places[holder].ty, index);
        let field = self.project(holder, Step::Field(0.into(), index.into()), ty);
        let place = if capture.mode == CaptureMode::Value { field } else { self.deref(field) };
        let outer = self.captured_place(capture);
        self.captured.insert(outer, place);
        let variable = &self.body.locals[capture.local];
        let name = self.bir.describe(self.program, outer).unwrap_or_default();
        Upvar { field, place, name, span: variable.span, mutability: self.mutability(capture) }
    }

    /// Whether a captured place may be mutated, going by its variable and the references in it.
    fn mutability(&self, capture: &Capture) -> Mutability {
        let variable = &self.body.locals[capture.local];
        let (mut base, mut mutability) = (variable.ty, variable.mutability);
        for &(projection, ty) in &capture.projections {
            match (projection, self.program.kind(std::mem::replace(&mut base, ty))) {
                (Projection::Deref, TyKind::Ref(.., Mutability::Not)) => return Mutability::Not,
                (Projection::Deref, TyKind::Ref(.., Mutability::Mut)) => {
                    mutability = Mutability::Mut
                }
                _ => {}
            }
        }
        mutability
    }

    fn new_local(&mut self, kind: LocalKind, ty: Ty, span: Span) -> Local {
        let place = self.bir.places.add_root(self.bir.locals.next_idx(), ty);
        let (name, mutability) = (Name::default(), Mutability::Mut);
        self.bir.locals.push(LocalDecl { kind, name, span, mutability, place })
    }

    /// Makes the local that a variable stands for from here on.
    fn declare(&mut self, id: LocalId, kind: LocalKind) -> Local {
        let variable = &self.body.locals[id];
        let local = self.new_local(kind, variable.ty, variable.span);
        let decl = &mut self.bir.locals[local];
        (decl.name, decl.mutability) = (variable.name.clone(), variable.mutability);
        self.variables.insert(id, decl.place);
        local
    }

    fn whole(&self, local: Local) -> Place {
        self.bir.locals[local].place
    }

    /// Adds a statement that nothing leads to yet.
    fn detached(&mut self, kind: StatementKind, span: Span) -> Point {
        self.bir.statements.push(Statement {
            kind,
            span,
            role: Role::Plain,
            successors: Points::new(),
        })
    }

    /// Ends the current path with an edge to `point`.
    fn link(&mut self, point: Point) {
        for from in std::mem::take(&mut self.frontier) {
            self.bir.statements[from].successors.push(point);
        }
    }

    /// Goes on at a detached statement.
    fn enter(&mut self, point: Point) {
        self.link(point);
        self.frontier.push(point);
    }

    fn push(&mut self, kind: StatementKind, span: Span) -> Point {
        let point = self.detached(kind, span);
        self.enter(point);
        point
    }

    fn init(&mut self, local: Local, rvalue: Rvalue, span: Span) -> Point {
        self.push(StatementKind::Init(local, rvalue), span)
    }

    fn inspect(&mut self, place: Place, inspection: Inspection, span: Span) {
        self.push(StatementKind::Inspect(place, inspection), span);
    }
}
