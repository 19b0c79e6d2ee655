//! Printing terms in Rust's syntax.

use std::fmt::{self, Display, Formatter};

use crate::consts::ConstKind;
use crate::decl::{AliasKind, Lang};
use crate::head::*;
use crate::ids::*;
use crate::predicate::PredicateKind;
use crate::program::Program;
use crate::term::*;
use crate::ty::{DynTy, TyKind};

/// A term that is ready to be printed. Made by [`Program::show`].
#[derive(Clone, Copy)]
pub struct Show<'p> {
    program: &'p Program,
    term: Term,
    scope: Option<DefId>,
    paths: Option<&'p dyn Fn(DefId) -> String>,
    limit: usize,
    bound_only: bool,
}

impl Program {
    /// Prepares a term for printing.
    pub fn show(&self, term: impl Interned) -> Show<'_> {
        Show {
            program: self,
            term: term.term(),
            scope: None,
            paths: None,
            limit: 200,
            bound_only: false,
        }
    }
}

impl<'p> Show<'p> {
    /// Names generic parameters as this declaration does.
    pub fn in_scope(self, scope: impl Into<Option<DefId>>) -> Self {
        Show { scope: scope.into(), ..self }
    }

    /// Names types, traits, free aliases and functions by `paths`, not by their bare names.
    pub fn with_paths(self, paths: &'p dyn Fn(DefId) -> String) -> Self {
        Show { paths: Some(paths), ..self }
    }

    /// Prints about this many constructors, 200 by default, and `...` for those nested deepest.
    pub fn limit(self, limit: usize) -> Self {
        Show { limit, ..self }
    }

    /// Prints a trait or projection predicate without its self type: `Iterator<Item = u8>`.
    pub fn as_bound(self) -> Self {
        Show { bound_only: true, ..self }
    }

    /// The greatest depth down to which the term has at most `limit` constructors.
    fn depth_within_limit(&self) -> usize {
        let (mut level, mut count, mut depth) = (vec![self.term], 1usize, 0);
        while !level.is_empty() {
            level = level.iter().flat_map(|&term| self.program.args(term)).copied().collect();
            count += level.len();
            if count > self.limit && depth > 1 {
                return depth;
            }
            depth += 1;
        }
        usize::MAX
    }
}

impl Display for Show<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let depth_left = self.depth_within_limit();
        let mut printer =
            Printer { show: self, program: self.program, out, depth_left, binders: Vec::new() };
        match self.bound_only {
            true => printer.bounds(&[self.term.as_predicate()]),
            false => printer.term(self.term),
        }
    }
}

struct Printer<'a, 'f> {
    show: &'a Show<'a>,
    program: &'a Program,
    out: &'a mut Formatter<'f>,
    depth_left: usize,
    /// For each binder around the current term, how many variables it and those outside it have.
    binders: Vec<usize>,
}

impl Printer<'_, '_> {
    fn text(&mut self, text: &str) -> fmt::Result {
        self.out.write_str(text)
    }

    fn term(&mut self, term: impl Interned) -> fmt::Result {
        let (term, node) = (term.term(), self.program.node(term));
        if self.depth_left == 0 && !node.args().is_empty() {
            return self.text("...");
        }
        let outer = self.depth_left;
        self.depth_left = outer.saturating_sub(1);
        let result = node.descend(|| self.by_head(term, node.head, node.args()));
        self.depth_left = outer;
        result
    }

    fn by_head(&mut self, term: Term, head: Head, args: &[Term]) -> fmt::Result {
        let is_region = head.sort() == Sort::Region;
        match head {
            Head::Param(sort, index) => {
                match self.show.scope.and_then(|scope| self.program.param(scope, index)) {
                    Some(param) if param.kind.sort() == sort => self.text(&param.name),
                    _ => {
                        write!(self.out, "{}{}", if is_region { "'p" } else { "T" }, index.index())
                    }
                }
            }
            Head::Bound(sort, depth, var) => self.bound_var(sort, depth, var),
            Head::Infer(VarKind::Int, _) | Head::Existential(VarKind::Int, ..) => {
                self.text("{integer}")
            }
            Head::Infer(VarKind::Float, _) | Head::Existential(VarKind::Float, ..) => {
                self.text("{float}")
            }
            Head::Static => self.text("'static"),
            _ if is_region => self.text("'_"),
            Head::Infer(..) | Head::Existential(..) => self.text("_"),
            Head::Placeholder(_, universe, var) => {
                write!(self.out, "!{}_{}", universe.index(), var.index())
            }
            Head::Error(_) => self.text("{error}"),
            Head::Alias(_, id, _) => self.alias(term, id, args),
            Head::Value(_) | Head::Expr(..) => self.constant(term.as_const()),
            Head::List | Head::Env(_) => self.list("[", args, "]"),
            _ if head.is_predicate() => self.predicate(term.as_predicate()),
            _ => self.ty(term.as_ty()),
        }
    }

