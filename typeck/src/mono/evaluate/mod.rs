//! Running a const's body, for the consts that are more than arithmetic: calls of `const fn`,
//! loops and matches over integers, tuples, structs, enums, arrays and references.

mod expr;
mod library;
mod machine;
mod pattern;
mod value;

use lazuli::{Const, DeclKind, Env, Flags, Span, with_stack};
pub use machine::Failure;
use machine::{Exit, Flow, Machine, UNKNOWN};
use value::Value;

use super::Instance;
use crate::body::Bodies;
use crate::context::Cx;
use crate::typed::VariantIndex;

/// The whole value of a const or static. A reference is what it refers to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Constant {
    /// An integer, `bool` or `char`.
    Scalar(Const),
    /// A tuple, struct, variant or array, or the bytes of a string.
    Parts(VariantIndex, Vec<Constant>),
}

/// Evaluates a const or static. The result is `None` unless it is known to be an integer, a `bool`
/// or a `char`.
pub fn evaluate(
    cx: Cx<'_>,
    bodies: &Bodies,
    instance: &Instance,
) -> Result<Option<Const>, Failure> {
    run(cx, bodies, instance, |_, value| Ok(value.scalar()))
}

/// Evaluates a const or static, all of whose parts must be known.
pub fn evaluate_deep(
    cx: Cx<'_>,
    bodies: &Bodies,
    instance: &Instance,
) -> Result<Constant, Failure> {
    run(cx, bodies, instance, |machine, value| export(machine, value, 0))
}

fn run<T>(
    cx: Cx<'_>,
    bodies: &Bodies,
    instance: &Instance,
    finish: impl FnOnce(&mut Machine<'_>, Value) -> Flow<T>,
) -> Result<T, Failure> {
    let is_generic = instance.args.iter().any(|&arg| cx.program.has(arg, Flags::TY_PARAM));
    let env = if is_generic {
        cx.solver.revealing(cx.solver.env_of(instance.def))
    } else {
        Env::MONOMORPHIC
    };
    let mut machine = Machine::new(cx, bodies, env);
    let value = match cx.program.decl(instance.def).kind {
        DeclKind::Static(..) => {
            machine.initialize(instance.def).and_then(|place| machine.read(&place))
        }
        _ => machine.constant(instance),
    };
    let whole = cx.hir.written(instance.def).value;
    value.and_then(|value| finish(&mut machine, value)).map_err(|exit| match exit.at(whole) {
        Exit::Fail(failure) => failure,
        _ => Failure::Unknown(Span::NONE),
    })
}

/// `depth` counts references, since statics may refer to each other in a ring.
fn export(machine: &mut Machine<'_>, value: Value, depth: usize) -> Flow<Constant> {
    with_stack(|| match value {
        Value::Scalar(scalar) => Ok(Constant::Scalar(scalar)),
        Value::Parts(variant, parts) => {
            let parts = parts.into_iter().map(|part| export(machine, part, depth));
            Ok(Constant::Parts(variant, parts.collect::<Flow<_>>()?))
        }
        Value::Reference(place) if depth < machine.cx.solver.options().recursion_limit => {
            machine.read(&place).and_then(|referent| export(machine, referent, depth + 1))
        }
        Value::Reference(_) => Err(UNKNOWN),
        Value::Opaque(span) => Err(UNKNOWN.at(span)),
    })
}
