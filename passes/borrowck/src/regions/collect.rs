//! Gives each place a type with origins, and relates the types that each statement connects.

use lazuli::{
    ClosureId, DeclKind, DefId, Flags, Head, Lang, Mutability, Region, Span, Ty, TyKind, Variance,
};
use lazuli_typeck::typed::{CallSource, Coercion, ExprKind, TypedBody, WrittenArgs};
use oxc_index::IndexVec;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::constraints::{Category, Cause, Constraints, Requirement};
use super::origins::{Origin, Scope, Typed};
use super::rule::Rule;
use super::signature::Signature;
use super::template::TemplateCache;
use crate::bir::*;
use crate::types::{Types, content_position};

/// Where the origins of a body are.
pub struct Typing {
    pub signature: Signature,
    pub places: IndexVec<Place, Typed>,
    /// The origin of each borrow, in the order of their points.
    pub borrows: Vec<(Point, Origin)>,
}

struct Collector<'a, 'b> {
    bir: &'b Bir,
    body: &'b TypedBody,
    /// What each closure needs of the origins in its type.
    closures: &'b FxHashMap<ClosureId, Vec<Requirement>>,
    out: Constraints<'a>,
    places: IndexVec<Place, Typed>,
    borrows: Vec<(Point, Origin)>,
}

pub fn collect<'a>(
    types: &'a Types<'a>,
    templates: &'a TemplateCache,
    (body, bir): (&TypedBody, &Bir),
    closures: &FxHashMap<ClosureId, Vec<Requirement>>,
) -> (Constraints<'a>, Typing) {
    let opaques: Vec<_> = body.hidden_types.iter().map(|hidden| hidden.0).collect();
    let scope = if bir.closure.is_some() { Scope::Outer } else { Scope::Call };
    let mut out = Constraints::new(types, templates, &opaques, scope);
    let signature = match &bir.closure {
        Some(closure) => out.closure_signature(closure, bir.local_ty(closure.env)),
        None => out.item_signature(&body.hidden_types, bir.result_span()),
    };
    let mut collector =
        Collector { bir, body, closures, out, places: IndexVec::new(), borrows: Vec::new() };
    for place in bir.places.all() {
        let typed = collector.place_type(place);
        collector.places.push(typed);
    }
    collector.equate_signature(&signature);
    bir.annotations.iter().for_each(|annotation| collector.annotation(annotation));
    bir.statements.indices().for_each(|point| collector.statement(point));
    (collector.out, Typing { signature, places: collector.places, borrows: collector.borrows })
}

impl Collector<'_, '_> {
    fn local(&self, local: Local) -> Typed {
        self.places[self.bir.locals[local].place].clone()
    }

    fn place_type(&mut self, place: Place) -> Typed {
        let (shape, root) = (self.bir.places[place].ty, self.bir.root(place));
        if !self.out.program.has(shape, Flags::ERASED) {
            return Typed::bare(shape);
        }
        let projected = match self.bir.places[place].parent {
            _ if root.kind.is_static() => {
                Some(Typed::of(self.out.program, shape, |_| Origin::STATIC))
            }
            Some((base, step)) => {
                let cause = Cause::everywhere(root.span, Category::Signature);
                self.project(&self.places[base].clone(), step, shape, cause)
            }
            None => None,
        };
        projected.unwrap_or_else(|| self.out.origins.fresh_for(shape))
    }

    /// The type one step into `base`, where type inference has found `shape`.
    fn project(&mut self, base: &Typed, step: Step, shape: Ty, cause: Cause) -> Option<Typed> {
        let (program, types) = (self.out.program, self.out.types);
        match (step, program.kind(base.shape.as_ty())) {
            (Step::Field(variant, field), TyKind::Adt(id, _)) => {
                let declared = program[id].variants[variant.index()].fields[field.index()].ty;
                Some(self.out.instantiate(declared, base, cause))
            }
            (Step::Field(_, field), TyKind::Tuple(_)) => base.parts(types).nth(field.index()),
            (Step::Field(_, field), TyKind::Closure(_) | TyKind::Coroutine(_)) => {
                base.parts(types).last()?.parts(types).nth(field.index())
            }
            (Step::Field(..), _) => None,
            (Step::Subslice(_), _) => (types.slot_count(shape) == base.regions.len())
                .then(|| Typed { shape: shape.term(), regions: base.regions.clone() }),
            _ => self.content(base),
        }
    }

    fn content(&self, typed: &Typed) -> Option<Typed> {
        typed.parts(self.out.types).nth(content_position(self.out.program, typed.shape.as_ty())?)
    }

