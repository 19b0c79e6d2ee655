//! The context in which the types, bounds and expressions of one item are lowered.

use std::rc::Rc;

use lazuli_hir::body::Body;
use lazuli_hir::{Diagnostic, WrittenTerm};
use lazuli_ir::{AliasId, Const, Name, Param, Program, Region, Sort, Span, Term, Terms, Ty};
use lazuli_syntax::{Node, ScopeId};

use super::body::Scopes;
use super::generics::Generics;
use super::lowerer::Lowerer;

/// What an elided lifetime means here.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Elision {
    /// Nothing: E0106.
    Missing,
    /// It is not allowed even as `&T` or `'_`: E0637.
    Forbidden,
    /// The same in the value of an impl's associated type, where `&T` has an error of its own.
    InAssocType,
    /// The parameter that was made for it: in an impl's header, or an `async fn`'s `impl Trait`.
    Declared,
    /// It is unstable, as in other functions' `impl Trait` arguments.
    Unstable,
    /// A new late-bound parameter of the function.
    Fresh {
        /// Whether `Name` may stand for `Name<'_>`.
        in_paths: bool,
    },
    /// A new variable of the binder at this depth.
    Bind(usize),
    /// This region.
    To(Region),
}

/// What `impl Trait` means here.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum ImplTrait {
    /// Nothing, in this kind of place: E0562.
    Forbidden(&'static str),
    /// The parameter that was made for it.
    Argument,
    /// An opaque type in a function's return type.
    Return,
    /// An opaque type in an alias, under this feature.
    Alias(&'static str),
}

/// What `_` means here.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Placeholders {
    /// Nothing: E0121.
    Forbidden,
    /// A hole in the body.
    Holes,
    /// An unknown of the goal.
    Unknowns,
}

/// The lifetime of a `dyn` type that names none.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum ObjectLifetime {
    /// `'static` in a signature; inferred in a body.
    Unbounded,
    /// That of the reference or the bounded parameter around it.
    Given(Region),
    /// The parameter has several bounds: E0228.
    Ambiguous,
}

/// The rules that depend on where in an item a type stands.
#[derive(Clone, Copy, Debug)]
pub(super) struct Position {
    pub elision: Elision,
    pub impl_trait: ImplTrait,
    /// Directly in the arguments of an `impl Trait`'s bound, where another is E0666.
    pub in_impl_trait: bool,
    pub object_lifetime: ObjectLifetime,
    /// How many binders are outside the nearest `dyn` or `impl` type.
    pub outer_binders: usize,
}

/// The variables of one `for<..>`, written or implied, as placeholders.
#[derive(Default)]
pub(super) struct Binder {
    pub vars: Terms,
    pub names: Vec<(Name, Term)>,
}

pub(super) struct Cx<'l, 'a> {
    pub lower: &'l mut Lowerer<'a>,
    pub program: &'a Program,
    pub generics: Rc<Generics<'a>>,
    /// Where paths resolve.
    pub scope: ScopeId,
    pub position: Position,
    pub placeholders: Placeholders,
    pub binders: Vec<Binder>,
    /// The lifetimes met in the function parameter being lowered, for elision.
    pub seen_lifetimes: Option<Vec<Region>>,
    /// The late-bound parameters made for elided lifetimes.
    pub elided_params: Vec<Param>,
    /// The opaque types made so far.
    pub opaques: Vec<AliasId>,
    pub unknowns: Vec<Sort>,
    pub written: Vec<WrittenTerm>,
    pub diagnostics: Vec<Diagnostic>,
    pub body: Body,
    pub scopes: Scopes<'a>,
}

