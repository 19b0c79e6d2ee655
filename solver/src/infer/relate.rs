//! Equating and subtyping. This is where the table is lazy: an untried alias relates to anything,
//! and leaves a goal that says what it must normalize to.

use lazuli_ir::Variance::{Bivariant, Contravariant, Covariant, Invariant};
use lazuli_ir::*;

use super::constraints::ConstraintKind;
use super::context::Infer;
use super::table::{TypeError, TypeErrorKind};
use crate::obligation::{Cause, Obligation, Origin};

/// Whether relating an opaque type in its defining scope gives it a hidden type.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Opaques {
    Define,
    Rigid,
}

impl Infer<'_> {
    /// Makes `a` and `b` equal, provided that the obligations hold. On failure nothing has changed.
    pub fn equate<T: Interned>(
        &mut self,
        cause: Cause,
        a: T,
        b: T,
    ) -> Result<Vec<Obligation>, TypeError> {
        self.relate(cause, a, Invariant, b)
    }

    /// Makes `a` a subtype of `b`, provided that the obligations hold. On failure nothing has changed.
    pub fn subtype<T: Interned>(
        &mut self,
        cause: Cause,
        a: T,
        b: T,
    ) -> Result<Vec<Obligation>, TypeError> {
        self.relate(cause, a, Covariant, b)
    }

    /// Relates `a` to `b` with any variance.
    pub fn relate<T: Interned>(
        &mut self,
        cause: Cause,
        a: T,
        variance: Variance,
        b: T,
    ) -> Result<Vec<Obligation>, TypeError> {
        let relate =
            |infer: &mut Self| infer.relate_terms(a.term(), variance, b.term(), Opaques::Define);
        let (result, obligations) = self.for_host(cause, |infer| infer.commit_if_ok(relate));
        result.map(|()| obligations)
    }

    /// Relates two terms and emits the goals that it takes. A failure is not undone.
    #[inline]
    pub(crate) fn relate_terms(
        &mut self,
        a: Term,
        variance: Variance,
        b: Term,
        opaques: Opaques,
    ) -> Result<(), TypeError> {
        if a == b {
            return Ok(());
        }
        Relation { infer: self, opaques, done: Memo::default() }.terms(a, variance, b)
    }

    /// Equates two terms for a rule.
    #[inline]
    pub(crate) fn unify(&mut self, a: impl Interned, b: impl Interned) -> Result<(), TypeError> {
        self.relate_terms(a.term(), Invariant, b.term(), Opaques::Rigid)
    }

    /// Equates the arguments of two uses of one declaration.
    pub(crate) fn unify_args(&mut self, a: &[Term], b: &[Term]) -> Result<(), TypeError> {
        a.iter().zip(b).try_for_each(|(&a, &b)| self.unify(a, b))
    }
}

/// The const that the host could not evaluate, if the value of a normalized const hangs on one.
pub(crate) fn unknown_const(program: &Program, term: Term) -> Option<DefId> {
    let is_unknown = |term, head| {
        matches!(head, Head::Alias(Sort::Const, _, Rigidity::Rigid))
            && !program.has(term, Flags::TY_PARAM)
    };
    let is_const = program.head(term).sort() == Sort::Const;
    program.head(is_const.then(|| program.find(term, Flags::RIGID, is_unknown))??).def()
}

struct Relation<'a, 's> {
    infer: &'a mut Infer<'s>,
    opaques: Opaques,
    done: Memo<(Term, Variance, Term), ()>,
}

type Related = Result<(), TypeError>;

fn mismatch(left: Term, right: Term) -> Related {
    Err(TypeError { kind: TypeErrorKind::Mismatch, left, right })
}