    fn equate_signature(&mut self, signature: &Signature) {
        let env = self.bir.closure.as_ref().map(|closure| &closure.env).zip(signature.env.as_ref());
        let params = self.bir.params.iter().zip(&signature.inputs).chain(env);
        for (&local, declared) in params.chain([(&Local::RETURN, &signature.output)]) {
            let cause = Cause::everywhere(self.bir.locals[local].span, Category::Signature);
            self.out.relate(&self.local(local), Variance::Invariant, declared, cause);
        }
    }

    fn annotation(&mut self, annotation: &Annotation) {
        match *annotation {
            Annotation::Written(local, written) => {
                let cause = Cause::everywhere(written.span, Category::Annotation);
                self.out.annotate(&self.local(local), written.ty.term(), cause);
            }
            Annotation::Related(a, variance, b, span) => {
                let cause = Cause::everywhere(span, Category::Annotation);
                self.out.relate(&self.places[a], variance, &self.places[b], cause);
            }
        }
    }

    fn statement(&mut self, point: Point) {
        let statement = &self.bir.statements[point];
        let cause =
            Cause { point: Some(point), ..Cause::everywhere(statement.span, Category::Implicit) };
        let (value, place) = match statement.kind {
            StatementKind::Init(local, ref rvalue) => {
                (self.rvalue(rvalue, self.bir.local_ty(local), cause), self.bir.locals[local].place)
            }
            StatementKind::Assign(place, operand) => (Some(self.operand(operand, cause)), place),
            _ => return,
        };
        let root = self.bir.root(place);
        let category = match root.kind {
            LocalKind::Return if self.bir.closure.is_some() || self.out.types.is_function() => {
                Category::Return
            }
            LocalKind::Return => Category::Constant,
            _ if place == root.place && root.name.is_empty() => Category::Implicit,
            _ => Category::Assignment,
        };
        if let Some(value) = value {
            self.out.subtype(&value, &self.places[place], cause.because(category));
        }
    }

    /// The type of a value, unless it has nothing to do with the types of its operands.
    fn rvalue(&mut self, rvalue: &Rvalue, shape: Ty, cause: Cause) -> Option<Typed> {
        let program = self.out.program;
        Some(match *rvalue {
            Rvalue::Operand(operand) => self.operand(operand, cause),
            Rvalue::Move(place) => {
                let typed = self.places[place].clone();
                // A where-clause may make an alias `Sized` for some lifetimes only.
                if !typed.regions.is_empty() && matches!(program.head(typed.shape), Head::Alias(..))
                {
                    self.out.prove_lang(Lang::Sized, &[&typed], cause.because(Category::Clause));
                }
                typed
            }
            Rvalue::Copy(place) => {
                let typed = self.places[place].clone();
                self.require_copy(&typed, cause);
                typed
            }
            Rvalue::Borrow(kind, place) => self.borrow(kind, place, shape, cause)?,
            Rvalue::RawBorrow(mutability, place) => {
                Typed::compose(program, Head::RawPtr(mutability), &[&self.places[place]])
            }
            Rvalue::Call(source, ref operands) => self.call(source, operands, cause)?,
            Rvalue::Aggregate(ref kind, ref operands) => {
                self.aggregate(kind, operands, shape, cause)
            }
            Rvalue::Coerce(coercion, operand) => {
                let (source, target) =
                    (self.operand(operand, cause), self.out.origins.fresh_for(shape));
                self.coerce(coercion, &source, &target, cause.because(Category::Cast));
                target
            }
            Rvalue::Cast(operand) => {
                let (source, target) =
                    (self.operand(operand, cause), self.out.origins.fresh_for(shape));
                self.cast(&source, &target, cause.because(Category::Cast));
                target
            }
            Rvalue::Compute(ref operands) => {
                operands.iter().for_each(|&operand| _ = self.operand(operand, cause));
                return None;
            }
            Rvalue::Await(future) => {
                let output = lazuli::AliasId(program.lang(Lang::FutureOutput)?);
                let holder = Typed::compose(program, Head::List, &[&self.places[future]]);
                let output = program.mk_alias(output, &[program.mk_ty_param(0).term()]);
                self.out.instantiate(output, &holder, cause)
            }
        })
    }

    /// An impl of `Copy` may be for some lifetimes only.
    fn require_copy(&mut self, typed: &Typed, cause: Cause) {
        if !typed.regions.is_empty() && !matches!(self.out.program.head(typed.shape), Head::Ref(_))
        {
            self.out.prove_lang(Lang::Copy, &[typed], cause.because(Category::Copy));
        }
    }