impl<'a> Lowerer<'a> {
    /// Runs `f` in the scope of an item's generics.
    pub fn within<T>(
        &mut self,
        generics: Rc<Generics<'a>>,
        f: impl FnOnce(&mut Cx<'_, 'a>) -> T,
    ) -> T {
        let mut cx = Cx {
            program: self.program,
            scope: generics.scope.unwrap_or(self.krate.root_scope()),
            position: Position {
                elision: Elision::Missing,
                impl_trait: ImplTrait::Forbidden("this position"),
                in_impl_trait: false,
                object_lifetime: ObjectLifetime::Unbounded,
                outer_binders: 0,
            },
            placeholders: Placeholders::Forbidden,
            binders: Vec::new(),
            seen_lifetimes: None,
            elided_params: Vec::new(),
            opaques: Vec::new(),
            unknowns: Vec::new(),
            written: Vec::new(),
            diagnostics: Vec::new(),
            body: Body::new(generics.owner, 0),
            scopes: Scopes::default(),
            generics,
            lower: self,
        };
        let result = f(&mut cx);
        let Cx { diagnostics, written, generics, .. } = cx;
        self.diagnostics.extend(diagnostics);
        if !written.is_empty() {
            self.written_terms.entry(generics.owner).or_default().extend(written);
        }
        result
    }
}

impl<'a> Cx<'_, 'a> {
    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    /// Reports an error with one of rustc's codes.
    pub fn error(&mut self, span: Span, code: &'static str, message: impl Into<String>) {
        self.report(Diagnostic::error(span, message).code(code));
    }

    /// Reports an error that has no code in rustc.
    pub fn reject(&mut self, span: Span, message: impl Into<String>) {
        self.report(Diagnostic::error(span, message));
    }

    /// Reports `what` unless `feature` is on.
    pub fn gate(&mut self, feature: &str, node: Node<'a>, what: &str) {
        self.diagnostics.extend(self.lower.gate(feature, node.span(), what));
    }

    pub fn is_goal(&self) -> bool {
        self.lower.is_goal()
    }

    /// Runs `f` with some rules changed.
    pub fn at<T>(
        &mut self,
        change: impl FnOnce(&mut Position),
        f: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.position;
        change(&mut self.position);
        let result = f(self);
        self.position = outer;
        result
    }

    /// Runs `f` in a `place` where `impl Trait` is not allowed.
    pub fn in_place<T>(&mut self, place: &'static str, f: impl FnOnce(&mut Self) -> T) -> T {
        self.at(|it| it.impl_trait = ImplTrait::Forbidden(place), f)
    }

    /// Runs `f` for its result alone: its errors are reported when the node is lowered again.
    pub fn quietly<T>(&mut self, f: impl FnOnce(&mut Self) -> T) -> T {
        let (diagnostics, written) = (self.diagnostics.len(), self.written.len());
        let result = f(self);
        self.diagnostics.truncate(diagnostics);
        self.written.truncate(written);
        result
    }

    /// Notes where a term is written, unless it is well-formed whatever its context.
    pub fn record(&mut self, term: Term, node: Node<'a>) {
        let data = self.program.node(term);
        let is_leaf = data.args().is_empty() && data.head.def().is_none();
        if !is_leaf && self.placeholders == Placeholders::Forbidden {
            self.written.push(WrittenTerm { term, span: node.span() });
        }
    }

    /// What a `_` stands for.
    pub fn placeholder(&mut self, sort: Sort, span: Span) -> Term {
        match self.placeholders {
            Placeholders::Holes => self.body.new_hole(self.program, sort, span),
            Placeholders::Unknowns => {
                self.unknowns.push(sort);
                self.program.mk_param(sort, self.generics.count() + self.unknowns.len() - 1)
            }
            Placeholders::Forbidden => {
                let message = "the placeholder `_` is not allowed within types on item signatures";
                self.error(span, "E0121", message);
                error_term(sort)
            }
        }
    }

    /// The arguments that map the item's parameters, elided ones included, to themselves.
    pub fn identity_args(&self) -> Terms {
        let mut args = self.generics.identity(self.program);
        let elided = args.len()..args.len() + self.elided_params.len();
        args.extend(elided.map(|index| self.program.mk_param(Sort::Region, index)));
        args
    }
}

/// What stands for a term whose error has been reported.
pub(super) fn error_term(sort: Sort) -> Term {
    match sort {
        Sort::Ty => Ty::ERROR.term(),
        Sort::Region => Region::ERROR.term(),
        Sort::Const => Const::ERROR.term(),
    }
}