    fn list(&mut self, open: &str, terms: &[Term], close: &str) -> fmt::Result {
        self.text(open)?;
        for (position, &term) in terms.iter().enumerate() {
            self.text(if position == 0 { "" } else { ", " })?;
            self.term(term)?;
        }
        self.text(close)
    }

    fn ty(&mut self, ty: Ty) -> fmt::Result {
        let program = self.program;
        match program.kind(ty) {
            TyKind::Scalar(scalar) => self.text(scalar.name()),
            TyKind::Str => self.text("str"),
            TyKind::Never => self.text("!"),
            TyKind::Adt(id, args) => self.path(id.0, args, 0),
            TyKind::Tuple(fields) => {
                self.list("(", fields.0, if fields.len() == 1 { ",)" } else { ")" })
            }
            TyKind::Array(element, len) => {
                self.list("[", &[element.term()], "; ")?;
                self.list("", &[len.term()], "]")
            }
            TyKind::Slice(element) => self.list("[", &[element.term()], "]"),
            TyKind::Ref(region, referent, mutability) => {
                self.text("&")?;
                if self.is_named(region) {
                    self.list("", &[region.term()], " ")?;
                }
                self.text(if mutability == Mutability::Mut { "mut " } else { "" })?;
                self.operand(referent)
            }
            TyKind::RawPtr(pointee, mutability) => {
                self.text(if mutability == Mutability::Mut { "*mut " } else { "*const " })?;
                self.operand(pointee)
            }
            TyKind::FnPtr(header) => {
                self.under_binder(ty.term(), |this| this.signature(header, program.args(ty)))
            }
            TyKind::FnDef(id, args) => {
                self.text("{fn ")?;
                self.path(id.0, args, 0)?;
                self.text("}")
            }
            TyKind::Closure(closure) => self.list("{closure: ", &[closure.sig.term()], "}"),
            TyKind::ClosureKind(kind) => write!(self.out, "{kind:?}"),
            TyKind::Coroutine(_) => self.text("{async block}"),
            TyKind::Dyn(object) => self.object(object),
            _ => self.text("Self"),
        }
    }

    fn is_named(&self, region: Region) -> bool {
        match self.program.head(region) {
            Head::Static | Head::Bound(..) => true,
            Head::Param(_, index) => {
                let param = self.show.scope.and_then(|scope| self.program.param(scope, index));
                param.is_some_and(|param| param.name != "'_")
            }
            _ => false,
        }
    }

    /// A type in a place where a `+` after it would be ambiguous.
    fn operand(&mut self, ty: Ty) -> fmt::Result {
        match self.program.kind(ty) {
            TyKind::Dyn(object) if self.is_named(object.region) || object.bounds().count() > 1 => {
                self.list("(", &[ty.term()], ")")
            }
            _ => self.term(ty),
        }
    }

    fn signature(&mut self, header: FnHeader, parts: &[Term]) -> fmt::Result {
        let Some((output, inputs)) = parts.split_last() else { return Ok(()) };
        self.text(if header.is_unsafe { "unsafe " } else { "" })?;
        if header.abi != Abi::RUST {
            write!(self.out, "extern \"{}\" ", header.abi.name())?;
        }
        self.list("fn(", inputs, if header.is_variadic { ", ...)" } else { ")" })?;
        self.output(output.as_ty())
    }

    fn output(&mut self, output: Ty) -> fmt::Result {
        if output == Ty::UNIT {
            return Ok(());
        }
        self.text(" -> ")?;
        self.operand(output)
    }

    fn object(&mut self, object: DynTy<'_>) -> fmt::Result {
        self.text("dyn ")?;
        self.bounds(&object.bounds().collect::<Vec<_>>())?;
        if self.is_named(object.region) {
            self.list(" + ", &[object.region.term()], "")
        } else {
            Ok(())
        }
    }

    fn name(&mut self, id: DefId) -> fmt::Result {
        match self.show.paths {
            Some(paths) => self.text(&paths(id)),
            None => self.text(&self.program.decl(id).name),
        }
    }