    fn operand(&mut self, operand: Operand, cause: Cause) -> Typed {
        let typed = self.unchecked_operand(operand, cause);
        if let (Operand::Const(_), Head::FnDef(id)) = (operand, self.out.program.head(typed.shape))
        {
            self.out.apply(Rule::Item(id.0), &typed, cause.because(Category::Clause));
        }
        typed
    }

    /// Leaves the clauses of a function to the caller.
    fn unchecked_operand(&mut self, operand: Operand, cause: Cause) -> Typed {
        let (program, expr) = match operand {
            Operand::Temp(local) => return self.local(local),
            Operand::Const(expr) => (self.out.program, &self.body.exprs[expr]),
        };
        match (&expr.kind, program.head(expr.ty)) {
            (ExprKind::Fn(Some(written)), Head::FnDef(id)) => {
                let typed = self.out.origins.fresh_for(expr.ty);
                self.written_args(id.0, &typed, written, expr.span);
                typed
            }
            (ExprKind::Const { id, args, written }, _) => {
                let holder =
                    self.out.origins.fresh_for(self.out.types.shape(program.mk_list(args)));
                self.out.apply(Rule::Item(id.0), &holder, cause.because(Category::Clause));
                written
                    .iter()
                    .for_each(|written| self.written_args(id.0, &holder, written, expr.span));
                self.out.instantiate(program[*id].const_ty.unwrap_or(expr.ty), &holder, cause)
            }
            _ => self.out.origins.fresh_for(expr.ty),
        }
    }

    fn written_args(&mut self, def: DefId, holder: &Typed, written: &WrittenArgs, span: Span) {
        let (program, cause) =
            (self.out.program, Cause::everywhere(span, Category::GenericArgument));
        for (arg, written) in holder.parts(self.out.types).zip(&written.args) {
            written.iter().for_each(|&written| self.out.annotate(&arg, written, cause));
        }
        let (Some(written), Some(parent)) = (written.self_ty, program.decl(def).parent) else {
            return;
        };
        let declared = match &program.decl(parent).kind {
            DeclKind::Impl(header) => header.self_ty,
            _ => program.mk_adt(lazuli::AdtId(parent), &program.identity_args(parent)),
        };
        let self_ty = self.out.instantiate(declared, holder, cause);
        self.out.annotate(&self_ty, written.term(), cause);
    }

    /// A reborrow cannot outlive the references that it goes through, back to the last shared one.
    fn borrow(&mut self, kind: LoanKind, place: Place, shape: Ty, cause: Cause) -> Option<Typed> {
        let (program, origin) = (self.out.program, self.out.origins.fresh());
        self.borrows.extend(cause.point.map(|point| (point, origin)));
        let category =
            if self.bir.upvar(place).is_some() { Category::Upvar } else { Category::Implicit };
        for pointer in self.bir.places.pointers(place) {
            let head = program.head(self.places[pointer].shape);
            if let Head::Ref(_) = head {
                self.out.subset(self.places[pointer].regions[0], origin, cause.because(category));
            }
            if matches!(head, Head::Ref(Mutability::Not) | Head::RawPtr(_)) {
                break;
            }
        }
        let region = Typed { shape: Region::ERASED.term(), regions: SmallVec::from([origin]) };
        let referent =
            if kind == LoanKind::Fake { &Typed::bare(Ty::UNIT) } else { &self.places[place] };
        matches!(program.head(shape), Head::Ref(_))
            .then(|| Typed::compose(program, program.head(shape), &[&region, referent]))
    }

    fn call(&mut self, source: CallSource, operands: &[Operand], cause: Cause) -> Option<Typed> {
        let (&callee, args) = operands.split_first()?;
        let callee = self.unchecked_operand(callee, cause);
        let mut signature = match self.out.program.head(callee.shape) {
            Head::FnDef(id) => {
                self.out.apply(Rule::Call(id), &callee, cause.because(Category::Clause))
            }
            _ => self.open_pointer(&callee, cause),
        };
        let output = signature.pop()?;
        let is_written =
            matches!(source, CallSource::Call | CallSource::Method(_) | CallSource::Callable);
        let category = if is_written { Category::Argument } else { Category::Implicit };
        for (position, &arg) in args.iter().enumerate() {
            let arg = self.operand(arg, cause);
            if let Some(input) = signature.get(position) {
                self.out.subtype(&arg, input, cause.because(category));
            }
        }
        Some(output)
    }

