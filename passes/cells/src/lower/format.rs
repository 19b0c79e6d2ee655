//! The calls that `panic!`, `assert_eq!`, `format_args!`, `print!` and the derives expand to.

use lazuli::{DefId, Scalar, Ty, TyKind};
use lazuli_typeck::typed::{ExprId, ExprKind, Literal, Projection};

use super::library::Owner;
use super::place::shared;
use super::scalar::unbounded;
use super::state::{Body, Result};
use crate::tree::{Expr, Place, Type};

impl Body<'_, '_> {
    /// `None` if `callee` is not one of those functions.
    pub fn standard_macro(&mut self, callee: DefId, args: &[ExprId]) -> Result<Option<Expr>> {
        let Owner::Named(owner) = Owner::of(self.cx, callee) else { return Ok(None) };
        Ok(Some(match (owner, self.cx.name(callee), args) {
            _ if self.out.has_source(callee) => return Ok(None),
            ("panicking", "panic" | "panic_fmt", _)
            | ("macro_support", "panic_any" | "assert_failed", _) => self.panic(args)?,
            ("macro_support", "format_str" | "format_args", _) => self.format(args)?,
            ("macro_support", "assert_clone", &[field]) => {
                Expr::block([self.value(field)?, Expr::Unit])
            }
            ("macro_support", "variant_index", &[value]) => {
                let ty = self.out.peeled(self.rust_type(value)?);
                self.value(value).and_then(|value| self.cast(value, ty, Ty::ISIZE))?
            }
            ("stdio", "_print", &[text]) => {
                self.mark_printed(text)?;
                Expr::Print(Box::new(self.value(text)?))
            }
            _ => return Ok(None),
        }))
    }

    /// The message is the place of the panic. What Rust would put in it is only evaluated.
    fn panic(&mut self, args: &[ExprId]) -> Result<Expr> {
        let message = match (&self.out.blame, self.cx.hir.sources.location(self.out.span)) {
            (None, Some(place)) => format!("line {}", place.line),
            _ => format!("in {}", self.cx.name(self.instance.def)),
        };
        Ok(Expr::block(self.values(args)?.into_iter().chain([Expr::Panic(message)])))
    }

    fn mark_printed(&mut self, text: ExprId) -> Result<()> {
        match &self.typed.exprs[text].kind {
            ExprKind::Match { arms, .. } if arms.len() == 1 => self.mark_printed(arms[0].body),
            ExprKind::Call { args, .. } if !args.is_empty() => Ok(_ = self.printed.insert(args[0])),
            _ => self.out.unsupported("this way to print"),
        }
    }

    /// Takes a template and an array of calls such as `display(&x)`, one for each use in it.
    fn format(&mut self, args: &[ExprId]) -> Result<Expr> {
        let uses = match args.get(1).map(|&array| &self.typed.exprs[array].kind) {
            Some(ExprKind::Array(calls)) => calls.iter().map(|&call| self.operand(call)).collect(),
            _ => Vec::new(),
        };
        if !self.printed.contains(&args[0]) {
            return Ok(Expr::block(self.values(&uses)?.into_iter().chain([Expr::Text("".into())])));
        }
        let mut template = args[0];
        while !matches!(self.typed.exprs[template].kind, ExprKind::Literal(_)) {
            template = self.operand(template);
        }
        let ExprKind::Literal(Literal::Str(template)) = &self.typed.exprs[template].kind else {
            return self.out.unsupported("this way to print");
        };
        let (texts, specs) = split(template);
        let mut parts = vec![Expr::Text(texts[0].clone())];
        for ((spec, value), after) in specs.into_iter().zip(uses).zip(&texts[1..]) {
            parts.extend([self.shown(value, spec)?, Expr::Text(after.clone())]);
        }
        let parts = parts.into_iter().filter(|part| *part != Expr::Text(String::new()));
        let joined = parts.reduce(|a, b| a.method(Type::TEXT, "+", vec![b]));
        Ok(joined.unwrap_or(Expr::Text(String::new())))
    }

    fn operand(&self, id: ExprId) -> ExprId {
        let mut last = id;
        self.typed.exprs[id].kind.for_each_operand(|operand| last = operand);
        last
    }

    fn shown(&mut self, id: ExprId, spec: &str) -> Result<Expr> {
        let (mut rust, ty) = (self.rust_type(id)?, self.type_of(id)?);
        let mut place = Place::Temporary(Box::new(self.value(id)?), ty);
        while let TyKind::Ref(_, referent, _) = self.cx.program.kind(rust) {
            place = self.step(place, rust, Projection::Deref)?;
            rust = referent;
        }
        let (value, ty) = (shared(place), Type::of(ty.base));
        match (self.cx.program.kind(rust), spec) {
            (TyKind::Str, "") => Ok(value),
            (TyKind::Scalar(Scalar::Bool), "" | "?") => {
                Ok(value.method(ty, "toString", Vec::new()))
            }
            (TyKind::Scalar(scalar), "" | "?") if scalar.is_integer() => {
                Ok(unbounded(value, ty).method(ty, "toString", Vec::new()))
            }
            _ => {
                let shown = self.cx.show(None, rust);
                self.out.unsupported(&format!("printing `{shown}` with `{{:{spec}}}`"))
            }
        }
    }
}

/// The texts around a valid template's placeholders, and what follows the `:` in each of those.
fn split(template: &str) -> (Vec<String>, Vec<&str>) {
    let (mut texts, mut specs, mut text, mut rest) =
        (Vec::new(), Vec::new(), String::new(), template);
    while let Some(at) = rest.find(['{', '}']) {
        let (brace, after) = rest[at..].split_at(1);
        text.push_str(&rest[..at]);
        if let Some(after) = after.strip_prefix(brace) {
            text.push_str(brace);
            rest = after;
        } else {
            let (inside, after) = after.split_once('}').unwrap_or((after, ""));
            texts.push(std::mem::take(&mut text));
            specs.push(inside.split_once(':').map_or("", |parts| parts.1));
            rest = after;
        }
    }
    texts.push(text + rest);
    (texts, specs)
}
