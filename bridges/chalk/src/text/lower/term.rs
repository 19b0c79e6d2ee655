//! Types, bounds and where-clauses.

use lazuli::*;
use lazuli_hir::Diagnostic;

use crate::text::names::{Kind, Named, Names};
use crate::text::tree::{self, Path, Requirement, Signature, TermKind, Variable, Word};
use crate::{Var, dialect};

pub type Lowered<T> = Result<T, Box<Diagnostic>>;

pub fn fail<T>(span: Span, code: &'static str, message: String) -> Lowered<T> {
    Err(Box::new(Diagnostic::error(span, message).code(code)))
}

/// Lowers the terms of one item or goal.
#[derive(Clone)]
pub struct Lowerer<'p, 't> {
    pub(super) program: &'p Program,
    pub(super) names: &'p Names,
    /// The variables that can be named, innermost last.
    pub(super) scope: Vec<(&'t str, Term)>,
    /// A parameter for each variable declared so far, in scope or not.
    pub params: Vec<Param>,
}

impl<'p, 't> Lowerer<'p, 't> {
    pub fn new(program: &'p Program, names: &'p Names) -> Self {
        Lowerer { program, names, scope: Vec::new(), params: Vec::new() }
    }

    /// Brings variables into scope, as the next generic parameters.
    pub(super) fn declare(&mut self, variables: &[Variable<'t>]) -> Lowered<Vec<Var>> {
        let declare = |&Variable { name, kind }: &Variable<'t>| {
            if self.variable(name).is_some() {
                return fail(
                    name.span,
                    "E0403",
                    format!("the name `{}` is already used for a parameter", name.text),
                );
            }
            let var = Var { index: ParamIndex::new(self.params.len()), kind };
            self.params.push(Param { span: name.span, ..dialect::param(name.text, kind.sort()) });
            self.scope.push((name.text, var.term(self.program)));
            Ok(var)
        };
        variables.iter().map(declare).collect()
    }

