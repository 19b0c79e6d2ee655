//! Matches the arguments of a path segment with an item's parameters.

use std::rc::Rc;

use lazuli_hir::Diagnostic;
use lazuli_ir::{DefId, Region, Sort, Span, Term, Terms, Ty};
use lazuli_syntax::SyntaxKind::*;
use lazuli_syntax::{Namespace, Node};
use smallvec::SmallVec;

use crate::lower::cx::{Cx, ObjectLifetime, error_term};
use crate::lower::generics::{Generics, Origin, Outlives, ParamInfo};
use crate::lower::tree::{Parts, count};

/// What it means for a segment to have no type or const arguments.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::lower) enum Omitted {
    /// In a type, the defaults are meant.
    Defaults,
    /// In an expression or pattern, they are inferred.
    Inferred,
}

/// The arguments that a segment writes.
struct Written<'a> {
    segment: Node<'a>,
    lifetimes: SmallVec<Node<'a>, 2>,
    others: SmallVec<Node<'a>, 4>,
    /// The tuple that `(A, B)` stands for. It comes before `others`.
    inputs: Option<Ty>,
}

impl<'a> Cx<'_, 'a> {
    /// [`Cx::args`], where no associated item may be constrained.
    pub(in crate::lower) fn plain_args(
        &mut self,
        def: DefId,
        segment: Node<'a>,
        parent: Terms,
        omitted: Omitted,
    ) -> Terms {
        if segment.has(PARENTHESIZED_ARG_LIST) || segment.has(RETURN_TYPE_SYNTAX) {
            self.error(
                segment.span(),
                "E0214",
                "parenthesized type parameters may only be used with a `Fn` trait",
            );
            let own = self.lower.generics(def);
            let own = own.indexed().filter(|&(index, _)| index >= parent.len());
            let errors: Terms = own.map(|(_, param)| error_term(param.sort)).collect();
            return parent.into_iter().chain(errors).collect();
        }
        self.forbid_constraints(segment);
        self.args(def, segment, parent, None, omitted)
    }

    /// Adds the arguments for an item's own early-bound parameters to those of its parent, or to a
    /// trait's self type.
    pub(super) fn args(
        &mut self,
        def: DefId,
        segment: Node<'a>,
        mut args: Terms,
        inputs: Option<Ty>,
        omitted: Omitted,
    ) -> Terms {
        let generics = self.lower.generics(def);
        if generics.count() == args.len() && inputs.is_none() && !segment.has(GENERIC_ARG_LIST) {
            return args;
        }
        let written = self.written_args(segment, inputs);
        let lifetimes_fit = self.check_lifetime_count(&generics, &written, omitted);
        let infers = omitted == Omitted::Inferred && written.others.is_empty() && inputs.is_none();
        let others_fit = infers || self.check_type_count(&generics, &written);

        let (mut lifetimes, mut others) = (written.lifetimes.iter(), written.others.iter());
        let (mut inputs, mut elided) = (inputs, None);
        let span = segment.ident_span();
        for (own, param) in generics
            .own
            .iter()
            .enumerate()
            .filter(|(_, it)| it.origin != Origin::SelfType && !it.is_late_bound)
        {
            let arg = match (param.sort, param.origin) {
                (Sort::Region, Origin::Anonymous) => Region::ERASED.term(),
                (Sort::Region, _) => match lifetimes.next() {
                    Some(&lifetime) => self.lifetime(lifetime).term(),
                    None if !lifetimes_fit || elided == Some(Region::ERROR) => Region::ERROR.term(),
                    None => elided.insert(self.elided_in_path(span)).term(),
                },
                (_, Origin::Anonymous) => self.placeholder(param.sort, span),
                _ => match inputs.take().map(Ok).or_else(|| others.next().copied().map(Err)) {
                    Some(Ok(inputs)) => inputs.term(),
                    Some(Err(arg)) if others_fit || omitted == Omitted::Inferred => {
                        self.arg(&generics, own, arg, &args)
                    }
                    Some(Err(arg)) => {
                        self.check_arg(arg);
                        error_term(param.sort)
                    }
                    None if infers => self.placeholder(param.sort, span),
                    None if param.has_default && others_fit => {
                        let default = self.lower.param_default(&generics, own, span);
                        self.default_arg(param, default, &args, segment)
                    }
                    None => error_term(param.sort),
                },
            };
            args.push(arg);
        }
        lifetimes.for_each(|&lifetime| _ = self.lifetime(lifetime));
        others.for_each(|&arg| self.check_arg(arg));
        args
    }

    fn written_args(&mut self, segment: Node<'a>, inputs: Option<Ty>) -> Written<'a> {
        let mut written =
            Written { segment, lifetimes: SmallVec::new(), others: SmallVec::new(), inputs };
        let mut after_constraint = false;
        for arg in segment.list(GENERIC_ARG_LIST) {
            match arg.kind() {
                ASSOC_TYPE_ARG => after_constraint = true,
                _ if after_constraint => {
                    self.reject(
                        arg.span(),
                        "generic arguments must come before the first constraint",
                    );
                    after_constraint = false;
                }
                _ => {}
            }
            match arg.kind() {
                LIFETIME_ARG => {
                    if let Some(first) = written.others.first() {
                        self.error(
                            first.span(),
                            "E0747",
                            "type provided when a lifetime was expected",
                        );
                    }
                    written.lifetimes.extend(arg.child(LIFETIME));
                }
                TYPE_ARG | CONST_ARG => written.others.push(arg),
                _ => {}
            }
        }
        written
    }

    fn check_lifetime_count(
        &mut self,
        generics: &Generics<'a>,
        written: &Written<'a>,
        omitted: Omitted,
    ) -> bool {
        let named =
            generics.own.iter().filter(|it| it.sort == Sort::Region && it.origin == Origin::Named);
        let (expected, given) =
            (named.filter(|param| !param.is_late_bound).count(), written.lifetimes.len());
        if given == expected {
            return true;
        }
        // The lifetimes of an associated type, or of a trait written as `Tr(..)`, cannot be elided.
        let may_elide = generics.parent.is_none() && written.inputs.is_none();
        if given == 0 && (omitted == Omitted::Inferred || may_elide) {
            return true;
        }
        let has_late_bound = omitted == Omitted::Inferred
            && self.program.decl(generics.owner).params.iter().any(|it| it.is_late_bound());
        if has_late_bound {
            let message = "cannot specify lifetime arguments explicitly if late bound lifetime parameters are present";
            self.error(written.lifetimes[0].span(), "E0794", message);
        } else {
            self.wrong_count(generics, written, "lifetime argument", (expected, expected), given);
        }
        false
    }

    fn check_type_count(&mut self, generics: &Generics<'a>, written: &Written<'a>) -> bool {
        let named =
            generics.own.iter().filter(|it| it.sort != Sort::Region && it.origin == Origin::Named);
        let (least, most) =
            (named.clone().filter(|param| !param.has_default).count(), named.count());
        let given = written.others.len() + usize::from(written.inputs.is_some());
        let fits = (least..=most).contains(&given);
        if !fits {
            self.wrong_count(generics, written, "generic argument", (least, most), given);
        }
        fits
    }

    fn wrong_count(
        &mut self,
        generics: &Generics<'a>,
        written: &Written<'a>,
        noun: &str,
        (least, most): (usize, usize),
        given: usize,
    ) {
        let item = self.lower.item(generics.owner);
        let (kind, name) = (item.kind.describe(), &item.name);
        let expected = match () {
            _ if least == most => count(most, noun),
            _ if given < least => format!("at least {}", count(least, noun)),
            _ => format!("at most {}", count(most, noun)),
        };
        let message = if written.segment.has(GENERIC_ARG_LIST) || written.inputs.is_some() {
            format!(
                "{kind} takes {expected} but {} {} supplied",
                count(given, noun),
                if given == 1 { "was" } else { "were" }
            )
        } else {
            format!("missing generics for {kind} `{name}`")
        };
        let error = Diagnostic::error(written.segment.ident_span(), message).code("E0107");
        self.report(error.label(format!("expected {expected}")));
    }

    /// The type or const argument for one of an item's own parameters, after `earlier` arguments.
    fn arg(
        &mut self,
        generics: &Rc<Generics<'a>>,
        own: usize,
        arg: Node<'a>,
        earlier: &[Term],
    ) -> Term {
        let (param, span) = (&generics.own[own], arg.span());
        let ty = arg.ty().filter(|_| arg.kind() == TYPE_ARG);
        let is_const = arg.kind() == CONST_ARG || ty.is_some_and(|ty| self.names_const(ty));
        match param.sort {
            Sort::Const if is_const || ty.is_some_and(|ty| ty.kind() == INFER_TYPE) => {
                let expected = self.lower.const_param_type(generics, own, span);
                return self
                    .const_arg(Some(arg), self.program.instantiate(expected, earlier))
                    .term();
            }
            Sort::Const if self.opt_ty(ty) == Ty::ERROR => {
                if ty.and_then(Parts::bare_name).is_some() {
                    self.error(
                        span,
                        "E0747",
                        "unresolved item provided when a constant was expected",
                    );
                }
            }
            Sort::Const => self.error(span, "E0747", "type provided when a constant was expected"),
            _ if is_const => {
                self.error(span, "E0747", "constant provided when a type was expected")
            }
            _ => {
                let default = match param.outlives {
                    Outlives::Nothing => ObjectLifetime::Unbounded,
                    Outlives::Static => ObjectLifetime::Given(Region::STATIC),
                    Outlives::Param(index) => ObjectLifetime::Given(
                        earlier.get(index).map_or(Region::ERROR, |it| it.as_region()),
                    ),
                    Outlives::Several => ObjectLifetime::Ambiguous,
                };
                return self.at(|it| it.object_lifetime = default, |cx| cx.opt_ty(ty)).term();
            }
        }
        error_term(param.sort)
    }

    /// Whether an argument that is parsed as a type is the name of a value instead.
    pub(in crate::lower) fn names_const(&self, ty: Node<'a>) -> bool {
        let Some(name) = ty.bare_name() else { return false };
        let is_in = |namespace| self.lower.krate.lookup(self.scope, name, namespace).is_some();
        match self.param_named(name) {
            Some(param) => {
                self.program.head(param).sort() == Sort::Const && !is_in(Namespace::Type)
            }
            None => {
                !is_in(Namespace::Type) && (is_in(Namespace::Value) || self.scopes.has_local(name))
            }
        }
    }

    fn default_arg(
        &mut self,
        param: &ParamInfo<'a>,
        default: Term,
        earlier: &[Term],
        segment: Node<'a>,
    ) -> Term {
        if earlier.first() == Some(&Ty::DYN_SELF.term())
            && self.program.contains(default, self.program.mk_ty_param(0))
        {
            let error = Diagnostic::error(
                segment.span(),
                format!("the type parameter `{}` must be explicitly specified", param.name),
            );
            self.report(
                error
                    .code("E0393")
                    .note("its default mentions `Self`, which a trait object does not know"),
            );
            return error_term(param.sort);
        }
        self.program.instantiate(default, earlier)
    }

    /// Reports the errors inside a segment's arguments, which have no parameters to go to.
    pub(in crate::lower) fn check_args(&mut self, segment: Node<'a>) {
        segment.list(GENERIC_ARG_LIST).for_each(|arg| self.check_arg(arg));
    }

    fn check_arg(&mut self, arg: Node<'a>) {
        let written = self.written.len();
        match arg.kind() {
            LIFETIME_ARG => _ = arg.child(LIFETIME).map(|lifetime| self.lifetime(lifetime)),
            _ => {
                _ = arg
                    .ty()
                    .filter(|&ty| ty.kind() != INFER_TYPE && !self.names_const(ty))
                    .map(|ty| self.ty(ty))
            }
        }
        self.written.truncate(written);
    }

    /// Reports any arguments on a segment that names `what`.
    pub(in crate::lower) fn forbid_args(&mut self, segment: Node<'a>, what: &str) {
        let Some(list) = segment.children().nth(1) else { return };
        if list.kind() != GENERIC_ARG_LIST {
            return self.error(
                segment.span(),
                "E0214",
                "parenthesized type parameters may only be used with a `Fn` trait",
            );
        }
        self.forbid_constraints(segment);
        if let Some(arg) = list.children().find(|arg| arg.kind() != ASSOC_TYPE_ARG) {
            let sort = match arg.kind() {
                LIFETIME_ARG => "lifetime",
                CONST_ARG => "const",
                _ => "type",
            };
            self.error(
                arg.span(),
                "E0109",
                format!("{sort} arguments are not allowed on {what} `{}`", segment.ident()),
            );
        }
    }

    pub(in crate::lower) fn forbid_constraints(&mut self, segment: Node<'a>) {
        if let Some(constraint) =
            segment.list(GENERIC_ARG_LIST).find(|arg| arg.kind() == ASSOC_TYPE_ARG)
        {
            self.misplaced_constraint(constraint.span());
        }
    }

    pub(super) fn misplaced_constraint(&mut self, span: Span) {
        self.error(span, "E0229", "associated item constraints are not allowed here");
    }
}
