//! The variables, labels and blocks that are in scope at a point in a body.

use lazuli_hir::body::{LabelId, LocalId};
use lazuli_syntax::{Crate, Namespace, Node, ScopeId};
use rustc_hash::FxHashMap;

/// Something that `break` or `continue` may leave, or may not.
#[derive(Clone, Copy)]
pub(super) struct Frame<'a> {
    pub kind: FrameKind,
    pub label: Option<Node<'a>>,
    pub id: LabelId,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum FrameKind {
    Loop,
    /// `while` or `for`, which give no value.
    ConditionalLoop,
    /// The condition of a `while`.
    Condition,
    Block,
    Closure,
    Async,
    Const,
}

struct Variable<'a> {
    name: Node<'a>,
    local: LocalId,
    /// The position of the variable of the same name that this one hides.
    hides: Option<usize>,
}

#[derive(Default)]
pub(in crate::lower) struct Scopes<'a> {
    variables: Vec<Variable<'a>>,
    innermost: FxHashMap<&'a str, usize>,
    /// The blocks that declare items, each with the number of variables outside it.
    pub(super) blocks: Vec<(ScopeId, usize)>,
    pub(super) frames: Vec<Frame<'a>>,
    labels: usize,
}

impl<'a> Scopes<'a> {
    pub(super) fn declare(&mut self, name: Node<'a>, local: LocalId) {
        let hides = self.innermost.insert(name.text(), self.variables.len());
        self.variables.push(Variable { name, local, hides });
    }

    /// How many variables are in scope.
    pub(super) fn mark(&self) -> usize {
        self.variables.len()
    }

    /// Ends the scope of the variables declared since `mark`.
    pub(super) fn leave(&mut self, mark: usize) {
        for variable in self.variables.drain(mark..).rev() {
            match variable.hides {
                Some(outer) => self.innermost.insert(variable.name.text(), outer),
                None => self.innermost.remove(variable.name.text()),
            };
        }
    }

    /// The variable that a name means, unless an item of a block inside its scope hides it.
    pub(super) fn local(&self, krate: &Crate, name: Node<'a>) -> Option<LocalId> {
        let first = self.innermost.get(name.text()).copied();
        let positions = || std::iter::successors(first, |&at| self.variables[at].hides);
        let position = positions()
            .find(|&at| name.is_same_name(self.variables[at].name))
            .or_else(|| positions().find(|&at| name.can_see(self.variables[at].name)))?;
        let mut inner = self.blocks.iter().rev().take_while(|&&(_, outside)| outside > position);
        let is_hidden = inner
            .any(|&(block, _)| krate.lookup_here(block, name.text(), Namespace::Value).is_some());
        (!is_hidden).then_some(self.variables[position].local)
    }

    pub fn has_local(&self, name: &str) -> bool {
        self.innermost.contains_key(name)
    }

    pub(super) fn new_label(&mut self) -> LabelId {
        self.labels += 1;
        LabelId::new(self.labels - 1)
    }
}
