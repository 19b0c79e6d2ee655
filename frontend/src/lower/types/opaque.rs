//! `impl Trait`: a parameter in arguments, and an opaque type in results and aliases.

use lazuli_hir::{Attrs, Diagnostic, ItemKind, Written};
use lazuli_ir::*;
use lazuli_syntax::Node;
use lazuli_syntax::SyntaxKind::*;

use super::bounds::{Site, clause};
use crate::lower::cx::{Cx, ImplTrait};
use crate::lower::generics::Origin;
use crate::lower::tree::Parts;

impl<'a> Cx<'_, 'a> {
    pub(super) fn impl_trait(&mut self, node: Node<'a>) -> Ty {
        let span = node.span();
        if self.position.in_impl_trait {
            self.error(span, "E0666", "nested `impl Trait` is not allowed");
        }
        if node.bounds().all(|bound| bound.trait_bound().is_none()) {
            self.reject(span, "at least one trait must be specified");
        }
        match self.position.impl_trait {
            ImplTrait::Forbidden(place) => {
                let error =
                    Diagnostic::error(span, format!("`impl Trait` is not allowed in {place}"))
                        .code("E0562");
                self.report(error.note("`impl Trait` is only allowed in arguments and return types of functions and methods"));
                Ty::ERROR
            }
            // Its bounds are lowered with the function's clauses.
            ImplTrait::Argument => {
                self.generics.made_for(self.program, node).map_or(Ty::ERROR, Term::as_ty)
            }
            ImplTrait::Return => self.opaque(node),
            ImplTrait::Alias(feature) => {
                self.gate(feature, node, "`impl Trait` in type aliases is unstable");
                self.opaque(node)
            }
        }
    }

    fn opaque(&mut self, node: Node<'a>) -> Ty {
        let (span, outer_binders) = (node.span(), self.binders.len());
        self.new_opaque(span, |cx, alias| {
            let mut bounds = cx.at(
                |it| (it.in_impl_trait, it.outer_binders) = (true, outer_binders),
                |cx| cx.alias_bounds(alias, node, span, Site::Opaque),
            );
            cx.forbid_bound_captures(node, &mut bounds);
            let uncaptured = cx.uncaptured(node, alias, &bounds);
            (bounds, uncaptured)
        })
    }

    /// The future that an `async fn` returns.
    pub(in crate::lower) fn future(
        &mut self,
        span: Span,
        output: impl FnOnce(&mut Self) -> Ty,
    ) -> Ty {
        let program = self.program;
        let future = self.new_opaque(span, |cx, alias| {
            let output = output(cx);
            let mut bounds = Vec::from_iter(cx.implicit_sized(alias, span, &[]));
            if let (Some(future), Some(item)) =
                (program.lang_trait(Lang::Future), program.lang(Lang::FutureOutput))
            {
                let args = [alias.term()];
                bounds.push(clause(program.mk_trait(future, &args), span));
                bounds.push(clause(
                    program.mk_projection(program.mk_alias(AliasId(item), &args), output),
                    span,
                ));
            }
            (bounds, Vec::new())
        });
        if let Some(def) = program.head(future).def() {
            self.lower.item_mut(def).attrs |= Attrs::ASYNC;
        }
        future
    }

    /// Declares an opaque type, whose bounds and uncaptured lifetimes `describe` gives.
    fn new_opaque(
        &mut self,
        span: Span,
        describe: impl FnOnce(&mut Self, Ty) -> (Vec<Clause>, Vec<ParamIndex>),
    ) -> Ty {
        let owner = self.generics.owner;
        let id = AliasId(self.lower.add_unwritten(ItemKind::Opaque, owner));
        let alias = self.program.mk_alias(id, &self.identity_args());
        self.opaques.push(id);
        let start = self.written.len();
        let (bounds, uncaptured) = describe(self, alias);
        let terms = self.written.split_off(start);
        self.lower.facts.written.insert(id, Written { whole: span, terms, ..Written::default() });
        let kind = match self
            .enclosing_trait()
            .filter(|_| self.position.impl_trait == ImplTrait::Return)
        {
            Some(trait_id) => AliasKind::Projection(trait_id),
            None => AliasKind::Opaque { uncaptured },
        };
        let value = self.default_opaque(&kind);
        self.define_opaque(id, span, AliasDecl { kind, const_ty: None, bounds, value });
        alias
    }

    fn define_opaque(&mut self, id: AliasId, span: Span, alias: AliasDecl) {
        self.program.define(
            id,
            self.lower.child_decl("", span, Some(self.generics.owner), DeclKind::Alias(alias)),
        );
    }

    /// The trait that the item is in.
    pub(in crate::lower) fn enclosing_trait(&self) -> Option<TraitId> {
        let parent = self.generics.parent.as_ref()?.owner;
        (self.lower.item(parent).kind == ItemKind::Trait).then_some(TraitId(parent))
    }

    /// For `impl Trait` in a provided method, the opaque type that the provided body defines.
    fn default_opaque(&mut self, kind: &AliasKind) -> Option<Term> {
        let owner = self.generics.owner;
        (matches!(kind, AliasKind::Projection(_)) && self.generics.node?.has(BLOCK_EXPR)).then(
            || {
                let twin = AliasId(self.lower.add_unwritten(ItemKind::Opaque, owner));
                self.program.mk_alias(twin, &self.identity_args()).term()
            },
        )
    }

    /// Declares the opaque types that are the defaults of a provided method's `impl Trait`s.
    /// Each has the bounds of its projection, said of the defaults.
    pub(in crate::lower) fn define_default_opaques(&mut self) -> Vec<AliasId> {
        let program = self.program;
        let default_of = |id: AliasId| {
            program[id].value.and_then(|value| program.head(value).def()).map(AliasId)
        };
        let pairs: Vec<_> =
            self.opaques.iter().filter_map(|&id| Some((id, default_of(id)?))).collect();
        for &(id, default) in &pairs {
            let swap = |predicate| {
                program.replace(predicate, Flags::UNTRIED, |_, head| {
                    pairs
                        .iter()
                        .find(|(id, _)| head.def() == Some(id.0))
                        .and_then(|&(id, _)| program[id].value)
                })
            };
            let bounds = program[id]
                .bounds
                .iter()
                .map(|bound| Clause { predicate: swap(bound.predicate), ..*bound });
            let kind = AliasKind::Opaque { uncaptured: Vec::new() };
            self.lower.item_mut(default.0).attrs = self.lower.item(id).attrs;
            self.define_opaque(
                default,
                program.decl(id).span,
                AliasDecl { kind, const_ty: None, bounds: bounds.collect(), value: None },
            );
        }
        pairs.into_iter().map(|(_, default)| default).collect()
    }

    /// An opaque type has no parameter for a variable of a `for<..>` around it.
    fn forbid_bound_captures(&mut self, node: Node<'a>, bounds: &mut [Clause]) {
        let program = self.program;
        let mut is_captured = self.captures_all(node)
            && !node.bounds().any(|bound| bound.has(USE_KW))
            && self.binders.iter().any(|binder| !binder.vars.is_empty());
        for bound in
            bounds.iter_mut().filter(|bound| program.has(bound.predicate, Flags::PLACEHOLDER))
        {
            is_captured = true;
            bound.predicate =
                program.replace(bound.predicate, Flags::PLACEHOLDER, |_, head| match head {
                    Head::Placeholder(sort, ..) => Some(crate::lower::cx::error_term(sort)),
                    _ => None,
                });
        }
        if is_captured {
            self.error(
                node.span(),
                "E0657",
                "`impl Trait` cannot capture a higher-ranked lifetime from outside it",
            );
        }
    }

    fn captures_all(&self, node: Node<'a>) -> bool {
        self.position.impl_trait != ImplTrait::Return
            || self.lower.captures_all_lifetimes(self.generics.owner, node)
    }

    /// The lifetime parameters in scope that an opaque type does not capture.
    fn uncaptured(&mut self, node: Node<'a>, alias: Ty, bounds: &[Clause]) -> Vec<ParamIndex> {
        let program = self.program;
        let mut lists = node.bounds().filter_map(|bound| bound.child(USE_BOUND_GENERIC_ARGS));
        let captured = match lists.next() {
            Some(list) => {
                lists.for_each(|again| {
                    self.reject(again.span(), "duplicate `use<...>` precise capturing syntax")
                });
                self.listed_captures(list, node.span(), &self.mentioned(alias, bounds))
            }
            None if self.captures_all(node) => return Vec::new(),
            None => self.mentioned(alias, bounds),
        };
        let params = program.args(alias).iter().enumerate();
        let uncaptured = params.filter(|(_, param)| {
            program.head(**param).sort() == Sort::Region && !captured.contains(param)
        });
        uncaptured.map(|(index, _)| ParamIndex::new(index)).collect()
    }

    /// The lifetime parameters that an opaque type's bounds mention.
    fn mentioned(&self, alias: Ty, bounds: &[Clause]) -> Terms {
        let program = self.program;
        let mut found = Terms::new();
        for bound in bounds {
            program.walk(bound.predicate, |term, node| match node.head {
                _ if term == alias.term() => false,
                Head::Param(Sort::Region, _) => {
                    found.push(term);
                    false
                }
                Head::Alias(_, id, _) if self.opaques.contains(&id) => {
                    let is_captured = |&(index, _): &(usize, &Term)| {
                        !matches!(&program[id].kind, AliasKind::Opaque { uncaptured } if uncaptured.contains(&ParamIndex::new(index)))
                    };
                    let captured = node.args().iter().enumerate().filter(is_captured).map(|(_, &arg)| arg);
                    found.extend(captured.filter(|&arg| program.head(arg).sort() == Sort::Region));
                    false
                }
                _ => node.flags.intersects(Flags::PARAM),
            });
        }
        found
    }

    /// The parameters in `use<..>`, which must include all but the lifetimes that no bound mentions.
    fn listed_captures(&mut self, list: Node<'a>, span: Span, mentioned: &[Term]) -> Terms {
        let mut listed = Terms::new();
        for node in list.children() {
            let Some(param) = self.listed_param(node) else { continue };
            let is_region = |&term: &Term| self.program.head(term).sort() == Sort::Region;
            if listed.contains(&param) {
                self.reject(
                    node.span(),
                    format!(
                        "cannot capture parameter `{}` more than once in `use<...>`",
                        node.text()
                    ),
                );
            } else if is_region(&param) && !listed.iter().all(is_region) {
                self.reject(
                    node.span(),
                    "expected lifetime parameters before the other parameters in `use<...>`",
                );
            }
            listed.push(param);
        }
        let (generics, in_trait) = (self.generics.clone(), self.enclosing_trait().is_some());
        for level in generics.levels() {
            for (index, param) in level.indexed() {
                let is_required = match param.sort {
                    Sort::Region => in_trait && level.parent.is_none(),
                    _ => true,
                };
                if is_required && !listed.contains(&self.program.mk_param(param.sort, index)) {
                    let name = if param.origin == Origin::Anonymous {
                        "every parameter"
                    } else {
                        &param.name
                    };
                    self.reject(span, format!("`impl Trait` must mention `{name}` in `use<...>`"));
                }
            }
        }
        if mentioned.iter().any(|region| !listed.contains(region)) {
            self.reject(span, "`impl Trait` captures lifetime parameter, but it is not mentioned in `use<...>` precise captures list");
            listed.extend(mentioned);
        }
        listed
    }

    fn listed_param(&mut self, node: Node<'a>) -> Option<Term> {
        let name = node.text();
        if node.kind() == LIFETIME {
            let region = self.lifetime(node);
            if region == Region::STATIC {
                self.reject(
                    node.span(),
                    "expected lifetime parameter in `use<...>`, found `'static`",
                );
            }
            return Some(region.term());
        }
        let param = self.param_named(name);
        let krate = self.lower.krate;
        let is_item = [lazuli_syntax::Namespace::Type, lazuli_syntax::Namespace::Value]
            .iter()
            .any(|&it| krate.lookup(self.scope, name, it).is_some());
        match param {
            Some(_) => {}
            None if name == "Self" && self.generics.parent.is_some() => {
                self.error(node.span(), "E0799", "`Self` can't be captured in `use<...>` precise captures list, since it is an alias");
            }
            None if name == "Self" => self.error(
                node.span(),
                "E0411",
                "cannot find type or const parameter `Self` in this scope",
            ),
            None if is_item => self.error(
                node.span(),
                "E0799",
                format!("expected type or const parameter, found `{name}`"),
            ),
            None => self.error(
                node.span(),
                "E0800",
                format!("cannot find type or const parameter `{name}` in this scope"),
            ),
        }
        param
    }
}