    /// The arguments from position `skip` on, without the trailing ones that equal their defaults.
    fn written_args<'t>(&self, id: DefId, args: &'t [Term], skip: usize) -> &'t [Term] {
        let params = self.program.params(id).zip(args).collect::<Vec<_>>();
        let is_default =
            |default, arg| self.program.instantiate(default, args) == self.program.unnormalize(arg);
        let last = params
            .iter()
            .rposition(|&(param, &arg)| !param.default.is_some_and(|d| is_default(d, arg)));
        args.get(skip..last.map_or(0, |last| last + 1)).unwrap_or_default()
    }

    fn generic_args(&mut self, args: &[Term]) -> fmt::Result {
        if args.is_empty() { Ok(()) } else { self.list("<", args, ">") }
    }

    fn path(&mut self, id: DefId, args: &[Term], skip: usize) -> fmt::Result {
        self.name(id)?;
        self.generic_args(self.written_args(id, args, skip))
    }

    fn alias(&mut self, alias: Term, id: AliasId, args: &[Term]) -> fmt::Result {
        let (program, decl) = (self.program, self.program.decl(id));
        match program[id].kind {
            AliasKind::Projection(trait_id) if decl.parent == Some(trait_id.0) => {
                let (trait_args, own) =
                    args.split_at(program.param_count(trait_id).min(args.len()));
                self.list("<", &trait_args[..1], " as ")?;
                self.path(trait_id.0, trait_args, 1)?;
                write!(self.out, ">::{}", decl.name)?;
                self.generic_args(own)
            }
            AliasKind::Free if decl.name.is_empty() => self.text("{const}"),
            AliasKind::Free => self.path(id.0, args, 0),
            _ => {
                let alias = program.unnormalize(alias).as_ty();
                let is_shown = |&bound: &Predicate| {
                    program.self_ty(bound).map(|ty| program.unnormalize(ty)) == Some(alias)
                        && program
                            .trait_id(bound)
                            .is_none_or(|id| program.decl(id).lang != Some(Lang::Sized))
                };
                let bounds = program[id]
                    .bounds
                    .iter()
                    .map(|bound| program.instantiate(bound.predicate, args));
                let bounds: Vec<_> = bounds.filter(is_shown).collect();
                // A bound may mention the alias itself.
                self.depth_left = self.depth_left.min(4);
                self.text(if bounds.is_empty() { "impl Sized" } else { "impl " })?;
                self.bounds(&bounds)
            }
        }
    }

    fn constant(&mut self, value: Const) -> fmt::Result {
        match self.program.const_kind(value) {
            ConstKind::Value(bits, ty) => match self.program.kind(ty) {
                TyKind::Scalar(Scalar::Bool) => write!(self.out, "{}", bits != 0),
                TyKind::Scalar(Scalar::Char) => {
                    write!(self.out, "{:?}", char::from_u32(bits as u32).unwrap_or_default())
                }
                TyKind::Scalar(scalar) if scalar.is_signed() => {
                    write!(self.out, "{}", bits as i128)
                }
                _ => write!(self.out, "{bits}"),
            },
            ConstKind::Expr(Op::If, &[condition, then, otherwise], _) => {
                self.list("{ if ", &[condition], " { ")?;
                self.list("", &[then], " } else { ")?;
                self.list("", &[otherwise], " } }")
            }
            ConstKind::Expr(op, &[left, right], _) => {
                self.list("{ ", &[left], &format!(" {} ", op.symbol()))?;
                self.list("", &[right], " }")
            }
            ConstKind::Expr(op, operands, _) => {
                self.list(&format!("{{ {}", op.symbol()), operands, " }")
            }
            _ => self.text("_"),
        }
    }

    fn predicate(&mut self, predicate: Predicate) -> fmt::Result {
        let kind = self.program.predicate_kind(predicate);
        let mut infix = |left: Term, operator, right: Term| {
            self.list("", &[left], operator)?;
            self.term(right)
        };
        match kind {
            PredicateKind::Projection(a, b) | PredicateKind::Equate(a, b) => infix(a, " == ", b),
            PredicateKind::Outlives(longer, shorter) => infix(longer, ": ", shorter.term()),
            PredicateKind::Subtype(a, b) => infix(a.term(), " <: ", b.term()),
            PredicateKind::ConstHasType(value, ty) => infix(value.term(), " has type ", ty.term()),
            PredicateKind::Trait(_, args) => {
                self.list("", &args[..1], ": ")?;
                self.trait_bound(predicate, &[])
            }
            PredicateKind::WellFormed(term) => self.list("", &[term], " is well-formed"),
            PredicateKind::DynCompatible(id) => {
                self.name(id.0).and_then(|()| self.text(" is dyn compatible"))
            }
            PredicateKind::ForAll => self
                .under_binder(predicate.term(), |this| this.term(this.program.args(predicate)[0])),
            PredicateKind::All(parts) => self.list("", parts, ""),
        }
    }

    /// Predicates about one type as a sum of bounds, with each binding inside the trait before it.
    fn bounds(&mut self, bounds: &[Predicate]) -> fmt::Result {
        let program = self.program;
        let is_binding =
            |&bound: &Predicate| program.head(program.skip_binder(bound)) == Head::Projection;
        for (position, group) in bounds.chunk_by(|_, next| is_binding(next)).enumerate() {
            self.text(if position == 0 { "" } else { " + " })?;
            let bindings: Vec<_> = group.iter().copied().filter(is_binding).collect();
            self.bound(group[0], &bindings)?;
        }
        Ok(())
    }

    fn bound(&mut self, bound: Predicate, bindings: &[Predicate]) -> fmt::Result {
        let program = self.program;
        match program.predicate_kind(bound) {
            PredicateKind::ForAll => self.under_binder(bound.term(), |this| {
                this.bound(program.args(bound)[0].as_predicate(), bindings)
            }),
            PredicateKind::Trait(..) => self.trait_bound(bound, bindings),
            PredicateKind::Projection(alias, _) => match program.projection_trait_ref(alias) {
                Some(trait_ref) => self.trait_bound(trait_ref.into(), bindings),
                None => self.term(bound),
            },
            PredicateKind::Outlives(_, region) => self.term(region),
            _ => self.term(bound),
        }
    }

    fn trait_bound(&mut self, bound: Predicate, bindings: &[Predicate]) -> fmt::Result {
        use Lang::{AsyncFn, AsyncFnMut, AsyncFnOnce, Fn, FnMut, FnOnce};
        let program = self.program;
        let PredicateKind::Trait(id, args) = program.predicate_kind(bound) else { return Ok(()) };
        let bindings: Vec<_> =
            bindings.iter().map(|&binding| program.args(program.skip_binder(binding))).collect();
        self.name(id.0)?;
        if let Some(Fn | FnMut | FnOnce | AsyncFn | AsyncFnMut | AsyncFnOnce) =
            program.decl(id).lang
            && let Some(TyKind::Tuple(inputs)) =
                args.get(1).map(|inputs| program.kind(inputs.as_ty()))
        {
            self.list("(", inputs.0, ")")?;
            return bindings.first().map_or(Ok(()), |binding| self.output(binding[1].as_ty()));
        }
        let written = self.written_args(id.0, args, 1);
        if bindings.is_empty() {
            return self.generic_args(written);
        }
        self.list("<", written, "")?;
        for (position, binding) in bindings.into_iter().enumerate() {
            let Some(item) = program.head(binding[0]).def().map(|id| program.decl(id)) else {
                continue;
            };
            self.text(if position + written.len() == 0 { "" } else { ", " })?;
            self.text(&item.name)?;
            let alias_args = program.args(binding[0]);
            self.generic_args(&alias_args[alias_args.len().saturating_sub(item.params.len())..])?;
            self.list(" = ", &binding[1..], "")?;
        }
        self.text(">")
    }

    fn under_binder(
        &mut self,
        binder: Term,
        body: impl FnOnce(&mut Self) -> fmt::Result,
    ) -> fmt::Result {
        let mut vars = Terms::new();
        let args = Terms::from(self.program.args(binder));
        self.program.replace_escaping_vars(args, |sort, depth, var| {
            let term = self.program.mk(Head::Bound(sort, depth, var), &[]);
            if depth.index() == 0 && !vars.contains(&term) {
                vars.push(term);
            }
            term
        });
        self.binders.push(self.binders.last().unwrap_or(&0) + vars.len());
        if !vars.is_empty() {
            self.list("for<", &vars, "> ")?;
        }
        body(self)?;
        self.binders.pop();
        Ok(())
    }

    /// Names bound variables `'a`, `'b` and so on, skipping the names of the scope's parameters.
    fn bound_var(&mut self, sort: Sort, depth: BinderDepth, var: BoundVar) -> fmt::Result {
        let outer =
            self.binders.len().checked_sub(depth.index() + 2).map_or(0, |at| self.binders[at]);
        let name = |n: usize| match (sort, n) {
            (Sort::Region, 0..26) => format!("'{}", char::from(b'a' + n as u8)),
            (Sort::Region, _) => format!("'b{n}"),
            _ => format!("B{n}"),
        };
        let is_free = |name: &String| {
            self.show
                .scope
                .is_none_or(|scope| self.program.params(scope).all(|param| param.name != *name))
        };
        let name = (0..).map(name).filter(is_free).nth(outer + var.index());
        self.text(&name.unwrap_or_default())
    }
}
