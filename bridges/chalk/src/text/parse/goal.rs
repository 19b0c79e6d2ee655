//! Goals and hypotheses.

use winnow::Parser;
use winnow::combinator::{alt, opt, preceded, separated, separated_pair};
use winnow::error::EmptyError;

use super::term::{term, variables};
use super::token::*;
use crate::text::tree::*;

/// One goal, or several with commas between them.
pub fn goal<'t>(input: &mut Input<'t, '_>) -> Parsed<Goal<'t>> {
    let (parts, _) = nested(input, separated(1.., described("a goal", conjunct), the(",")))?;
    Ok(Goal::All(parts))
}

fn conjunct<'t>(input: &mut Input<'t, '_>) -> Parsed<Goal<'t>> {
    let block = || within("{}", goal).map(Box::new);
    let compatible =
        || vec![Hypothesis { vars: Vec::new(), leaf: Leaf::Compatible, has_conditions: false }];
    alt((
        (the("forall"), variables, block()).map(|(_, vars, inner)| Goal::ForAll(vars, inner)),
        (the("exists"), variables, block()).map(|(_, vars, inner)| Goal::Exists(vars, inner)),
        (the("if"), within("()", list(";", hypothesis)), block())
            .map(|(_, given, inner)| Goal::Implies(given, inner)),
        preceded(the("not"), block()).map(Goal::Not),
        preceded(the("compatible"), block()).map(|inner| Goal::Implies(compatible(), inner)),
        leaf.map(Goal::Leaf),
        within("()", goal),
    ))
    .parse_next(input)
}

fn hypothesis<'t>(input: &mut Input<'t, '_>) -> Parsed<Hypothesis<'t>> {
    let clause = || (leaf, opt((the(":-"), goal)));
    let quantified = (preceded(the("forall"), variables), within("{}", clause()));
    let (vars, (leaf, conditions)) =
        alt((quantified, clause().map(|it| (Vec::new(), it)))).parse_next(input)?;
    Ok(Hypothesis { vars, leaf, has_conditions: conditions.is_some() })
}

pub fn leaf<'t>(input: &mut Input<'t, '_>) -> Parsed<Leaf<'t>> {
    let internal = |name| applied(name, subject).map(move |_| Leaf::Internal(name));
    alt((
        applied("WellFormed", subject).map(Leaf::WellFormed),
        applied("FromEnv", subject).map(Leaf::FromEnv),
        applied("Normalize", separated_pair(term, the("->"), term))
            .map(|(a, b)| Leaf::Normalize(a, b)),
        applied("Subtype", separated_pair(term, the(","), term)).map(|(a, b)| Leaf::Subtype(a, b)),
        applied("ObjectSafe", name).map(Leaf::ObjectSafe),
        alt(["IsLocal", "IsUpstream", "IsFullyVisible", "LocalImplAllowed", "DownstreamType"]
            .map(internal)),
        (term, alt((the(":"), the("="))), term).map(|(subject, sign, bound)| match sign.text {
            ":" => Leaf::Holds(Requirement { subject, bound }),
            _ => Leaf::Equal(subject, bound),
        }),
        the("Reveal").map(|_| Leaf::Reveal),
        the("Compatible").map(|_| Leaf::Compatible),
    ))
    .parse_next(input)
}

/// `Name(inner)`
fn applied<'t, 's, T>(
    name: &'static str,
    inner: impl Parser<Input<'t, 's>, T, EmptyError>,
) -> impl Parser<Input<'t, 's>, T, EmptyError> {
    preceded(the(name), within("()", inner))
}

fn subject<'t>(input: &mut Input<'t, '_>) -> Parsed<Subject<'t>> {
    Ok(match (term, opt(preceded(the(":"), term))).parse_next(input)? {
        (subject, Some(bound)) => Subject::Trait(Requirement { subject, bound }),
        (ty, None) => Subject::Ty(ty),
    })
}
