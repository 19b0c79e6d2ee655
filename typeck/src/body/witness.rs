//! The types that an `async` block holds across its `await`s, which decide its auto traits.
//!
//! As in rustc, a value is held if it is used or dropped after an `await`, or if it has been
//! borrowed and its storage is still live there.

use indexmap::IndexSet;
use lazuli::{ClosureId, Env, Head, Lang, Ty, TyKind, with_stack};
use rustc_hash::FxHashSet;

use crate::context::Cx;
use crate::typed::{CaptureMode, ExprId, ExprKind, LocalId, PatId, PatKind, Stmt, TypedBody};

/// A variable or temporary whose storage is live.
#[derive(Clone, Copy)]
struct Slot {
    local: Option<LocalId>,
    ty: Ty,
    is_borrowed: bool,
    /// It holds a value: it has not been moved from on every path here.
    is_full: bool,
    /// It has held its value over an `await`, so a use of it means that the value was saved.
    has_waited: bool,
    /// The innermost loop has used it, so its next round will too.
    is_used: bool,
}

struct Witness<'a> {
    cx: Cx<'a>,
    env: Env,
    body: &'a TypedBody,
    variables: Vec<Slot>,
    temporaries: Vec<Slot>,
    /// The values of the operands that wait for their siblings.
    operands: Vec<Ty>,
    await_count: usize,
    held: IndexSet<Ty>,
}

pub(super) fn witness(cx: Cx<'_>, body: &TypedBody, id: ClosureId) -> Vec<Ty> {
    let mut witness = Witness {
        cx,
        env: cx.solver.env_of(body.owner),
        body,
        variables: Vec::new(),
        temporaries: Vec::new(),
        operands: Vec::new(),
        await_count: 0,
        held: IndexSet::new(),
    };
    body.closure(id).into_iter().for_each(|closure| witness.value(closure.body));
    witness.held.into_iter().collect()
}

impl Slot {
    fn new(local: Option<LocalId>, ty: Ty) -> Slot {
        Slot { local, ty, is_borrowed: false, is_full: true, has_waited: false, is_used: false }
    }
}

