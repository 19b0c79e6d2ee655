//! Finds the macro that a call names, and expands the call into tokens.

use std::rc::Rc;

use lazuli_hir::Edition;
use lazuli_hir::{Diagnostic, SourceMap};
use lazuli_ir::{DefId, Span};
use ra_ap_parser::SyntaxKind::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use smol_str::SmolStr;

use super::follow;
use super::matcher::match_rule;
use super::quote::join_sysroot_names;
use super::rules::{Rule, read_rules};
use super::textual::{TextualScope, TextualScopes};
use super::transcribe::{Transcriber, too_large};
use crate::Result;
use crate::cfg::Cfg;
use crate::limits::{DEFAULT_RECURSION_LIMIT, MAX_EXPANDED_TOKENS};
use crate::parse::{Origin, lex};
use crate::resolve::{ItemKind, MacroSource, Namespace, Path, PathUse, Res, Scopes};
use crate::tree::{Ast, Context, ContextId, Node, ScopeId, Token, Tokens};

const STANDARD_MACROS: &str = include_str!("standard.macros");

/// The macros whose calls are still there in expanded source.
const BUILT_INTO_RUSTC: [&str; 4] = ["format_args", "asm", "global_asm", "naked_asm"];

/// A macro that a call can name.
#[derive(Clone)]
pub(crate) enum Macro {
    Rules(Rc<Rules>),
    Standard(SmolStr),
    /// Its definition or import is faulty, which has been reported.
    Broken,
}

pub(crate) struct Rules {
    rules: Vec<Rule>,
    home: Home,
}

/// Where a macro is defined.
#[derive(Clone, Copy)]
pub(crate) enum Home {
    /// In this crate; if in a block, then at this place.
    Local(Option<Span>),
    Upstream(Option<DefId>, Edition),
    Standard,
}

/// Where a macro is called.
#[derive(Clone, Copy)]
pub(crate) struct Site {
    pub scope: ScopeId,
    pub macros: TextualScope,
    /// How many expansions lie around it.
    pub depth: usize,
}

/// `path!(args)`
pub(crate) struct Call {
    pub path: Path,
    pub args: Vec<Token>,
    pub span: Span,
    /// The context of the macro's name.
    pub context: ContextId,
    pub site: Site,
}

impl Call {
    /// Reads a `MACRO_CALL`, unless it has a syntax error.
    pub fn from_node(node: Node<'_>, site: Site) -> Option<Self> {
        let (path, [_, args @ .., _]) = (node.child(PATH)?, node.child(TOKEN_TREE)?.tokens())
        else {
            return None;
        };
        Some(Self {
            path: Path::from_node(path),
            args: args.to_vec(),
            span: node.span(),
            context: path.context(),
            site,
        })
    }

    /// Reads tokens that are one call and nothing else.
    pub(super) fn from_tokens(ast: &Ast, tokens: &[Token], site: Site) -> Option<Self> {
        let bang = tokens.iter().position(|token| !token.is_word() && token.kind != COLON)?;
        let [open, args @ .., _] = &tokens[bang + 1..] else { return None };
        let is_call = bang > 0
            && tokens[bang].kind == BANG
            && open.opens()
            && tokens.tree_end(bang + 1) == tokens.len();
        is_call.then(|| {
            let path = Path::from_tokens(ast, &tokens[..bang]);
            Self {
                path,
                args: args.to_vec(),
                span: tokens[0].span,
                context: tokens[0].context,
                site,
            }
        })
    }

    pub fn unresolved(&self) -> Diagnostic {
        let error = Diagnostic::error(
            self.span,
            format!("cannot find macro `{}` in this scope", self.path.text()),
        );
        if self.path.segments.len() > 1 { error.code("E0433") } else { error }
    }
}

/// The macros of one crate, and the count of what they have produced.
pub(crate) struct Expander<'a> {
    pub textual: TextualScopes,
    pub recursion_limit: usize,
    pub(super) sources: &'a SourceMap,
    pub(super) cfg: &'a Cfg,
    macros: FxHashMap<DefId, Macro>,
    standard: FxHashMap<SmolStr, Rc<Rules>>,
    produced: usize,
}

