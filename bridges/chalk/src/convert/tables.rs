//! The enums that both sides have, as pairs of chalk's and lazuli's.

use chalk_ir as ir;
use chalk_ir::interner::Interner;
use chalk_solve::rust_ir::{self, WellKnownTrait};
use lazuli::{ClosureKind, Lang, Mutability, Scalar, VarKind, Variance};

/// lazuli's side of a pair.
pub fn forward<A: PartialEq, B: Copy>(table: &[(A, B)], chalk: A) -> Option<B> {
    table.iter().find(|(it, _)| *it == chalk).map(|&(_, ours)| ours)
}

/// chalk's side of a pair.
pub fn backward<A: Copy, B: PartialEq>(table: &[(A, B)], ours: B) -> Option<A> {
    table.iter().find(|(_, it)| *it == ours).map(|&(chalk, _)| chalk)
}

pub const SCALARS: [(ir::Scalar, Scalar); 18] = {
    use ir::Scalar::*;
    use ir::{FloatTy::*, IntTy::*, UintTy::*};
    [
        (Bool, Scalar::Bool),
        (Char, Scalar::Char),
        (Int(I8), Scalar::I8),
        (Int(I16), Scalar::I16),
        (Int(I32), Scalar::I32),
        (Int(I64), Scalar::I64),
        (Int(I128), Scalar::I128),
        (Int(Isize), Scalar::Isize),
        (Uint(U8), Scalar::U8),
        (Uint(U16), Scalar::U16),
        (Uint(U32), Scalar::U32),
        (Uint(U64), Scalar::U64),
        (Uint(U128), Scalar::U128),
        (Uint(Usize), Scalar::Usize),
        (Float(F16), Scalar::F16),
        (Float(F32), Scalar::F32),
        (Float(F64), Scalar::F64),
        (Float(F128), Scalar::F128),
    ]
};

/// Each kind of closure, with the type that marks it among the closure's arguments, as in rustc.
pub const CLOSURE_MARKS: [(ir::IntTy, ClosureKind); 3] = [
    (ir::IntTy::I8, ClosureKind::Fn),
    (ir::IntTy::I16, ClosureKind::FnMut),
    (ir::IntTy::I32, ClosureKind::FnOnce),
];

pub const CLOSURE_KINDS: [(rust_ir::ClosureKind, ClosureKind); 3] = [
    (rust_ir::ClosureKind::Fn, ClosureKind::Fn),
    (rust_ir::ClosureKind::FnMut, ClosureKind::FnMut),
    (rust_ir::ClosureKind::FnOnce, ClosureKind::FnOnce),
];

pub const VARIANCES: [(ir::Variance, Variance); 3] = [
    (ir::Variance::Covariant, Variance::Covariant),
    (ir::Variance::Invariant, Variance::Invariant),
    (ir::Variance::Contravariant, Variance::Contravariant),
];

/// All of chalk's built-in traits but `Coroutine`.
pub const ROLES: [(WellKnownTrait, Lang); 19] = {
    use WellKnownTrait::*;
    [
        (Sized, Lang::Sized),
        (Copy, Lang::Copy),
        (Clone, Lang::Clone),
        (Drop, Lang::Drop),
        (FnOnce, Lang::FnOnce),
        (FnMut, Lang::FnMut),
        (Fn, Lang::Fn),
        (AsyncFnOnce, Lang::AsyncFnOnce),
        (AsyncFnMut, Lang::AsyncFnMut),
        (AsyncFn, Lang::AsyncFn),
        (Unsize, Lang::Unsize),
        (Unpin, Lang::Unpin),
        (CoerceUnsized, Lang::CoerceUnsized),
        (DiscriminantKind, Lang::DiscriminantKind),
        (DispatchFromDyn, Lang::DispatchFromDyn),
        (Tuple, Lang::Tuple),
        (Pointee, Lang::Pointee),
        (FnPtr, Lang::FnPtr),
        (Future, Lang::Future),
    ]
};

pub fn mutability(chalk: ir::Mutability) -> Mutability {
    if chalk == ir::Mutability::Mut { Mutability::Mut } else { Mutability::Not }
}

pub fn chalk_mutability(ours: Mutability) -> ir::Mutability {
    if ours == Mutability::Mut { ir::Mutability::Mut } else { ir::Mutability::Not }
}

pub fn var_kind<I: Interner>(chalk: &ir::VariableKind<I>) -> VarKind {
    match chalk {
        ir::VariableKind::Ty(ir::TyVariableKind::General) => VarKind::Ty,
        ir::VariableKind::Ty(ir::TyVariableKind::Integer) => VarKind::Int,
        ir::VariableKind::Ty(ir::TyVariableKind::Float) => VarKind::Float,
        ir::VariableKind::Lifetime => VarKind::Region,
        ir::VariableKind::Const(_) => VarKind::Const,
    }
}

pub fn bound_arg<I: Interner>(
    interner: I,
    kind: &ir::VariableKind<I>,
    var: ir::BoundVar,
) -> ir::GenericArg<I> {
    ir::ToGenericArg::to_generic_arg_at_depth(&(var.index, kind), interner, var.debruijn)
}

/// lazuli keeps no type with a const variable, so each is a `usize`.
pub fn chalk_var_kind<I: Interner>(interner: I, ours: VarKind) -> ir::VariableKind<I> {
    match ours {
        VarKind::Ty => ir::VariableKind::Ty(ir::TyVariableKind::General),
        VarKind::Int => ir::VariableKind::Ty(ir::TyVariableKind::Integer),
        VarKind::Float => ir::VariableKind::Ty(ir::TyVariableKind::Float),
        VarKind::Region => ir::VariableKind::Lifetime,
        VarKind::Const => ir::VariableKind::Const(usize_ty(interner)),
    }
}

pub fn usize_ty<I: Interner>(interner: I) -> ir::Ty<I> {
    ir::TyKind::Scalar(ir::Scalar::Uint(ir::UintTy::Usize)).intern(interner)
}
