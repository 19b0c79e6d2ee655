//! Calls. The solver says which instance each leads to.

use lazuli::{DeclKind, FnId, FnSig, Lang, Mutability, Region, Shape, Ty, TyKind};
use lazuli_typeck::mono::{Callee, Instance};
use lazuli_typeck::typed::{BinaryOp, ExprId, ExprKind, UnaryOp, VariantIndex};

use super::library::{INTRINSICS, Owner};
use super::place::shared;
use super::state::{Body, Result};
use crate::scala::is_integer_method;
use crate::tree::{Expr, Place};

/// The methods of the operator traits that scalars have built in.
const OPERATORS: [(&str, BinaryOp); 16] = {
    use BinaryOp::*;
    [
        ("add", Add),
        ("sub", Sub),
        ("mul", Mul),
        ("div", Div),
        ("rem", Rem),
        ("bitand", BitAnd),
        ("bitor", BitOr),
        ("bitxor", BitXor),
        ("shl", Shl),
        ("shr", Shr),
        ("eq", Eq),
        ("ne", Ne),
        ("lt", Lt),
        ("le", Le),
        ("gt", Gt),
        ("ge", Ge),
    ]
};

impl Body<'_, '_> {
    pub fn call(&mut self, callee: ExprId, args: &[ExprId]) -> Result<Expr> {
        let (cx, ty) = (self.cx, self.rust_type(callee)?);
        let first = self.value(callee)?;
        let TyKind::FnDef(id, _) = cx.program.kind(ty) else {
            return self.out.unsupported("this call");
        };
        let owner = cx.program.decl(id).parent.and_then(|parent| cx.program.decl(parent).lang);
        let call = if let Some(Lang::Fn | Lang::FnMut | Lang::FnOnce) = owner {
            self.call_value(args[0], args[1])?
        } else if let Some(expansion) = self.standard_macro(id.0, args)? {
            expansion
        } else {
            self.values(args).and_then(|args| self.invoke(ty, args))?
        };
        Ok(Expr::block([first, call]))
    }

    /// A call through an `Fn` trait, of a closure or function behind any references and boxes.
    fn call_value(&mut self, callable: ExprId, tuple: ExprId) -> Result<Expr> {
        let ExprKind::Tuple(args) = &self.typed.exprs[tuple].kind else {
            return self.out.unsupported("this call");
        };
        let (program, mut ty) = (self.cx.program, self.rust_type(callable)?);
        let mut place = Place::Temporary(Box::new(self.value(callable)?), self.type_of(callable)?);
        let mut args = self.values(args)?;
        loop {
            ty = match program.kind(ty) {
                TyKind::Ref(_, referent, Mutability::Not) => referent,
                TyKind::Ref(_, referent, Mutability::Mut) => {
                    place = Place::Referent(Box::new(place));
                    referent
                }
                TyKind::Adt(id, args) if program.decl(id).lang == Some(Lang::Box) => {
                    args[0].as_ty()
                }
                TyKind::Closure(closure) => {
                    let instance = Instance { def: closure.id.0, args: closure.parent_args.into() };
                    self.out.closures.insert(instance.clone(), ty);
                    args.insert(0, shared(place));
                    return Ok(Expr::Call(self.out.function(instance)?, args));
                }
                _ => return Ok(Expr::block([shared(place), self.invoke(ty, args)?])),
            };
        }
    }

    /// `PartialEq::eq` on two values of type `ty`.
    pub fn equal(&mut self, operands: Vec<Expr>, ty: Ty) -> Result<Expr> {
        let (hir, ty) = (self.cx.hir, self.out.peeled(ty));
        match hir.lang_item("eq").and_then(|id| hir.member(id, "eq", false)) {
            Some(eq) => self.invoke(self.cx.program.mk_fn_def(FnId(eq), &[ty.term(); 2]), operands),
            None => self.out.unsupported("this comparison"),
        }
    }

