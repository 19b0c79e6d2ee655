//! Structs, enums, unions and extern types, with their constructors and discriminants.

use lazuli_hir::{ItemKind, Written};
use lazuli_ir::*;
use lazuli_syntax::Node;
use lazuli_syntax::SyntaxKind::*;
use smol_str::ToSmolStr;

use crate::lower::Mode;
use crate::lower::cx::Cx;
use crate::lower::tree::{Parts, fields};

impl<'a> Cx<'_, 'a> {
    pub(super) fn adt(&mut self, kind: ItemKind, node: Node<'a>) -> DeclKind {
        let def = self.generics.owner;
        let mut reprs =
            node.attrs().filter(|attr| attr.name() == "repr").flat_map(|attr| attr.args());
        let repr = reprs.find_map(|repr| Scalar::from_name(repr.name())).map(Ty::scalar);
        let (kind, variants) = match kind {
            ItemKind::Enum => {
                let members = self.lower.item(def).members.clone();
                (
                    AdtKind::Enum,
                    members
                        .iter()
                        .filter_map(|member| self.enum_variant(member.def, repr))
                        .collect(),
                )
            }
            ItemKind::ForeignType => (AdtKind::Extern, Vec::new()),
            ItemKind::Union => (AdtKind::Union, vec![self.variant(def, node)]),
            _ => (AdtKind::Struct, vec![self.variant(def, node)]),
        };
        DeclKind::Adt(AdtDecl {
            kind,
            variants,
            repr,
            is_fundamental: node.attr("fundamental").is_some(),
        })
    }

    fn enum_variant(&mut self, def: DefId, repr: Option<Ty>) -> Option<Variant> {
        let node = self.lower.source(def)?;
        let discriminant = node
            .child(CONST_ARG)
            .and_then(Node::first_child)
            .filter(|_| self.lower.mode != Mode::Upstream);
        if let Some(value) = discriminant.filter(|&value| self.check_names(value, false).is_some())
        {
            let ty = repr.unwrap_or(Ty::ISIZE);
            let term = self.try_const_expr(value, ty);
            let constant = self.anon_const(value, ty, false, term);
            let discriminant = self.program.head(constant).def().map(AliasId);
            self.lower
                .facts
                .written
                .insert(def, Written { whole: node.span(), discriminant, ..Written::default() });
        }
        Some(self.variant(def, node))
    }

    /// The variant that `def` declares, or the only one of a struct or union.
    fn variant(&mut self, def: DefId, node: Node<'a>) -> Variant {
        let (name, span) =
            (self.lower.item(def).name.clone(), node.child(NAME).unwrap_or(node).span());
        let fields: Vec<Field> =
            fields(node).enumerate().map(|(index, field)| self.field(index, field)).collect();
        let shape = match () {
            _ if node.has(RECORD_FIELD_LIST) => Shape::Named,
            _ if node.has(TUPLE_FIELD_LIST) => {
                Shape::Tuple(self.constructor(def, &name, span, &fields))
            }
            _ => Shape::Unit,
        };
        Variant { name, span, shape, fields }
    }

    fn field(&mut self, index: usize, node: Node<'a>) -> Field {
        let name = node.name().map_or_else(|| index.to_smolstr(), Name::new);
        Field {
            name,
            span: node.ty().unwrap_or(node).span(),
            ty: self.in_place("field types", |cx| cx.opt_ty(node.ty())),
        }
    }

    fn constructor(&mut self, def: DefId, name: &Name, span: Span, fields: &[Field]) -> FnId {
        let adt = self.generics.owner;
        let id =
            if def == adt { self.lower.add_unwritten(ItemKind::Constructor, adt) } else { def };
        self.lower.item_mut(id).name = name.clone();
        let function = FnDecl {
            header: FnHeader::default(),
            inputs: fields.iter().map(|field| field.ty).collect(),
            output: self.self_ty(adt, span),
            has_self: false,
            has_body: false,
            is_async: false,
        };
        self.program.define(
            id,
            self.lower.child_decl(name.clone(), span, Some(adt), DeclKind::Fn(function)),
        );
        FnId(id)
    }
}
