//! Declaring a program by hand, with named parameters.

use std::cell::RefCell;
use std::collections::BTreeMap;

use crate::decl::*;
use crate::flags::Flags;
use crate::head::{FnHeader, Head, Rigidity, Sort};
use crate::ids::*;
use crate::program::Program;
use crate::span::Span;
use crate::term::*;
use crate::validate::{ADT, ALIAS, BuildError, IMPL, Outline, TRAIT};

/// Generic arguments or parameters: `()`, one term, an array or slice, or a tuple of any of those.
pub trait Args {
    /// The terms, in order.
    fn into_terms(self) -> Terms;
}

impl Args for () {
    fn into_terms(self) -> Terms {
        Terms::new()
    }
}

impl<T: Interned> Args for T {
    fn into_terms(self) -> Terms {
        Terms::from([self.term()])
    }
}

impl<T: Interned> Args for &[T] {
    fn into_terms(self) -> Terms {
        self.iter().map(|term| term.term()).collect()
    }
}

impl<T: Interned, const N: usize> Args for [T; N] {
    fn into_terms(self) -> Terms {
        self[..].into_terms()
    }
}

impl<A: Args, B: Args> Args for (A, B) {
    fn into_terms(self) -> Terms {
        self.0.into_terms().into_iter().chain(self.1.into_terms()).collect()
    }
}

/// Declares traits, types and impls.
///
/// A parameter from [`Builder::param`] is a stand-in that any number of declarations can list as
/// their own. A misuse does not panic: the first one is the error of [`Builder::finish`].
/// If a trait has the role [`Lang::Sized`], parameters and associated types get that bound as in Rust.
#[derive(Default)]
pub struct Builder {
    program: Program,
    state: RefCell<State>,
}

#[derive(Default)]
struct State {
    /// The stand-in for the `n`th is a placeholder of universe `n + 1`. `Self` has the root.
    params: Vec<Param>,
    drafts: BTreeMap<DefId, Draft>,
    krate: Option<CrateId>,
    error: Option<BuildError>,
}

struct Draft {
    decl: Decl,
    /// The stand-ins for its parameters, its parents' first.
    vars: Terms,
}

impl Builder {
    /// Starts an empty program.
    pub fn new() -> Builder {
        Builder::default()
    }

    /// Adds to a program.
    pub fn extending(program: Program) -> Builder {
        Builder { program, state: RefCell::default() }
    }

    /// The program so far, for its `mk_` functions: tuples, references, `for<..>` and so on.
    pub fn program(&self) -> &Program {
        &self.program
    }

    /// The first misuse so far.
    pub fn error(&self) -> Option<BuildError> {
        self.state.borrow().error.clone()
    }

    /// Puts the declarations that follow in another crate than crate 0.
    pub fn set_crate(&self, krate: CrateId) {
        self.state.borrow_mut().krate = Some(krate);
    }

    /// A type parameter.
    pub fn param(&self, name: &str) -> Ty {
        self.stand_in(Param::new(name, ParamKind::Ty { maybe_unsized: false, synthetic: false }))
            .as_ty()
    }

    /// A `?Sized` type parameter. The lazy strategy normalizes its argument only on demand.
    pub fn unsized_param(&self, name: &str) -> Ty {
        self.stand_in(Param::new(name, UNSIZED)).as_ty()
    }

    /// A lifetime parameter, or a variable for [`Program::mk_for_all`].
    pub fn lifetime(&self, name: &str) -> Region {
        self.stand_in(Param::new(name, ParamKind::Region { late_bound: false })).as_region()
    }

    /// A const parameter.
    pub fn const_param(&self, name: &str, ty: Ty) -> Const {
        self.stand_in(Param::new(name, ParamKind::Const(ty))).as_const()
    }

    /// `Self`, inside a trait.
    pub fn self_ty(&self) -> Ty {
        self.program.mk_placeholder(Sort::Ty, Universe::ROOT, BoundVar::new(0)).as_ty()
    }

    /// A struct, an enum or an alias with its arguments. An associated type's start with the self type.
    pub fn ty(&self, id: impl Into<DefId>, args: impl Args) -> Ty {
        let id = id.into();
        let is_alias = self.outline(id).is_ok_and(|outline| outline.kind == ALIAS);
        let head = if is_alias {
            Head::Alias(Sort::Ty, AliasId(id), Rigidity::Untried)
        } else {
            Head::Adt(AdtId(id))
        };
        self.apply(head, if is_alias { ALIAS } else { ADT }, args).map_or(Ty::ERROR, Term::as_ty)
    }

