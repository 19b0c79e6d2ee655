//! What goes into loading a crate, and the items that come out.

use lazuli_hir::Edition;
use lazuli_ir::{DefId, FileId, Span};
use smol_str::SmolStr;

use crate::cfg::Cfg;
use crate::resolve::{ItemKind, Visibility};
use crate::tree::{NodeId, ScopeId};

/// How to load a crate.
#[derive(Clone, Debug)]
pub struct Config {
    /// Its name.
    pub name: SmolStr,
    /// Its root file.
    pub root: FileId,
    /// Its edition.
    pub edition: Edition,
    /// Its `cfg` options.
    pub cfg: Cfg,
    /// The crates that it may name besides the standard ones, each with its root module.
    pub externs: Vec<(SmolStr, DefId)>,
    /// Files whose items are added to the root module.
    pub extra_roots: Vec<FileId>,
    /// Whether the root file is rustc's own expansion of the crate. Then rustc has judged its
    /// names, and an import that finds nothing is one of a procedural macro.
    pub expanded: bool,
}

impl Config {
    /// A crate in source form, with the standard `cfg` options and no dependencies.
    pub fn new(name: impl Into<SmolStr>, root: FileId, edition: Edition) -> Self {
        let (externs, extra_roots) = (Vec::new(), Vec::new());
        Self {
            name: name.into(),
            root,
            edition,
            cfg: Cfg::standard(),
            externs,
            extra_roots,
            expanded: false,
        }
    }
}

/// A module, an item, a variant or an associated item.
#[derive(Clone, Debug)]
pub struct Item {
    /// Its id.
    pub def: DefId,
    /// What it is.
    pub kind: ItemKind,
    /// Its name: empty for an impl, `_` for an unnamed const.
    pub name: SmolStr,
    /// Its syntax.
    pub node: NodeId,
    /// All of it but its attributes.
    pub span: Span,
    /// The item around it: a module, trait, impl or enum, or one whose body or type holds a block.
    pub parent: Option<DefId>,
    /// The scope in which its paths resolve.
    pub scope: ScopeId,
    /// The nearest module around it.
    pub module: DefId,
    /// Where it may be named. Variants and the items of traits are as visible as their parents,
    /// and the items of trait impls are public.
    pub visibility: Visibility,
    /// The `EXTERN_BLOCK` that declares it.
    pub extern_block: Option<NodeId>,
}
