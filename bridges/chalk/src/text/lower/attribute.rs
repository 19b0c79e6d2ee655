//! What attributes mean.

use lazuli::{Lang, Param, Scalar, Ty, Variance};
use lazuli_hir::Diagnostic;

use super::term::Lowered;
use crate::dialect;
use crate::text::tree::{Item, ItemKind, Word};

fn unknown<T>(what: &str, Word { text, span }: Word<'_>) -> Lowered<T> {
    Err(Box::new(Diagnostic::error(span, format!("`{text}` is not {what}"))))
}

/// Refuses an attribute that this kind of item does not take.
pub fn validate(item: &Item<'_>) -> Lowered<()> {
    let allowed = match item.kind {
        ItemKind::Struct(_) | ItemKind::Enum(_) => {
            "upstream fundamental phantom_data one_zst repr variance"
        }
        ItemKind::Trait(_) => {
            "upstream fundamental auto marker non_enumerable coinductive object_safe lang"
        }
        ItemKind::AssocType(_) => "lang",
        ItemKind::Impl { .. } => "upstream",
        ItemKind::Fn(_) => "variance",
        _ => "",
    };
    let stray =
        item.attributes.iter().find(|it| !allowed.split(' ').any(|name| name == it.name.text));
    stray.map_or(Ok(()), |it| unknown("an attribute of this kind of item", it.name))
}

/// The item's role, if it has the parameters for that. lazuli has no rules for
/// `Coroutine`, which gets impls instead.
pub fn role(item: &Item<'_>) -> Lowered<Option<Lang>> {
    let Some(word) = item.attribute_args("lang").next() else {
        return Ok(item.has("phantom_data").then_some(Lang::PhantomData));
    };
    let (role, params) = match (word.text, matches!(item.kind, ItemKind::Trait(_))) {
        ("async_fn_once_output", false) => (Lang::AsyncFnOnceOutput, 0),
        (_, false) => return unknown("a built-in associated type", word),
        ("sized", _) => (Lang::Sized, 0),
        ("copy", _) => (Lang::Copy, 0),
        ("clone", _) => (Lang::Clone, 0),
        ("drop", _) => (Lang::Drop, 0),
        ("unpin", _) => (Lang::Unpin, 0),
        ("future", _) => (Lang::Future, 0),
        ("tuple_trait", _) => (Lang::Tuple, 0),
        ("pointee_trait", _) => (Lang::Pointee, 0),
        ("fn_ptr_trait", _) => (Lang::FnPtr, 0),
        ("discriminant_kind", _) => (Lang::DiscriminantKind, 0),
        ("fn", _) => (Lang::Fn, 1),
        ("fn_mut", _) => (Lang::FnMut, 1),
        ("fn_once", _) => (Lang::FnOnce, 1),
        ("async_fn", _) => (Lang::AsyncFn, 1),
        ("async_fn_mut", _) => (Lang::AsyncFnMut, 1),
        ("async_fn_once", _) => (Lang::AsyncFnOnce, 1),
        ("unsize", _) => (Lang::Unsize, 1),
        ("coerce_unsized", _) => (Lang::CoerceUnsized, 1),
        ("dispatch_from_dyn", _) => (Lang::DispatchFromDyn, 1),
        ("coroutine", _) => return Ok(None),
        _ => return unknown("a built-in trait", word),
    };
    if item.params.len() != params || item.params.iter().any(|it| it.kind != lazuli::VarKind::Ty) {
        let message = format!("`{}` must have {params} type parameters, and no others", word.text);
        return super::term::fail(item.name.span, "E0718", message);
    }
    Ok(Some(role))
}

/// The integer type in `#[repr(..)]`.
pub fn repr(item: &Item<'_>) -> Lowered<Option<Ty>> {
    let integer = |word: Word<'_>| match Scalar::from_name(word.text) {
        Some(scalar) if scalar.is_integer() => Ok(Ty::scalar(scalar)),
        _ => unknown("`C`, `packed` or an integer type", word),
    };
    item.attribute_args("repr")
        .find(|word| !matches!(word.text, "C" | "packed"))
        .map(integer)
        .transpose()
}

/// Gives each parameter its variance, which is invariant unless it is declared.
pub fn set_variances(item: &Item<'_>, params: &mut [Param]) -> Lowered<()> {
    let declared: Vec<_> = item.attribute_args("variance").collect();
    if item.has("variance") && declared.len() != params.len() {
        let message = format!("expected {} variances, found {}", params.len(), declared.len());
        return Err(Box::new(Diagnostic::error(item.name.span, message)));
    }
    for (index, param) in params.iter_mut().enumerate() {
        let variance = match declared.get(index).map(|word| word.text) {
            None | Some("Invariant") => Variance::Invariant,
            Some("Covariant") => Variance::Covariant,
            Some("Contravariant") => Variance::Contravariant,
            Some(_) => return unknown("a variance", declared[index]),
        };
        param.variance = Some(dialect::variance(param.kind.sort(), variance));
    }
    Ok(())
}