    /// `Self: Trait<rest>`, where `args` are the self type and then the rest.
    pub fn implements(&self, id: TraitId, args: impl Args) -> Predicate {
        self.apply(Head::Trait(id), TRAIT, args)
            .map_or_else(|| self.program.mk_all([]), Term::as_predicate)
    }

    /// `trait Name<params> {}`
    pub fn new_trait(&self, name: &str, params: impl Args) -> TraitId {
        TraitId(self.declare(
            name,
            None,
            (self.self_ty(), params),
            DeclKind::Trait(TraitDecl::default()),
        ))
    }

    /// `type Name<params>;` in a trait.
    pub fn new_assoc_type(&self, owner: TraitId, name: &str, params: impl Args) -> AliasId {
        let id = self.declare(name, Some(owner.0), params, alias(AliasKind::Projection(owner)));
        self.change(owner.0, TRAIT, |decl| {
            if let DeclKind::Trait(decl) = &mut decl.kind {
                decl.items.push(id);
            }
        });
        AliasId(id)
    }

    /// `struct Name<params> {}`
    pub fn new_struct(&self, name: &str, params: impl Args) -> AdtId {
        let variants = vec![Variant { name: name.into(), ..Variant::default() }];
        AdtId(self.declare(
            name,
            None,
            params,
            DeclKind::Adt(AdtDecl { variants, ..AdtDecl::default() }),
        ))
    }

    /// `impl<params> Trait for Type {}`, where `header` is from [`Builder::implements`].
    pub fn new_impl(&self, params: impl Args, header: Predicate) -> ImplId {
        let id = self.declare("", None, params, DeclKind::Impl(ImplDecl::new(Ty::ERROR, None)));
        match self.close(id, header).filter(|&it| matches!(self.program.head(it), Head::Trait(_))) {
            Some(header) => self.edit(id, |decl| {
                let self_ty = self.program.args(header)[0].as_ty();
                decl.kind =
                    DeclKind::Impl(ImplDecl::new(self_ty, Some(header.term().as_trait_ref())));
            }),
            None => self.fail(BuildError::NotAPredicate),
        }
        ImplId(id)
    }

    /// `fn name<params>(inputs) -> output`
    pub fn new_fn(&self, name: &str, params: impl Args, inputs: &[Ty], output: Ty) -> FnId {
        let id = self.declare(name, None, params, DeclKind::Scope);
        let close = |&ty: &Ty| self.close(id, ty).unwrap_or(Ty::ERROR);
        let (inputs, output, header) =
            (inputs.iter().map(close).collect(), close(&output), FnHeader::default());
        let function =
            FnDecl { header, inputs, output, has_self: false, has_body: true, is_async: false };
        self.edit(id, |decl| decl.kind = DeclKind::Fn(function));
        FnId(id)
    }

    /// `type Name<params> = impl Sized;`. Without a hidden type, the solver asks its host for it.
    pub fn new_opaque(&self, name: &str, params: impl Args, hidden: Option<Ty>) -> AliasId {
        let id =
            self.declare(name, None, params, alias(AliasKind::Opaque { uncaptured: Vec::new() }));
        self.set_alias_value(id, hidden.map(Ty::term));
        AliasId(id)
    }

    /// `type Item<params> = value;` in an impl.
    pub fn add_value(&self, owner: ImplId, item: AliasId, params: impl Args, value: Ty) {
        let Some(outline) = self.report(self.outline(item.0).and_then(|it| it.expect(ALIAS)))
        else {
            return;
        };
        let (params, header) = (params.into_terms(), self.header_of(owner));
        let args = [header.map_or(&[][..], |header| self.program.args(header)), &params].concat();
        let trait_id = header.map(|header| self.program.trait_of(header).0);
        if trait_id != self.parent_of(item.0) {
            self.fail(BuildError::WrongKind {
                name: outline.name.clone(),
                expected: "an item of the impl's trait",
            });
        }
        let def = self.declare(&outline.name, Some(owner.0), &params[..], alias(AliasKind::Free));
        if self.error().is_none() {
            self.report(outline.check_args(&self.program, &args));
        }
        self.set_alias_value(def, Some(value.term()));
        self.change(owner.0, IMPL, |decl| {
            if let DeclKind::Impl(decl) = &mut decl.kind {
                decl.items.push(ImplItem { def, trait_item: Some(item.0), is_default: false });
            }
        });
    }

