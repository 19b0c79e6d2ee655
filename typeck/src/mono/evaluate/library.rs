//! The functions of the standard library that are modelled, since their bodies are not loaded.

use lazuli::{Const, DeclKind, Head, Op, Scalar, Span, Ty, evaluate_op};

use super::machine::{Flow, Machine, UNKNOWN, panics};
use super::value::Value;
use crate::layout::layout_of;
use crate::mono::Instance;

impl Machine<'_> {
    /// The result of any other function is opaque.
    pub fn library_call(&mut self, instance: &Instance, args: &[Value], span: Span) -> Flow {
        let (cx, decl) = (self.cx, self.cx.program.decl(instance.def));
        let integer = |number: u64| Value::Scalar(cx.program.mk_usize(number));
        let is_known = |name| cx.hir.known_item(name) == Some(instance.def);
        if is_known("mem_size_of") || is_known("mem_align_of") {
            let layout = layout_of(cx, self.env, instance.args[0].as_ty());
            return Ok(layout.map_or(Value::OPAQUE, |it| {
                integer(if is_known("mem_size_of") { it.size } else { it.align })
            }));
        }
        let Some(DeclKind::Impl(header)) = decl.parent.map(|parent| &cx.program.decl(parent).kind)
        else {
            return Ok(Value::OPAQUE);
        };
        let is_option = |id: lazuli::AdtId| cx.hir.known_item("Option") == Some(id.0);
        match (cx.program.head(header.self_ty), decl.name.as_str(), args) {
            (Head::Str | Head::Slice, "len", [Value::Reference(place)]) => {
                Ok(integer(self.len(place)? as u64))
            }
            (Head::Str | Head::Slice, "is_empty", [Value::Reference(place)]) => {
                Ok(Value::integer(cx.program, (self.len(place)? == 0).into(), Ty::BOOL))
            }
            (Head::Str, "as_bytes", [text]) => Ok(text.clone()),
            (Head::Adt(id), "unwrap" | "expect", [Value::Parts(_, content), ..])
                if is_option(id) =>
            {
                content.first().cloned().map_or_else(|| panics(span, "it unwraps a `None`"), Ok)
            }
            (Head::Scalar(scalar), name, _) if scalar.is_integer() => {
                match args.iter().map(Value::scalar).collect::<Option<Vec<_>>>() {
                    Some(args) => self.integer_method(scalar, name, &args, span),
                    None => Ok(Value::OPAQUE),
                }
            }
            _ => Ok(Value::OPAQUE),
        }
    }

    fn integer_method(&mut self, scalar: Scalar, name: &str, args: &[Const], span: Span) -> Flow {
        let (program, ty) = (self.cx.program, Ty::scalar(scalar));
        let numbers: Vec<u128> =
            args.iter().map(|&arg| program.const_value(arg).ok_or(UNKNOWN)).collect::<Flow<_>>()?;
        let (width, is_unsigned) = (scalar.bits(program.pointer_bits), !scalar.is_signed());
        let count = |count: u32| Ok(Value::integer(program, count.into(), Ty::scalar(Scalar::U32)));
        let wrap = |bits| {
            evaluate_op(program, Op::Cast, &[program.mk_value(bits, ty).term(), ty.term()]).ok()
        };
        let exact = match (name, &numbers[..]) {
            ("count_ones", &[n]) => return count((n << (128 - width)).count_ones()),
            ("leading_zeros", &[n]) => {
                return count((n << (128 - width)).leading_zeros().min(width));
            }
            ("trailing_zeros", &[n]) => return count(n.trailing_zeros().min(width)),
            ("wrapping_add", &[a, b]) => {
                return wrap(a.wrapping_add(b)).map(Value::Scalar).ok_or(UNKNOWN);
            }
            ("wrapping_sub", &[a, b]) => {
                return wrap(a.wrapping_sub(b)).map(Value::Scalar).ok_or(UNKNOWN);
            }
            ("wrapping_mul", &[a, b]) => {
                return wrap(a.wrapping_mul(b)).map(Value::Scalar).ok_or(UNKNOWN);
            }
            ("is_power_of_two", &[n]) => {
                return Ok(Value::integer(program, n.is_power_of_two().into(), Ty::BOOL));
            }
            ("pow", &[base, exponent]) if is_unsigned => base.checked_pow(exponent as u32),
            ("next_power_of_two", &[n]) => n.checked_next_power_of_two(),
            ("next_multiple_of", &[a, b]) if is_unsigned => a.checked_next_multiple_of(b),
            ("div_ceil", &[a, b]) if is_unsigned => (b != 0).then(|| a.div_ceil(b)),
            ("saturating_sub", &[a, b]) if is_unsigned => Some(a.saturating_sub(b)),
            _ => return Ok(Value::OPAQUE),
        };
        match exact.and_then(wrap).filter(|&value| program.const_value(value) == exact) {
            Some(value) => Ok(Value::Scalar(value)),
            None => panics(span, format!("`{name}` has no result of its type")),
        }
    }
}
