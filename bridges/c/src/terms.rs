//! Making types and predicates.

use std::ffi::c_char;

use lazuli::{
    BoundVar, FnHeader, Head, Interned, Mutability, Program, Region, Scalar, Sort, TraitId, Ty,
    Universe, VarKind,
};

use crate::boundary::{Fallible, text};
use crate::handle::{LazuliDef, LazuliTerm};
use crate::program::LazuliProgram;

fn make<T: Interned>(
    program: Option<&mut LazuliProgram>,
    make: impl FnOnce(&LazuliProgram, &Program) -> Fallible<T>,
) -> LazuliTerm {
    LazuliProgram::attempt(program, |program| {
        let term = make(program, program.interner()?)?;
        Ok(program.handles.give_term(term))
    })
}

/// A type parameter, which any number of declarations can list as their own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lazuli_param(
    program: Option<&mut LazuliProgram>,
    name: *const c_char,
    maybe_unsized: bool,
) -> LazuliTerm {
    make(program, |program, _| {
        let (b, name) = (program.builder()?, unsafe { text(name) }?);
        Ok(if maybe_unsized { b.unsized_param(name) } else { b.param(name) })
    })
}

/// A lifetime parameter, or a variable for `lazuli_for_all`. `'static` is itself.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lazuli_lifetime(
    program: Option<&mut LazuliProgram>,
    name: *const c_char,
) -> LazuliTerm {
    make(program, |program, _| match unsafe { text(name) }? {
        "'static" => Ok(Region::STATIC),
        name => Ok(program.builder()?.lifetime(name)),
    })
}

/// A const parameter.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lazuli_const_param(
    program: Option<&mut LazuliProgram>,
    name: *const c_char,
    ty: LazuliTerm,
) -> LazuliTerm {
    make(program, |program, _| {
        Ok(program.builder()?.const_param(unsafe { text(name) }?, program.ty(ty)?))
    })
}

/// A type for a question to find. Within one question, one number is one type.
#[unsafe(no_mangle)]
pub extern "C" fn lazuli_unknown(program: Option<&mut LazuliProgram>, number: u16) -> LazuliTerm {
    make(program, |_, p| {
        Ok(p.mk(Head::Existential(VarKind::Ty, Universe::ROOT, BoundVar::new(number.into())), &[]))
    })
}

/// `u8` or another number type, `bool`, `char`, `str`, `!` or `Self`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lazuli_builtin(
    program: Option<&mut LazuliProgram>,
    name: *const c_char,
) -> LazuliTerm {
    make(program, |program, _| match unsafe { text(name) }? {
        "str" => Ok(Ty::STR),
        "!" => Ok(Ty::NEVER),
        "Self" => Ok(program.builder()?.self_ty()),
        name => Scalar::from_name(name)
            .map(Ty::scalar)
            .ok_or_else(|| format!("`{name}` is not a built-in type")),
    })
}

/// A struct or an associated type with its arguments. An associated type's start with the self type.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lazuli_type(
    program: Option<&mut LazuliProgram>,
    def: LazuliDef,
    args: *const LazuliTerm,
    count: usize,
) -> LazuliTerm {
    make(program, |program, p| {
        let (def, args) = (program.handles.def(def)?, unsafe { program.terms(args, count) }?);
        Ok(match program.builder() {
            Ok(b) => b.ty(def, &args[..]),
            Err(_) if matches!(p.decl(def).kind, lazuli::DeclKind::Alias(_)) => {
                p.mk_alias(lazuli::AliasId(def), &args)
            }
            Err(_) => p.mk_adt(lazuli::AdtId(def), &args),
        })
    })
}

/// `(fields)`
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lazuli_tuple(
    program: Option<&mut LazuliProgram>,
    fields: *const LazuliTerm,
    count: usize,
) -> LazuliTerm {
    make(program, |program, p| Ok(p.mk_tuple(unsafe { program.tys(fields, count) }?)))
}

