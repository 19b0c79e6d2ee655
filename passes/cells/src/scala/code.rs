//! Functions and their bodies. This is where cells appear: see [`Code::place`] and [`Code::stored`].

use std::collections::BTreeSet;

use itertools::Itertools;
use lazuli::with_stack;
use rustc_hash::FxHashMap;

use super::declarations::Declarations;
use super::names::{Names, string_literal};
use super::prelude::{self, Helper};
use crate::tree::{ClassKind, Expr, FunctionId, Label, Module, Place, SlotId, Storage, Type};

struct Code<'a> {
    module: &'a Module,
    declared: &'a Declarations<'a>,
    helpers: &'a mut BTreeSet<Helper>,
    taken: Names,
    variables: FxHashMap<SlotId, String>,
    /// The function and the local functions around the code, outermost first.
    frames: Vec<Frame>,
}

/// Stainless has neither `break` nor exceptions, so all that a jump leaves is a function.
struct Frame {
    label: Label,
    ty: Type,
    /// The jumps that go further, to be made again once this function has returned.
    exits: Vec<Exit>,
}

#[derive(Clone)]
struct Exit {
    label: Label,
    flag: String,
    /// The variable that carries the value, and its type.
    carrier: Option<(String, Type)>,
}

pub fn function(
    declared: &Declarations<'_>,
    id: FunctionId,
    helpers: &mut BTreeSet<Helper>,
) -> String {
    let (module, function) = (declared.module, &declared.module.functions[id]);
    let frames = vec![Frame { label: Label::Function, ty: function.result, exits: Vec::new() }];
    let (taken, variables) = Default::default();
    let mut code = Code { module, declared, helpers, taken, variables, frames };
    let (mut params, mut lines) = (Vec::new(), Vec::new());
    for &param in &function.params {
        let (slot, mut name) = (&module.slots[param], code.variable(param));
        if slot.storage != Storage::Val {
            name = code.fresh(&format!("{name} given"));
            lines.push(code.declaration(param, &name));
        }
        params.push(format!("{name}: {}", declared.ty(slot.ty)));
    }
    lines.push(code.statements(&function.body));
    let (name, result) = (&declared.functions[id], declared.ty(function.result));
    format!("def {name}({}): {result} = {{\n{}\n}}", params.join(", "), lines.join("\n"))
}

