//! Blocks, branches, loops and jumps.

use lazuli::with_stack;
use lazuli_typeck::typed::{Arm, Block, ExprId, ExprKind, LabelId, LogicalOp, Stmt};

use super::expr::diverging;
use super::state::{Body, Result};
use crate::tree::{Expr, Label, Place, Type};

impl Body<'_, '_> {
    pub fn block(&mut self, block: &Block, ty: Type) -> Result<Expr> {
        let parts = block.stmts.iter().map(|&stmt| self.statement(stmt));
        let statements = Expr::block(parts.collect::<Result<Vec<_>>>()?);
        let whole = match block.tail {
            Some(tail) => Expr::block([statements, self.value(tail)?]),
            None => diverging(statements, ty),
        };
        Ok(match block.label {
            Some(label) => self.labelled(Label::Whole(label), ty, whole),
            None => whole,
        })
    }

    fn statement(&mut self, stmt: Stmt) -> Result<Expr> {
        let (pat, init, otherwise) = match stmt {
            Stmt::Expr(expr) => return self.value(expr),
            Stmt::Let { pat, init, otherwise, .. } => (pat, init, otherwise),
        };
        self.out.span = self.typed.pats[pat].span;
        match (init, self.plain_variable(pat)) {
            (None, _) => self.declare(pat),
            (Some(init), Some(local)) => {
                let value = self.value(init)?;
                Ok(Expr::Let(self.variable(local)?, Some(Box::new(value))))
            }
            (Some(init), None) => {
                let mut parts = Vec::new();
                let place = self.scrutinee(init, &mut parts)?;
                parts.push(self.destructure(pat, place, otherwise)?);
                Ok(Expr::block(parts))
            }
        }
    }

    fn scrutinee(&mut self, id: ExprId, before: &mut Vec<Expr>) -> Result<Place> {
        self.place(id).map(|place| self.pin(place, before))
    }

    pub fn if_else(
        &mut self,
        condition: ExprId,
        then: ExprId,
        otherwise: Option<ExprId>,
    ) -> Result<Expr> {
        let mut parts = Vec::new();
        let branch = match self.typed.exprs[condition].kind {
            ExprKind::Let(pat, value) => {
                let place = self.scrutinee(value, &mut parts)?;
                self.arm(Arm { pat, guard: None, body: then }, place, &mut parts)?
            }
            _ => (self.condition(condition, &mut parts)?, self.value(then)?),
        };
        parts.push(Expr::choice(vec![branch], self.value_or_unit(otherwise)?));
        Ok(Expr::block(parts))
    }

    /// A condition that may have `let`s in it. It assigns their variables, which `before` declares.
    fn condition(&mut self, id: ExprId, before: &mut Vec<Expr>) -> Result<Expr> {
        with_stack(|| match self.typed.exprs[id].kind {
            ExprKind::Logical { op: LogicalOp::And, left, right } => {
                Ok(Expr::all([self.condition(left, before)?, self.condition(right, before)?]))
            }
            ExprKind::Let(pat, value) => {
                let mut parts = Vec::new();
                let place = self.scrutinee(value, &mut parts)?;
                parts.push(self.test_and_assign(pat, place, None, before)?);
                Ok(Expr::block(parts))
            }
            _ => self.value(id),
        })
    }

    pub fn match_arms(&mut self, scrutinee: ExprId, arms: &[Arm]) -> Result<Expr> {
        let mut parts = Vec::new();
        let place = self.scrutinee(scrutinee, &mut parts)?;
        let branches = arms.iter().map(|&arm| self.arm(arm, place.clone(), &mut parts));
        let branches = branches.collect::<Result<_>>()?;
        parts.push(Expr::choice(branches, Expr::unreachable()));
        Ok(Expr::block(parts))
    }

    fn arm(&mut self, arm: Arm, place: Place, before: &mut Vec<Expr>) -> Result<(Expr, Expr)> {
        let (test, bindings) = match arm.guard {
            None => self.test_then_bind(arm.pat, place, before)?,
            Some(guard) => {
                let guard = self.condition(guard, before)?;
                (self.test_and_assign(arm.pat, place, Some(&guard), before)?, Expr::Unit)
            }
        };
        Ok((test, Expr::block([bindings, self.value(arm.body)?])))
    }

    pub fn repeat(&mut self, label: LabelId, body: ExprId, ty: Type) -> Result<Expr> {
        let (whole, turn) = (Label::Whole(label), Label::Turn(label));
        let exit = Expr::Jump(whole, Box::new(Expr::Unit));
        let (condition, body) = match self.value(body)? {
            // This is what `while` is short for. Its condition must not `continue`.
            Expr::If(mut branches, otherwise)
                if *otherwise == exit
                    && branches.len() == 1
                    && (branches[0].0.only_reads() || !self.jumps.contains_key(&turn)) =>
            {
                self.jumps.entry(whole).and_modify(|count| *count -= 1);
                branches.remove(0)
            }
            body => (Expr::Bool(true), body),
        };
        let body = self.labelled(turn, Type::UNIT, body);
        let repeat = Expr::While(Box::new(condition), Box::new(body));
        Ok(self.labelled(whole, ty, diverging(repeat, ty)))
    }

    pub fn jump(&mut self, label: Label, value: Option<ExprId>) -> Result<Expr> {
        *self.jumps.entry(label).or_default() += 1;
        Ok(Expr::Jump(label, Box::new(self.value_or_unit(value)?)))
    }

    fn labelled(&mut self, label: Label, ty: Type, body: Expr) -> Expr {
        match self.jumps.remove(&label) {
            None | Some(0) => body,
            Some(_) => Expr::Labelled(label, ty, Box::new(body)),
        }
    }
}