/// `&'lifetime referent`, or a raw pointer if the lifetime is none.
#[unsafe(no_mangle)]
pub extern "C" fn lazuli_pointer(
    program: Option<&mut LazuliProgram>,
    lifetime: LazuliTerm,
    referent: LazuliTerm,
    is_mutable: bool,
) -> LazuliTerm {
    make(program, |program, p| {
        let (referent, mutability) =
            (program.ty(referent)?, if is_mutable { Mutability::Mut } else { Mutability::Not });
        Ok(match lifetime.id {
            0 => p.mk_raw_ptr(referent, mutability),
            _ => {
                p.mk_ref(program.of_sort(lifetime, Sort::Region)?.as_region(), referent, mutability)
            }
        })
    })
}

/// `[element; length]`, or a slice if the length is none.
#[unsafe(no_mangle)]
pub extern "C" fn lazuli_array(
    program: Option<&mut LazuliProgram>,
    element: LazuliTerm,
    length: LazuliTerm,
) -> LazuliTerm {
    make(program, |program, p| match length.id {
        0 => Ok(p.mk_slice(program.ty(element)?)),
        _ => Ok(p.mk_array(program.ty(element)?, program.of_sort(length, Sort::Const)?.as_const())),
    })
}

/// A const of the type `usize`.
#[unsafe(no_mangle)]
pub extern "C" fn lazuli_usize(program: Option<&mut LazuliProgram>, value: u64) -> LazuliTerm {
    make(program, |_, p| Ok(p.mk_usize(value)))
}

/// `for<lifetimes> fn(inputs) -> output`
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lazuli_fn_pointer(
    program: Option<&mut LazuliProgram>,
    lifetimes: *const LazuliTerm,
    count: usize,
    inputs: *const LazuliTerm,
    input_count: usize,
    output: LazuliTerm,
) -> LazuliTerm {
    make(program, |program, p| {
        let (lifetimes, inputs) =
            unsafe { (program.terms(lifetimes, count)?, program.tys(inputs, input_count)?) };
        Ok(p.mk_fn_ptr(&lifetimes, FnHeader::default(), &inputs, program.ty(output)?))
    })
}

/// `Type: Trait<rest>`, where `args` are the type and then the rest.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lazuli_implements(
    program: Option<&mut LazuliProgram>,
    def: LazuliDef,
    args: *const LazuliTerm,
    count: usize,
) -> LazuliTerm {
    make(program, |program, p| {
        Ok(p.mk_trait(TraitId(program.handles.def(def)?), &unsafe { program.terms(args, count) }?))
    })
}

/// `a == b`. If `a` is an associated type, this can be a clause.
#[unsafe(no_mangle)]
pub extern "C" fn lazuli_equal(
    program: Option<&mut LazuliProgram>,
    a: LazuliTerm,
    b: LazuliTerm,
) -> LazuliTerm {
    make(program, |program, p| {
        let (a, b) = (program.ty(a)?, program.ty(b)?);
        Ok(if p.head(a).is_untried() { p.mk_projection(a, b) } else { p.mk_equate(a, b) })
    })
}

/// `longer: 'shorter`, of a type or a lifetime.
#[unsafe(no_mangle)]
pub extern "C" fn lazuli_outlives(
    program: Option<&mut LazuliProgram>,
    longer: LazuliTerm,
    shorter: LazuliTerm,
) -> LazuliTerm {
    make(program, |program, p| {
        let longer =
            program.of_sort(longer, Sort::Region).or_else(|_| program.of_sort(longer, Sort::Ty))?;
        Ok(p.mk_outlives(longer, program.of_sort(shorter, Sort::Region)?.as_region()))
    })
}

/// `for<lifetimes> predicate`
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lazuli_for_all(
    program: Option<&mut LazuliProgram>,
    lifetimes: *const LazuliTerm,
    count: usize,
    predicate: LazuliTerm,
) -> LazuliTerm {
    make(program, |program, p| {
        Ok(p.mk_for_all(
            &unsafe { program.terms(lifetimes, count) }?,
            program.predicate(predicate)?,
        ))
    })
}
