//! Programs and goals in the syntax of chalk's tests and REPL.
//!
//! ```
//! use lazuli::{FileId, Solver};
//! use lazuli_chalk::text::Source;
//!
//! let text = "trait Iterator { type Item; }
//!             struct Vec<T> {}
//!             impl<T> Iterator for Vec<T> { type Item = T; }";
//! let source = Source::parse(FileId::new(0), text).unwrap();
//! let solver = Solver::new(source.program());
//! let question = source.goal(FileId::new(1), "exists<U> { Vec<u8>: Iterator<Item = U> }").unwrap();
//! let solution = lazuli_chalk::solve(&solver, &question.goal);
//! assert!(solution.answer.is_yes());
//! assert_eq!(source.substitution(&question, &solution), "U := u8");
//! ```

mod check;
mod lower;
mod names;
mod parse;
mod tree;

use itertools::Itertools;
use lazuli::{Decl, DeclKind, DefId, FileId, Interned, Program, Solver, Span, Ty};
use lazuli_hir::Diagnostic;

use crate::{Goal, Proof, Solution};
use lower::{Extras, Lowerer};
use names::Names;

/// An answer is printed in full up to about this many constructors.
const PRINT_LIMIT: usize = 10_000;

/// A program that was read from text.
pub struct Source {
    program: Program,
    names: Names,
    extras: Extras,
}

/// A goal that was read from text.
#[derive(Clone, Debug)]
pub struct Question {
    /// The goal.
    pub goal: Goal,
    /// A declaration whose parameters are the goal's variables, to print terms in.
    pub scope: DefId,
    /// Where it is written.
    pub span: Span,
}

impl Source {
    /// Reads a program. The errors are those of its syntax and its names, with spans in `file`.
    pub fn parse(file: FileId, text: &str) -> Result<Source, Vec<Diagnostic>> {
        let items = parse::parse(file, text, parse::items).map_err(|error| vec![*error])?;
        let mut program = Program::new();
        let (names, extras) = lower::lower_items(&mut program, &items)?;
        Ok(Source { program, names, extras })
    }

    /// Its declarations.
    pub fn program(&self) -> &Program {
        &self.program
    }

    /// The type, trait or function with this name.
    pub fn item(&self, name: &str) -> Option<DefId> {
        self.names.get(name).map(|named| named.id)
    }

    /// Reads a goal. In a program with custom clauses, every goal is unsupported.
    pub fn goal(&self, file: FileId, text: &str) -> Result<Question, Box<Diagnostic>> {
        let mut lowerer = Lowerer::new(&self.program, &self.names);
        let goal = lowerer.goal(&parse::parse(file, text, parse::goal)?)?;
        let scope = self.program.reserve(1);
        self.program
            .define(scope, Decl { params: lowerer.params, ..Decl::new("", DeclKind::Scope) });
        let is_plain = self.extras.custom_clauses.is_empty();
        Ok(Question {
            goal: if is_plain { goal } else { Goal::Unsupported(Goal::CUSTOM_CLAUSE) },
            scope,
            span: Span { file, start: 0, end: text.len() as u32 },
        })
    }

    /// Reads a type.
    pub fn ty(&self, file: FileId, text: &str) -> Result<Ty, Box<Diagnostic>> {
        Lowerer::new(&self.program, &self.names).ty(&parse::parse(file, text, parse::term)?)
    }

    /// Prints a term, with the variables of the question that it comes from.
    pub fn show(&self, question: Option<&Question>, term: impl Interned) -> String {
        self.program.show(term).in_scope(question.map(|it| it.scope)).limit(PRINT_LIMIT).to_string()
    }

    /// The cause of a solution's answer, if it is in this proof.
    pub fn reason(
        &self,
        question: &Question,
        solution: &Solution,
        proof: &Proof,
    ) -> Option<Diagnostic> {
        let blame = proof.blame.as_ref().filter(|it| it.answer == solution.answer)?;
        Some(check::unproven(&self.program, question.scope, question.span, blame))
    }

    /// What a solution says of a question's unknowns, as in `T := u8, U := Vec<_>`.
    /// Those of which it says nothing are left out.
    pub fn substitution(&self, question: &Question, solution: &Solution) -> String {
        let show = |term| self.show(Some(question), term);
        let known = solution
            .values
            .iter()
            .filter(|&&(_, value)| !matches!(self.program.head(value), lazuli::Head::Infer(..)));
        known
            .map(|&(var, value)| format!("{} := {}", show(var.term(&self.program)), show(value)))
            .join(", ")
    }

    /// Checks coherence, the orphan rule and well-formedness, with a solver for this program.
    pub fn check(&self, solver: &Solver<'_>) -> Vec<Diagnostic> {
        check::check(solver, &self.extras)
    }
}