    /// Calls the function whose item type is `ty`.
    fn invoke(&mut self, ty: Ty, args: Vec<Expr>) -> Result<Expr> {
        let cx = self.cx;
        let (Some(Callee::Item(callee) | Callee::Builtin(callee)), Some(sig)) =
            (self.instance.callee(cx, ty), self.signature(ty))
        else {
            return self.out.unsupported("this call");
        };
        let owner = Owner::of(cx, callee.def);
        if self.out.model.declares(cx, callee.def) && owner == Owner::Named(INTRINSICS) {
            return self.intrinsic(cx.name(callee.def), args, &sig);
        }
        if cx.hir.body(callee.def).is_some() {
            return Ok(Expr::Call(self.out.function(callee)?, args));
        }
        if let Some(index) = self.constructed_variant(FnId(callee.def)) {
            return Ok(Expr::New(self.out.variant(sig.output, index)?, args));
        }
        self.library_call(&callee, owner, args, &sig)
    }

    fn signature(&self, ty: Ty) -> Option<FnSig> {
        let program = self.cx.program;
        let TyKind::FnDef(id, args) = program.kind(ty) else { return None };
        let sig = program.open_sig(program.fn_sig(id, args), |_, _| Region::ERASED.term())?;
        self.instance.apply(self.cx, sig)
    }

    fn constructed_variant(&self, id: FnId) -> Option<VariantIndex> {
        let program = self.cx.program;
        let DeclKind::Adt(adt) = &program.decl(program.decl(id).parent?).kind else { return None };
        adt.variants.iter().position(|it| it.shape == Shape::Tuple(id)).map(VariantIndex::new)
    }

    /// A function of the standard library is a scalar's method, or else one of the model's.
    fn library_call(
        &mut self,
        callee: &Instance,
        owner: Owner<'_>,
        mut args: Vec<Expr>,
        sig: &FnSig,
    ) -> Result<Expr> {
        let (cx, name) = (self.cx, self.cx.name(callee.def));
        let inputs: Vec<Ty> = sig.inputs.iter().map(|&input| self.out.peeled(input)).collect();
        let is_foreign = self.out.has_source(callee.def);
        let is_scalar = |ty: &Ty| matches!(cx.program.kind(*ty), TyKind::Scalar(_));
        let has_operators = !is_foreign
            && (inputs.iter().all(is_scalar)
                || inputs == [Ty::STR; 2] && matches!(name, "eq" | "ne"));
        let operator = OPERATORS.iter().find(|operator| operator.0 == name);
        match (name, operator, inputs.as_slice()) {
            (_, Some(&(_, op)), &[left, right]) if has_operators => {
                return self.binary(op, [args.remove(0), args.remove(0)], [left, right]);
            }
            ("neg" | "not", _, &[ty]) if has_operators => {
                let op = if name == "neg" { UnaryOp::Neg } else { UnaryOp::Not };
                return self.out.ty(ty).map(|ty| self.unary(op, args.remove(0), ty));
            }
            _ if matches!(owner, Owner::Integer(_)) && is_integer_method(name) => {
                return self.intrinsic(name, args, sig);
            }
            _ => {}
        }
        let shown = format!("`{}`", callee.show(cx));
        let stand_in = self.out.model.stand_in(cx, owner, name, sig);
        let Some(stand_in) = stand_in.filter(|_| !is_foreign) else {
            return self.out.unsupported(&shown);
        };
        let outer = self.out.blame.clone();
        self.out.blame.get_or_insert((self.out.span, shown));
        let function = self.out.function(stand_in)?;
        self.out.blame = outer;
        Ok(Expr::Call(function, args))
    }

    fn intrinsic(&mut self, name: &str, mut args: Vec<Expr>, sig: &FnSig) -> Result<Expr> {
        let first = args.remove(0);
        match name {
            "same" => Ok(first),
            "cast" => self.cast(first, sig.inputs[0], sig.output),
            _ => self.out.ty(sig.inputs[0]).map(|ty| self.method(first, ty, name, args)),
        }
    }
}
