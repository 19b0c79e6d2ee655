//! From a model straight to the IR, with no parser in between.

use lazuli as ir;
use lazuli::{
    AdtId, AliasId, Clause, ClauseRole, Decl, DeclKind, DefId, ImplId, Predicate, Program, Sort,
    TraitId, Ty,
};

use crate::model::*;

/// In which order items get their ids and clauses are listed. No answer may depend on it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Order {
    Written,
    Reversed,
}

/// A model's items, in the IR.
pub(crate) struct Lowered<'m> {
    pub model: &'m Model,
    pub program: Program,
    order: Order,
}

/// A goal in the IR. Its unknowns are parameters, numbered on from its function's.
#[derive(Clone, Copy)]
pub(crate) struct Goal {
    pub function: DefId,
    pub predicate: Predicate,
    pub unknowns: usize,
}

/// The kinds of item, in the order of their ids. Each item has two ids: the second is for its alias.
#[derive(Clone, Copy)]
enum Section {
    Traits,
    Structs,
    Opaques,
    Functions,
    Impls,
    FixedImpls,
    End,
}

impl Crate {
    pub(crate) fn id(self) -> ir::CrateId {
        ir::CrateId::new(self as usize)
    }
}

impl<'m> Lowered<'m> {
    /// The program as the crate `last` sees it.
    pub(crate) fn new(model: &'m Model, last: Crate, order: Order) -> Lowered<'m> {
        let mut this = Lowered { model, program: Program::new(), order };
        this.program.reserve(2 * this.start(Section::End));
        (0..model.traits.len()).for_each(|id| this.define_trait(TraitIx(id)));
        (0..model.structs.len()).for_each(|id| this.define_struct(StructIx(id)));
        (0..model.opaques.len()).for_each(|id| this.define_opaque(OpaqueIx(id)));
        for (index, function) in model.functions.iter().enumerate() {
            let decl = this.decl("", Crate::Local, &function.generics, DeclKind::Scope);
            this.program.define(this.function_id(index), decl);
        }
        for (section, impls) in
            [(Section::FixedImpls, &Impl::fixed()[..]), (Section::Impls, &model.impls)]
        {
            for (index, item) in impls.iter().enumerate().filter(|it| it.1.krate <= last) {
                this.define_impl(this.ids(section, index), item);
            }
        }
        this
    }

    fn start(&self, section: Section) -> usize {
        let Model { traits, structs, impls, opaques, functions } = self.model;
        let sizes = [traits.len(), structs.len(), opaques.len(), functions.len(), impls.len(), 3];
        sizes[..section as usize].iter().sum()
    }

    fn ids(&self, section: Section, index: usize) -> (DefId, AliasId) {
        let position = match self.order {
            Order::Written => self.start(section) + index,
            Order::Reversed => self.start(Section::End) - 1 - self.start(section) - index,
        };
        (DefId::new(2 * position), AliasId(DefId::new(2 * position + 1)))
    }

    pub(crate) fn trait_id(&self, id: TraitIx) -> TraitId {
        TraitId(self.ids(Section::Traits, id.0).0)
    }

    pub(crate) fn assoc_id(&self, id: TraitIx) -> AliasId {
        self.ids(Section::Traits, id.0).1
    }

    pub(crate) fn struct_id(&self, id: StructIx) -> AdtId {
        AdtId(self.ids(Section::Structs, id.0).0)
    }

    pub(crate) fn opaque_id(&self, id: OpaqueIx) -> AliasId {
        self.ids(Section::Opaques, id.0).1
    }

    pub(crate) fn impl_id(&self, index: usize) -> ImplId {
        ImplId(self.ids(Section::Impls, index).0)
    }

    pub(crate) fn function_id(&self, index: usize) -> DefId {
        self.ids(Section::Functions, index).0
    }

    /// The goals of all functions, in order.
    pub(crate) fn goals(&self) -> Vec<Goal> {
        let mut goals = Vec::new();
        for (index, Function { generics, goals: own }) in self.model.functions.iter().enumerate() {
            for goal in own {
                let mut terms = Terms { next_unknown: generics.params.len(), ..self.terms() };
                let predicate = self.program.mk_all(terms.predicates(goal));
                let unknowns = terms.next_unknown - generics.params.len();
                goals.push(Goal { function: self.function_id(index), predicate, unknowns });
            }
        }
        goals
    }

    pub(crate) fn term(&self, term: &Term) -> ir::Term {
        self.terms().term(term)
    }

    fn terms(&self) -> Terms<'_> {
        Terms { items: self, binders: 0, next_unknown: 0 }
    }

    fn clauses(&self, clauses: &[Term], role: ClauseRole) -> Vec<Clause> {
        let mut lowered = Vec::new();
        for clause in clauses {
            lowered.extend(
                self.terms().predicates(clause).map(|it| Clause { role, ..Clause::new(it) }),
            );
        }
        if self.order == Order::Reversed {
            lowered.reverse();
        }
        lowered
    }

