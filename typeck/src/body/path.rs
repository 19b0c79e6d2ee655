//! Paths: which item they name, with which arguments.

use lazuli::{
    AdtId, AdtKind, AliasId, ConstKind, DeclKind, DefId, Flags, FnId, Head, ParamKind, Scalar,
    Shape, Sort, Span, Term, Terms, Ty, TyKind, Variant,
};
use lazuli_hir::Diagnostic;
use lazuli_hir::body::{Path, Segment};

use super::expr::{Checked, FAILED};
use super::inference::Inference;
use crate::typed::{AdtExpr, ExprId, ExprKind, VariantIndex, WrittenArgs, WrittenTy};

/// A variant, struct or union, with its type.
#[derive(Clone, Copy)]
pub(super) struct VariantUse<'p> {
    pub adt: AdtId,
    pub args: &'p [Term],
    pub ty: Ty,
    pub index: VariantIndex,
    pub variant: &'p Variant,
    /// The type as it is written, if the borrow checker needs it.
    pub written: Option<Ty>,
}

/// What a path names.
pub(super) enum Resolution<'p> {
    Variant(VariantUse<'p>),
    /// A function, const or static.
    Item(DefId, Terms, Option<Box<WrittenArgs>>),
    /// A type that is no struct or union.
    OtherType(Ty),
    Failed,
}

impl<'a> Inference<'a> {
    /// `user` is the expression in which to look for the argument that an unmet bound is about.
    pub fn check_path(&mut self, path: &Path, span: Span, user: ExprId) -> Checked {
        if let &Path::ConstParam(value) = path {
            return (ExprKind::ConstParam(value), self.const_param_ty(value));
        }
        match self.resolve_path(path, span) {
            Resolution::Item(def, args, written) => {
                self.use_item(def, &args, written, span, Some(user))
            }
            Resolution::Variant(used) => self.use_constructor(used, span, user),
            Resolution::OtherType(_) => {
                let message = "the `Self` constructor can only be used with tuple or unit structs";
                (FAILED.0, self.report(Diagnostic::error(span, message)))
            }
            Resolution::Failed => FAILED,
        }
    }

    pub fn const_param_ty(&mut self, value: lazuli::Const) -> Ty {
        let ConstKind::Param(index) = self.program.const_kind(value) else { return self.taint() };
        match self.program.param(self.body.owner, index).map(|param| param.kind) {
            Some(ParamKind::Const(ty)) => ty,
            _ => self.taint(),
        }
    }

