//! Parsing, expansion and resolution, on crates that use no standard library.

mod limits;
mod macros;
mod modules;
mod names;
mod parsing;

use std::sync::Arc;

use lazuli_hir::{Diagnostic, SourceMap};
use lazuli_ir::Program;
use lazuli_syntax::{Config, Crate, Edition, Expected, Node, Res, Snippet, SyntaxKind, Upstream};

struct Loaded {
    program: Arc<Program>,
    sources: Arc<SourceMap>,
    krate: Arc<Crate>,
    diagnostics: Vec<Diagnostic>,
}

fn load(text: &str) -> Loaded {
    load_in(Edition::E2024, text)
}

fn load_in(edition: Edition, text: &str) -> Loaded {
    let sources = Arc::new(SourceMap::default());
    let config = Config::new("test", sources.add("lib.rs", text.to_owned()), edition);
    Loaded::new(Arc::default(), sources, Arc::new(()), config)
}

impl Loaded {
    fn new(
        program: Arc<Program>,
        sources: Arc<SourceMap>,
        upstream: Arc<dyn Upstream>,
        config: Config,
    ) -> Self {
        let mut krate = Crate::load(&program, &sources, upstream, config);
        Loaded { diagnostics: krate.take_diagnostics(), krate: Arc::new(krate), program, sources }
    }

    /// Loads a crate that knows this one as `up`.
    fn downstream(&self, text: &str) -> Loaded {
        let mut config =
            Config::new("down", self.sources.add("down.rs", text.to_owned()), Edition::E2024);
        config.externs.push(("up".into(), self.krate.root().def));
        Loaded::new(self.program.clone(), self.sources.clone(), self.krate.clone(), config)
    }

    /// The code of each diagnostic, or else its message.
    fn errors(&self) -> Vec<&str> {
        self.diagnostics.iter().map(|error| error.code.unwrap_or(&error.message)).collect()
    }

    #[track_caller]
    fn valid(self) -> Self {
        assert_eq!(self.errors(), [""; 0]);
        self
    }

    /// The names of all items but the root and the macros.
    fn names(&self) -> Vec<&str> {
        let items = self.krate.items()[1..]
            .iter()
            .filter(|item| item.kind != lazuli_syntax::ItemKind::Macro);
        items.map(|item| item.name.as_str()).collect()
    }

    fn node(&self, name: &str) -> Node<'_> {
        self.krate.node(self.krate.items().iter().find(|item| item.name == name).unwrap().node)
    }

    /// Where the item that a path names at the root is declared, or the error's code.
    fn resolve(&self, path: &str, expected: Expected) -> String {
        let (file, scope) = (self.sources.add("path", path.to_owned()), self.krate.root_scope());
        let ast = self.krate.parse_snippet(&self.sources, file, Snippet::Path, scope).unwrap();
        match self.krate.resolve_path(scope, ast.root(), expected).map(|resolved| resolved.res) {
            Ok(Res::Def(_, def)) => {
                let outwards = std::iter::successors(self.krate.item(def), |item| {
                    self.krate.item(item.parent?)
                });
                let mut names: Vec<_> = outwards.map(|item| item.name.as_str()).collect();
                names.pop();
                names.reverse();
                names.join("::")
            }
            Ok(other) => format!("{other:?}"),
            Err(error) => error.code.unwrap().to_owned(),
        }
    }
}

/// The nodes of one kind at or below `node`, in source order.
fn find(node: Node<'_>, kind: SyntaxKind) -> Vec<Node<'_>> {
    let own = (node.kind() == kind).then_some(node);
    own.into_iter().chain(node.children().flat_map(|child| find(child, kind))).collect()
}