    /// The inputs and output of a function pointer, for one call.
    fn open_pointer(&mut self, pointer: &Typed, cause: Cause) -> SmallVec<Typed, 3> {
        let (program, origins) = (self.out.program, &mut self.out.origins);
        let parts = program.open_args(origins.term(pointer), |_, _| {
            let origin = origins.fresh();
            origins.region(origin).term()
        });
        let well_formed = |part| {
            let typed = self.out.origins.lift(part);
            self.out.prove(Head::WellFormed, &[&typed], cause);
            self.out.normalize(typed, cause)
        };
        parts.into_iter().map(well_formed).collect()
    }

    fn aggregate(
        &mut self,
        kind: &Aggregate,
        operands: &[Operand],
        shape: Ty,
        cause: Cause,
    ) -> Typed {
        let whole = self.out.origins.fresh_for(shape);
        for (position, &operand) in operands.iter().enumerate() {
            let value = self.operand(operand, cause);
            let step = match kind {
                _ if !self.out.has_regions(value.shape) => continue,
                Aggregate::Adt(variant, fields, _) => Step::Field(*variant, fields[position]),
                Aggregate::Tuple | Aggregate::Closure(_) => Step::Field(0.into(), position.into()),
                Aggregate::Array | Aggregate::Repeat(_) => Step::Index,
            };
            if let Some(part) = self.project(&whole, step, value.shape.as_ty(), cause) {
                self.out.subtype(&value, &part, cause);
            }
            if let Aggregate::Repeat(true) = kind {
                self.require_copy(&value, cause);
            }
        }
        match (kind, self.out.program.kind(shape)) {
            (Aggregate::Adt(_, _, written), TyKind::Adt(id, [_, ..])) => {
                self.out.apply(Rule::Item(id.0), &whole, cause.because(Category::Clause));
                let cause = Cause::everywhere(cause.span, Category::GenericArgument);
                written.iter().for_each(|written| self.out.annotate(&whole, written.term(), cause));
            }
            (Aggregate::Closure(id), _) => self.meet_requirements(*id, &whole, cause),
            _ => {}
        }
        whole
    }

    fn meet_requirements(&mut self, id: ClosureId, closure: &Typed, here: Cause) {
        let named_count = self.out.origins.named_count;
        let origin = |inner: Origin| {
            inner.index().checked_sub(named_count).map_or(inner, |slot| closure.regions[slot])
        };
        for Requirement { longer, shorter, cause } in self.closures.get(&id).into_iter().flatten() {
            let cause = Cause { point: here.point, is_from_closure: true, ..*cause };
            self.out.require(Requirement {
                longer: longer.map(origin),
                shorter: origin(*shorter),
                cause,
            });
        }
    }

    fn coerce(&mut self, coercion: Coercion, source: &Typed, target: &Typed, cause: Cause) {
        let program = self.out.program;
        let from = match (coercion, program.head(source.shape)) {
            (Coercion::Unsize, _) => {
                let is_object = program.has(target.shape, Flags::DYN);
                let cause = if is_object { cause.because(Category::Unsizing) } else { cause };
                return self.out.prove_lang(Lang::CoerceUnsized, &[source, target], cause);
            }
            (Coercion::ReifyFn, Head::FnDef(id)) => {
                Some(self.out.instantiate(program.fn_sig(id, &[]), source, cause))
            }
            (Coercion::ClosureToFn, _) => {
                source.parts(self.out.types).nth(program.args(source.shape).len() - 2)
            }
            _ => Some(source.clone()),
        };
        // What is left to differ is safety or mutability.
        if let Some(from) = from.filter(|from| from.shape != Ty::ERROR.term()) {
            let shape = program.mk(program.head(target.shape), program.args(from.shape));
            self.out.subtype(&Typed { shape, ..from }, target, cause);
        }
    }

    /// A cast between pointers keeps what a vtable says, and the elements of an array.
    fn cast(&mut self, source: &Typed, target: &Typed, cause: Cause) {
        let (Some(from), Some(to)) = (self.content(source), self.content(target)) else { return };
        let from = match (self.out.program.head(source.shape), self.out.program.head(from.shape)) {
            (Head::RawPtr(_), Head::Dyn) => Some(from),
            (Head::Ref(_), Head::Array) => self.content(&from),
            _ => None,
        };
        if let Some(from) = from.filter(|from| from.shape == to.shape) {
            self.out.subtype(&from, &to, cause);
        }
    }
}