impl Code<'_> {
    fn fresh(&mut self, hint: &str) -> String {
        self.taken.fresh(hint, &self.declared.taken)
    }

    fn variable(&mut self, id: SlotId) -> String {
        let fresh = || self.taken.fresh(&self.module.slots[id].name, &self.declared.taken);
        self.variables.entry(id).or_insert_with(fresh).clone()
    }

    fn is_cell(&self, id: SlotId) -> bool {
        self.module.slots[id].storage == Storage::Cell
    }

    /// A slot's first value, in a cell if the slot has one.
    fn stored(&self, id: SlotId, value: &str) -> String {
        if self.is_cell(id) { format!("MutRef({value})") } else { value.to_owned() }
    }

    fn declaration(&mut self, id: SlotId, value: &str) -> String {
        let (slot, name) = (&self.module.slots[id], self.variable(id));
        let keyword = if slot.storage == Storage::Var { "var" } else { "val" };
        format!("{keyword} {name}: {} = {}", self.declared.stored(slot), self.stored(id, value))
    }

    /// What holds a place: its cell, if it has one.
    fn holder(&mut self, place: &Place) -> String {
        with_stack(|| match *place {
            Place::Variable(id) => self.variable(id),
            Place::Field(ref owner, variant, id) => {
                let (mut owner, class) = (self.place(owner), self.module.variants[variant].class);
                if self.module.classes[class].kind == ClassKind::Enum {
                    owner += &format!(".asInstanceOf[{}]", self.declared.variants[variant]);
                }
                format!("{owner}.{}", self.declared.fields[&id])
            }
            Place::Referent(ref reference) => self.place(reference),
            Place::Temporary(ref value, ty) => self.receiver(value, ty),
        })
    }

    /// A place, to read or to assign.
    fn place(&mut self, place: &Place) -> String {
        let has_cell = match *place {
            Place::Variable(id) | Place::Field(.., id) => self.is_cell(id),
            Place::Referent(_) => true,
            Place::Temporary(..) => false,
        };
        self.holder(place) + if has_cell { ".t" } else { "" }
    }

    /// An expression before a `.` or an operator, where Scala expects no type.
    fn receiver(&mut self, expr: &Expr, ty: Type) -> String {
        use Expr::*;
        match expr {
            Borrow(Place::Temporary(..))
            | New(..)
            | Block(_)
            | If(..)
            | Labelled(..)
            | Jump(..)
            | Panic(_) => format!("({}: {})", self.operand(expr), self.declared.ty(ty)),
            _ => self.operand(expr),
        }
    }

    fn operand(&mut self, expr: &Expr) -> String {
        match expr {
            Expr::Method(_, _, name, _) if is_operator(name) => format!("({})", self.expr(expr)),
            Expr::If(..) => format!("({})", self.expr(expr)),
            _ => self.expr(expr),
        }
    }

    fn list(&mut self, exprs: &[Expr]) -> String {
        exprs.iter().map(|expr| self.expr(expr)).join(", ")
    }

    fn expr(&mut self, expr: &Expr) -> String {
        let (module, declared) = (self.module, self.declared);
        with_stack(|| match *expr {
            Expr::Unit => "()".to_owned(),
            Expr::Bool(truth) => truth.to_string(),
            Expr::Int(scalar, bits) => {
                let number = prelude::number(scalar, bits, module.pointer_bits);
                format!("{}({number})", prelude::class_name(scalar))
            }
            Expr::Text(ref text) => string_literal(text),
            Expr::Copy(ref place, class) if let Some(copier) = module.classes[class].copier => {
                format!("{}({})", declared.functions[copier], self.place(place))
            }
            Expr::Read(ref place) | Expr::Copy(ref place, _) => self.place(place),
            Expr::Borrow(Place::Temporary(ref value, _)) => format!("MutRef({})", self.expr(value)),
            Expr::Borrow(ref place) => self.holder(place),
            Expr::New(variant, ref values) => {
                let mut fields =
                    module.variants[variant].fields.iter().zip(values).map(|(&id, it)| {
                        let value = self.expr(it);
                        self.stored(id, &value)
                    });
                format!("{}({})", declared.variants[variant], fields.join(", "))
            }
            Expr::Is(ref place, variant) => {
                format!("{}.isInstanceOf[{}]", self.place(place), declared.variants[variant])
            }
            Expr::Call(id, ref args) => format!("{}({})", declared.functions[id], self.list(args)),
            Expr::Method(ref receiver, ty, ref name, ref args) => {
                self.method(receiver, ty, name, args)
            }
            Expr::Wrap(scalar, ref value) => {
                format!("{}.wrap({})", prelude::class_name(scalar), self.expr(value))
            }
            Expr::If(ref branches, ref otherwise) => self.choice(branches, otherwise),
            Expr::Panic(ref place) => self.helper(Helper::Panic, "panic", &string_literal(place)),
            _ => format!("{{\n{}\n}}", self.statements(expr)),
        })
    }

    fn method(&mut self, receiver: &Expr, ty: Type, name: &str, args: &[Expr]) -> String {
        let receiver = self.receiver(receiver, ty);
        match (name.strip_prefix("unary_"), args) {
            (Some(operator), _) => format!("{operator}{receiver}"),
            (None, []) => format!("{receiver}.{name}"),
            (None, [right]) if is_operator(name) => {
                format!("{receiver} {name} {}", self.operand(right))
            }
            (None, _) => format!("{receiver}.{name}({})", self.list(args)),
        }
    }

    fn choice(&mut self, branches: &[(Expr, Expr)], otherwise: &Expr) -> String {
        let branches = branches.iter().map(|(condition, then)| {
            format!("if ({}) {{\n{}\n}}", self.expr(condition), self.statements(then))
        });
        let chain = { branches }.join(" else ");
        match otherwise {
            Expr::Unit => chain,
            _ => format!("{chain} else {{\n{}\n}}", self.statements(otherwise)),
        }
    }

    fn helper(&mut self, helper: Helper, name: &str, argument: &str) -> String {
        self.helpers.insert(helper);
        format!("{name}({argument})")
    }

    fn unset(&mut self, ty: Type) -> String {
        if ty == Type::UNIT {
            return "()".to_owned();
        }
        self.helpers.insert(Helper::Unset);
        format!("unset[{}]", self.declared.ty(ty))
    }

    /// An expression as lines. None starts with `{`, which would continue the line before.
    fn statements(&mut self, expr: &Expr) -> String {
        with_stack(|| match *expr {
            Expr::Block(ref parts) => parts.iter().map(|part| self.statements(part)).join("\n"),
            Expr::Let(id, ref value) => {
                let value = match value {
                    Some(value) => self.expr(value),
                    None => self.unset(self.module.slots[id].ty),
                };
                self.declaration(id, &value)
            }
            Expr::Assign(ref place, ref value) => {
                format!("{} = {}", self.place(place), self.expr(value))
            }
            Expr::While(ref condition, ref body) => {
                format!("while ({}) {{\n{}\n}}", self.expr(condition), self.statements(body))
            }
            Expr::Labelled(label, ty, ref body) => self.labelled(label, ty, body),
            Expr::Jump(label, ref value) => {
                let value = self.expr(value);
                self.jump(label, &value)
            }
            Expr::Assert(ref holds, ref place) => {
                format!("assert({}, {})", self.expr(holds), string_literal(place))
            }
            Expr::Print(ref text) => {
                let text = self.expr(text);
                self.helper(Helper::Print, "print", &text)
            }
            _ => self.expr(expr),
        })
    }

    fn labelled(&mut self, label: Label, ty: Type, body: &Expr) -> String {
        let name = self.fresh(if matches!(label, Label::Turn(_)) { "turn" } else { "scope" });
        self.frames.push(Frame { label, ty, exits: Vec::new() });
        let body = self.statements(body);
        let exits = self.frames.pop().map_or(Vec::new(), |frame| frame.exits);
        let result = (!exits.is_empty() && ty != Type::UNIT).then(|| self.fresh("result"));
        let (ty, mut before, mut after) = (self.declared.ty(ty), Vec::new(), Vec::new());
        for Exit { label, flag, carrier } in exits {
            before.push(format!("var {flag}: Boolean = false"));
            if let Some((name, ty)) = &carrier {
                before.push(format!("var {name}: {} = {}", self.declared.ty(*ty), self.unset(*ty)));
            }
            let jump = self.jump(label, carrier.as_ref().map_or("()", |carrier| &carrier.0));
            after.push(format!("if ({flag}) {{\n{jump}\n}}"));
        }
        let keep = result.as_ref().map_or(String::new(), |result| format!("val {result}: {ty} = "));
        before.push(format!("def {name}(): {ty} = {{\n{body}\n}}\n{keep}{name}()"));
        before.into_iter().chain(after).chain(result).join("\n")
    }

    fn jump(&mut self, label: Label, value: &str) -> String {
        let innermost = self.frames.len() - 1;
        let target = self.frames.iter().rposition(|frame| frame.label == label).unwrap_or(0);
        if target == innermost {
            return format!("return {value}");
        }
        let known = self.frames[innermost].exits.iter().find(|exit| exit.label == label).cloned();
        let Exit { flag, carrier, .. } = known.unwrap_or_else(|| {
            let ty = self.frames[target].ty;
            let carrier = (ty != Type::UNIT).then(|| (self.fresh("carried"), ty));
            let exit = Exit { label, flag: self.fresh("leaving"), carrier };
            self.frames[innermost].exits.push(exit.clone());
            exit
        });
        let first = match carrier {
            Some((name, _)) => format!("{name} = {value}\n"),
            None if value == "()" => String::new(),
            None => format!("({value})\n"),
        };
        format!("{first}{flag} = true\nreturn {}", self.unset(self.frames[innermost].ty))
    }
}

fn is_operator(name: &str) -> bool {
    name.ends_with(|c: char| c.is_ascii_punctuation())
}
