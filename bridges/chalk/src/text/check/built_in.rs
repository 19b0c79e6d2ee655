//! The conditions on impls of built-in traits.

use lazuli::*;
use lazuli_hir::Diagnostic;

use super::item::Item;

type Checked = Result<(), Box<Diagnostic>>;

pub fn check(item: &Item<'_>, header: TraitRef) -> Option<Diagnostic> {
    let (program, id) = (item.program, item.program.trait_of(header));
    if program[ImplId(item.id)].polarity == Polarity::Negative {
        return None;
    }
    let forbidden = || {
        item.fail("E0322", &format!("`{}` may not be implemented by hand", program.decl(id).name))
    };
    let checked = match (program.decl(id).lang, program.args(header)) {
        (Some(Lang::Copy), [ty]) => item.copy(id, ty.as_ty()),
        (Some(Lang::Drop), [ty]) => item.drop(ty.as_ty()),
        (Some(Lang::CoerceUnsized), [from, to]) => {
            item.coerce_unsized(id, from.as_ty(), to.as_ty())
        }
        (Some(Lang::DispatchFromDyn), [from, to]) => {
            item.dispatch_from_dyn(id, from.as_ty(), to.as_ty())
        }
        (None, _) if item.extras.coroutine_trait == Some(id) => forbidden(),
        (None | Some(Lang::Clone | Lang::Unpin | Lang::Future), _) => Ok(()),
        _ => forbidden(),
    };
    checked.err().map(|error| *error)
}

impl Item<'_> {
    fn fail<T>(&self, code: &'static str, message: &str) -> Result<T, Box<Diagnostic>> {
        Err(Box::new(self.error(code, message)))
    }

    fn implements(&self, id: TraitId, args: &[Ty]) -> Checked {
        let goal = self.program.mk_trait(id, &args.iter().map(|ty| ty.term()).collect::<Terms>());
        self.require(self.env(), goal, self.decl().span)
            .map_or(Ok(()), |error| Err(Box::new(error)))
    }

    fn copy(&self, copy: TraitId, ty: Ty) -> Checked {
        let program = self.program;
        match program.kind(ty) {
            TyKind::Scalar(_)
            | TyKind::Never
            | TyKind::RawPtr(..)
            | TyKind::Ref(_, _, Mutability::Not) => Ok(()),
            TyKind::Adt(id, args) if program[id].kind != AdtKind::Extern => {
                let mut drops = program
                    .lang_trait(Lang::Drop)
                    .into_iter()
                    .flat_map(|drop| program.impls_of(drop));
                if drops.any(|it| it.self_key == Some(Head::Adt(id))) {
                    return self.fail("E0184", "a type with a destructor may not be `Copy`");
                }
                program[id].fields().try_for_each(|field| {
                    self.implements(copy, &[program.instantiate(field.ty, args)])
                })
            }
            _ => self
                .fail("E0206", &format!("`Copy` may not be implemented for `{}`", self.show(ty))),
        }
    }

    /// A destructor applies to its type wherever that is well-formed.
    fn drop(&self, ty: Ty) -> Checked {
        let (program, solver) = (self.program, self.solver);
        let TyKind::Adt(id, _) = program.kind(ty) else {
            return self.fail("E0120", "`Drop` may be implemented only for a struct or an enum");
        };
        let mut infer = solver.infer(solver.env_of(id));
        let (args, generic) =
            (infer.fresh_args(self.id), program.mk_adt(id, &program.identity_args(id)));
        if !infer.evaluate(program.mk_equate(program.instantiate(ty, &args), generic)).is_yes() {
            return self.fail("E0366", "an impl of `Drop` must be for every instance of its type");
        }
        let clauses = self.decl().clauses.iter().map(|it| program.instantiate(it.predicate, &args));
        match infer.must_hold(program.mk_all(clauses)) {
            true => Ok(()),
            false => {
                self.fail("E0367", "an impl of `Drop` may require only what its type requires")
            }
        }
    }

    fn coerce_unsized(&self, coerce: TraitId, from: Ty, to: Ty) -> Checked {
        let program = self.program;
        match (program.kind(from), program.kind(to)) {
            (TyKind::Ref(_, from, have), TyKind::Ref(_, to, want) | TyKind::RawPtr(to, want))
            | (TyKind::RawPtr(from, have), TyKind::RawPtr(to, want))
                if have >= want =>
            {
                match program.lang_trait(Lang::Unsize) {
                    Some(unsize) => self.implements(unsize, &[from, to]),
                    None => self.fail("E0277", "the program has no trait `Unsize`"),
                }
            }
            _ => {
                let is_phantom = |ty| {
                    program
                        .head(ty)
                        .def()
                        .is_some_and(|id| program.decl(id).lang == Some(Lang::PhantomData))
                };
                let mut fields = self.field_pairs(from, to)?;
                fields.retain(|&[from, to]| !is_phantom(from) && !self.are_equal(from, to));
                self.one_coerced(coerce, &fields)
            }
        }
    }

    fn dispatch_from_dyn(&self, dispatch: TraitId, from: Ty, to: Ty) -> Checked {
        let (program, head) = (self.program, self.program.head(from));
        if matches!(head, Head::Ref(_) | Head::RawPtr(_)) && head == program.head(to) {
            return Ok(());
        }
        if head.def().is_some_and(|id| self.extras.fixed_layout.contains(&id)) {
            return self.fail("E0378", "the struct may not be `#[repr(C)]` or `#[repr(packed)]`");
        }
        let mut fields = self.field_pairs(from, to)?;
        fields.retain(|&[from, _]| {
            !program.head(from).def().is_some_and(|id| self.extras.zero_sized.contains(&id))
        });
        if fields.iter().any(|&[from, to]| self.are_equal(from, to)) {
            return self.fail("E0378", "each field must be coerced or have no size");
        }
        self.one_coerced(dispatch, &fields)
    }

    /// The types of each field in two instances of one struct.
    fn field_pairs(&self, from: Ty, to: Ty) -> Result<Vec<[Ty; 2]>, Box<Diagnostic>> {
        let program = self.program;
        match (program.kind(from), program.kind(to)) {
            (TyKind::Adt(id, from), TyKind::Adt(other, to))
                if id == other && program[id].kind == AdtKind::Struct =>
            {
                Ok(program[id]
                    .fields()
                    .map(|field| [from, to].map(|args| program.instantiate(field.ty, args)))
                    .collect())
            }
            _ => self.fail(
                "E0377",
                &format!("`{}` may not be coerced to `{}`", self.show(from), self.show(to)),
            ),
        }
    }

    fn are_equal(&self, a: Ty, b: Ty) -> bool {
        self.solver.prove(self.env(), self.program.mk_equate(a, b)).is_yes()
    }

    fn one_coerced(&self, id: TraitId, fields: &[[Ty; 2]]) -> Checked {
        match fields {
            [] => self.fail("E0374", "the struct has no field to coerce"),
            [only] => self.implements(id, only),
            _ => self.fail("E0375", "the struct has more than one field to coerce"),
        }
    }
}
