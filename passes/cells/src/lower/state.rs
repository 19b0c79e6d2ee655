//! What is kept while a crate, and one body in it, is lowered.

use lazuli::{DefId, Foldable, Name, Span, Term, Ty};
use lazuli_hir::Diagnostic;
use lazuli_typeck::mono::Instance;
use lazuli_typeck::typed::{ExprId, LocalId, TypedBody};
use lazuli_typeck::{Bodies, Cx};
use rustc_hash::{FxHashMap, FxHashSet};

use super::library::{MODEL_NAME, Model};
use crate::tree::{ClassId, Expr, Function, FunctionId, Label, Module, Place, SlotId, Type};

pub type Result<T> = std::result::Result<T, Box<Diagnostic>>;

/// In the model's code, the user's call that led there, and the name of what it calls.
pub type Blame = Option<(Span, String)>;

pub struct Lowering<'a> {
    pub cx: Cx<'a>,
    pub bodies: &'a Bodies,
    pub model: Model,
    pub module: Module,
    pub types: FxHashMap<Ty, Type>,
    pub functions: FxHashMap<Instance, FunctionId>,
    /// The functions that are declared and not yet defined.
    pub pending: Vec<(FunctionId, Instance, Blame)>,
    /// The type of each closure that has been called.
    pub closures: FxHashMap<Instance, Ty>,
    pub copied: Vec<ClassId>,
    /// What is being lowered.
    pub span: Span,
    pub blame: Blame,
}

pub struct Body<'l, 'a> {
    pub out: &'l mut Lowering<'a>,
    pub cx: Cx<'a>,
    pub typed: &'l TypedBody,
    pub instance: &'l Instance,
    pub variables: FxHashMap<LocalId, SlotId>,
    /// In a closure, each captured place as it is written, and where the closure holds it.
    pub captured: Vec<(Place, Place)>,
    /// How many jumps to each label there are so far.
    pub jumps: FxHashMap<Label, usize>,
    /// The `format_args!` calls whose text is printed.
    pub printed: FxHashSet<ExprId>,
}

impl<'a> Lowering<'a> {
    pub fn new(cx: Cx<'a>, bodies: &'a Bodies) -> Result<Self> {
        Ok(Lowering {
            cx,
            bodies,
            model: Model::find(cx)?,
            module: Module { pointer_bits: cx.program.pointer_bits, ..Module::default() },
            types: FxHashMap::default(),
            functions: FxHashMap::default(),
            pending: Vec::new(),
            closures: FxHashMap::default(),
            copied: Vec::new(),
            span: Span::NONE,
            blame: None,
        })
    }

    pub fn unsupported<T>(&self, what: &str) -> Result<T> {
        let (span, what) = self.blame.as_ref().map_or((self.span, what), |(at, it)| (*at, it));
        let message = format!("{what} is outside the subset that `emit cells` translates");
        Err(Diagnostic::error(span, message).into())
    }

    /// Refuses the ever deeper types that recursion with changing arguments makes.
    pub fn check_depth(&self, term: Term) -> Result<()> {
        let limit = self.cx.solver.options().recursion_limit;
        if usize::from(self.cx.program.node(term).height) <= limit {
            return Ok(());
        }
        let span = self.blame.as_ref().map_or(self.span, |blame| blame.0);
        let message = format!("reached the recursion limit: a type is more than {limit} deep");
        Err(Diagnostic::error(span, message).into())
    }

    /// The function for an instance that has a body.
    pub fn function(&mut self, instance: Instance) -> Result<FunctionId> {
        if let Some(&id) = self.functions.get(&instance) {
            return Ok(id);
        }
        instance.args.iter().try_for_each(|&arg| self.check_depth(arg))?;
        let name = instance.show(self.cx).trim_start_matches(MODEL_NAME).to_owned();
        let declared = Function { name, params: Vec::new(), result: Type::UNIT, body: Expr::Unit };
        let id = self.module.functions.push(declared);
        let blame = self.blame.clone().filter(|_| self.model.declares(self.cx, instance.def));
        self.functions.insert(instance.clone(), id);
        self.pending.push((id, instance, blame));
        Ok(id)
    }

    /// Whether an item comes from a crate whose bodies are at hand.
    pub fn has_source(&self, def: DefId) -> bool {
        let (hir, krate) = (self.cx.hir, self.cx.program.decl(def).krate);
        krate == hir.local.id || hir.facts.externs.iter().any(|other| other.id == krate)
    }
}

impl<'l, 'a> Body<'l, 'a> {
    pub fn new(out: &'l mut Lowering<'a>, typed: &'l TypedBody, instance: &'l Instance) -> Self {
        let (variables, captured, jumps, printed) = Default::default();
        Body { cx: out.cx, out, typed, instance, variables, captured, jumps, printed }
    }

    /// Something from the generic body, as it is in this instance.
    pub fn apply<T: Foldable>(&self, value: T) -> Result<T> {
        match self.instance.apply(self.cx, value) {
            Some(value) => Ok(value),
            None => self.out.unsupported("a type that cannot be normalized"),
        }
    }

    pub fn rust_type(&self, id: ExprId) -> Result<Ty> {
        self.apply(self.typed.exprs[id].ty)
    }

    pub fn type_of(&mut self, id: ExprId) -> Result<Type> {
        self.out.ty(self.rust_type(id)?)
    }

    pub fn variable(&mut self, id: LocalId) -> Result<SlotId> {
        if let Some(&slot) = self.variables.get(&id) {
            return Ok(slot);
        }
        let local = &self.typed.locals[id];
        let name = if local.name.is_empty() { &Name::new_static("temp") } else { &local.name };
        let slot = self.out.slot(name, self.apply(local.ty)?)?;
        self.variables.insert(id, slot);
        Ok(slot)
    }
}