    fn sized(&self, ty: ir::Term) -> Clause {
        let predicate = self.program.mk_trait(self.trait_id(TraitIx::SIZED), &[ty]);
        Clause { role: ClauseRole::Implicit, ..Clause::new(predicate) }
    }

    fn add_param(&self, decl: &mut Decl, kind: Kind, index: usize) {
        let lowered = match kind {
            Kind::Lifetime => ir::ParamKind::Region { late_bound: false },
            _ => ir::ParamKind::Ty { maybe_unsized: kind == Kind::MaybeSized, synthetic: false },
        };
        decl.params.push(ir::Param::new("", lowered));
        decl.clauses.extend(
            (kind == Kind::Sized).then(|| self.sized(self.program.mk_param(Sort::Ty, index))),
        );
    }

    fn decl(&self, name: &str, krate: Crate, generics: &Generics, kind: DeclKind) -> Decl {
        let is_trait = matches!(kind, DeclKind::Trait(_));
        let mut decl = Decl { krate: krate.id(), ..Decl::new(name, kind) };
        generics
            .params
            .iter()
            .enumerate()
            .for_each(|(index, &kind)| self.add_param(&mut decl, kind, index));
        let role = if is_trait { ClauseRole::Supertrait } else { ClauseRole::Written };
        decl.clauses.extend(self.clauses(&generics.clauses, role));
        decl
    }

    /// Defines the associated type of a trait or of an impl.
    fn define_member(&self, (parent, id): (DefId, AliasId), of: TraitIx, alias: ir::AliasDecl) {
        let krate = self.program.decl(parent).krate;
        let mut decl = Decl {
            parent: Some(parent),
            krate,
            ..Decl::new(of.assoc_name(), DeclKind::Alias(alias))
        };
        if let Some(kind) = self.model.assoc(of).and_then(|assoc| assoc.param) {
            self.add_param(&mut decl, kind, self.program.param_count(parent));
        }
        self.program.define(id, decl);
    }

    fn define_trait(&self, id: TraitIx) {
        let (Trait { generics, assoc }, ids) =
            (&self.model.traits[id.0], self.ids(Section::Traits, id.0));
        let is_sized = id == TraitIx::SIZED;
        let kind = ir::TraitDecl {
            items: assoc.iter().map(|_| ids.1.0).collect(),
            is_auto: id == TraitIx::SYNC,
            is_fundamental: is_sized,
            is_coinductive: is_sized,
            ..ir::TraitDecl::default()
        };
        let decl = self.decl(id.name(), id.krate(), generics, DeclKind::Trait(kind));
        self.program.define(ids.0, Decl { lang: is_sized.then_some(ir::Lang::Sized), ..decl });
        let Some(assoc) = assoc else { return };
        let own = assoc.param.map(|kind| kind.param(generics.params.len()));
        let itself = self.term(&Con::Assoc(id).of(generics.identity().chain(own)));
        let mut bounds = self.clauses(&assoc.bounds, ClauseRole::Written);
        bounds.extend(assoc.is_sized.then(|| self.sized(itself)));
        let kind = ir::AliasKind::Projection(TraitId(ids.0));
        self.define_member(ids, id, ir::AliasDecl { kind, const_ty: None, bounds, value: None });
    }

    fn define_struct(&self, id: StructIx) {
        let item = &self.model.structs[id.0];
        let field = |ty: &Term| ir::Field {
            name: "".into(),
            span: ir::Span::NONE,
            ty: self.term(ty).as_ty(),
        };
        let fields =
            item.markers().map(|it| field(&it)).chain(item.fields.iter().map(field)).collect();
        let variants = vec![ir::Variant { fields, ..ir::Variant::default() }];
        let adt =
            ir::AdtDecl { variants, is_fundamental: id == StructIx::BOX, ..ir::AdtDecl::default() };
        let decl = self.decl(id.name(), id.krate(), &item.generics, DeclKind::Adt(adt));
        self.program.define(self.struct_id(id), decl);
    }

    fn define_opaque(&self, id: OpaqueIx) {
        let Opaque { generics, bounds, hidden } = &self.model.opaques[id.0];
        let mut bounds = self.clauses(bounds, ClauseRole::Written);
        bounds.push(self.sized(self.term(&Con::Opaque(id).of(generics.identity()))));
        let kind = ir::AliasKind::Opaque { uncaptured: Vec::new() };
        let alias = ir::AliasDecl { kind, const_ty: None, bounds, value: Some(self.term(hidden)) };
        let decl = self.decl(id.name(), Crate::Local, generics, DeclKind::Alias(alias));
        self.program.define(self.opaque_id(id), decl);
    }

