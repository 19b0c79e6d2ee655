//! Types, lifetimes, consts, bounds and generic parameters.

use lazuli::{Mutability, VarKind};
use winnow::Parser;
use winnow::combinator::{alt, opt, preceded, repeat, separated, separated_pair, terminated};
use winnow::error::EmptyError;

use super::token::*;
use crate::text::tree::*;

/// A type, a lifetime or a const.
pub fn term<'t>(input: &mut Input<'t, '_>) -> Parsed<Term<'t>> {
    let kinds = alt((
        path.map(TermKind::Path),
        lifetime.map(TermKind::Lifetime),
        number.map(TermKind::Number),
        the("!").map(|_| TermKind::Never),
        alt((tuple, array, pointer, fn_pointer, object, projection)),
    ));
    let (kind, span) = nested(input, described("a type", kinds))?;
    Ok(Term { kind: Box::new(kind), span })
}

pub fn path<'t>(input: &mut Input<'t, '_>) -> Parsed<Path<'t>> {
    let mut path = Path { name: name(input)?, args: Vec::new(), bindings: Vec::new() };
    let args =
        opt(within("<>", list(",", (term, opt(preceded(the("="), term)))))).parse_next(input)?;
    for (Term { kind, span }, value) in args.into_iter().flatten() {
        match (*kind, value) {
            (TermKind::Path(item), Some(value)) => path.bindings.push((item, value)),
            (kind, None) => path.args.push(Term { kind: Box::new(kind), span }),
            _ => return Err(EmptyError),
        }
    }
    Ok(path)
}

fn tuple<'t>(input: &mut Input<'t, '_>) -> Parsed<TermKind<'t>> {
    let (mut fields, has_comma): (Vec<_>, _) =
        within("()", (separated(0.., term, the(",")), flag(","))).parse_next(input)?;
    Ok(if fields.len() == 1 && !has_comma {
        *fields.remove(0).kind
    } else {
        TermKind::Tuple(fields)
    })
}

fn array<'t>(input: &mut Input<'t, '_>) -> Parsed<TermKind<'t>> {
    Ok(match within("[]", (term, opt(preceded(the(";"), term)))).parse_next(input)? {
        (element, Some(len)) => TermKind::Array(element, len),
        (element, None) => TermKind::Slice(element),
    })
}

fn region<'t>(input: &mut Input<'t, '_>) -> Parsed<Term<'t>> {
    lifetime
        .map(|name| Term { kind: Box::new(TermKind::Lifetime(name)), span: name.span })
        .parse_next(input)
}

fn pointer<'t>(input: &mut Input<'t, '_>) -> Parsed<TermKind<'t>> {
    let mutable = || the("mut").value(Mutability::Mut);
    let reference = (the("&"), region, opt(mutable()), term).map(|(_, region, access, ty)| {
        TermKind::Ref(region, access.unwrap_or(Mutability::Not), ty)
    });
    let raw = (the("*"), alt((mutable(), the("const").value(Mutability::Not))), term)
        .map(|(_, access, ty)| TermKind::RawPtr(access, ty));
    alt((reference, raw)).parse_next(input)
}

fn fn_pointer<'t>(input: &mut Input<'t, '_>) -> Parsed<TermKind<'t>> {
    let (vars, (is_unsafe, abi), inputs, output) =
        (binder("for"), fn_keywords, within("()", list(",", fn_input)), fn_output)
            .parse_next(input)?;
    Ok(TermKind::FnPtr(vars, Signature { is_unsafe, abi, inputs, output }))
}

/// `unsafe extern "C" fn`
pub fn fn_keywords<'t>(input: &mut Input<'t, '_>) -> Parsed<(bool, Option<Word<'t>>)> {
    terminated((flag("unsafe"), opt(preceded(the("extern"), string))), the("fn")).parse_next(input)
}

pub fn fn_input<'t>(input: &mut Input<'t, '_>) -> Parsed<Option<Term<'t>>> {
    alt((term.map(Some), the("...").map(|_| None))).parse_next(input)
}

pub fn fn_output<'t>(input: &mut Input<'t, '_>) -> Parsed<Option<Term<'t>>> {
    opt(preceded(the("->"), term)).parse_next(input)
}

fn object<'t>(input: &mut Input<'t, '_>) -> Parsed<TermKind<'t>> {
    let (_, bounds, region) =
        (the("dyn"), repeat(1.., terminated(bound, the("+"))), region).parse_next(input)?;
    Ok(TermKind::Dyn(bounds, region))
}

fn projection<'t>(input: &mut Input<'t, '_>) -> Parsed<TermKind<'t>> {
    let ((ty, of), _, item) =
        (within("<>", separated_pair(term, the("as"), path)), the("::"), path).parse_next(input)?;
    Ok(TermKind::Projection(ty, of, item))
}

pub fn bound<'t>(input: &mut Input<'t, '_>) -> Parsed<Bound<'t>> {
    (binder("forall"), path).map(|(vars, path)| Bound { vars, path }).parse_next(input)
}

pub fn requirement<'t>(input: &mut Input<'t, '_>) -> Parsed<Requirement<'t>> {
    separated_pair(term, the(":"), term)
        .map(|(subject, bound)| Requirement { subject, bound })
        .parse_next(input)
}

/// `<T, 'a, const N, int I, float F>`
pub fn variables<'t>(input: &mut Input<'t, '_>) -> Parsed<Vec<Variable<'t>>> {
    let kind = alt((
        the("const").value(VarKind::Const),
        the("int").value(VarKind::Int),
        the("float").value(VarKind::Float),
    ));
    let variable = alt((
        (kind, name),
        name.map(|name| (VarKind::Ty, name)),
        lifetime.map(|name| (VarKind::Region, name)),
    ));
    let variable = described("a parameter", variable).map(|(kind, name)| Variable { name, kind });
    within("<>", list(",", variable)).parse_next(input)
}

/// `keyword<variables>`, or nothing.
pub fn binder<'t, 's>(
    keyword: &'static str,
) -> impl Parser<Input<'t, 's>, Vec<Variable<'t>>, EmptyError> {
    opt(preceded(the(keyword), variables)).map(Option::unwrap_or_default)
}
