//! What must agree between an impl's item and the trait's before their types can be compared.

use lazuli::{DeclKind, DefId, Lang, Param, ParamKind, Sort, Span};
use lazuli_hir::Diagnostic;

use super::Pair;
use crate::report::words::count;

type Checked = Result<(), Box<Diagnostic>>;

/// The first difference in `self`, generics, number of parameters or `async`, in rustc's order.
pub(super) fn check(pair: Pair<'_>) -> Checked {
    let is_fn = matches!(pair.cx.program.decl(pair.impl_item).kind, DeclKind::Fn(_));
    if is_fn {
        same_receiver(pair)?;
    }
    same_number_of_generics(pair)?;
    same_kinds_of_generics(pair)?;
    if is_fn {
        same_number_of_inputs(pair)?;
        same_use_of_impl_trait(pair)?;
        same_asyncness(pair)?;
    }
    same_early_lifetimes(pair)
}

fn differ(pair: Pair<'_>, span: Span, code: &'static str, difference: String) -> Checked {
    let (cx, name) = (pair.cx, pair.cx.name(pair.impl_item));
    let message = format!("{} `{name}` {difference}", cx.hir.item(pair.impl_item).kind.describe());
    let error = Diagnostic::error(span.or(cx.span(pair.impl_item)), message).code(code);
    Err(Box::new(error.secondary(cx.span(pair.trait_item), "the declaration in the trait")))
}

fn own_params<'a>(pair: Pair<'a>, def: DefId) -> impl Iterator<Item = &'a Param> {
    pair.cx.program.decl(def).params.iter().filter(|param| !param.is_late_bound())
}

/// The type and const parameters of the impl's item, each with the trait's.
fn paired_params<'a>(pair: Pair<'a>) -> impl Iterator<Item = (&'a Param, &'a Param)> {
    let of = |def| own_params(pair, def).filter(|param| param.kind.sort() != Sort::Region);
    of(pair.impl_item).zip(of(pair.trait_item))
}

fn counts(pair: Pair<'_>, sort: Sort) -> [usize; 2] {
    let of = |def| own_params(pair, def).filter(|param| param.kind.sort() == sort).count();
    [of(pair.impl_item), of(pair.trait_item)]
}

fn same_receiver(pair: Pair<'_>) -> Checked {
    let (code, difference) = match pair.sigs() {
        (ours, theirs) if ours.has_self == theirs.has_self => return Ok(()),
        (ours, _) if ours.has_self => ("E0185", "takes `self` in the impl, but not in the trait"),
        _ => ("E0186", "takes `self` in the trait, but not in the impl"),
    };
    differ(pair, Span::NONE, code, difference.to_owned())
}

fn same_number_of_generics(pair: Pair<'_>) -> Checked {
    let (types, consts) = (counts(pair, Sort::Ty), counts(pair, Sort::Const));
    if types[0] + consts[0] == types[1] + consts[1] {
        return Ok(());
    }
    let (sort, noun, [ours, theirs]) = match types[0] == types[1] {
        true => (Sort::Const, "const parameter", consts),
        false => (Sort::Ty, "type parameter", types),
    };
    let first = own_params(pair, pair.impl_item).find(|param| param.kind.sort() == sort);
    let span = first.map_or(pair.cx.hir.written(pair.impl_item).generics, |param| param.span);
    differ(pair, span, "E0049", format!("has {}, but the trait's has {theirs}", count(ours, noun)))
}

fn same_kinds_of_generics(pair: Pair<'_>) -> Checked {
    let args = pair.trait_args();
    let differs = |(ours, theirs): &(&Param, &Param)| match (ours.kind, theirs.kind) {
        (ParamKind::Const(a), ParamKind::Const(b)) => {
            a != pair.cx.program.instantiate(b, &args)
                && !pair.cx.has_error(a)
                && !pair.cx.has_error(b)
        }
        (a, b) => a.sort() != b.sort(),
    };
    paired_params(pair).find(differs).map_or(Ok(()), |(ours, _)| {
        let difference =
            format!("has a parameter `{}` of another kind than the trait's", ours.name);
        differ(pair, ours.span, "E0053", difference)
    })
}

fn same_number_of_inputs(pair: Pair<'_>) -> Checked {
    let (ours, theirs) = (pair.sigs().0.inputs.len(), pair.sigs().1.inputs.len());
    if ours == theirs {
        return Ok(());
    }
    let span = pair.cx.hir.written(pair.impl_item).inputs.first().copied().unwrap_or_default();
    differ(
        pair,
        span,
        "E0050",
        format!("has {}, but the trait's has {theirs}", count(ours, "parameter")),
    )
}

fn same_use_of_impl_trait(pair: Pair<'_>) -> Checked {
    let is_synthetic = |param: &Param| matches!(param.kind, ParamKind::Ty { synthetic: true, .. });
    let mismatch =
        paired_params(pair).find(|(ours, theirs)| is_synthetic(ours) != is_synthetic(theirs));
    mismatch.map_or(Ok(()), |(ours, _)| {
        let difference = "must use `impl Trait` and named parameters just where the trait does";
        differ(pair, ours.span, "E0643", difference.to_owned())
    })
}

/// Any future will do for an `async fn`.
fn same_asyncness(pair: Pair<'_>) -> Checked {
    let (cx, (ours, theirs)) = (pair.cx, pair.sigs());
    let is_future = |bound| !cx.solver.prove(cx.solver.env_of(pair.impl_item), bound).is_no();
    if !theirs.is_async
        || ours.is_async
        || cx.lang_bound(ours.output, Lang::Future).is_none_or(is_future)
    {
        return Ok(());
    }
    let error = Diagnostic::error(
        cx.span(pair.impl_item),
        "this method must be `async` or return a future",
    );
    Err(Box::new(error.secondary(cx.span(pair.trait_item), "it is `async` in the trait")))
}

fn same_early_lifetimes(pair: Pair<'_>) -> Checked {
    let [ours, theirs] = counts(pair, Sort::Region);
    if ours == theirs {
        return Ok(());
    }
    let (span, difference) = (
        pair.cx.hir.written(pair.impl_item).generics,
        "has lifetime parameters or bounds that do not match the trait's",
    );
    differ(pair, span, "E0195", difference.to_owned())
}
