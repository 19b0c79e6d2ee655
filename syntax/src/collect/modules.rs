//! Modules, and the files that hold them.

use std::path::{Path, PathBuf};

use lazuli_hir::Diagnostic;
use lazuli_ir::{FileId, Span};
use ra_ap_parser::SyntaxKind::*;
use ra_ap_parser::TopEntryPoint;

use super::collector::{Collector, Container, Directory, Place};
use crate::Result;
use crate::file::{read_source, text_of};
use crate::macros::Site;
use crate::parse::{Origin, lex, parse};
use crate::resolve::{ItemKind, Namespace};
use crate::tree::{Element, NodeId, ScopeId};

impl Collector<'_> {
    /// Returns a `SOURCE_FILE`, which is empty if the file cannot be parsed at all.
    pub(super) fn parse_file(&mut self, file: FileId) -> NodeId {
        let ast = &mut self.out.ast;
        let tokens = lex(ast, text_of(self.sources, file), self.config.edition, Origin::File(file));
        let (root, error) =
            match tokens.and_then(|tokens| parse(ast, tokens, TopEntryPoint::SourceFile)) {
                Ok(parsed) => (parsed.root, parsed.error),
                Err(error) => (ast.add(Element::new(SOURCE_FILE, 0..0)), Some(*error)),
            };
        self.out.has_syntax_errors |= error.is_some();
        self.out.diagnostics.extend(error);
        root
    }

    pub(super) fn module(&mut self, id: NodeId, place: &mut Place) {
        let directory = self.load_module(id, place.directory);
        self.out.has_syntax_errors |= directory.is_err();
        let directory = self.report(directory).unwrap_or(place.directory);
        let items = self.out.ast.node(id).child(ITEM_LIST).map(|items| items.id());
        if items.is_some_and(|items| !self.configure(items)) {
            return self.out.ast.remove(id);
        }
        let index = self.add_item(id, ItemKind::Module, place);
        self.define(index, Namespace::Type, place.site.scope);
        let item = &self.out.items[index];
        let scope = self.out.scopes.add_module(Some(place.site.scope), item.def, item.name.clone());
        self.read_no_prelude(id, scope);
        let mut inner = Place {
            site: Site { scope, ..place.site },
            parent: index,
            container: Container::Module,
            directory,
        };
        if let Some(items) = items {
            self.children(items, &mut inner);
        }
        if self.out.ast.node(id).attr("macro_use").is_some() {
            place.site.macros = inner.site.macros;
        }
    }

    pub(super) fn read_no_prelude(&mut self, module: NodeId, scope: ScopeId) {
        if self.out.ast.node(module).attr("no_implicit_prelude").is_some() {
            self.out.scopes.hide_preludes(scope);
        }
    }

    /// Gives `mod name;` its items. Returns the module's directory.
    fn load_module(&mut self, id: NodeId, outer: usize) -> Result<usize> {
        let node = self.out.ast.node(id);
        let (name, span) = (node.name().unwrap_or_default().to_owned(), node.span());
        let explicit = node
            .attr("path")
            .and_then(|attr| attr.value())
            .map(|path| self.directories[outer].paths.join(path));
        let Some(semicolon) = node.token(SEMICOLON).map(|token| token.id()) else {
            let children = explicit.unwrap_or_else(|| self.directories[outer].children.join(name));
            let file = self.directories[outer].file.clone();
            self.directories.push(Directory {
                paths: children.clone(),
                children,
                file,
                outer: Some(outer),
            });
            return Ok(self.directories.len() - 1);
        };
        let (path, subdirectory) = match explicit {
            Some(path) => (path, None),
            None => find_file(&self.directories[outer].children, &name, span)?,
        };
        let mut enclosing =
            std::iter::successors(Some(outer), |&inner| self.directories[inner].outer);
        let real_path = path.canonicalize().ok();
        if real_path.is_some()
            && enclosing.any(|outer| self.directories[outer].file.canonicalize().ok() == real_path)
        {
            return Err(Diagnostic::error(
                span,
                format!("circular modules: `{}` includes itself", path.display()),
            )
            .into());
        }
        let items = self.parse_file(read_source(self.sources, &path, span)?.0);
        self.out.ast.element_mut(items).kind = ITEM_LIST;
        self.out.ast.insert_after(semicolon, &[items]);
        Ok(self.add_file_directory(path, subdirectory, Some(outer)))
    }

    /// `subdirectory` is where the submodules of a file other than `mod.rs` are.
    pub(super) fn add_file_directory(
        &mut self,
        file: PathBuf,
        subdirectory: Option<PathBuf>,
        outer: Option<usize>,
    ) -> usize {
        let paths = file.parent().map(PathBuf::from).unwrap_or_default();
        self.directories.push(Directory {
            children: subdirectory.unwrap_or_else(|| paths.clone()),
            paths,
            file,
            outer,
        });
        self.directories.len() - 1
    }
}

fn find_file(directory: &Path, name: &str, span: Span) -> Result<(PathBuf, Option<PathBuf>)> {
    let (flat, nested) =
        (directory.join(format!("{name}.rs")), directory.join(name).join("mod.rs"));
    let files = format!("`{}` or `{}`", flat.display(), nested.display());
    Err(Box::new(match (flat.is_file(), nested.is_file()) {
        (true, false) => return Ok((flat, Some(directory.join(name)))),
        (false, true) => return Ok((nested, None)),
        (true, true) => Diagnostic::error(span, format!("module `{name}` has two files"))
            .code("E0761")
            .help(format!("remove {files}")),
        (false, false) => Diagnostic::error(span, format!("file not found for module `{name}`"))
            .code("E0583")
            .help(format!("create {files}")),
    }))
}