    fn define_impl(&mut self, ids: (DefId, AliasId), item: &Impl) {
        let header = self.terms().list(&item.header);
        let trait_ref = self.program.mk_trait_ref(self.trait_id(item.of), &header);
        let member = ir::ImplItem {
            def: ids.1.0,
            trait_item: Some(self.assoc_id(item.of).0),
            is_default: false,
        };
        let items = item.value.iter().map(|_| member).collect();
        let kind = ir::ImplDecl { items, ..ir::ImplDecl::new(header[0].as_ty(), Some(trait_ref)) };
        self.program.define(ids.0, self.decl("", item.krate, &item.generics, DeclKind::Impl(kind)));
        if let Some(value) = &item.value {
            let (kind, value) = (ir::AliasKind::Free, Some(self.term(value)));
            self.define_member(
                ids,
                item.of,
                ir::AliasDecl { kind, const_ty: None, bounds: Vec::new(), value },
            );
        }
        self.program.add_impl(ImplId(ids.0));
    }
}

struct Terms<'a> {
    items: &'a Lowered<'a>,
    binders: usize,
    next_unknown: usize,
}

impl Terms<'_> {
    /// Stands for the lifetime of the binder that has `level` others around it.
    fn stand_in(&self, level: usize) -> ir::Term {
        self.items.program.mk_placeholder(
            Sort::Region,
            ir::Universe::ROOT,
            ir::BoundVar::new(level),
        )
    }

    fn list(&mut self, terms: &[Term]) -> ir::Terms {
        terms.iter().map(|term| self.term(term)).collect()
    }

    fn under_binder(&mut self, terms: &[Term]) -> (ir::Term, ir::Terms) {
        self.binders += 1;
        let terms = self.list(terms);
        self.binders -= 1;
        (self.stand_in(self.binders), terms)
    }

    fn term(&mut self, Term { con, args }: &Term) -> ir::Term {
        let (items, program) = (self.items, &self.items.program);
        let ty = match *con {
            Con::U8 => Ty::U8,
            Con::U16 => Ty::scalar(ir::Scalar::U16),
            Con::Str => Ty::STR,
            Con::Tuple => program.mk(ir::Head::Tuple, &self.list(args)).as_ty(),
            Con::Ref => {
                program.mk_ref(self.term(&args[0]).as_region(), Ty::U8, ir::Mutability::Not)
            }
            Con::FnPtr => {
                let ((var, input), output) = (self.under_binder(&args[..1]), self.term(&args[1]));
                program.mk_fn_ptr(
                    &[var],
                    ir::FnHeader::default(),
                    &[input[0].as_ty()],
                    output.as_ty(),
                )
            }
            Con::Struct(id) => program.mk_adt(items.struct_id(id), &self.list(args)),
            Con::Dyn(id) => {
                let args: ir::Terms =
                    [Ty::DYN_SELF.term()].into_iter().chain(self.list(args)).collect();
                program.mk_dyn(items.bound(id, &args), ir::Region::STATIC)
            }
            Con::Assoc(id) => program.mk_alias(items.assoc_id(id), &self.list(args)),
            Con::Opaque(id) => program.mk_alias(items.opaque_id(id), &self.list(args)),
            Con::Param(index) => program.mk_ty_param(index),
            Con::Unknown => {
                self.next_unknown += 1;
                program.mk_ty_param(self.next_unknown - 1)
            }
            Con::Lifetime(index) => return program.mk_param(Sort::Region, index),
            Con::Bound(out) if out < self.binders => return self.stand_in(self.binders - 1 - out),
            Con::Bound(_) | Con::Static => return ir::Region::STATIC.term(),
            _ => unreachable!("a clause is never an argument"),
        };
        ty.term()
    }

    fn predicates(&mut self, Term { con, args }: &Term) -> impl Iterator<Item = Predicate> + use<> {
        let program = &self.items.program;
        let mut plain = |head| [Some(program.mk(head, &self.list(args)).as_predicate()), None];
        let predicates = match *con {
            Con::Outlives => plain(ir::Head::Outlives),
            Con::Equal => plain(ir::Head::Equate),
            Con::Subtype => plain(ir::Head::Subtype),
            Con::Implements(id) | Con::Binds(id) => {
                let (var, args) = self.under_binder(args);
                let mut parts =
                    self.items.bound(id, &args).map(|it| program.mk_for_all(&[var], it));
                [parts.next(), parts.next()]
            }
            _ => unreachable!("a type is never a clause"),
        };
        predicates.into_iter().flatten()
    }
}

impl Lowered<'_> {
    /// The trait predicate, and the projection predicate if `args` go on past the trait's.
    fn bound(&self, id: TraitIx, args: &[ir::Term]) -> impl Iterator<Item = Predicate> + use<> {
        let (program, arity) = (&self.program, self.model.arity(id));
        let binding = args.split_last().filter(|_| args.len() > arity).map(|(&value, args)| {
            program.mk_projection(program.mk_alias(self.assoc_id(id), args), value)
        });
        [program.mk_trait(self.trait_id(id), &args[..arity])].into_iter().chain(binding)
    }
}
