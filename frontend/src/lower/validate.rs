//! The rules that an item's syntax alone decides, and its feature gates.

use lazuli_hir::{Diagnostic, Edition, ItemKind};
use lazuli_syntax::SyntaxKind::*;
use lazuli_syntax::{Item, Node};
use rustc_hash::FxHashSet;

use super::lowerer::Lowerer;
use super::tree::Parts;
use super::tree::fields;

/// What an item is directly in.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Container {
    Module,
    Extern,
    Trait,
    TraitImpl,
    InherentImpl,
}

impl<'a> Lowerer<'a> {
    pub(super) fn validate(&mut self, item: &Item) {
        let node = self.krate.node(item.node);
        let container = self.container(item);
        self.validate_attrs(node);
        self.validate_repr(node);
        self.validate_generics(node, container);
        self.validate_qualifiers(node, container);
        match node.kind() {
            FN => self.validate_fn(node, container),
            TRAIT => self.validate_trait(item, node),
            IMPL if node.has(BANG) && node.has(FOR_KW) => {
                self.require(
                    "negative_impls",
                    node.token(BANG),
                    "negative trait bounds are not fully implemented",
                );
            }
            IMPL if node.has(BANG) => {
                self.forbid(node.ty(), None, "inherent impls cannot be negative")
            }
            TYPE_ALIAS => self.validate_type(node, container),
            CONST | STATIC => self.validate_const(node, container),
            STRUCT | UNION | VARIANT => self.validate_fields(node),
            _ => {}
        }
    }

    fn container(&self, item: &Item) -> Container {
        let is_associated = item.kind.is_associated();
        match item.parent.filter(|_| is_associated).and_then(|parent| self.source(parent)) {
            Some(parent) if parent.kind() == TRAIT => Container::Trait,
            Some(parent) if parent.has(FOR_KW) => Container::TraitImpl,
            Some(_) => Container::InherentImpl,
            None if item.extern_block.is_some() => Container::Extern,
            None => Container::Module,
        }
    }

    /// Reports `node`, if there is one.
    fn forbid(&mut self, node: Option<Node<'a>>, code: Option<&'static str>, message: &str) {
        self.diagnostics.extend(
            node.map(|node| Diagnostic { code, ..Diagnostic::error(node.span(), message) }),
        );
    }

    /// Reports `node`, if there is one, unless `feature` is on.
    fn require(&mut self, feature: &str, node: Option<Node<'a>>, message: &str) {
        self.diagnostics.extend(node.and_then(|node| self.gate(feature, node.span(), message)));
    }

    fn validate_attrs(&mut self, node: Node<'a>) {
        for attr in node.attrs().filter(|_| !node.is_from_macro()) {
            let feature = match attr.name() {
                "marker" => "marker_trait_attr",
                "fundamental" => "fundamental",
                "lang" => "lang_items",
                "thread_local" => "thread_local",
                "define_opaque" => "type_alias_impl_trait",
                name if name.starts_with("rustc_")
                    && !self.has_feature("staged_api")
                    && name != "rustc_intrinsic" =>
                {
                    "rustc_attrs"
                }
                _ => continue,
            };
            let message = format!("the `#[{}]` attribute is an experimental feature", attr.name());
            self.diagnostics.extend(self.gate(feature, attr.span(), &message));
        }
    }