    pub fn resolve_path(&mut self, path: &Path, span: Span) -> Resolution<'a> {
        match *path {
            Path::Item(def, ref written) => {
                let args = self.written_args(span, written);
                Resolution::Item(
                    def,
                    args,
                    self.keep_written(written.iter().copied().map(Some), None),
                )
            }
            Path::Variant(written, index) => {
                let ty = self.path_ty(WrittenTy { ty: written, span });
                self.variant_use(ty, index, written).map_or(Resolution::Failed, Resolution::Variant)
            }
            Path::Struct(written) => {
                let ty = self.path_ty(WrittenTy { ty: written, span });
                let used = self.variant_use(ty, VariantIndex::new(0), written);
                match used.filter(|used| self.program[used.adt].kind != AdtKind::Enum) {
                    _ if ty == Ty::ERROR => Resolution::Failed,
                    Some(used) => Resolution::Variant(used),
                    None => Resolution::OtherType(ty),
                }
            }
            Path::Relative(written, ref segment) => self.resolve_relative(written, segment),
            Path::ConstParam(_) | Path::Error => {
                self.taint();
                Resolution::Failed
            }
        }
    }

    /// The type that a path starts with. If all its arguments are left out, it is well-formed
    /// once the clauses of the item after it hold.
    fn path_ty(&mut self, written: WrittenTy) -> Ty {
        let is_left_out =
            |&arg: &Term| matches!(self.program.head(arg), Head::Infer(..) | Head::Erased);
        let ty = match self.program.kind(written.ty) {
            TyKind::Adt(_, args) if args.iter().all(is_left_out) => self.fill_holes(written.ty),
            _ => self.written_ty(written),
        };
        self.try_resolve(written.span, ty)
    }

    fn variant_use(&self, ty: Ty, index: VariantIndex, written: Ty) -> Option<VariantUse<'a>> {
        let TyKind::Adt(adt, args) = self.program.kind(ty) else { return None };
        let variant = self.program[adt].variants.get(index.index())?;
        let written = Some(written).filter(|ty| self.may_name_lifetime(ty.term()));
        Some(VariantUse { adt, args, ty, index, variant, written })
    }

    fn may_name_lifetime(&self, written: Term) -> bool {
        self.program.has(written, Flags::STATIC | Flags::PARAM | Flags::ALIAS)
    }

    /// What is written of an item's arguments, if it could constrain a lifetime.
    pub fn keep_written(
        &self,
        args: impl Iterator<Item = Option<Term>> + Clone,
        self_ty: Option<Ty>,
    ) -> Option<Box<WrittenArgs>> {
        let mut terms = args.clone().flatten().chain(self_ty.map(Ty::term));
        let is_hole = |&arg: &Term| matches!(self.program.head(arg), Head::Infer(..));
        terms.any(|term| self.may_name_lifetime(term)).then(|| {
            let args = args.map(|arg| arg.filter(|arg| !is_hole(arg))).collect();
            Box::new(WrittenArgs { args, self_ty })
        })
    }

    fn resolve_relative(&mut self, written: WrittenTy, segment: &Segment) -> Resolution<'a> {
        let ty = self.path_ty(written);
        if let TyKind::Adt(id, _) = self.program.kind(ty)
            && self.program[id].kind == AdtKind::Enum
            && let Some(index) =
                self.program[id].variants.iter().position(|v| v.name == segment.name)
        {
            if !segment.args.is_empty() {
                self.error("E0109", segment.span, "type arguments are not allowed on this variant");
            }
            let used = self.variant_use(ty, index.into(), written.ty);
            return used.map_or(Resolution::Failed, Resolution::Variant);
        }
        let Some((def, mut args)) = self.resolve_associated(ty, segment) else {
            return Resolution::Failed;
        };
        let is_inherent = self
            .cx
            .hir
            .item(def)
            .parent
            .is_some_and(|parent| matches!(self.program.decl(parent).kind, DeclKind::Impl(_)));
        let mut known = vec![None; args.len()];
        if !is_inherent {
            known[0] = Some(written.ty.term());
        }
        self.add_own_args(def, segment, true, &mut args, &mut known);
        let written = self.keep_written(known.iter().copied(), is_inherent.then_some(written.ty));
        Resolution::Item(def, args, written)
    }

    /// Extends the arguments of an item's trait or impl with its own, and `known` with what is
    /// written of those.
    pub fn add_own_args(
        &mut self,
        def: DefId,
        segment: &Segment,
        is_path: bool,
        args: &mut Terms,
        known: &mut Vec<Option<Term>>,
    ) {
        let program = self.program;
        let is_region = |arg: &&Term| program.head(**arg).sort() == Sort::Region;
        let fits = segment.args.is_empty() || self.check_arg_counts(def, segment, is_path);
        let given = if fits { &segment.args[..] } else { &[] };
        let (mut regions, mut others) =
            (given.iter().filter(is_region), given.iter().filter(|arg| !is_region(arg)));
        for param in program.decl(def).params.iter().filter(|param| !param.is_late_bound()) {
            let written = match param.kind {
                ParamKind::Region { .. } => regions.next(),
                ParamKind::Ty { synthetic: true, .. } => None,
                _ => others.next(),
            };
            let written = written.and_then(|&arg| self.fit_argument(param.kind, arg, segment.span));
            known.push(written);
            args.push(match written {
                Some(arg) => self.written_term(segment.span, arg),
                None => self.infer.new_var(param.kind.sort()),
            });
        }
    }

    /// A written argument as one for its parameter. `None` leaves it to inference.
    fn fit_argument(&mut self, param: ParamKind, arg: Term, span: Span) -> Option<Term> {
        let (program, head) = (self.program, self.program.head(arg));
        match param {
            _ if matches!(head, Head::Infer(..)) => None,
            _ if head.sort() != param.sort() => {
                self.error("E0747", span, "a generic argument is of the wrong kind");
                None
            }
            ParamKind::Const(ty) => {
                let is_unsigned = matches!(program.head(ty), Head::Scalar(it) if !it.is_signed() && it != Scalar::U128);
                match program.const_kind(arg.as_const()) {
                    ConstKind::Value(_, Ty::NEVER) if !self.is_integer(ty) => {
                        _ = self.type_error(
                            "E0308",
                            span,
                            ty,
                            "mismatched types: expected `{}`, found an integer",
                        )
                    }
                    ConstKind::Value(bits, Ty::NEVER) if is_unsigned && (bits as i128) < 0 => {
                        _ = self.type_error(
                            "E0600",
                            span,
                            ty,
                            "cannot apply unary operator `-` to type `{}`",
                        )
                    }
                    ConstKind::Value(_, found)
                        if found != Ty::NEVER && !self.demand(span, ty, found) => {}
                    _ => return Some(give_integers_type(program, arg, ty)),
                }
                None
            }
            _ => Some(arg),
        }
    }

    fn check_arg_counts(&mut self, def: DefId, segment: &Segment, is_path: bool) -> bool {
        let (program, decl) = (self.program, self.program.decl(def));
        let count =
            |test: fn(ParamKind) -> bool| decl.params.iter().filter(|p| test(p.kind)).count();
        let early = count(|kind| kind == ParamKind::Region { late_bound: false });
        let has_late = decl.params.iter().any(|param| param.is_late_bound());
        let wanted = count(|kind| {
            matches!(kind, ParamKind::Const(_) | ParamKind::Ty { synthetic: false, .. })
        });
        let regions =
            segment.args.iter().filter(|&&arg| program.head(arg).sort() == Sort::Region).count();
        let others = segment.args.len() - regions;
        let (what, wanted, given) = match () {
            () if regions != 0 && regions != early && has_late && is_path => {
                let message = "cannot specify lifetime arguments if late bound lifetime parameters are present";
                self.error("E0794", segment.span, message);
                return false;
            }
            () if regions != 0 && regions != early && !has_late => ("lifetime", early, regions),
            () if others != 0 && others != wanted => ("generic", wanted, others),
            () => return true,
        };
        let message =
            format!("`{}` takes {wanted} {what} argument(s) but {given} were supplied", decl.name);
        self.error("E0107", segment.span, message);
        false
    }

    /// A function, const or static as a value.
    pub fn use_item(
        &mut self,
        def: DefId,
        args: &[Term],
        written: Option<Box<WrittenArgs>>,
        span: Span,
        user: Option<ExprId>,
    ) -> Checked {
        self.require_clauses(def, args, span, user);
        match self.program.decl(def).kind {
            DeclKind::Fn(_) => {
                self.forbid_destructor(def, span);
                self.require_sized_signature(FnId(def), args, span);
                (ExprKind::Fn(written), self.program.mk_fn_def(FnId(def), args))
            }
            DeclKind::Static(ty, _) => (ExprKind::Static(def), self.global_ty(ty, args, span)),
            DeclKind::Alias(lazuli::AliasDecl { const_ty: Some(ty), .. }) => {
                let kind = ExprKind::Const { id: AliasId(def), args: args.to_vec(), written };
                (kind, self.global_ty(ty, args, span))
            }
            _ => FAILED,
        }
    }

    fn global_ty(&mut self, declared: Ty, args: &[Term], span: Span) -> Ty {
        let declared = if args.is_empty() { self.usable(span, declared) } else { declared };
        self.instantiate(span, declared, args)
    }

    /// A function with a body has been checked to take and return sized types; others have not.
    fn require_sized_signature(&mut self, id: FnId, args: &[Term], span: Span) {
        if !self.program[id].has_body || self.program.head(self.program[id].output) == Head::Dyn {
            let sig = self.signature(id, args, span);
            self.deferred
                .sized
                .extend(sig.inputs.into_iter().chain([sig.output]).map(|ty| (span, ty)));
        }
    }

    pub fn forbid_destructor(&mut self, method: DefId, span: Span) {
        let parent = self.program.decl(method).parent;
        if parent.is_some() && parent == self.program.lang(lazuli::Lang::Drop) {
            self.error("E0040", span, "explicit use of destructor method");
        }
    }

    fn use_constructor(&mut self, used: VariantUse<'_>, span: Span, user: ExprId) -> Checked {
        let VariantUse { adt, args, ty, index, variant, written } = used;
        match variant.shape {
            Shape::Tuple(constructor) => {
                let written = self.keep_written(args.iter().map(|_| None), written);
                self.use_item(constructor.0, args, written, span, Some(user))
            }
            Shape::Unit => {
                self.require_clauses(adt.0, args, span, None);
                let value = AdtExpr { variant: index, fields: Vec::new(), base: None, written };
                (ExprKind::Adt(Box::new(value)), ty)
            }
            Shape::Named if self.program[adt].kind == AdtKind::Enum => {
                let message = format!("expected value, found struct variant `{}`", variant.name);
                (FAILED.0, self.error("E0533", span, message))
            }
            Shape::Named => {
                let message = "the `Self` constructor can only be used with tuple or unit structs";
                (FAILED.0, self.report(Diagnostic::error(span, message)))
            }
        }
    }
}

/// Gives the integers of a const argument that were written with no type that of their parameter.
fn give_integers_type(program: &lazuli::Program, value: Term, ty: Ty) -> Term {
    match program.const_kind(value.as_const()) {
        ConstKind::Value(bits, Ty::NEVER) => program.mk_value(bits, ty).term(),
        ConstKind::Expr(..) => {
            program.map_args(value, |operand| give_integers_type(program, operand, ty))
        }
        _ => value,
    }
}