impl Witness<'_> {
    fn implements(&self, lang: Lang, ty: Ty) -> bool {
        self.cx
            .lang_bound(ty, lang)
            .is_some_and(|bound| self.cx.solver.prove(self.env, bound).is_yes())
    }

    fn needs_drop(&self, ty: Ty, seen: &mut FxHashSet<Ty>) -> bool {
        let (program, ty) = (self.cx.program, self.cx.solver.normalize(self.env, ty).unwrap_or(ty));
        if !seen.insert(ty) || self.implements(Lang::Copy, ty) {
            return false;
        }
        match program.kind(ty) {
            _ if seen.len() > self.cx.solver.options().recursion_limit => true,
            TyKind::Ref(..) => false,
            TyKind::Array(part, _) | TyKind::Slice(part) => self.needs_drop(part, seen),
            TyKind::Closure(closure) => self.needs_drop(closure.captures, seen),
            TyKind::Tuple(parts) => parts.iter().any(|part| self.needs_drop(part, seen)),
            TyKind::Adt(id, _) if program.decl(id).lang == Some(Lang::ManuallyDrop) => false,
            TyKind::Adt(id, args) => {
                self.implements(Lang::Drop, ty)
                    || program[id]
                        .fields()
                        .any(|field| self.needs_drop(program.instantiate(field.ty, args), seen))
            }
            _ => true,
        }
    }

    fn suspend(&mut self, future: Ty) {
        self.await_count += 1;
        let slots: Vec<Slot> = self.variables.iter().chain(&self.temporaries).copied().collect();
        for slot in slots {
            if !self.held.contains(&slot.ty)
                && (slot.is_borrowed
                    || (slot.is_full && self.needs_drop(slot.ty, &mut FxHashSet::default())))
            {
                self.held.insert(slot.ty);
            }
        }
        self.variables.iter_mut().for_each(|slot| slot.has_waited |= slot.is_full);
        self.held.extend(self.operands.iter().copied().chain([future]));
    }

    fn touch(&mut self, local: LocalId) -> Option<&mut Slot> {
        let slot = self.variables.iter_mut().rfind(|slot| slot.local == Some(local))?;
        slot.is_used = true;
        if slot.has_waited {
            self.held.insert(slot.ty);
        }
        Some(slot)
    }

    /// Evaluates an expression as a place, putting a value in a temporary.
    fn place(&mut self, id: ExprId, is_borrowed: bool) {
        let expr = &self.body.exprs[id];
        match expr.kind {
            ExprKind::Local(local) => {
                self.touch(local).into_iter().for_each(|slot| slot.is_borrowed |= is_borrowed)
            }
            ExprKind::Static(_) => {}
            ExprKind::Field(base, _) => with_stack(|| self.place(base, is_borrowed)),
            ExprKind::Deref(base) => with_stack(|| self.place(base, false)),
            ExprKind::Index { base, index } => {
                with_stack(|| self.place(base, is_borrowed));
                self.value(index);
            }
            _ => {
                self.value(id);
                self.temporaries.push(Slot { is_borrowed, ..Slot::new(None, expr.ty) });
            }
        }
    }

    fn move_out(&mut self, local: LocalId) {
        let is_moved = !self.implements(Lang::Copy, self.body.locals[local].ty);
        self.touch(local).into_iter().for_each(|slot| slot.is_full &= !is_moved);
    }

    /// Evaluates an expression whose temporaries end with it.
    fn statement(&mut self, id: ExprId) {
        let count = self.temporaries.len();
        self.value(id);
        self.temporaries.truncate(count);
    }

    fn bind(&mut self, id: PatId, is_full: bool) {
        let kind = &self.body.pats[id].kind;
        if let PatKind::Binding { local, .. } = *kind {
            self.variables
                .push(Slot { is_full, ..Slot::new(Some(local), self.body.locals[local].ty) });
        }
        with_stack(|| kind.for_each_part(|part| self.bind(part, is_full)));
    }

    /// Runs each branch from the present state. A variable stays full if any that ends leaves it so.
    fn branches(
        &mut self,
        branches: impl IntoIterator<Item = (Option<PatId>, Option<ExprId>, Option<ExprId>)>,
    ) {
        let (before, mut after) = (self.variables.clone(), None::<Vec<Slot>>);
        for (pat, guard, body) in branches {
            self.variables.clone_from(&before);
            pat.into_iter().for_each(|pat| self.bind(pat, true));
            guard.into_iter().chain(body).for_each(|expr| self.statement(expr));
            if body.is_some_and(|body| self.diverges(body)) {
                continue;
            }
            let merged = after.get_or_insert_with(|| self.variables[..before.len()].to_vec());
            for (merged, slot) in merged.iter_mut().zip(&self.variables) {
                merged.is_full |= slot.is_full;
                merged.is_borrowed |= slot.is_borrowed;
                merged.has_waited |= slot.has_waited;
                merged.is_used |= slot.is_used;
            }
        }
        self.variables = after.unwrap_or(before);
    }

    fn diverges(&self, id: ExprId) -> bool {
        match &self.body.exprs[id].kind {
            ExprKind::Coerce(_, inner) => self.diverges(*inner),
            ExprKind::Block(block) if block.label.is_none() && block.tail.is_some() => {
                block.tail.is_some_and(|tail| with_stack(|| self.diverges(tail)))
            }
            _ => self.cx.program.head(self.body.exprs[id].ty) == Head::Never,
        }
    }

    fn repeat(&mut self, body: ExprId) {
        let (await_count, before) = (self.await_count, self.variables.clone());
        self.variables.iter_mut().for_each(|slot| slot.is_used = false);
        self.statement(body);
        for (slot, before) in self.variables.iter_mut().zip(before) {
            if slot.is_used && self.await_count > await_count {
                self.held.insert(slot.ty);
            }
            slot.is_used |= before.is_used;
            slot.is_full |= before.is_full;
        }
    }

    fn block(&mut self, stmts: &[Stmt], tail: Option<ExprId>) {
        let count = self.variables.len();
        for &stmt in stmts {
            match stmt {
                Stmt::Expr(expr) => self.statement(expr),
                Stmt::Let { pat, init, otherwise, .. } => {
                    let temporaries = self.temporaries.len();
                    init.into_iter().for_each(|init| self.value(init));
                    // `let x = &temporary` keeps it to the end of the block.
                    let extends = init.is_some_and(|init| {
                        matches!(self.body.exprs[init].kind, ExprKind::Borrow { .. })
                    });
                    let kept = self.temporaries.drain(temporaries..).next_back();
                    self.variables.extend(kept.filter(|_| extends));
                    self.branches([(None, None, otherwise), (None, None, None)]);
                    self.bind(pat, init.is_some());
                }
            }
        }
        tail.into_iter().for_each(|tail| self.value(tail));
        self.variables.truncate(count);
    }

    /// The value of a scrutinee stays in its temporary, unless a lone binding takes it.
    fn scrutinee(&mut self, id: ExprId, mut pats: impl Iterator<Item = PatId>) {
        match pats
            .all(|pat| matches!(self.body.pats[pat].kind, PatKind::Binding { by_ref: None, .. }))
        {
            true => self.value(id),
            false => self.place(id, false),
        }
    }

    fn value(&mut self, id: ExprId) {
        let kind = &self.body.exprs[id].kind;
        with_stack(|| match *kind {
            ExprKind::Local(local) => self.move_out(local),
            _ if kind.is_place() => self.place(id, false),
            ExprKind::Borrow { place, .. } | ExprKind::RawBorrow(_, place) => {
                self.place(place, true)
            }
            ExprKind::Assign { place, value } => {
                self.value(value);
                self.place(place, false);
                if let ExprKind::Local(local) = self.body.exprs[place].kind {
                    self.touch(local).into_iter().for_each(|slot| slot.is_full = true);
                }
            }
            ExprKind::Await(future) => {
                self.value(future);
                self.suspend(self.body.exprs[future].ty);
            }
            ExprKind::Block(ref block) => self.block(&block.stmts, block.tail),
            ExprKind::Let(pat, value) => {
                self.scrutinee(value, [pat].into_iter());
                self.bind(pat, true);
            }
            ExprKind::If { condition, then, otherwise } => {
                let counts = (self.variables.len(), self.temporaries.len());
                self.value(condition);
                if self.variables.len() == counts.0 {
                    self.temporaries.truncate(counts.1);
                }
                self.branches([(None, None, Some(then)), (None, None, otherwise)]);
                self.variables.truncate(counts.0);
                self.temporaries.truncate(counts.1);
            }
            ExprKind::Match { scrutinee, ref arms, source } => {
                match source {
                    crate::typed::MatchSource::Match => {
                        self.scrutinee(scrutinee, arms.iter().map(|arm| arm.pat))
                    }
                    _ => self.value(scrutinee),
                }
                self.branches(arms.iter().map(|arm| (Some(arm.pat), arm.guard, Some(arm.body))));
            }
            ExprKind::Loop { body, .. } => self.repeat(body),
            ExprKind::Closure(ref closure) => {
                for capture in &closure.captures {
                    match capture.mode {
                        CaptureMode::Value if capture.projections.is_empty() => {
                            self.move_out(capture.local)
                        }
                        mode => self
                            .touch(capture.local)
                            .into_iter()
                            .for_each(|slot| slot.is_borrowed |= mode != CaptureMode::Value),
                    }
                }
            }
            _ => {
                let count = self.operands.len();
                kind.for_each_operand(|operand| {
                    self.value(operand);
                    self.operands.push(self.body.exprs[operand].ty);
                });
                self.operands.truncate(count);
            }
        });
    }
}
