//! Declarations.

use lazuli::ClosureKind;
use winnow::Parser;
use winnow::combinator::{alt, opt, preceded, repeat, separated_pair};

use super::goal::{goal, leaf};
use super::term::*;
use super::token::*;
use crate::text::tree::*;

pub fn items<'t>(input: &mut Input<'t, '_>) -> Parsed<Vec<Item<'t>>> {
    let item = alt((
        alt((structure, enumeration, opaque, extern_type)),
        alt((a_trait, an_impl)),
        alt((function, closure, coroutine)),
        custom_clause,
    ));
    repeat(
        0..,
        (attributes, described("an item", item))
            .map(|(attributes, item)| Item { attributes, ..item }),
    )
    .parse_next(input)
}

fn attributes<'t>(input: &mut Input<'t, '_>) -> Parsed<Vec<Attribute<'t>>> {
    let content = (name, opt(within("()", list(",", any_word))));
    let attribute = content.map(|(name, args)| Attribute { name, args: args.unwrap_or_default() });
    repeat(0.., preceded(the("#"), within("[]", attribute))).parse_next(input)
}

type Head<'t> = (Word<'t>, Vec<Variable<'t>>);

/// `Name<params>`
fn head<'t>(input: &mut Input<'t, '_>) -> Parsed<Head<'t>> {
    (name, params).parse_next(input)
}

fn params<'t>(input: &mut Input<'t, '_>) -> Parsed<Vec<Variable<'t>>> {
    opt(variables).map(Option::unwrap_or_default).parse_next(input)
}

fn item<'t>(
    (name, params): Head<'t>,
    clauses: Vec<WhereClause<'t>>,
    kind: ItemKind<'t>,
) -> Item<'t> {
    Item { attributes: Vec::new(), name, params, clauses, kind }
}

fn where_clauses<'t>(input: &mut Input<'t, '_>) -> Parsed<Vec<WhereClause<'t>>> {
    let clause = (binder("forall"), requirement)
        .map(|(vars, requirement)| WhereClause { vars, requirement });
    opt(preceded(the("where"), list(",", clause))).map(Option::unwrap_or_default).parse_next(input)
}

fn bounds<'t>(input: &mut Input<'t, '_>) -> Parsed<Vec<Bound<'t>>> {
    opt(preceded(the(":"), list("+", bound))).map(Option::unwrap_or_default).parse_next(input)
}

fn fields<'t>(input: &mut Input<'t, '_>) -> Parsed<Vec<Field<'t>>> {
    let field =
        separated_pair(name, the(":"), term).map(|(name, ty)| Field { name: Some(name), ty });
    within("{}", list(",", field)).parse_next(input)
}

fn structure<'t>(input: &mut Input<'t, '_>) -> Parsed<Item<'t>> {
    let (_, head, clauses, fields) =
        (the("struct"), head, where_clauses, fields).parse_next(input)?;
    Ok(item(head, clauses, ItemKind::Struct(fields)))
}

fn enumeration<'t>(input: &mut Input<'t, '_>) -> Parsed<Item<'t>> {
    let positional = within("()", list(",", term.map(|ty| Field { name: None, ty })));
    let variant = (name, opt(alt((fields, positional))).map(Option::unwrap_or_default));
    let (_, head, clauses, variants) =
        (the("enum"), head, where_clauses, within("{}", list(",", variant))).parse_next(input)?;
    Ok(item(head, clauses, ItemKind::Enum(variants)))
}

fn a_trait<'t>(input: &mut Input<'t, '_>) -> Parsed<Item<'t>> {
    let member = (attributes, the("type"), head, bounds, where_clauses, the(";")).map(
        |(attributes, _, head, bounds, clauses, _)| Item {
            attributes,
            ..item(head, clauses, ItemKind::AssocType(bounds))
        },
    );
    let (_, head, clauses, items) =
        (the("trait"), head, where_clauses, within("{}", repeat(0.., member))).parse_next(input)?;
    Ok(item(head, clauses, ItemKind::Trait(items)))
}

