//! The walk itself, and the state that it builds.

use std::path::PathBuf;
use std::sync::Arc;

use lazuli_hir::{Diagnostic, SourceMap};
use lazuli_ir::{DefId, Program, Span};
use ra_ap_parser::SyntaxKind::*;

use super::{grammar, visibility};
use crate::Result;
use crate::cfg::Cfg;
use crate::item::{Config, Item};
use crate::limits::MAX_NESTING;
use crate::macros::{Call, Expander, Position, Site, TextualScope};
use crate::parse::too_deep;
use crate::resolve::{ItemKind, Scopes, Upstream, Visibility};
use crate::tree::{Ast, NodeId};

/// A crate, expanded and resolved.
pub(crate) struct Collected {
    pub ast: Ast,
    pub scopes: Scopes,
    pub items: Vec<Item>,
    pub diagnostics: Vec<Diagnostic>,
    pub has_syntax_errors: bool,
}

pub(crate) struct Collector<'a> {
    pub(super) program: &'a Program,
    pub(super) sources: &'a SourceMap,
    pub(super) config: &'a Config,
    pub(super) expander: Expander<'a>,
    pub(super) out: Collected,
    /// The macro calls whose macros are not known yet.
    pub(super) pending: Vec<Pending>,
    pub(super) directories: Vec<Directory>,
    /// How deep the walk is in the tree.
    depth: usize,
}

/// Where the walk is.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub site: Site,
    /// The index of the item around.
    pub parent: usize,
    pub container: Container,
    /// An index into the collector's directories.
    pub directory: usize,
}

/// What kind of list an item is in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Container {
    Module,
    Block,
    Associated,
    Extern(NodeId),
}

/// Where the files of submodules are looked for.
pub(super) struct Directory {
    /// For `mod name;`.
    pub children: PathBuf,
    /// For `#[path]`.
    pub paths: PathBuf,
    /// The file that the module is in, and the directory of the module around it.
    pub file: PathBuf,
    pub outer: Option<usize>,
}

/// A call that waits for imports or for other calls.
pub(super) struct Pending {
    pub node: NodeId,
    pub position: Position,
    pub call: Call,
    pub place: Place,
    /// How deep the call is in the tree.
    pub depth: usize,
    /// The textual scope of the code after it.
    pub after: TextualScope,
}

impl<'a> Collector<'a> {
    pub fn run(
        program: &'a Program,
        sources: &'a SourceMap,
        upstream: Arc<dyn Upstream>,
        config: &'a Config,
    ) -> Collected {
        let root = program.reserve(1);
        let mut ast = Ast::new(config.edition);
        ast.is_expanded = config.expanded;
        let out = Collected {
            ast,
            scopes: Scopes::new(
                upstream,
                root,
                config.name.clone(),
                config.edition,
                config.expanded,
            ),
            items: Vec::new(),
            diagnostics: Vec::new(),
            has_syntax_errors: false,
        };
        let expander = Expander::new(sources, &config.cfg);
        let mut this = Self {
            program,
            sources,
            config,
            expander,
            out,
            pending: Vec::new(),
            directories: Vec::new(),
            depth: 0,
        };
        this.crate_root(root);
        this.expand_pending();
        this.excuse_unreadable_syntax();
        if !this.out.has_syntax_errors {
            this.out.scopes.finish_imports(&mut this.out.diagnostics);
        } else {
            this.out.scopes.finish_imports(&mut Vec::new());
        }
        this.out
    }

    fn crate_root(&mut self, def: DefId) {
        let node = self.parse_file(self.config.root);
        self.out.ast.root = node;
        self.out.ast.defs.insert(node, def);
        self.out.items.push(Item {
            def,
            kind: ItemKind::Module,
            name: self.config.name.clone(),
            node,
            span: Span { file: self.config.root, start: 0, end: 0 },
            parent: None,
            scope: Scopes::ROOT,
            module: def,
            visibility: Visibility::Public,
            extern_block: None,
        });
        let file = self
            .sources
            .file(self.config.root)
            .map(|file| file.path().to_owned())
            .unwrap_or_default();
        let directory = self.add_file_directory(file, None, None);
        let site = Site { scope: Scopes::ROOT, macros: TextualScope::default(), depth: 0 };
        let mut place = Place { site, parent: 0, container: Container::Module, directory };

        let is_enabled = self.configure(node);
        self.read_recursion_limit(node);
        self.read_no_prelude(node, Scopes::ROOT);
        self.add_preludes();
        if is_enabled {
            self.children(node, &mut place);
        }
        for &file in &self.config.extra_roots {
            let node = self.parse_file(file);
            self.children(node, &mut place);
        }
        self.add_implicit_extern_crate();
    }

    fn read_recursion_limit(&mut self, root: NodeId) {
        let Some(attr) = self.out.ast.node(root).attr("recursion_limit") else { return };
        match attr.value().and_then(|limit| limit.parse().ok()) {
            Some(limit) => self.expander.recursion_limit = limit,
            None => self.out.diagnostics.push(Diagnostic::error(
                attr.span(),
                "the limit must be a non-negative integer in quotes",
            )),
        }
    }

