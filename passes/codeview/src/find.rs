//! Finding the instances of the intrinsic, and evaluating their strings.

use lazuli::{DeclKind, DefId, Sort, Span, TyKind};
use lazuli_hir::{Diagnostic, ItemKind, Location, Visibility};
use lazuli_typeck::mono::{self, Constant, Failure, Instance};
use lazuli_typeck::{Bodies, Cx};
use rustc_hash::FxHashMap;

const INTRINSIC: &str = "codeview_annotation";
const TRAIT: &str = "CodeViewAnnotationArgs";
const CONST: &str = "ARGS";

/// The room for strings, each with its NUL, in a record of the greatest length that LLVM writes.
const MAX_BYTES: usize = 0xFF00 - 12;

/// An instance of a function or closure that has annotations.
#[derive(Clone, Debug)]
pub struct Annotated<'a> {
    /// Its path, with its generic arguments.
    pub name: String,
    /// Its name for the linker.
    pub symbol: String,
    /// Where it is declared.
    pub location: Location<'a>,
    /// One for each use of the intrinsic in its body, in order.
    pub annotations: Vec<Annotation<'a>>,
}

/// What becomes one `S_ANNOTATION` record.
#[derive(Clone, Debug)]
pub struct Annotation<'a> {
    /// The value of `ARGS`.
    pub strings: Vec<String>,
    /// Where the call is.
    pub location: Location<'a>,
}

/// The annotations that `main` and the public functions with no type parameters reach.
/// The crate must be free of errors.
///
/// # Errors
/// For each `ARGS` that has no value or that a record cannot hold, and for endless instantiation.
pub fn annotations<'a>(cx: Cx<'a>, bodies: &Bodies) -> Result<Vec<Annotated<'a>>, Vec<Diagnostic>> {
    let public = cx.hir.local.items.iter().copied().filter(|&def| is_root(cx, def));
    let reached = mono::collect(cx, bodies, cx.hir.local.main.into_iter().chain(public));
    let (mut functions, mut errors) = (Vec::new(), reached.diagnostics);
    let mut evaluated = FxHashMap::default();
    for caller in &reached.items {
        let mut annotations = Vec::new();
        for used in caller.uses.iter().filter(|it| is_intrinsic(cx, it.callee.instance().def)) {
            let call = used.callee.instance();
            let value = evaluated.entry(call).or_insert_with(|| {
                let needed = |error: Diagnostic| error.secondary(used.span, "needed for this call");
                strings(cx, bodies, call).map_err(|error| errors.push(needed(*error))).ok()
            });
            let found = value.clone().zip(cx.hir.sources.location(used.span));
            annotations.extend(found.map(|(strings, location)| Annotation { strings, location }));
        }
        if let Some(first) = annotations.first() {
            let instance = &caller.instance;
            let location = cx.hir.sources.location(cx.span(instance.def)).unwrap_or(first.location);
            let (name, symbol) = (instance.show(cx), instance.symbol(cx));
            functions.push(Annotated { name, symbol, location, annotations });
        }
    }
    if errors.is_empty() { Ok(functions) } else { Err(errors) }
}

/// Whether this is a function with one instance that is `pub`, or in an impl of what is `pub`.
fn is_root(cx: Cx<'_>, def: DefId) -> bool {
    let (program, is_public) =
        (cx.program, |def| cx.hir.item(def).visibility == Visibility::Public);
    if !matches!(cx.hir.item(def).kind, ItemKind::Fn | ItemKind::AssocFn)
        || program.params(def).any(|param| param.kind.sort() != Sort::Region)
    {
        return false;
    }
    match program.decl(def).parent.map(|parent| &program.decl(parent).kind) {
        Some(DeclKind::Impl(header)) if let Some(trait_ref) = header.trait_ref => {
            is_public(program.trait_of(trait_ref).0)
                && !matches!(program.kind(header.self_ty), TyKind::Adt(id, _) if !is_public(id.0))
        }
        _ => is_public(def),
    }
}

fn is_intrinsic(cx: Cx<'_>, def: DefId) -> bool {
    cx.name(def) == INTRINSIC && cx.hir.item(def).kind == ItemKind::Fn
}

/// The `ARGS` of the impl that an instance of the intrinsic relies on.
fn select(cx: Cx<'_>, call: &Instance) -> Option<Instance> {
    let (id, bound) = cx.program.decl(call.def).clauses.iter().find_map(|clause| {
        let id = cx.program.trait_id(clause.predicate).filter(|&id| cx.name(id) == TRAIT)?;
        Some((id, clause.predicate))
    })?;
    let chosen = call.item(cx, cx.hir.member(id, CONST, false)?, cx.program.args(bound))?;
    let is_list = |ty| cx.show(None, cx.program.erase_regions(ty)) == "&[&str]";
    let DeclKind::Alias(declared) = &cx.program.decl(chosen.instance().def).kind else {
        return None;
    };
    chosen.instance().apply(cx, declared.const_ty?).filter(|&ty| is_list(ty))?;
    Some(chosen.instance().clone())
}

fn strings(cx: Cx<'_>, bodies: &Bodies, call: &Instance) -> Result<Vec<String>, Box<Diagnostic>> {
    let Some(args) = select(cx, call) else {
        let message = format!("`{INTRINSIC}` needs a bound `T: {TRAIT}`, with `{CONST}: &[&str]`");
        return Err(Diagnostic::error(cx.span(call.def), message).into());
    };
    let error = |span: Span, problem: &str| {
        Diagnostic::error(span.or(cx.span(args.def)), format!("`{}` {problem}", args.show(cx)))
    };
    let value = mono::evaluate_deep(cx, bodies, &args).map_err(|failure| match failure {
        Failure::Panics(span, why) => error(span, &format!("has no value: {why}")).code("E0080"),
        Failure::Cycle(_) => error(Span::NONE, "depends on a cycle of constants").code("E0391"),
        Failure::TooLong => error(Span::NONE, "takes too long to evaluate"),
        Failure::Unknown(span) => error(span, "is not a constant that lazuli can evaluate"),
    })?;
    let strings: Option<Vec<String>> = parts(&value).iter().map(|it| text(cx, it)).collect();
    let problem = match strings {
        None => "has a string that is not UTF-8".to_owned(),
        Some(all) if all.iter().any(|one| one.contains('\0')) => {
            "has a NUL, which would end its string in the record".to_owned()
        }
        Some(all) if all.iter().map(|one| one.len() + 1).sum::<usize>() > MAX_BYTES => {
            format!("needs more than the {MAX_BYTES} bytes that a record holds")
        }
        Some(all) => return Ok(all),
    };
    Err(error(Span::NONE, &problem).into())
}

fn parts(value: &Constant) -> &[Constant] {
    if let Constant::Parts(_, parts) = value { parts } else { &[] }
}

fn text(cx: Cx<'_>, value: &Constant) -> Option<String> {
    let bytes = parts(value).iter().map(|byte| match *byte {
        Constant::Scalar(byte) => u8::try_from(cx.program.const_value(byte)?).ok(),
        Constant::Parts(..) => None,
    });
    String::from_utf8(bytes.collect::<Option<_>>()?).ok()
}
