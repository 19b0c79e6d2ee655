//! The textual scope of `macro_rules!`: each place sees the definitions written before it.

use lazuli_ir::DefId;
use rustc_hash::FxHashSet;
use smol_str::SmolStr;

/// The macros in scope at one place: the last link of a chain.
#[derive(Clone, Copy, Default)]
pub(crate) struct TextualScope(Option<usize>);

#[derive(Default)]
pub(crate) struct TextualScopes {
    links: Vec<Link>,
    /// Spares the walk along a chain for most names.
    names: FxHashSet<SmolStr>,
}

struct Link {
    definition: Option<(SmolStr, DefId)>,
    previous: TextualScope,
}

impl TextualScopes {
    /// The scope after a definition.
    pub fn define(&mut self, previous: TextualScope, name: SmolStr, def: DefId) -> TextualScope {
        self.names.insert(name.clone());
        self.push(Link { definition: Some((name, def)), previous })
    }

    /// The scope after a call that cannot be expanded yet.
    pub fn placeholder(&mut self, previous: TextualScope) -> TextualScope {
        self.push(Link { definition: None, previous })
    }

    /// Lets the code after a placeholder see what the call went on to define.
    pub fn fill(&mut self, placeholder: TextualScope, after_expansion: TextualScope) {
        if let Some(index) = placeholder.0 {
            self.links[index].previous = after_expansion;
        }
    }

    pub fn find(&self, scope: TextualScope, name: &str) -> Option<DefId> {
        let link = |scope: TextualScope| scope.0.map(|index| &self.links[index]);
        let last = link(scope).filter(|_| self.names.contains(name));
        let mut definitions = std::iter::successors(last, |last| link(last.previous))
            .filter_map(|link| link.definition.as_ref());
        definitions.find(|(defined, _)| defined == name).map(|&(_, def)| def)
    }

    fn push(&mut self, link: Link) -> TextualScope {
        self.links.push(link);
        TextualScope(Some(self.links.len() - 1))
    }
}