impl<'a> Expander<'a> {
    pub fn new(sources: &'a SourceMap, cfg: &'a Cfg) -> Self {
        Self {
            textual: TextualScopes::default(),
            recursion_limit: DEFAULT_RECURSION_LIMIT,
            sources,
            cfg,
            macros: FxHashMap::default(),
            standard: FxHashMap::default(),
            produced: 0,
        }
    }

    /// Reads the rules of a macro. If they cannot be read, its calls expand to nothing.
    pub fn define(&mut self, ast: &mut Ast, def: DefId, rules: &[Token], home: Home) -> Result<()> {
        self.macros.insert(def, Macro::Broken);
        let rules = Rc::new(Rules { rules: read_rules(ast, rules)?, home });
        self.macros.insert(def, Macro::Rules(rules.clone()));
        rules.rules.iter().try_for_each(|rule| follow::check(&rule.pattern, rule.span))
    }

    /// Like [`Self::define`], for a macro that is given as text.
    pub fn define_from_text(
        &mut self,
        ast: &mut Ast,
        def: DefId,
        text: &str,
        krate: Option<DefId>,
        edition: Edition,
    ) -> Result<()> {
        let tokens = lex(ast, text, edition, Origin::Generated(Span::NONE, ContextId::ROOT))?;
        self.define(ast, def, &tokens, Home::Upstream(krate, edition))
    }

    /// The macro that a path names, as far as is known yet.
    pub fn resolve(
        &mut self,
        ast: &mut Ast,
        scopes: &Scopes,
        path: &Path,
        site: Site,
        context: ContextId,
    ) -> Option<Macro> {
        let last = &path.segments.last()?.name;
        if path.is_standard() || (scopes.expanded && BUILT_INTO_RUSTC.contains(&&**last)) {
            return Some(Macro::Standard(last.clone()));
        }
        let textual = path.as_name().and_then(|name| self.textual.find(site.macros, name));
        let res = textual.map(|def| Res::Def(ItemKind::Macro, def)).or_else(|| {
            let mut query = scopes.query();
            let found =
                query.walk(site.scope, path, Namespace::Macro, PathUse::Other).complete(path);
            // A macro marked `local_inner_macros` calls its own crate's macros by their bare names.
            let sibling =
                || query.in_module(ast.context(context).krate?, path.as_name()?, Namespace::Macro);
            found.or_else(sibling).map(|binding| binding.res)
        })?;
        Some(res.def().map_or(Macro::Broken, |def| self.load(ast, scopes, def)))
    }

    fn load(&mut self, ast: &mut Ast, scopes: &Scopes, def: DefId) -> Macro {
        if let Some(known) = self.macros.get(&def) {
            return known.clone();
        }
        match scopes.upstream.macro_source(def) {
            Some(MacroSource::Standard(name)) => _ = self.macros.insert(def, Macro::Standard(name)),
            // Its own crate has reported any fault.
            Some(MacroSource::Rules { krate, edition, text }) => {
                _ = self.define_from_text(ast, def, &text, Some(krate), edition)
            }
            None => {}
        }
        self.macros.get(&def).cloned().unwrap_or(Macro::Broken)
    }

    /// The tokens that a call stands for, or `None` if the macro is broken.
    pub fn expand(
        &mut self,
        ast: &mut Ast,
        scopes: &Scopes,
        callee: &Macro,
        call: &Call,
    ) -> Result<Option<Vec<Token>>> {
        if call.site.depth >= self.recursion_limit {
            let error = Diagnostic::error(
                call.span,
                format!("recursion limit reached while expanding `{}!`", call.path.text()),
            )
            .help(format!(
                "raise the limit with `#![recursion_limit = \"{}\"]`",
                self.recursion_limit.saturating_mul(2)
            ));
            self.produced = usize::MAX;
            return Err(error.into());
        }
        let tokens = match callee {
            Macro::Broken => return Ok(None),
            Macro::Rules(rules) => apply(ast, rules, call)?,
            Macro::Standard(name) => match self.standard_rules(ast, name, call.path.edition)? {
                Some(rules) => apply(ast, &rules, call)?,
                None => self.builtin(ast, scopes, name, call)?,
            },
        };
        self.charge(tokens.len(), call.span)?;
        Ok(Some(tokens))
    }