    fn validate_generics(&mut self, node: Node<'a>, container: Container) {
        let Some(list) = node.child(GENERIC_PARAM_LIST) else { return };
        let typed = list.children().skip_while(|param| param.kind() == LIFETIME_PARAM);
        let misplaced = typed.clone().find(|param| param.kind() == LIFETIME_PARAM);
        self.forbid(
            misplaced,
            None,
            "lifetime parameters must be declared prior to type and const parameters",
        );
        let typed = typed.filter(|param| param.kind() != LIFETIME_PARAM);
        let before_plain = typed
            .clone()
            .zip(typed.clone().skip(1))
            .find(|(param, next)| param.has(EQ) && !next.has(EQ));
        self.forbid(
            before_plain.map(|pair| pair.0),
            None,
            "generic parameters with a default must be trailing",
        );
        // Elsewhere, a type's default is only linted.
        let is_refused = |param: &Node<'a>| match node.kind() {
            FN | IMPL => param.kind() == CONST_PARAM,
            TYPE_ALIAS => container != Container::Module,
            _ => false,
        };
        let default = typed.clone().filter(|param| param.has(EQ)).find(is_refused);
        self.forbid(default, None, "defaults for generic parameters are not allowed here");
        if container == Container::Extern {
            self.forbid(
                typed.clone().next().map(|_| node),
                Some("E0044"),
                "foreign items may not have type or const parameters",
            );
        }
        if node.kind() == CONST {
            self.require("generic_const_items", Some(list), "generic const items are experimental");
        }
        let dangling = list.children().find(|param| param.attr("may_dangle").is_some());
        self.require(
            "dropck_eyepatch",
            dangling,
            "`may_dangle` has unstable semantics and may be removed in the future",
        );
    }

    fn validate_qualifiers(&mut self, node: Node<'a>, container: Container) {
        if matches!(container, Container::Trait | Container::TraitImpl) || node.kind() == IMPL {
            self.forbid(
                node.child(VISIBILITY),
                Some("E0449"),
                "visibility qualifiers are not permitted here",
            );
        }
        if matches!(node.kind(), IMPL | TRAIT) {
            self.require(
                "const_trait_impl",
                node.token(CONST_KW),
                "const trait impls are experimental",
            );
        }
        if !node.has(DEFAULT_KW) {
            return;
        }
        if node.kind() == IMPL && !node.has(FOR_KW) {
            self.forbid(node.ty(), None, "inherent impls cannot be default");
        } else if node.kind() != IMPL
            && !matches!(container, Container::TraitImpl | Container::InherentImpl)
        {
            self.forbid(Some(node), None, "`default` is only allowed on items in trait impls");
        }
        if node.kind() != FN || !self.has_feature("min_specialization") {
            self.require("specialization", Some(node), "specialization is unstable");
        }
    }

    fn validate_fn(&mut self, node: Node<'a>, container: Container) {
        let has_body = node.has(BLOCK_EXPR);
        match container {
            Container::Extern if has_body => {
                self.forbid(node.child(NAME), None, "incorrect function inside `extern` block")
            }
            Container::Extern | Container::Trait => {}
            _ if has_body || node.attr("rustc_intrinsic").is_some() => {}
            Container::Module => self.forbid(Some(node), None, "free function without a body"),
            _ => self.forbid(Some(node), None, "associated function in `impl` without body"),
        }
        if matches!(container, Container::Trait | Container::TraitImpl) {
            self.forbid(
                node.token(CONST_KW),
                Some("E0379"),
                "functions in traits and their impls cannot be declared const",
            );
        }
        if let Some(keyword) = node.token(ASYNC_KW) {
            self.forbid(node.token(CONST_KW), None, "functions cannot be both `const` and `async`");
            let is_early = keyword.edition() == Edition::E2015;
            self.forbid(
                is_early.then_some(keyword),
                Some("E0670"),
                "`async fn` is not permitted in Rust 2015",
            );
        }
        for param in node.list(PARAM_LIST).filter(|param| param.kind() == PARAM) {
            let is_plain = |pat: &Node<'a>| {
                pat.kind() == WILDCARD_PAT
                    || (pat.kind() == IDENT_PAT && !pat.has(REF_KW) && !pat.has(AT))
            };
            let pattern = param.first_child().filter(|_| !has_body && param.has(COLON));
            match container {
                Container::Extern => {
                    let pattern = pattern.filter(|pat| !is_plain(pat) || pat.has(MUT_KW));
                    self.forbid(
                        pattern,
                        Some("E0130"),
                        "patterns aren't allowed in foreign function declarations",
                    );
                }
                _ => self.forbid(
                    pattern.filter(|pat| !is_plain(pat)),
                    Some("E0642"),
                    "patterns aren't allowed in functions without bodies",
                ),
            }
        }
    }

    fn validate_trait(&mut self, item: &Item, node: Node<'a>) {
        self.require(
            "auto_traits",
            node.has(AUTO_KW).then_some(node),
            "auto traits are experimental and possibly buggy",
        );
        self.require("trait_alias", node.has(EQ).then_some(node), "trait aliases are experimental");
        let mut seen = FxHashSet::default();
        for member in self.item(item.def).members.clone() {
            let Some(node) = self.source(member.def) else { continue };
            if !seen.insert((member.name.clone(), member.kind == ItemKind::AssocType)) {
                self.forbid(
                    Some(node),
                    Some("E0428"),
                    &format!("the name `{}` is defined multiple times", member.name),
                );
            }
        }
    }

    fn validate_type(&mut self, node: Node<'a>, container: Container) {
        match container {
            Container::Trait => self.require(
                "associated_type_defaults",
                node.has(EQ).then_some(node),
                "associated type defaults are unstable",
            ),
            Container::Extern => {
                self.require("extern_types", Some(node), "extern types are experimental")
            }
            _ => {
                self.forbid((!node.has(EQ)).then_some(node), None, "type alias without body");
                self.forbid(
                    node.bounds().next(),
                    None,
                    "bounds on `type`s in this context have no effect",
                );
            }
        }
        if container == Container::InherentImpl {
            self.require(
                "inherent_associated_types",
                Some(node),
                "inherent associated types are unstable",
            );
        }
        if container == Container::Module && self.has_checked_aliases() {
            let mut leading = node.elements().take_while(|part| part.kind() != EQ);
            self.forbid(
                leading.find(|part| part.kind() == WHERE_CLAUSE),
                None,
                "where clauses are not allowed before the type for type aliases",
            );
        } else if container == Container::Module {
            let trailing = node
                .elements()
                .skip_while(|part| part.kind() != EQ)
                .find(|part| part.kind() == WHERE_CLAUSE);
            self.forbid(
                trailing,
                None,
                "where clauses are not allowed after the type for type aliases",
            );
        }
    }

    fn validate_const(&mut self, node: Node<'a>, container: Container) {
        match container {
            Container::Trait => {}
            Container::Extern => self.forbid(
                node.after(EQ),
                None,
                "a static inside an `extern` block cannot have a body",
            ),
            _ => self.forbid(
                (!node.has(EQ)).then_some(node),
                None,
                "constant or static item without body",
            ),
        }
        self.require(
            "generic_const_items",
            node.child(WHERE_CLAUSE),
            "generic const items are experimental",
        );
    }

    fn validate_fields(&mut self, node: Node<'a>) {
        let mut seen = FxHashSet::default();
        for field in fields(node) {
            if let Some(name) = field.name().filter(|&name| !seen.insert(name)) {
                self.forbid(
                    Some(field),
                    Some("E0124"),
                    &format!("field `{name}` is already declared"),
                );
            }
            if node.kind() == VARIANT {
                self.forbid(
                    field.child(VISIBILITY),
                    Some("E0449"),
                    "visibility qualifiers are not permitted here",
                );
            }
            self.require(
                "default_field_values",
                field.child(CONST_ARG),
                "default values on fields are experimental",
            );
        }
        if node.kind() == UNION && fields(node).next().is_none() {
            self.forbid(Some(node), None, "unions cannot have zero fields");
        }
    }
}