    /// A field of a struct. Auto traits and `Sized` look at these.
    pub fn add_field(&self, owner: AdtId, name: &str, ty: Ty) {
        let Some(ty) = self.close(owner.0, ty) else { return };
        self.change(owner.0, ADT, |decl| {
            if let DeclKind::Adt(AdtDecl { variants, .. }) = &mut decl.kind {
                variants.last_mut().into_iter().for_each(|it| {
                    it.fields.push(Field { name: name.into(), span: Span::NONE, ty })
                });
            }
        });
    }

    /// `where clause`. A trait's clause about `Self` itself is a supertrait.
    pub fn add_clause(&self, owner: impl Into<DefId>, clause: Predicate) {
        let (owner, program) = (owner.into(), &self.program);
        let Some(predicate) = self.close_clause(owner, clause) else { return };
        self.edit(owner, |decl| {
            let is_implied = matches!(decl.kind, DeclKind::Trait(_))
                && program.self_ty(predicate) == Some(program.mk_ty_param(0));
            let role = if is_implied { ClauseRole::Supertrait } else { ClauseRole::Written };
            decl.clauses.push(Clause { role, ..Clause::new(predicate) });
        });
    }

    /// A bound of an associated or opaque type, as a predicate about that type.
    pub fn add_bound(&self, owner: AliasId, bound: Predicate) {
        let Some(predicate) = self.close_clause(owner.0, bound) else { return };
        self.change(owner.0, ALIAS, |decl| {
            if let DeclKind::Alias(alias) = &mut decl.kind {
                alias.bounds.push(Clause::new(predicate));
            }
        });
    }

    /// Changes anything else about a declaration: its span, its role, `auto`, its polarity.
    /// `change` must not use the builder.
    pub fn edit(&self, id: impl Into<DefId>, change: impl FnOnce(&mut Decl)) {
        let id = id.into();
        let found =
            self.state.borrow_mut().drafts.get_mut(&id).map(|draft| change(&mut draft.decl));
        self.report(found.ok_or(BuildError::Undeclared(id)));
    }

    /// The program, or the first misuse.
    pub fn finish(self) -> Result<Program, BuildError> {
        let (mut program, state) = (self.program, self.state.into_inner());
        state.error.map_or(Ok(()), Err)?;
        let declared_sized =
            state.drafts.iter().find(|(_, draft)| draft.decl.lang == Some(Lang::Sized));
        let sized = declared_sized.map(|(&id, _)| TraitId(id)).or(program.lang_trait(Lang::Sized));
        for (id, mut draft) in state.drafts {
            draft.add_implicit_clauses(&program, id, sized);
            if let DeclKind::Impl(_) = program.define(id, draft.decl).kind {
                program.add_impl(ImplId(id));
            }
        }
        Ok(program)
    }

    fn fail(&self, error: BuildError) {
        self.state.borrow_mut().error.get_or_insert(error);
    }

    fn report<T>(&self, result: Result<T, BuildError>) -> Option<T> {
        result.map_err(|error| self.fail(error)).ok()
    }

    fn stand_in(&self, param: Param) -> Term {
        let (sort, params) = (param.kind.sort(), &mut self.state.borrow_mut().params);
        params.push(param);
        self.program.mk_placeholder(sort, Universe::new(params.len()), BoundVar::new(0))
    }

    fn param_of(&self, stand_in: Term) -> Option<Param> {
        let head =
            (stand_in.index() < self.program.term_count()).then(|| self.program.head(stand_in))?;
        let Head::Placeholder(_, universe, _) = head else { return None };
        match universe.index().checked_sub(1) {
            Some(index) => self.state.borrow().params.get(index).cloned(),
            None => Some(Param::new("Self", UNSIZED)),
        }
    }

    fn outline(&self, id: DefId) -> Result<Outline, BuildError> {
        match self.state.borrow().drafts.get(&id) {
            Some(Draft { decl, vars }) => Ok(Outline::new(
                decl,
                vars.iter().map(|&var| self.program.head(var).sort()).collect(),
            )),
            None => self.program.outline(id),
        }
    }

    fn parent_of(&self, id: DefId) -> Option<DefId> {
        let state = self.state.borrow();
        state.drafts.get(&id).map(|draft| &draft.decl).or(self.program.try_decl(id))?.parent
    }

    fn header_of(&self, id: ImplId) -> Option<TraitRef> {
        match &self.state.borrow().drafts.get(&id.0)?.decl.kind {
            DeclKind::Impl(decl) => decl.trait_ref,
            _ => None,
        }
    }