impl Relation<'_, '_> {
    fn terms(&mut self, a: Term, variance: Variance, b: Term) -> Related {
        if a == b || variance == Bivariant {
            return Ok(());
        }
        let ((a, left), (b, right)) = (self.infer.resolve_node(a), self.infer.resolve_node(b));
        let reversed = Contravariant.then(variance);
        match (left.head, right.head) {
            _ if a == b => Ok(()),
            (head, _) if head.sort() == Sort::Region => self.regions(a, variance, b),
            (head, other) if head.is_untried() && head == other && self.are_alike(a, b) => Ok(()),
            (head, _) if head.is_untried() => self.untried_alias(a, variance, b),
            (_, head) if head.is_untried() => self.untried_alias(b, reversed, a),
            (Head::Infer(..), Head::Infer(..)) => self.variables(a, variance, b),
            (Head::Infer(kind, var), head) if may_bind(kind, head) => {
                self.bind(var, a, variance, b)
            }
            (head, Head::Infer(kind, var)) if may_bind(kind, head) => {
                self.bind(var, b, reversed, a)
            }
            (Head::Error(_), _) | (_, Head::Error(_)) => Ok(()),
            (Head::ForAll, _) | (_, Head::ForAll) => self.binders(a, variance, b),
            (head, other) if head != other || left.args().len() != right.args().len() => {
                self.different(a, b)
            }
            (Head::Value(_), _) => mismatch(a, b),
            _ if self.done.get(&(a, variance, b)).is_some() => Ok(()),
            _ => {
                with_stack(|| self.same_head(a, variance, b))?;
                self.done.insert((a, variance, b), ());
                Ok(())
            }
        }
    }

    /// Whether two terms are one, by what is known of their variables.
    fn are_alike(&self, a: Term, b: Term) -> bool {
        self.infer.resolve(a) == self.infer.resolve(b)
    }

    fn emit(&mut self, goal: Predicate) {
        self.infer.stats.obligations_emitted += 1;
        self.infer.emit(goal, Origin::Relating);
    }

    fn emit_subtype(&mut self, a: Term, variance: Variance, b: Term) {
        let (sub, sup) = if variance == Covariant { (a, b) } else { (b, a) };
        self.emit(self.infer.program.mk_subtype(sub.as_ty(), sup.as_ty()));
    }

    /// Never looks at the alias's arguments: `<?X as Tr>::A == <u8 as Tr>::A` does not imply `?X == u8`.
    fn untried_alias(&mut self, alias: Term, variance: Variance, other: Term) -> Related {
        let program = self.infer.program;
        let sort = program.head(alias).sort();
        let is_subtyping = variance != Invariant && sort == Sort::Ty;
        let stands_in = is_subtyping || program.head(other).is_untried();
        let normalized = match program.has(other, Flags::PLACEHOLDER) && !self.infer.in_coherence()
        {
            // Whatever the alias turns out to be, it cannot name a placeholder that it does not see.
            // rustc's coherence makes no use of that.
            true => self.infer.new_var_in(sort.into(), self.infer.universe_seen_by(alias)),
            false if stands_in => self.infer.new_var(sort),
            false => other,
        };
        self.emit(program.mk_projection(alias, normalized));
        if !is_subtyping {
            return self.terms(normalized, Invariant, other);
        }
        // This waits for the alias. To relate now would give its value the binders of `other`.
        self.emit_subtype(normalized, variance, other);
        Ok(())
    }

    fn variables(&mut self, a: Term, variance: Variance, b: Term) -> Related {
        let program = self.infer.program;
        let (Head::Infer(left, x), Head::Infer(right, y)) = (program.head(a), program.head(b))
        else {
            return mismatch(a, b);
        };
        match (left, right, variance) {
            (VarKind::Ty, VarKind::Ty, Covariant | Contravariant) => {
                self.emit_subtype(a, variance, b)
            }
            _ if left == right => self.infer.table.union(x, y),
            (VarKind::Ty, ..) => self.infer.table.bind(x, b),
            (_, VarKind::Ty, _) => self.infer.table.bind(y, a),
            _ => return mismatch(a, b),
        }
        Ok(())
    }

    fn bind(&mut self, id: VarId, var: Term, variance: Variance, value: Term) -> Related {
        let copy = self.infer.generalize(var, variance, value)?;
        self.infer.table.bind(id, copy);
        self.terms(copy, variance, value)
    }

    fn regions(&mut self, a: Term, variance: Variance, b: Term) -> Related {
        // Binding a query's own region variables keeps them out of its answer.
        let may_bind = variance == Invariant && self.infer.scope.inputs.is_some();
        let infer = &mut *self.infer;
        match (infer.program.head(a), infer.program.head(b)) {
            (Head::Infer(_, x), Head::Infer(_, y)) if may_bind => infer.table.union(x, y),
            (Head::Infer(_, x), _) if may_bind && infer.universe_of(a) >= infer.universe_of(b) => {
                infer.table.bind(x, b)
            }
            (_, Head::Infer(_, y)) if may_bind && infer.universe_of(b) >= infer.universe_of(a) => {
                infer.table.bind(y, a)
            }
            _ => {
                if variance != Contravariant {
                    infer.constrain(ConstraintKind::Direct, a, b);
                }
                if variance != Covariant {
                    infer.constrain(ConstraintKind::Direct, b, a);
                }
            }
        }
        Ok(())
    }

