//! Gathering constraints, each with the place and the reason that gave rise to it.

use itertools::Itertools;
use lazuli::Variance::{Bivariant, Contravariant, Covariant, Invariant};
use lazuli::{
    AliasId, AliasKind, Env, Flags, Head, Lang, Mutability, Program, Region, Sort, Span, Term, Ty,
    Variance,
};
use smallvec::SmallVec;

use super::origins::{Origin, Origins, Scope, Typed};
use super::rule::Rule;
use super::template::{Failure, Slot, TemplateCache};
use crate::bir::Point;
use crate::types::{Types, captured_args, declared_regions, is_captured};

/// What kind of step needs a constraint.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Category {
    Return,
    /// An implicit conversion to a type with a `dyn` in it.
    Unsizing,
    /// The value of a const or static.
    Constant,
    Assignment,
    Argument,
    Annotation,
    Cast,
    Copy,
    /// A borrow of what a closure has captured by reference.
    Upvar,
    GenericArgument,
    Clause,
    /// A step that the user did not write.
    Implicit,
    Signature,
}

#[derive(Clone, Copy, Debug)]
pub struct Cause {
    /// `None` if the constraint holds at every point.
    pub point: Option<Point>,
    pub span: Span,
    pub category: Category,
    /// It comes from the body of a closure that is made at `point`.
    pub is_from_closure: bool,
}

impl Cause {
    pub fn everywhere(span: Span, category: Category) -> Cause {
        Cause { point: None, span, category, is_from_closure: false }
    }

    pub fn because(self, category: Category) -> Cause {
        Cause { category, ..self }
    }
}

/// `longer: shorter`: the loans in the first are in the second.
#[derive(Clone, Copy, Debug)]
pub struct Subset {
    pub longer: Origin,
    pub shorter: Origin,
    pub cause: Cause,
}

/// `longer: shorter`, for a region or a type.
#[derive(Clone, Debug)]
pub struct Requirement {
    pub longer: Typed,
    pub shorter: Origin,
    pub cause: Cause,
}

/// A hidden type, each of whose origins must be one that the opaque type captures.
pub struct Hidden {
    pub opaque: Term,
    pub ty: Typed,
    pub span: Span,
}

pub struct Constraints<'a> {
    pub types: &'a Types<'a>,
    pub program: &'a Program,
    templates: &'a TemplateCache,
    /// The environment in which the body's opaque types may equal other types, if it has any.
    defining: Option<Env>,
    pub origins: Origins<'a>,
    pub subsets: Vec<Subset>,
    /// Bounds on types that can be met in several ways, and so are only checked.
    pub type_tests: Vec<Requirement>,
    pub hidden: Vec<Hidden>,
    pub failures: Vec<(Failure, Span)>,
}

