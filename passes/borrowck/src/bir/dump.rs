//! BIR as text, for people.

use itertools::Itertools;
use lazuli::{Mutability, Span};
use lazuli_typeck::Cx;
use lazuli_typeck::typed::{ExprKind, TypedBody};

use super::*;

struct Printer<'a> {
    cx: Cx<'a>,
    body: &'a TypedBody,
    bir: &'a Bir,
}

impl Bir {
    /// The locals, then each statement with its successors and its place in the source.
    pub fn dump(&self, cx: Cx<'_>, body: &TypedBody) -> String {
        let printer = Printer { cx, body, bir: self };
        let mut title = cx.hir.def_path(self.owner);
        if let Some(closure) = &self.closure {
            title += &format!("::{{closure at {}}}", printer.location(cx.span(closure.id)));
        }
        let locals = self.locals.iter_enumerated().map(|(local, decl)| {
            let ty = cx.show(self.owner, self.local_ty(local));
            let name = if decl.name.is_empty() { String::new() } else { format!(" {}", decl.name) };
            format!("    let _{}: {ty}  //{name} {:?}", local.index(), decl.kind)
        });
        let statements = self.statements.iter_enumerated().map(|(point, statement)| {
            let mut text = printer.statement(&statement.kind);
            if statement.successors[..] != [point + 1] && !statement.kind.is_exit() {
                let targets = statement.successors.iter().map(|next| next.index());
                text += &format!(" -> [{}]", targets.format(", "));
            }
            format!("    {:>3}: {text}  // {}", point.index(), printer.location(statement.span))
        });
        format!("{title} {{\n{}\n}}\n", locals.chain(statements).format("\n"))
    }
}

impl Printer<'_> {
    fn location(&self, span: Span) -> String {
        let location = self.cx.hir.sources.location(span);
        location.map_or_else(String::new, |at| format!("{}:{}", at.line, at.column))
    }

    fn statement(&self, kind: &StatementKind) -> String {
        match *kind {
            StatementKind::Nop => "nop".to_owned(),
            StatementKind::Declare(local) => format!("declare _{}", local.index()),
            StatementKind::Init(local, ref rvalue) => {
                format!("_{} = {}", local.index(), self.rvalue(rvalue))
            }
            StatementKind::Assign(place, operand) => {
                format!("{} := {}", self.place(place), self.operand(operand))
            }
            StatementKind::Inspect(place, how) => format!("inspect {how:?} {}", self.place(place)),
            StatementKind::Drop(local) => format!("drop _{}", local.index()),
            StatementKind::Replace(place) => format!("replace {}", self.place(place)),
            StatementKind::StorageDead(local) => format!("dead _{}", local.index()),
            StatementKind::Return => "return".to_owned(),
            StatementKind::Resume => "resume".to_owned(),
        }
    }

    fn rvalue(&self, rvalue: &Rvalue) -> String {
        let operands = rvalue.operands().iter().map(|&operand| self.operand(operand)).join(", ");
        match *rvalue {
            Rvalue::Operand(_) => operands,
            Rvalue::Copy(place) => format!("copy {}", self.place(place)),
            Rvalue::Move(place) => format!("move {}", self.place(place)),
            Rvalue::Borrow(kind, place) => format!("borrow {kind:?} {}", self.place(place)),
            Rvalue::RawBorrow(Mutability::Not, place) => {
                format!("&raw const {}", self.place(place))
            }
            Rvalue::RawBorrow(Mutability::Mut, place) => format!("&raw mut {}", self.place(place)),
            Rvalue::Await(place) => format!("await {}", self.place(place)),
            Rvalue::Call(..) => format!("call({operands})"),
            Rvalue::Aggregate(..) => format!("aggregate({operands})"),
            Rvalue::Coerce(coercion, _) => format!("coerce {coercion:?}({operands})"),
            Rvalue::Cast(_) => format!("cast({operands})"),
            Rvalue::Compute(_) => format!("compute({operands})"),
        }
    }

    fn operand(&self, operand: Operand) -> String {
        let expr = match operand {
            Operand::Temp(local) => return format!("_{}", local.index()),
            Operand::Const(expr) => &self.body.exprs[expr],
        };
        match (&expr.kind, self.cx.program.head(expr.ty).def()) {
            (ExprKind::Fn(_), Some(def)) => self.cx.name(def).to_owned(),
            _ => format!("const {}", self.cx.show(self.bir.owner, expr.ty)),
        }
    }

    fn place(&self, place: Place) -> String {
        let offset = |offset| match offset {
            Offset::FromStart(count) => count.to_string(),
            Offset::FromEnd(count) => format!("len-{count}"),
        };
        let root = format!("_{}", self.bir.places[place].local.index());
        self.bir.places.path(place).iter().fold(root, |base, &(_, step)| match step {
            Step::Deref => format!("(*{base})"),
            Step::Field(variant, field) if variant == 0 => format!("{base}.{}", field.index()),
            Step::Field(variant, field) => format!("{base}#{}.{}", variant.index(), field.index()),
            Step::Index => format!("{base}[_]"),
            Step::Element(run) => format!("{base}[{}]", offset(run.start)),
            Step::Subslice(run) => format!("{base}[{}..{}]", offset(run.start), offset(run.end)),
        })
    }
}
