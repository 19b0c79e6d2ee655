//! Declaring traits, types and impls.

use std::ffi::c_char;

use lazuli::{
    AdtId, AliasId, Builder, CrateId, DeclKind, DefId, ImplId, Lang, Polarity, Term, TraitId,
};

use crate::boundary::{Fallible, text};
use crate::handle::{LazuliDef, LazuliTerm};
use crate::program::LazuliProgram;

/// A declaration with its own generic parameters, which come from `lazuli_param` and its kin.
unsafe fn declare(
    program: Option<&mut LazuliProgram>,
    (params, count): (*const LazuliTerm, usize),
    is_scope: bool,
    make: impl FnOnce(&LazuliProgram, &Builder, &[Term]) -> Fallible<DefId>,
) -> LazuliDef {
    LazuliProgram::attempt(program, |program| {
        let params = unsafe { program.terms(params, count) }?;
        let def = make(program, program.builder()?, &params)?;
        program.scopes.extend(is_scope.then_some((def, params)));
        Ok(program.handles.give_def(def))
    })
}

fn amend(
    program: Option<&mut LazuliProgram>,
    def: LazuliDef,
    change: impl FnOnce(&LazuliProgram, &Builder, DefId) -> Fallible<()>,
) {
    LazuliProgram::attempt(program, |program| {
        change(program, program.builder()?, program.handles.def(def)?)
    })
}

/// `trait Name<params> {}`
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lazuli_new_trait(
    program: Option<&mut LazuliProgram>,
    name: *const c_char,
    params: *const LazuliTerm,
    count: usize,
) -> LazuliDef {
    unsafe {
        declare(program, (params, count), false, |_, b, params| {
            Ok(b.new_trait(text(name)?, params).0)
        })
    }
}

/// `type Name<params>;` in a trait.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lazuli_new_assoc_type(
    program: Option<&mut LazuliProgram>,
    owner: LazuliDef,
    name: *const c_char,
    params: *const LazuliTerm,
    count: usize,
) -> LazuliDef {
    unsafe {
        declare(program, (params, count), false, |program, b, params| {
            Ok(b.new_assoc_type(TraitId(program.handles.def(owner)?), text(name)?, params).0)
        })
    }
}

/// `struct Name<params> {}`. An enum is a struct with the fields of all its variants.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lazuli_new_struct(
    program: Option<&mut LazuliProgram>,
    name: *const c_char,
    params: *const LazuliTerm,
    count: usize,
) -> LazuliDef {
    unsafe {
        declare(program, (params, count), true, |_, b, params| {
            Ok(b.new_struct(text(name)?, params).0)
        })
    }
}

/// `impl<params> Trait for Type {}`, where `header` is from `lazuli_implements`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lazuli_new_impl(
    program: Option<&mut LazuliProgram>,
    params: *const LazuliTerm,
    count: usize,
    header: LazuliTerm,
) -> LazuliDef {
    unsafe {
        declare(program, (params, count), true, |program, b, params| {
            Ok(b.new_impl(params, program.predicate(header)?).0)
        })
    }
}

/// `fn name<params>(inputs) -> output`
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lazuli_new_fn(
    program: Option<&mut LazuliProgram>,
    name: *const c_char,
    params: *const LazuliTerm,
    count: usize,
    inputs: *const LazuliTerm,
    input_count: usize,
    output: LazuliTerm,
) -> LazuliDef {
    unsafe {
        declare(program, (params, count), true, |program, b, params| {
            Ok(b.new_fn(
                text(name)?,
                params,
                &program.tys(inputs, input_count)?,
                program.ty(output)?,
            )
            .0)
        })
    }
}

/// `type Item<params> = value;` in an impl.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lazuli_add_value(
    program: Option<&mut LazuliProgram>,
    owner: LazuliDef,
    item: LazuliDef,
    params: *const LazuliTerm,
    count: usize,
    value: LazuliTerm,
) {
    amend(program, owner, |program, b, owner| {
        let (item, params) = (program.handles.def(item)?, unsafe { program.terms(params, count) }?);
        b.add_value(ImplId(owner), AliasId(item), &params[..], program.ty(value)?);
        Ok(())
    })
}

/// A field of a struct.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lazuli_add_field(
    program: Option<&mut LazuliProgram>,
    owner: LazuliDef,
    name: *const c_char,
    ty: LazuliTerm,
) {
    amend(program, owner, |program, b, owner| {
        b.add_field(AdtId(owner), unsafe { text(name) }?, program.ty(ty)?);
        Ok(())
    })
}

/// `where clause`. A trait's clause about `Self` is a supertrait.
#[unsafe(no_mangle)]
pub extern "C" fn lazuli_add_clause(
    program: Option<&mut LazuliProgram>,
    owner: LazuliDef,
    clause: LazuliTerm,
) {
    amend(program, owner, |program, b, owner| {
        program.predicate(clause).map(|clause| b.add_clause(owner, clause))
    })
}

/// A bound of an associated type, as a predicate about that type.
#[unsafe(no_mangle)]
pub extern "C" fn lazuli_add_bound(
    program: Option<&mut LazuliProgram>,
    owner: LazuliDef,
    bound: LazuliTerm,
) {
    amend(program, owner, |program, b, owner| {
        program.predicate(bound).map(|bound| b.add_bound(AliasId(owner), bound))
    })
}

const ROLES: [(&str, Lang); 5] = [
    ("sized", Lang::Sized),
    ("copy", Lang::Copy),
    ("clone", Lang::Clone),
    ("tuple", Lang::Tuple),
    ("unsize", Lang::Unsize),
];

/// Marks an impl as `negative`, or a trait as `auto` or as having the built-in rules of `sized`,
/// `copy`, `clone`, `tuple` or `unsize`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lazuli_mark(
    program: Option<&mut LazuliProgram>,
    def: LazuliDef,
    mark: *const c_char,
) {
    amend(program, def, |_, b, def| {
        let (mark, mut result) = (unsafe { text(mark) }?, Ok(()));
        let role = ROLES.iter().find(|role| role.0 == mark).map(|role| role.1);
        b.edit(def, |decl| match (&mut decl.kind, mark) {
            (DeclKind::Impl(decl), "negative") => decl.polarity = Polarity::Negative,
            (DeclKind::Trait(decl), "auto") => decl.is_auto = true,
            (DeclKind::Trait(_), _) if role.is_some() => decl.lang = role,
            _ => result = Err(format!("`{}` cannot be marked `{mark}`", decl.name)),
        });
        result
    })
}

/// Puts the declarations that follow in another crate than crate 0. Only overlap depends on it.
#[unsafe(no_mangle)]
pub extern "C" fn lazuli_set_crate(program: Option<&mut LazuliProgram>, number: u16) {
    LazuliProgram::attempt(program, |program| {
        program.builder().map(|b| b.set_crate(CrateId::new(number.into())))
    })
}