    /// Counts an expansion against the limit. Even an empty one costs.
    pub fn charge(&mut self, tokens: usize, span: Span) -> Result<()> {
        const COST_OF_A_CALL: usize = 8;
        self.produced = self.produced.saturating_add(tokens + COST_OF_A_CALL);
        if self.is_exhausted() { Err(too_large(span)) } else { Ok(()) }
    }

    /// Whether a limit has been reached, so that nothing more should be expanded.
    pub fn is_exhausted(&self) -> bool {
        self.produced > MAX_EXPANDED_TOKENS
    }

    fn standard_rules(
        &mut self,
        ast: &mut Ast,
        name: &str,
        edition: Edition,
    ) -> Result<Option<Rc<Rules>>> {
        let name = match (name, edition >= Edition::E2021) {
            ("panic", false) => "panic_2015",
            ("panic", true) => "panic_2021",
            ("unreachable", false) => "unreachable_2015",
            ("unreachable", true) => "unreachable_2021",
            ("format_args" | "format_args_nl", _) => return Ok(None),
            _ => name,
        };
        if let Some(rules) = self.standard.get(name) {
            return Ok(Some(rules.clone()));
        }
        let after_name = STANDARD_MACROS.split_once(&format!("\nmacro_rules! {name} {{"));
        let Some((text, _)) = after_name.and_then(|(_, rest)| rest.split_once("\n}")) else {
            return Ok(None);
        };
        // These macros match the newest forms of fragments, whatever the caller's edition.
        let context = ast.add_context(Context {
            parent: ContextId::ROOT,
            edition: Edition::E2024,
            krate: None,
            local_definition: None,
        });
        let tokens = lex(ast, text, Edition::E2024, Origin::Generated(Span::NONE, context))?;
        let tokens = join_sysroot_names(ast, tokens);
        let rules = Rc::new(Rules { rules: read_rules(ast, &tokens)?, home: Home::Standard });
        self.standard.insert(name.into(), rules.clone());
        Ok(Some(rules))
    }
}

/// Expands a call by the first rule that matches.
fn apply(ast: &mut Ast, rules: &Rules, call: &Call) -> Result<Vec<Token>> {
    let mut furthest = 0;
    for rule in &rules.rules {
        match match_rule(ast, rule, &call.args)? {
            Err(stuck) => furthest = furthest.max(stuck),
            Ok(captures) => {
                let mark = marker(ast, rules.home, call);
                let mut transcriber = Transcriber {
                    args: &call.args,
                    captures: &captures,
                    mark,
                    call: call.span,
                    out: Vec::new(),
                    rounds: Vec::new(),
                };
                transcriber.write(&rule.template)?;
                return Ok(transcriber.out);
            }
        }
    }
    let name = call.path.text();
    Err(Box::new(match call.args[furthest..].iter().find(|token| !token.is_invisible()) {
        Some(token) => Diagnostic::error(
            token.span,
            format!("no rules of `{name}!` expected `{}`", ast.text(token)),
        ),
        None => Diagnostic::error(call.span, format!("unexpected end of the call of `{name}!`")),
    }))
}

/// Gives the tokens of a template contexts that are new to this expansion. Those of another
/// crate's macro are also moved to the call, where the user can act on an error.
fn marker(ast: &mut Ast, home: Home, call: &Call) -> impl FnMut(Token) -> Token {
    let mut marked: SmallVec<(ContextId, ContextId), 2> = SmallVec::new();
    move |token| {
        let known = marked.iter().find(|&&(from, _)| from == token.context).map(|&(_, to)| to);
        let context = known.unwrap_or_else(|| {
            let inherited = Context {
                parent: token.context,
                local_definition: None,
                ..*ast.context(token.context)
            };
            let context = ast.add_context(match home {
                Home::Local(local_definition) => Context { local_definition, ..inherited },
                Home::Upstream(krate, edition) => Context { krate, edition, ..inherited },
                // So that the `panic!` in `assert!` is that of the caller's edition.
                Home::Standard => Context { edition: call.path.edition, ..inherited },
            });
            marked.push((token.context, context));
            context
        });
        Token { context, span: token.span.or(call.span), ..token }
    }
}
