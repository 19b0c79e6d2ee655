//! Checking that a term uses declarations as they are declared.

use std::fmt;

use crate::decl::{Decl, DeclKind, Name};
use crate::head::{Head, Sort};
use crate::ids::DefId;
use crate::program::Program;
use crate::term::{Interned, Term};

/// A misuse of a [`Builder`](crate::Builder), or a term that does not fit its program.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BuildError {
    /// The id has no declaration here.
    Undeclared(DefId),
    /// The term belongs to another program.
    ForeignTerm(Term),
    /// A declaration is used as something that it is not.
    WrongKind {
        /// Its name.
        name: Name,
        /// What it should have been.
        expected: &'static str,
    },
    /// A declaration is given too few or too many arguments.
    WrongArity {
        /// Its name.
        name: Name,
        /// How many it takes, counting `Self`.
        expected: usize,
        /// How many it was given.
        found: usize,
    },
    /// An argument is a type, a lifetime or a const where another of those is needed.
    WrongSort {
        /// The name of the declaration.
        name: Name,
        /// The position of the argument.
        position: usize,
    },
    /// A list of generic parameters has something else in it, or one parameter twice.
    NotAParam,
    /// A declaration mentions a parameter that it does not have.
    ParamNotInScope(Name),
    /// Something other than a predicate is given as a clause.
    NotAPredicate,
}

impl fmt::Display for BuildError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            BuildError::Undeclared(id) => write!(out, "id {} has no declaration", id.index()),
            BuildError::ForeignTerm(term) => {
                write!(out, "term {} is not of this program", term.index())
            }
            BuildError::WrongKind { name, expected } => write!(out, "`{name}` is not {expected}"),
            BuildError::WrongArity { name, expected, found } => {
                write!(out, "`{name}` takes {expected} generic arguments, not {found}")
            }
            BuildError::WrongSort { name, position } => {
                write!(out, "argument {position} of `{name}` is of the wrong sort")
            }
            BuildError::NotAParam => write!(out, "generic parameters must be distinct parameters"),
            BuildError::ParamNotInScope(name) => {
                write!(out, "the parameter `{name}` is not in scope")
            }
            BuildError::NotAPredicate => write!(out, "a clause must be a predicate"),
        }
    }
}

impl std::error::Error for BuildError {}

/// What a use of a declaration is checked against.
pub(crate) struct Outline {
    pub name: Name,
    pub kind: &'static str,
    pub sorts: Vec<Sort>,
}

pub(crate) const ADT: &str = "a struct or an enum";
pub(crate) const TRAIT: &str = "a trait";
pub(crate) const IMPL: &str = "an impl";
pub(crate) const ALIAS: &str = "an alias";
const FUNCTION: &str = "a function";
const OTHER: &str = "a closure";

impl Outline {
    pub(crate) fn new(decl: &Decl, sorts: Vec<Sort>) -> Outline {
        let kind = match decl.kind {
            DeclKind::Adt(_) => ADT,
            DeclKind::Trait(_) => TRAIT,
            DeclKind::Impl(_) => IMPL,
            DeclKind::Alias(_) => ALIAS,
            DeclKind::Fn(_) => FUNCTION,
            DeclKind::Static(..) | DeclKind::Scope => OTHER,
        };
        Outline { name: decl.name.clone(), kind, sorts }
    }

    pub(crate) fn expect(self, expected: &'static str) -> Result<Outline, BuildError> {
        if self.kind == expected {
            Ok(self)
        } else {
            Err(BuildError::WrongKind { name: self.name, expected })
        }
    }

    pub(crate) fn check_args(&self, program: &Program, args: &[Term]) -> Result<(), BuildError> {
        let name = self.name.clone();
        if args.len() != self.sorts.len() {
            return Err(BuildError::WrongArity {
                name,
                expected: self.sorts.len(),
                found: args.len(),
            });
        }
        let is_wrong =
            |(&arg, &sort)| program.head(arg).sort() != sort || program.head(arg).is_predicate();
        args.iter()
            .zip(&self.sorts)
            .position(is_wrong)
            .map_or(Ok(()), |position| Err(BuildError::WrongSort { name, position }))
    }
}

impl Program {
    /// Checks that each declaration in a term exists and has the right arguments. The `mk_`
    /// functions do not, and the solver may panic on a term that fails this.
    pub fn validate<T: Interned>(&self, term: T) -> Result<T, BuildError> {
        self.validate_with(term.term(), |id| self.outline(id)).map(|()| term)
    }

    pub(crate) fn outline(&self, id: DefId) -> Result<Outline, BuildError> {
        let decl = self.try_decl(id).ok_or(BuildError::Undeclared(id))?;
        Ok(Outline::new(decl, self.params(id).map(|param| param.kind.sort()).collect()))
    }

    pub(crate) fn validate_with(
        &self,
        term: Term,
        outline: impl Fn(DefId) -> Result<Outline, BuildError>,
    ) -> Result<(), BuildError> {
        if term.index() >= self.term_count() {
            return Err(BuildError::ForeignTerm(term));
        }
        let check = |head: Head, args| match head {
            Head::Adt(id) => outline(id.0)?.expect(ADT)?.check_args(self, args),
            Head::Trait(id) => outline(id.0)?.expect(TRAIT)?.check_args(self, args),
            Head::Alias(_, id, _) => outline(id.0)?.expect(ALIAS)?.check_args(self, args),
            Head::DynCompatible(id) => outline(id.0)?.expect(TRAIT).map(drop),
            Head::FnDef(id) => outline(id.0)?.expect(FUNCTION).map(drop),
            _ => head.def().map_or(Ok(()), |id| outline(id).map(drop)),
        };
        let mut result = Ok(());
        self.walk(term, |_, node| {
            result =
                std::mem::replace(&mut result, Ok(())).and_then(|()| check(node.head, node.args()));
            result.is_ok()
        });
        result
    }
}
