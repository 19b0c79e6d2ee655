//! Symbol names, which depend on what an instance's types are and not on ids or spelling.

use std::hash::{DefaultHasher, Hash, Hasher};

use lazuli::{DeclKind, DefId, Term};
use rustc_hash::FxHashMap;

use super::instance::Instance;
use crate::context::Cx;

struct Digests<'a> {
    cx: Cx<'a>,
    known: FxHashMap<Term, u64>,
}

impl Instance {
    /// A name for the linker: the item's name, and a digest of its path and arguments.
    pub fn symbol(&self, cx: Cx<'_>) -> String {
        let (mut digests, mut hasher) =
            (Digests { cx, known: FxHashMap::default() }, DefaultHasher::new());
        digests.def(self.def, &mut hasher);
        self.args.iter().for_each(|&arg| digests.term(arg).hash(&mut hasher));
        let name = &cx.program.decl(self.def).name;
        format!("{}.{:016x}", if name.is_empty() { "closure" } else { name }, hasher.finish())
    }
}

impl Digests<'_> {
    fn def(&mut self, def: DefId, hasher: &mut DefaultHasher) {
        // Closures, and items in different blocks, differ only in where they are.
        self.cx.program.decl(def).span.start.hash(hasher);
        for (id, decl) in self.cx.program.lineage(def) {
            match &decl.kind {
                DeclKind::Scope => {}
                DeclKind::Impl(header) => {
                    let header = header
                        .trait_ref
                        .map_or(header.self_ty.term(), |trait_ref| trait_ref.term());
                    self.term(header).hash(hasher);
                }
                _ => self.cx.hir.def_path(id).hash(hasher),
            }
        }
    }

    fn term(&mut self, term: Term) -> u64 {
        if let Some(&digest) = self.known.get(&term) {
            return digest;
        }
        let (node, mut hasher) = (self.cx.program.node(term), DefaultHasher::new());
        let mut head = node.head;
        if let Some(def) = head.def_mut() {
            self.def(std::mem::replace(def, DefId::new(0)), &mut hasher);
        }
        head.hash(&mut hasher);
        node.descend(|| node.args().iter().for_each(|&arg| self.term(arg).hash(&mut hasher)));
        *self.known.entry(term).or_insert(hasher.finish())
    }
}