    fn apply(&self, head: Head, kind: &'static str, args: impl Args) -> Option<Term> {
        let args = args.into_terms();
        let foreign = args.iter().find(|arg| arg.index() >= self.program.term_count());
        self.report(foreign.map_or(Ok(()), |&arg| Err(BuildError::ForeignTerm(arg))))?;
        self.report(
            self.outline(head.def()?)
                .and_then(|it| it.expect(kind)?.check_args(&self.program, &args)),
        )?;
        Some(self.program.mk(head, &args))
    }

    fn declare(
        &self,
        name: &str,
        parent: Option<DefId>,
        params: impl Args,
        kind: DeclKind,
    ) -> DefId {
        let inherited =
            parent.and_then(|parent| Some(self.state.borrow().drafts.get(&parent)?.vars.clone()));
        let (mut vars, mut decl) =
            (inherited.unwrap_or_default(), Decl { parent, ..Decl::new(name, kind) });
        for var in params.into_terms() {
            let param = self.report(
                self.param_of(var).filter(|_| !vars.contains(&var)).ok_or(BuildError::NotAParam),
            );
            vars.extend(param.is_some().then_some(var));
            decl.params.extend(param);
        }
        let (id, state) = (self.program.reserve(1), &mut *self.state.borrow_mut());
        decl.krate = state.krate.unwrap_or(decl.krate);
        state.drafts.insert(id, Draft { decl, vars });
        id
    }

    fn change(&self, id: DefId, kind: &'static str, change: impl FnOnce(&mut Decl)) {
        if self.report(self.outline(id).and_then(|outline| outline.expect(kind))).is_some() {
            self.edit(id, change);
        }
    }

    fn set_alias_value(&self, id: DefId, value: Option<Term>) {
        let value = value.and_then(|value| self.close(id, value));
        self.edit(id, |decl| {
            if let DeclKind::Alias(alias) = &mut decl.kind {
                alias.value = value;
            }
        });
    }

    fn close_clause(&self, owner: DefId, clause: Predicate) -> Option<Predicate> {
        let clause = self.close(owner, clause)?;
        self.report(
            self.program
                .head(clause)
                .is_predicate()
                .then_some(clause)
                .ok_or(BuildError::NotAPredicate),
        )
    }

    /// Checks a term of a declaration, and turns its stand-ins into that declaration's parameters.
    fn close<T: Interned>(&self, owner: DefId, term: T) -> Option<T> {
        self.report(self.program.validate_with(term.term(), |id| self.outline(id)))?;
        let vars = self.state.borrow().drafts.get(&owner).map(|draft| draft.vars.clone());
        let vars = self.report(vars.ok_or(BuildError::Undeclared(owner)))?;
        Some(self.program.replace(term, Flags::PLACEHOLDER, |term, head| {
            let param = self.param_of(term)?;
            let index = vars
                .iter()
                .position(|&var| var == term)
                .ok_or(BuildError::ParamNotInScope(param.name));
            Some(self.report(index).map_or(term, |index| self.program.mk_param(head.sort(), index)))
        }))
    }
}

const UNSIZED: ParamKind = ParamKind::Ty { maybe_unsized: true, synthetic: false };

fn alias(kind: AliasKind) -> DeclKind {
    DeclKind::Alias(AliasDecl { kind, const_ty: None, bounds: Vec::new(), value: None })
}

impl Draft {
    fn add_implicit_clauses(&mut self, program: &Program, id: DefId, sized: Option<TraitId>) {
        let params: Terms = self
            .vars
            .iter()
            .enumerate()
            .map(|(index, &var)| program.mk_param(program.head(var).sort(), index))
            .collect();
        let implicit = |predicate| Clause { role: ClauseRole::Implicit, ..Clause::new(predicate) };
        let is_sized = |ty| sized.map(|sized| implicit(program.mk_trait(sized, &[ty])));
        for (param, &term) in self.decl.params.iter().rev().zip(params.iter().rev()).rev() {
            self.decl.clauses.extend(match param.kind {
                ParamKind::Ty { maybe_unsized: false, .. } => is_sized(term),
                ParamKind::Const(ty) => {
                    Some(implicit(program.mk_const_has_type(term.as_const(), ty)))
                }
                _ => None,
            });
        }
        if let DeclKind::Alias(alias) = &mut self.decl.kind
            && alias.kind != AliasKind::Free
        {
            alias.bounds.extend(is_sized(program.mk_alias(AliasId(id), &params).term()));
        }
    }
}
