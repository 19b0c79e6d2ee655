//! Paths as the resolver sees them: names, without generic arguments.

use lazuli_hir::Edition;
use lazuli_ir::{DefId, Span};
use ra_ap_parser::SyntaxKind::*;
use smallvec::SmallVec;
use smol_str::SmolStr;

use crate::tree::{Ast, ContextId, Node, Token};

#[derive(Clone, Debug)]
pub(crate) struct Path {
    /// Whether it starts with `::`.
    pub global: bool,
    pub edition: Edition,
    pub segments: SmallVec<Segment, 2>,
}

#[derive(Clone, Debug)]
pub(crate) struct Segment {
    pub name: SmolStr,
    pub kind: SegmentKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SegmentKind {
    Name,
    SelfModule,
    Super,
    /// `crate`, or the `$crate` of a macro of this crate.
    Crate,
    /// The `$crate` of a macro of the crate with this root.
    MacroCrate(DefId),
    /// `$core` and its like, in the standard macros. Privacy does not apply after it.
    Sysroot,
}

impl Path {
    pub fn new(edition: Edition) -> Self {
        Self { global: false, edition, segments: SmallVec::new() }
    }

    /// Reads a `PATH` node.
    pub fn from_node(path: Node<'_>) -> Self {
        let mut this = Self::new(path.edition());
        this.extend(path);
        this
    }

    /// Reads a path without generic arguments.
    pub fn from_tokens(ast: &Ast, tokens: &[Token]) -> Self {
        let words = || tokens.iter().filter(|token| token.is_word());
        let context = words().next().map_or(ContextId::ROOT, |first| first.context);
        Self {
            global: tokens.first().is_some_and(|first| first.kind == COLON),
            edition: ast.context(context).edition,
            segments: words().map(|token| Segment::new(ast, token)).collect(),
        }
    }

    /// Appends the segments of a `PATH` node.
    pub fn extend(&mut self, path: Node<'_>) {
        if self.segments.is_empty() {
            self.global |= path.first_token_kind() == COLON;
            self.edition = path.edition();
        }
        let outer = self.segments.len();
        for path in std::iter::successors(Some(path), |path| path.child(PATH)) {
            let name = path
                .child(PATH_SEGMENT)
                .and_then(|segment| segment.child(NAME_REF)?.tokens().first());
            self.segments.extend(name.map(|token| Segment::new(path.ast(), token)));
        }
        self.segments[outer..].reverse();
    }

    /// The name, if the path is nothing more.
    pub fn as_name(&self) -> Option<&SmolStr> {
        match &*self.segments {
            [only] if !self.global && only.kind == SegmentKind::Name => Some(&only.name),
            _ => None,
        }
    }

    /// Whether it starts with `$core` or its like.
    pub fn is_standard(&self) -> bool {
        self.segments.first().is_some_and(|first| first.kind == SegmentKind::Sysroot)
    }

    /// The first `len` segments, as they are written.
    pub fn prefix(&self, len: usize) -> String {
        let names: Vec<&str> =
            self.segments.iter().take(len).map(|segment| &*segment.name).collect();
        names.join("::")
    }

    pub fn text(&self) -> String {
        self.prefix(self.segments.len())
    }
}

impl Segment {
    fn new(ast: &Ast, token: &Token) -> Self {
        let name = ast.text(token);
        let kind = match (token.kind, name) {
            (SELF_KW, _) => SegmentKind::SelfModule,
            (SUPER_KW, _) => SegmentKind::Super,
            (CRATE_KW, "crate") => SegmentKind::Crate,
            (CRATE_KW, "$crate") => {
                ast.context(token.context).krate.map_or(SegmentKind::Crate, SegmentKind::MacroCrate)
            }
            (CRATE_KW, _) => SegmentKind::Sysroot,
            _ => SegmentKind::Name,
        };
        Self { name: name.into(), kind, span: token.span }
    }
}