    /// Terms with different heads are unequal, unless one hides what it really is.
    fn different(&mut self, a: Term, b: Term) -> Related {
        let program = self.infer.program;
        for (opaque, hidden) in [(a, b), (b, a)] {
            if self.opaques == Opaques::Define && self.infer.is_being_defined(program.head(opaque))
            {
                self.infer.constrain(ConstraintKind::Hidden, opaque, hidden);
                return Ok(());
            }
        }
        if unknown_const(program, a).or_else(|| unknown_const(program, b)).is_none() {
            return mismatch(a, b);
        }
        self.emit(program.mk_equate(a, b));
        Ok(())
    }

    fn same_head(&mut self, a: Term, variance: Variance, b: Term) -> Related {
        let program = self.infer.program;
        let binds_variables =
            |term| program.args(term).iter().any(|&arg| program.has_escaping_vars(arg));
        match program.head(a) {
            Head::FnPtr(_) if binds_variables(a) || binds_variables(b) => {
                self.binders(a, variance, b)
            }
            Head::Expr(..) if unknown_const(program, a).is_some() => self.different(a, b),
            // The aliases of two bindings are matched, not normalized.
            Head::Projection => {
                let (left, right) = (program.args(a), program.args(b));
                if program.head(left[0]).def() != program.head(right[0]).def() {
                    return mismatch(a, b);
                }
                self.args(left[0], Invariant, right[0])?;
                self.terms(left[1], Invariant, right[1])
            }
            _ => self.args(a, variance, b),
        }
    }

    fn args(&mut self, a: Term, variance: Variance, b: Term) -> Related {
        let (program, facts) = (self.infer.program, &self.infer.solver.facts);
        let node = program.node(a);
        let mut is_unconstrained = false;
        for (index, (&x, &y)) in node.args().iter().zip(program.args(b)).enumerate() {
            if x != y {
                let variance = facts.variance_in(variance, node, index);
                is_unconstrained |= variance == Bivariant
                    && [x, y].iter().any(|&it| program.has(it, Flags::TY_INFER));
                self.terms(x, variance, y)?;
            }
        }
        // Only the type's where-clauses can determine a variable in a bivariant argument.
        if is_unconstrained {
            [a, b].into_iter().for_each(|ty| self.emit(program.mk_well_formed(ty)));
        }
        Ok(())
    }

    /// `for<'a> A <: for<'b> B` holds if for every `'b` there is an `'a`. Equality is that, both ways.
    fn binders(&mut self, a: Term, variance: Variance, b: Term) -> Related {
        let is_predicate = self.infer.program.head(a).is_predicate();
        let inner = if is_predicate { Invariant } else { variance };
        if variance != Contravariant {
            let b = self.open(b, true);
            let a = self.open(a, false);
            self.terms(a, inner, b)?;
        }
        if variance != Covariant {
            let a = self.open(a, true);
            let b = self.open(b, false);
            self.terms(a, inner, b)?;
        }
        Ok(())
    }

    /// A binder that no longer binds anything: its variables are placeholders, or else new variables.
    fn open(&mut self, binder: Term, with_placeholders: bool) -> Term {
        let (program, infer) = (self.infer.program, &mut *self.infer);
        let universe = if with_placeholders { infer.new_universe() } else { infer.universe() };
        let fresh = |sort, var| match with_placeholders {
            true => program.mk_placeholder(sort, universe, var),
            false => infer.new_var(sort),
        };
        match program.head(binder) {
            head @ Head::FnPtr(_) => program.mk(head, &program.open_args(binder, fresh)),
            _ => program.open(binder.as_predicate(), fresh).term(),
        }
    }
}

/// Whether a variable of this kind may be bound to a term with this head.
fn may_bind(kind: VarKind, head: Head) -> bool {
    match (kind, head) {
        (VarKind::Int, Head::Scalar(scalar)) => scalar.is_integer(),
        (VarKind::Float, Head::Scalar(scalar)) => scalar.is_float(),
        (VarKind::Int | VarKind::Float, _) => false,
        _ => true,
    }
}