impl<'a> Constraints<'a> {
    pub fn new(
        types: &'a Types<'a>,
        templates: &'a TemplateCache,
        opaques: &[AliasId],
        scope: Scope,
    ) -> Constraints<'a> {
        let (subsets, type_tests, hidden, failures) = Default::default();
        let defining = (!opaques.is_empty()).then(|| types.cx.solver.defining(types.env, opaques));
        let (program, origins) = (types.cx.program, Origins::new(types, scope));
        Constraints {
            types,
            program,
            templates,
            defining,
            origins,
            subsets,
            type_tests,
            hidden,
            failures,
        }
    }

    pub fn subset(&mut self, longer: Origin, shorter: Origin, cause: Cause) {
        if longer != shorter && longer != Origin::STATIC {
            self.subsets.push(Subset { longer, shorter, cause });
        }
    }

    /// Adds the constraints of a rule, and returns what it gives.
    pub fn apply(&mut self, rule: Rule, subject: &Typed, cause: Cause) -> SmallVec<Typed, 3> {
        // The plain environment comes first, as other bodies share it.
        let mut template = self.templates.get(self.types, self.types.env, rule, subject.shape);
        if let Some(env) = self.defining.filter(|_| !template.failures.is_empty()) {
            template = self.templates.get(self.types, env, rule, subject.shape);
        }
        let first_own = self.origins.count;
        self.origins.count += template.own_count;
        let origin = |origins: &Origins<'_>, slot| match slot {
            Slot::Given(index) => subject.regions[index as usize],
            Slot::Own(index) => Origin::new(first_own + index as usize),
            Slot::Named(region) => origins.find(region).unwrap_or(Origin::STATIC),
        };
        for &(longer, shorter) in &template.subsets {
            self.subset(origin(&self.origins, longer), origin(&self.origins, shorter), cause);
        }
        for (longer, shorter) in &template.type_bounds {
            let longer = longer.map(|slot| origin(&self.origins, slot));
            self.require(Requirement { longer, shorter: origin(&self.origins, *shorter), cause });
        }
        self.failures.extend(template.failures.iter().map(|&failure| (failure, cause.span)));
        template.outputs.iter().map(|it| it.map(|slot| origin(&self.origins, slot))).collect()
    }

    /// A declared type, with the arguments of `holder` for its parameters.
    pub fn instantiate(&mut self, declared: Ty, holder: &Typed, cause: Cause) -> Typed {
        self.apply(Rule::Instantiate(declared.term()), holder, cause).swap_remove(0)
    }

    pub fn normalize(&mut self, typed: Typed, cause: Cause) -> Typed {
        if !self.program.has(typed.shape, Flags::UNTRIED) {
            return typed;
        }
        self.apply(Rule::Normalize, &typed, cause).swap_remove(0)
    }

    /// The predicate with this head and these arguments holds.
    pub fn prove(&mut self, head: Head, args: &[&Typed], cause: Cause) {
        self.apply(Rule::Holds, &Typed::compose(self.program, head, args), cause);
    }

    pub fn prove_lang(&mut self, lang: Lang, args: &[&Typed], cause: Cause) {
        if let Some(id) = self.program.lang_trait(lang) {
            self.prove(Head::Trait(id), args, cause);
        }
    }

    pub fn subtype(&mut self, sub: &Typed, sup: &Typed, cause: Cause) {
        self.relate(sub, Covariant, sup, cause);
    }

    /// `variance` is covariant or invariant.
    pub fn relate(&mut self, a: &Typed, variance: Variance, b: &Typed, cause: Cause) {
        if a.shape == b.shape {
            let mut pairs = a.regions.iter().copied().zip(b.regions.iter().copied());
            self.relate_slots(a.shape, variance, &mut pairs, cause);
        } else if [a, b].iter().any(|it| self.has_regions(it.shape)) {
            self.prove(
                if variance == Invariant { Head::Equate } else { Head::Subtype },
                &[a, b],
                cause,
            );
        }
    }

    pub fn has_regions(&self, shape: Term) -> bool {
        self.program.has(shape, Flags::FREE_REGION | Flags::BOUND)
    }

    /// Types of one shape are related slot by slot, which needs only the solver's variances.
    fn relate_slots(
        &mut self,
        shape: Term,
        variance: Variance,
        pairs: &mut impl Iterator<Item = (Origin, Origin)>,
        cause: Cause,
    ) {
        let node = self.program.node(shape);
        if node.head == Head::Erased
            && let Some((a, b)) = pairs.next()
        {
            if matches!(variance, Covariant | Invariant) {
                self.subset(a, b, cause);
            }
            if matches!(variance, Contravariant | Invariant) {
                self.subset(b, a, cause);
            }
        }
        for (position, &arg) in node.args().iter().enumerate() {
            if self.program.has(arg, Flags::ERASED) {
                let inner = self.variance_of_arg(shape, variance, position);
                node.descend(|| self.relate_slots(arg, inner, pairs, cause));
            }
        }
    }

    fn variance_of_arg(&self, shape: Term, outer: Variance, position: usize) -> Variance {
        outer.then(match (self.program.head(shape), position) {
            (head, _) if !is_captured(self.program, head, position) => return Bivariant,
            (Head::Adt(id), _) => self.types.cx.solver.variances(id)[position],
            (Head::Ref(Mutability::Mut), 1) | (Head::RawPtr(Mutability::Mut), _) => Invariant,
            (Head::FnPtr(_), _) if position + 1 < self.program.args(shape).len() => Contravariant,
            (Head::Ref(_) | Head::RawPtr(_) | Head::FnPtr(_), _) => Covariant,
            (Head::Tuple | Head::Slice | Head::Array, _) | (Head::Dyn, 0) => Covariant,
            _ => Invariant,
        })
    }

    /// `longer` is a region, a type parameter or a rigid alias. Where an alias can meet the bound
    /// in just one way, that way is required.
    pub fn require(&mut self, requirement: Requirement) {
        let (program, &Requirement { ref longer, shorter, cause }) = (self.program, &requirement);
        let id = match program.head(longer.shape) {
            Head::Erased => return self.subset(longer.regions[0], shorter, cause),
            Head::Alias(Sort::Ty, id, _) => id,
            _ => return self.type_tests.push(requirement),
        };
        let alias = self.origins.term(longer);
        let bounds = self.origins.known().declared_bounds_where(alias, |_, _| true);
        let is_opaque = matches!(program[id].kind, AliasKind::Opaque { .. });
        let parts: Vec<Term> = match bounds.iter().all_equal_value() {
            _ if declared_regions(self.types.cx, alias).contains(&Region::STATIC) => return,
            _ if bounds.is_empty() && (is_opaque || !longer.regions.is_empty()) => {
                let args = captured_args(program, alias);
                args.flat_map(|arg| lazuli::components(program, arg)).collect()
            }
            Ok(only) if !declared_regions(self.types.cx, alias).is_empty() => vec![only.term()],
            _ => return self.type_tests.push(requirement),
        };
        for part in parts {
            let longer = self.origins.lift(part);
            lazuli::with_stack(|| self.require(Requirement { longer, shorter, cause }));
        }
    }
}
