//! Lowers types, lifetimes, consts and bounds.

mod args;
mod assoc;
mod bounds;
mod consts;
mod generic_consts;
mod lifetimes;
mod object;
mod opaque;
mod path;
mod signature;

use lazuli_ir::{Sort, Ty, with_stack};
use lazuli_syntax::Node;
use lazuli_syntax::SyntaxKind::*;

pub(super) use args::Omitted;
pub(super) use bounds::{Site, clause};
pub(super) use path::{Root, TypePath};
pub(super) use signature::determined_by;

use super::cx::{Cx, ObjectLifetime};
use super::tree::Parts;

impl<'a> Cx<'_, 'a> {
    /// The type that a node stands for.
    pub(super) fn ty(&mut self, node: Node<'a>) -> Ty {
        let ty = with_stack(|| self.ty_by_kind(node));
        self.record(ty.term(), node);
        ty
    }

    /// The type of a node that a syntax error may have lost.
    pub(super) fn opt_ty(&mut self, node: Option<Node<'a>>) -> Ty {
        node.map_or(Ty::ERROR, |node| self.ty(node))
    }

    fn ty_by_kind(&mut self, node: Node<'a>) -> Ty {
        let program = self.program;
        match node.kind() {
            PATH_TYPE => self.path_ty(node),
            REF_TYPE => {
                let region = self.reference_lifetime(node);
                let referent = self.at(
                    |it| it.object_lifetime = ObjectLifetime::Given(region),
                    |cx| cx.opt_ty(node.ty()),
                );
                program.mk_ref(region, referent, node.mutability())
            }
            TUPLE_TYPE => program.mk_tuple(node.children().map(|field| self.ty(field))),
            ARRAY_TYPE => {
                let element = self.opt_ty(node.ty());
                program.mk_array(element, self.const_arg(node.child(CONST_ARG), Ty::USIZE))
            }
            SLICE_TYPE => program.mk_slice(self.opt_ty(node.ty())),
            PTR_TYPE => program.mk_raw_ptr(self.opt_ty(node.ty()), node.mutability()),
            NEVER_TYPE => Ty::NEVER,
            FN_PTR_TYPE => self.fn_ptr(node, None),
            FOR_TYPE => match node.ty() {
                Some(inner) if inner.kind() == FN_PTR_TYPE => {
                    self.fn_ptr(inner, node.child(FOR_BINDER))
                }
                _ => self.object(node),
            },
            DYN_TRAIT_TYPE => self.object(node),
            IMPL_TRAIT_TYPE => self.impl_trait(node),
            INFER_TYPE => self.placeholder(Sort::Ty, node.span()).as_ty(),
            // A pattern type has the traits of its base, as far as std's fields need.
            PAREN_TYPE | PATTERN_TYPE => self.opt_ty(node.ty()),
            _ => Ty::ERROR,
        }
    }
}