    pub(super) fn cfg(&self) -> &'a Cfg {
        &self.config.cfg
    }

    /// Keeps the value, or reports the error.
    pub(super) fn report<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.out.diagnostics.push(*error)).ok()
    }

    /// Runs `walk` as if `depth` nodes lay around it.
    pub(super) fn at_depth(&mut self, depth: usize, walk: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.depth, depth);
        walk(self);
        self.depth = outer;
    }

    pub(super) fn depth(&self) -> usize {
        self.depth
    }

    pub(super) fn children(&mut self, parent: NodeId, place: &mut Place) {
        let mut next = self.out.ast.element(parent).first_child;
        while let Some(child) = next {
            // What is spliced in after the child is walked by whatever splices it.
            let element = self.out.ast.element(child);
            next = element.next;
            if element.first_child.is_some() && !element.is_plain {
                self.node(child, place);
            }
        }
    }

    pub(super) fn node(&mut self, id: NodeId, place: &mut Place) {
        // One level of nesting, as users count it, takes up to this many nodes.
        const NODES_PER_LEVEL: usize = 6;
        if self.depth > MAX_NESTING * NODES_PER_LEVEL {
            self.out.diagnostics.push(*too_deep(self.out.ast.node(id).span()));
            self.out.ast.poison(id);
            return;
        }
        self.depth += 1;
        if self.depth.is_multiple_of(16) {
            lazuli_ir::with_stack(|| self.visit(id, place));
        } else {
            self.visit(id, place);
        }
        self.depth -= 1;
    }

    fn visit(&mut self, id: NodeId, place: &mut Place) {
        if !self.configure(id) {
            return self.out.ast.remove(id);
        }
        if !self.config.expanded && !self.out.has_syntax_errors {
            self.check_syntax(id, place);
        }
        match self.out.ast.element(id).kind {
            TOMBSTONE | ERROR => {}
            STMT_LIST => self.block(id, place),
            EXPR_STMT => self.expr_statement(id, place),
            MACRO_CALL => self.call(id, Position::Items, place),
            MACRO_EXPR => self.call(id, Position::Expr, place),
            MACRO_TYPE => self.call(id, Position::Type, place),
            MACRO_PAT => self.call(id, Position::Pattern, place),
            USE => self.use_item(id, place),
            EXTERN_CRATE => self.extern_crate(id, place),
            EXTERN_BLOCK => {
                self.children(id, &mut Place { container: Container::Extern(id), ..*place })
            }
            MODULE => self.module(id, place),
            MACRO_RULES | MACRO_DEF => self.macro_definition(id, place),
            STRUCT | UNION | ENUM | VARIANT | TRAIT | IMPL | TYPE_ALIAS | FN | CONST | STATIC => {
                self.item(id, place)
            }
            _ => self.children(id, place),
        }
    }

    fn check_syntax(&mut self, id: NodeId, place: &Place) {
        let node = self.out.ast.node(id);
        let in_trait = place.container == Container::Associated
            && self.out.items[place.parent].kind == ItemKind::Trait;
        let error = grammar::check(node, in_trait).or_else(|| {
            let written = node.first_child().filter(|first| first.kind() == VISIBILITY)?;
            visibility::read(&self.out.scopes, written, place.site.scope).err().map(|error| *error)
        });
        // Like rustc, go no further than an expression whose meaning is unclear.
        self.out.has_syntax_errors |= error.is_some()
            && matches!(node.kind(), BIN_EXPR | RANGE_EXPR | ASSOC_ITEM_LIST | EXTERN_ITEM_LIST);
        self.out.diagnostics.extend(error);
    }

    fn block(&mut self, id: NodeId, place: &Place) {
        let mut place = Place { container: Container::Block, ..*place };
        let may_declare = self.out.ast.node(id).children().any(|child| match child.kind() {
            EXPR_STMT => child.has(MACRO_EXPR),
            STRUCT | UNION | ENUM | TRAIT | IMPL | TYPE_ALIAS | FN | CONST | STATIC | MODULE => {
                true
            }
            kind => matches!(kind, USE | EXTERN_CRATE | EXTERN_BLOCK | MACRO_EXPR | MACRO_DEF),
        });
        if may_declare {
            place.site.scope = self.out.scopes.add_block(place.site.scope);
            self.out.ast.scopes.insert(id, place.site.scope);
        }
        let statements: Vec<_> = self.out.ast.node(id).children().map(|child| child.id()).collect();
        statements.into_iter().for_each(|statement| self.statement(statement, &mut place));

        // With the statements after it configured away, a block-like one is the block's value.
        let last = self.out.ast.node(id).children().last().filter(|last| {
            last.kind() == EXPR_STMT && !last.has(SEMICOLON) && !last.has(MACRO_EXPR)
        });
        if let Some((last, value)) =
            last.and_then(|last| Some((last.id(), last.first_child()?.id())))
        {
            self.out.ast.overwrite(last, value);
        }
    }

    /// Walks an item, a statement or the value at the end of a block.
    pub(super) fn statement(&mut self, id: NodeId, place: &mut Place) {
        let kind = self.out.ast.element(id).kind;
        match kind {
            MACRO_EXPR if !self.configure(id) => self.out.ast.remove(id),
            MACRO_EXPR => self.call(id, Position::Statements, place),
            _ => self.node(id, place),
        }
    }

    fn expr_statement(&mut self, id: NodeId, place: &mut Place) {
        let Some(expr) = self.out.ast.element(id).first_child else { return };
        if !self.configure(expr) {
            self.out.ast.remove(id);
        } else if self.out.ast.element(expr).kind == MACRO_EXPR {
            self.call(id, Position::Statements, place);
        } else {
            self.node(expr, place);
        }
    }
}