fn an_impl<'t>(input: &mut Input<'t, '_>) -> Parsed<Item<'t>> {
    let member = (flag("default"), the("type"), head, the("="), term, the(";")).map(
        |(is_default, _, head, _, value, _)| {
            item(head, Vec::new(), ItemKind::AssocValue { is_default, value })
        },
    );
    let (head, is_negative, path, _, self_ty) =
        ((the("impl"), params), flag("!"), path, the("for"), term).parse_next(input)?;
    let (clauses, items) = (where_clauses, within("{}", repeat(0.., member))).parse_next(input)?;
    Ok(item(head, clauses, ItemKind::Impl { is_positive: !is_negative, path, self_ty, items }))
}

fn opaque<'t>(input: &mut Input<'t, '_>) -> Parsed<Item<'t>> {
    let (_, _, head, bounds, clauses, _, hidden, _) =
        (the("opaque"), the("type"), head, bounds, where_clauses, the("="), term, the(";"))
            .parse_next(input)?;
    Ok(item(head, clauses, ItemKind::Opaque { bounds, hidden }))
}

fn extern_type<'t>(input: &mut Input<'t, '_>) -> Parsed<Item<'t>> {
    let (_, _, name, _) = (the("extern"), the("type"), name, the(";")).parse_next(input)?;
    Ok(item((name, Vec::new()), Vec::new(), ItemKind::ExternType))
}

fn named_inputs<'t>(input: &mut Input<'t, '_>) -> Parsed<Vec<Option<Term<'t>>>> {
    list(",", preceded((name, the(":")), fn_input)).parse_next(input)
}

fn function<'t>(input: &mut Input<'t, '_>) -> Parsed<Item<'t>> {
    let ((is_unsafe, abi), head, inputs, output, clauses, _) =
        (fn_keywords, head, within("()", named_inputs), fn_output, where_clauses, the(";"))
            .parse_next(input)?;
    Ok(item(head, clauses, ItemKind::Fn(Signature { is_unsafe, abi, inputs, output })))
}

fn closure<'t>(input: &mut Input<'t, '_>) -> Parsed<Item<'t>> {
    let receiver = alt((
        the("self").value(ClosureKind::FnOnce),
        (the("&"), the("mut"), the("self")).value(ClosureKind::FnMut),
        (the("&"), the("self")).value(ClosureKind::Fn),
    ));
    let inputs = within("()", separated_pair(receiver, flag(","), named_inputs));
    let (_, head, (kind, inputs), output, captures) =
        (the("closure"), head, inputs, fn_output, within("{}", list(";", term)))
            .parse_next(input)?;
    let signature = Signature { is_unsafe: false, abi: None, inputs, output };
    Ok(item(head, Vec::new(), ItemKind::Closure { kind, signature, captures }))
}

fn coroutine<'t>(input: &mut Input<'t, '_>) -> Parsed<Item<'t>> {
    let setting = |key| preceded((the(key), the("=")), term);
    let settings = within("[]", separated_pair(setting("resume"), the(","), setting("yield")));
    let (_, is_static, head, (resume, yields), returns) =
        (the("coroutine"), flag("static"), head, settings, fn_output).parse_next(input)?;
    let types = || within("[]", list(";", term));
    let (_, captures, _, witness_lifetimes, witnesses) =
        within("{}", (the("upvars"), types(), the("witnesses"), binder("exists"), types()))
            .parse_next(input)?;
    let is_movable = !is_static;
    let coroutine =
        Coroutine { is_movable, resume, yields, returns, captures, witness_lifetimes, witnesses };
    Ok(item(head, Vec::new(), ItemKind::Coroutine(coroutine)))
}

/// `forall<T> { T: A if T: B }`
fn custom_clause<'t>(input: &mut Input<'t, '_>) -> Parsed<Item<'t>> {
    let (head, _) =
        ((the("forall"), params), within("{}", (leaf, opt((the("if"), goal, flag(","))))))
            .parse_next(input)?;
    Ok(item(head, Vec::new(), ItemKind::CustomClause))
}
