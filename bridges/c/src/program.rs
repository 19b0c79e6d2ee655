//! A program that C declares piece by piece.

use std::ffi::{CString, c_char};

use lazuli::{Builder, Cache, DefId, Predicate, Program, Sort, Term, Terms, Ty};
use rustc_hash::FxHashMap;

use crate::boundary::{Fallible, guard, list};
use crate::handle::{Handles, LazuliTerm};

/// Declarations, and the answers about them so far.
///
/// Declare it, call `lazuli_program_finish`, and then ask. Terms can be made at any time.
/// A call that is misused returns none, and `lazuli_program_error` says why.
pub struct LazuliProgram {
    stage: Stage,
    pub(crate) handles: Handles,
    /// The parameters of each declaration in whose scope goals can be asked.
    pub(crate) scopes: FxHashMap<DefId, Terms>,
    cache: Option<Cache>,
    error: Option<CString>,
}

enum Stage {
    Declaring(Builder),
    Finished(Program),
    Failed,
}

impl Stage {
    fn finished(&self) -> Fallible<&Program> {
        match self {
            Stage::Finished(program) => Ok(program),
            Stage::Declaring(_) => Err("call `lazuli_program_finish` before asking".into()),
            Stage::Failed => Err("the program's declarations have an error".into()),
        }
    }
}

impl LazuliProgram {
    pub(crate) fn builder(&self) -> Fallible<&Builder> {
        match &self.stage {
            Stage::Declaring(builder) => Ok(builder),
            _ => Err("the program is finished, and takes no more declarations".into()),
        }
    }

    pub(crate) fn interner(&self) -> Fallible<&Program> {
        self.builder().map(Builder::program).or_else(|_| self.finished())
    }

    pub(crate) fn finished(&self) -> Fallible<&Program> {
        self.stage.finished()
    }

    /// What a question reads, and what it changes.
    pub(crate) fn parts(&mut self) -> Fallible<(&Program, &mut Handles, &mut Option<Cache>)> {
        Ok((self.stage.finished()?, &mut self.handles, &mut self.cache))
    }

    pub(crate) unsafe fn terms(&self, terms: *const LazuliTerm, count: usize) -> Fallible<Terms> {
        unsafe { list(terms, count) }?.iter().map(|&term| self.handles.term(term)).collect()
    }

    pub(crate) fn of_sort(&self, handle: LazuliTerm, sort: Sort) -> Fallible<Term> {
        let (term, program) = (self.handles.term(handle)?, self.interner()?);
        let head = program.head(term);
        let fits = head.sort() == sort && !head.is_predicate();
        fits.then_some(term)
            .ok_or_else(|| format!("term {} is not of the sort {sort:?}", handle.id))
    }

    pub(crate) fn ty(&self, handle: LazuliTerm) -> Fallible<Ty> {
        self.of_sort(handle, Sort::Ty).map(Term::as_ty)
    }

    pub(crate) unsafe fn tys(&self, terms: *const LazuliTerm, count: usize) -> Fallible<Vec<Ty>> {
        unsafe { list(terms, count) }?.iter().map(|&term| self.ty(term)).collect()
    }

    pub(crate) fn predicate(&self, handle: LazuliTerm) -> Fallible<Predicate> {
        let term = self.handles.term(handle)?;
        let fits = self.interner()?.head(term).is_predicate();
        fits.then_some(term.as_predicate())
            .ok_or_else(|| format!("term {} is not a predicate", handle.id))
    }

    /// Does one call's work. If that fails, the first reason is kept and the result is none.
    pub(crate) fn attempt<T: Default>(
        program: Option<&mut Self>,
        work: impl FnOnce(&mut Self) -> Fallible<T>,
    ) -> T {
        let Some(program) = program else { return T::default() };
        guard(|| work(program)).unwrap_or_else(|message| {
            program.error = program.error.take().or(CString::new(message).ok());
            T::default()
        })
    }
}

/// An empty program, which the caller frees with `lazuli_program_free`.
#[unsafe(no_mangle)]
pub extern "C" fn lazuli_program_new() -> Box<LazuliProgram> {
    let (handles, scopes) = Default::default();
    Box::new(LazuliProgram {
        stage: Stage::Declaring(Builder::new()),
        handles,
        scopes,
        cache: None,
        error: None,
    })
}

/// Ends the declarations. It is false if any call so far was misused.
#[unsafe(no_mangle)]
pub extern "C" fn lazuli_program_finish(program: Option<&mut LazuliProgram>) -> bool {
    LazuliProgram::attempt(program, |program| {
        program.builder()?;
        if let Stage::Declaring(builder) = std::mem::replace(&mut program.stage, Stage::Failed)
            && program.error.is_none()
        {
            program.stage = Stage::Finished(builder.finish().map_err(|error| error.to_string())?);
        }
        Ok(program.error.is_none())
    })
}

/// The first misuse of a program, or null. The program owns the text.
#[unsafe(no_mangle)]
pub extern "C" fn lazuli_program_error(program: Option<&LazuliProgram>) -> *const c_char {
    match program {
        Some(program) => program.error.as_ref().map_or(std::ptr::null(), |error| error.as_ptr()),
        None => c"the program is null".as_ptr(),
    }
}

/// Frees a program. Results that came from it stay valid.
#[unsafe(no_mangle)]
pub extern "C" fn lazuli_program_free(_program: Option<Box<LazuliProgram>>) {}