    /// Lowers something under a binder, and gives the stand-ins for its variables too.
    pub(super) fn under<T>(
        &mut self,
        variables: &[Variable<'t>],
        inner: impl FnOnce(&mut Self) -> Lowered<T>,
    ) -> Lowered<(Terms, T)> {
        let (outer, count) = (self.scope.len(), self.params.len());
        let vars = self.declare(variables)?.iter().map(|var| var.term(self.program)).collect();
        let lowered = inner(self)?;
        self.scope.truncate(outer);
        self.params.truncate(count);
        Ok((vars, lowered))
    }

    /// `forall<variables>` around each of some predicates.
    pub(super) fn for_all(
        &mut self,
        variables: &[Variable<'t>],
        inner: impl FnOnce(&mut Self) -> Lowered<Vec<Predicate>>,
    ) -> Lowered<Vec<Predicate>> {
        let (vars, predicates) = self.under(variables, inner)?;
        Ok(predicates.into_iter().map(|it| self.program.mk_for_all(&vars, it)).collect())
    }

    fn variable(&self, name: Word<'_>) -> Option<Term> {
        self.scope.iter().rev().find(|(text, _)| *text == name.text).map(|&(_, term)| term)
    }

    /// A type.
    pub fn ty(&mut self, term: &tree::Term<'t>) -> Lowered<Ty> {
        self.sorted(term, Sort::Ty).map(Term::as_ty)
    }

    pub(super) fn types(&mut self, terms: &[tree::Term<'t>]) -> Lowered<Vec<Ty>> {
        terms.iter().map(|term| self.ty(term)).collect()
    }

    /// A return type, which may be left out.
    pub(super) fn output(&mut self, term: Option<&tree::Term<'t>>) -> Lowered<Ty> {
        term.map_or(Ok(Ty::UNIT), |term| self.ty(term))
    }

    fn region(&mut self, term: &tree::Term<'t>) -> Lowered<Region> {
        self.sorted(term, Sort::Region).map(Term::as_region)
    }

    pub(super) fn sorted(&mut self, term: &tree::Term<'t>, expected: Sort) -> Lowered<Term> {
        let lowered = self.term(term)?;
        let noun = |sort| match sort {
            Sort::Ty => "a type",
            Sort::Region => "a lifetime",
            Sort::Const => "a const",
        };
        match self.program.head(lowered).sort() {
            found if found == expected => Ok(lowered),
            found => fail(
                term.span,
                "E0747",
                format!("expected {}, found {}", noun(expected), noun(found)),
            ),
        }
    }

    pub(super) fn term(&mut self, term: &tree::Term<'t>) -> Lowered<Term> {
        let program = self.program;
        with_stack(|| {
            Ok(match &*term.kind {
                TermKind::Path(path) => self.named(path)?,
                TermKind::Lifetime(name) => self.lifetime(*name)?,
                TermKind::Number(value) => program.mk_usize(*value).term(),
                TermKind::Never => Ty::NEVER.term(),
                TermKind::Tuple(fields) => program.mk_tuple(self.types(fields)?).term(),
                TermKind::Slice(element) => program.mk_slice(self.ty(element)?).term(),
                TermKind::Array(element, len) => program
                    .mk_array(self.ty(element)?, self.sorted(len, Sort::Const)?.as_const())
                    .term(),
                TermKind::Ref(region, access, ty) => {
                    program.mk_ref(self.region(region)?, self.ty(ty)?, *access).term()
                }
                TermKind::RawPtr(access, ty) => program.mk_raw_ptr(self.ty(ty)?, *access).term(),
                TermKind::FnPtr(vars, signature) => {
                    let (vars, sig) = self.under(vars, |inner| inner.signature(signature))?;
                    program.mk_fn_ptr(&vars, sig.header, &sig.inputs, sig.output).term()
                }
                TermKind::Dyn(bounds, region) => self.object(bounds, region)?.term(),
                TermKind::Projection(ty, of, item) => {
                    let self_ty = self.ty(ty)?;
                    let (named, trait_ref) = self.trait_ref(self_ty, unbound(of)?)?;
                    self.projection(named, trait_ref, item)?.term()
                }
            })
        })
    }

    fn lifetime(&self, name: Word<'_>) -> Lowered<Term> {
        match (name.text, self.variable(name)) {
            (_, Some(term)) => Ok(term),
            ("'static", _) => Ok(Region::STATIC.term()),
            ("'erased", _) => Ok(Region::ERASED.term()),
            (text, _) => {
                fail(name.span, "E0261", format!("use of undeclared lifetime name `{text}`"))
            }
        }
    }

    fn named(&mut self, path: &Path<'t>) -> Lowered<Term> {
        let (program, Word { text, span }) = (self.program, unbound(path)?.name);
        let primitive =
            Scalar::from_name(text).map(Ty::scalar).or((text == "str").then_some(Ty::STR));
        if let Some(term) = self.variable(path.name).or(primitive.map(Ty::term)) {
            return self.args(&[], path, &[]).map(|_| term);
        }
        let Some(named) = self.names.get(text) else {
            return fail(span, "E0425", format!("cannot find type `{text}`"));
        };
        let head = match named.kind {
            Kind::Adt => Head::Adt(AdtId(named.id)),
            Kind::Fn => Head::FnDef(FnId(named.id)),
            Kind::Alias => Head::Alias(Sort::Ty, AliasId(named.id), Rigidity::Untried),
            Kind::Trait { .. } => {
                return fail(span, "E0782", format!("expected a type, found trait `{text}`"));
            }
        };
        Ok(program.mk(head, &self.args(&[], path, &named.sorts)?))
    }

    /// `inherited`, and then the arguments that are written in `path`.
    fn args(&mut self, inherited: &[Term], path: &Path<'t>, sorts: &[Sort]) -> Lowered<Terms> {
        let (Word { text, span }, expected, found) = (path.name, sorts.len(), path.args.len());
        if expected != found {
            return fail(
                span,
                "E0107",
                format!(
                    "wrong number of generic arguments for `{text}`: expected {expected}, found {found}"
                ),
            );
        }
        let own = path.args.iter().zip(sorts).map(|(arg, &sort)| self.sorted(arg, sort));
        inherited.iter().copied().map(Ok).chain(own).collect()
    }

    pub(super) fn signature(&mut self, signature: &Signature<'t>) -> Lowered<FnSig> {
        let abi = signature.abi.map_or(Ok(Abi::RUST), |Word { text, span }| {
            Abi::from_name(text)
                .map_or_else(|| fail(span, "E0703", format!("invalid ABI: `{text}`")), Ok)
        })?;
        if let Some(late) =
            signature.inputs.iter().skip_while(|input| input.is_some()).flatten().next()
        {
            return Err(Box::new(Diagnostic::error(late.span, "`...` must be the last parameter")));
        }
        let is_variadic = signature.inputs.iter().any(Option::is_none);
        Ok(FnSig {
            header: FnHeader { is_unsafe: signature.is_unsafe, abi, is_variadic },
            inputs: signature
                .inputs
                .iter()
                .flatten()
                .map(|input| self.ty(input))
                .collect::<Lowered<_>>()?,
            output: self.output(signature.output.as_ref())?,
        })
    }

    fn object(&mut self, bounds: &[tree::Bound<'t>], region: &tree::Term<'t>) -> Lowered<Ty> {
        let predicates = self.bounds(Ty::DYN_SELF, bounds)?.iter().map(|it| it.predicate).collect();
        let (names, region) = (self.names, self.region(region)?);
        let is_auto = |id: TraitId| {
            let mut listed =
                bounds.iter().filter_map(|bound| names.get_trait(bound.path.name.text));
            listed.any(|named| named.id == id.0 && named.kind == Kind::Trait { is_auto: true })
        };
        Ok(dialect::object(self.program, predicates, region, is_auto))
    }

    pub(super) fn trait_named(&self, Word { text, span }: Word<'_>) -> Lowered<&'p Named> {
        match self.names.get_trait(text) {
            Some(named @ Named { kind: Kind::Trait { .. }, .. }) => Ok(named),
            Some(_) => fail(span, "E0404", format!("expected a trait, found `{text}`")),
            None => fail(span, "E0405", format!("cannot find trait `{text}`")),
        }
    }

    pub(super) fn trait_ref(
        &mut self,
        self_ty: Ty,
        path: &Path<'t>,
    ) -> Lowered<(&'p Named, TraitRef)> {
        let named = self.trait_named(path.name)?;
        let args = self.args(&[self_ty.term()], path, &named.sorts)?;
        Ok((named, self.program.mk_trait_ref(TraitId(named.id), &args)))
    }

    fn projection(&mut self, of: &Named, trait_ref: TraitRef, item: &Path<'t>) -> Lowered<Ty> {
        let (program, member) = (self.program, member(of, unbound(item)?.name)?);
        Ok(program.mk_alias(
            AliasId(member.id),
            &self.args(program.args(trait_ref), item, &member.sorts)?,
        ))
    }

    /// `self_ty: Trait<Item = T>` is the trait predicate, and one for each binding.
    fn bound(&mut self, self_ty: Ty, path: &Path<'t>) -> Lowered<Vec<Predicate>> {
        let (program, (named, trait_ref)) = (self.program, self.trait_ref(self_ty, path)?);
        let bindings = (path.bindings.iter()).map(|(item, value)| {
            Ok(program.mk_projection(self.projection(named, trait_ref, item)?, self.ty(value)?))
        });
        [Ok(trait_ref.into())].into_iter().chain(bindings).collect()
    }

    pub(super) fn bounds(
        &mut self,
        self_ty: Ty,
        bounds: &[tree::Bound<'t>],
    ) -> Lowered<Vec<Clause>> {
        let mut clauses = Vec::new();
        for tree::Bound { vars, path } in bounds {
            clauses.extend(written(
                self.for_all(vars, |inner| inner.bound(self_ty, path))?,
                path.name.span,
            ));
        }
        Ok(clauses)
    }

    pub(super) fn requirement(
        &mut self,
        Requirement { subject, bound }: &Requirement<'t>,
    ) -> Lowered<Vec<Predicate>> {
        if let TermKind::Path(path) = &*bound.kind {
            let self_ty = self.ty(subject)?;
            return self.bound(self_ty, path);
        }
        let sort =
            if matches!(*subject.kind, TermKind::Lifetime(_)) { Sort::Region } else { Sort::Ty };
        Ok(vec![self.program.mk_outlives(self.sorted(subject, sort)?, self.region(bound)?)])
    }

    pub(super) fn where_clauses(
        &mut self,
        written_clauses: &[tree::WhereClause<'t>],
    ) -> Lowered<Vec<Clause>> {
        let mut clauses = Vec::new();
        for tree::WhereClause { vars, requirement } in written_clauses {
            let span = requirement.subject.span.to(requirement.bound.span);
            clauses
                .extend(written(self.for_all(vars, |inner| inner.requirement(requirement))?, span));
        }
        Ok(clauses)
    }
}

fn written(predicates: Vec<Predicate>, span: Span) -> impl Iterator<Item = Clause> {
    predicates.into_iter().map(move |predicate| Clause { span, ..Clause::new(predicate) })
}

/// An associated type of a trait.
pub fn member<'n>(of: &'n Named, Word { text, span }: Word<'_>) -> Lowered<&'n Named> {
    of.members.get(text).map_or_else(
        || fail(span, "E0576", format!("the trait has no associated type `{text}`")),
        Ok,
    )
}

/// A path in a place that allows no bindings.
pub fn unbound<'a, 't>(path: &'a Path<'t>) -> Lowered<&'a Path<'t>> {
    match path.bindings.first() {
        Some((item, _)) => {
            fail(item.name.span, "E0229", "an associated type may not be bound here".into())
        }
        None => Ok(path),
    }
}
