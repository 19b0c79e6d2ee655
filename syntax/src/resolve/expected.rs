//! Resolves the paths in types, expressions and patterns, given what each place expects.

use lazuli_hir::Diagnostic;
use lazuli_ir::{DefId, Span};
use smol_str::SmolStr;

use super::errors;
use super::path::Path;
use super::query::{PathUse, Walk};
use super::res::{Export, ItemKind, Namespace, Primitive, Res};
use super::scopes::Scopes;
use crate::Result;
use crate::tree::ScopeId;

/// What a path must name where it is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expected {
    /// A type, or a trait used as one.
    Type,
    /// A trait or trait alias.
    Trait,
    /// An expression's value.
    Value,
    /// The `S` of `S { .. }`, in an expression or a pattern.
    Struct,
    /// The `S` of the pattern `S(..)`.
    TupleStruct,
    /// A path that is a whole pattern.
    UnitPattern,
    /// Any item, looked for among types first.
    Any,
}

/// What the first segments of a path mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Resolved {
    /// The meaning of the last segment that was resolved.
    pub res: Res,
    /// How many segments were resolved. The rest name associated items.
    pub consumed: usize,
}

/// Whether private items may be named.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Privacy {
    Checked,
    Ignored,
}

impl Expected {
    fn namespaces(self) -> [Namespace; 2] {
        match self {
            Self::Type | Self::Trait | Self::Struct | Self::Any => {
                [Namespace::Type, Namespace::Value]
            }
            Self::Value | Self::TupleStruct | Self::UnitPattern => {
                [Namespace::Value, Namespace::Type]
            }
        }
    }

    fn accepts(self, res: Res) -> bool {
        use ItemKind::*;
        let Res::Def(kind, _) = res else {
            return res == Res::Error || matches!(self, Self::Type | Self::Any);
        };
        match self {
            Self::Type => !matches!(kind, Module | Variant),
            Self::Trait => res.is_trait(),
            Self::Struct => matches!(kind, Struct | Union | Variant | TypeAlias),
            Self::TupleStruct => matches!(kind, Struct | Variant),
            Self::UnitPattern => matches!(kind, Struct | Variant | Const),
            Self::Value | Self::Any => true,
        }
    }

    /// Its description, the code if nothing is found, and the code if something else is.
    fn words(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::Type => ("type", "E0425", "E0573"),
            Self::Trait => ("trait", "E0405", "E0404"),
            Self::Value => ("value", "E0425", "E0423"),
            Self::Struct => ("struct, variant or union type", "E0422", "E0574"),
            Self::TupleStruct => ("tuple struct or tuple variant", "E0531", "E0532"),
            Self::UnitPattern => ("unit struct, unit variant or constant", "E0531", "E0532"),
            Self::Any => ("item", "E0425", "E0425"),
        }
    }
}

impl Scopes {
    pub fn resolve(
        &self,
        scope: ScopeId,
        path: &Path,
        span: impl Fn() -> Span,
        expected: Expected,
        privacy: Privacy,
    ) -> Result<Resolved> {
        let len = path.segments.len();
        if len == 0 {
            return Ok(Resolved { res: Res::Error, consumed: 0 });
        }
        let [namespace, other_namespace] = expected.namespaces();
        let walk = self.query().walk(scope, path, namespace, PathUse::Other);
        let res = walk.binding.map(|binding| binding.res);
        // `u8::MAX` means the type even where the module `std::u8` is imported.
        if matches!(res, Some(Res::Def(ItemKind::Module, _)))
            && walk.consumed == 1
            && !path.global
            && let Some(primitive) = Primitive::from_name(&path.segments[0].name)
        {
            return Ok(Resolved { res: Res::Primitive(primitive), consumed: 1 });
        }
        match res {
            Some(Res::Error) => Ok(Resolved { res: Res::Error, consumed: len }),
            Some(res) if walk.consumed == len && !expected.accepts(res) => {
                Err(wrong_kind(path, span(), expected, res.description()))
            }
            Some(res)
                if walk.consumed == len
                    || has_associated_items(res) && expected != Expected::Trait =>
            {
                self.check_walk(path, &walk, privacy)?;
                Ok(Resolved { res, consumed: walk.consumed })
            }
            _ if self.has_failed_glob => Ok(Resolved { res: Res::Error, consumed: len }),
            Some(res) if res.is_trait() && walk.consumed + 1 == len => {
                Err(wrong_kind(path, span(), expected, ItemKind::AssocType.describe()))
            }
            Some(Res::Def(ItemKind::Variant, _)) => {
                Err(errors::unresolved_prefix(path, walk.consumed - 1).into())
            }
            _ if walk.consumed + 1 < len => Err(self.suggest(
                errors::unresolved_prefix(path, walk.consumed),
                scope,
                path,
                &walk,
            )),
            _ => {
                let find = |namespace| {
                    self.query().walk(scope, path, namespace, PathUse::Other).complete(path)
                };
                match find(other_namespace)
                    .or_else(|| find(Namespace::Macro).filter(|_| expected != Expected::Any))
                {
                    Some(other) if expected == Expected::Any => {
                        Ok(Resolved { res: other.res, consumed: len })
                    }
                    Some(other) => Err(wrong_kind(path, span(), expected, other.res.description())),
                    None => Err(self.suggest(not_found(path, expected), scope, path, &walk)),
                }
            }
        }
    }

    /// What [`Self::resolve`] gives for a lone name, unless that takes a closer look.
    pub fn resolve_name(&self, scope: ScopeId, name: &str, expected: Expected) -> Option<Res> {
        let binding = self.query().lexical(scope, name, expected.namespaces()[0])?;
        (expected != Expected::Any && expected.accepts(binding.res) && !binding.is_ambiguous)
            .then_some(binding.res)
    }

    fn check_walk(&self, path: &Path, walk: &Walk, privacy: Privacy) -> Result<()> {
        match (walk.private, walk.ambiguous) {
            _ if self.expanded => Ok(()),
            (Some((index, res)), _) if privacy == Privacy::Checked => {
                Err(errors::private(path, index, res).into())
            }
            (_, Some(index)) => Err(errors::ambiguous(path, index).into()),
            _ => Ok(()),
        }
    }

    /// Adds the names that are near the one that was not found.
    fn suggest(
        &self,
        error: Diagnostic,
        scope: ScopeId,
        path: &Path,
        walk: &Walk,
    ) -> Box<Diagnostic> {
        let wanted = path.segments[walk.consumed].name.to_lowercase();
        let mut query = self.query();
        let mut names: Vec<SmolStr> = Vec::new();
        let module = match walk.binding {
            Some(binding) => binding.res.as_module(),
            None => {
                let exports = self
                    .lexical_chain(scope)
                    .flat_map(|scope| self.query().bindings(scope, |_, _| true));
                names.extend(
                    exports.map(|export| export.name).chain(self.extern_prelude.keys().cloned()),
                );
                query.prelude()
            }
        };
        names.extend(
            module
                .into_iter()
                .flat_map(|module| self.module_bindings(module))
                .map(|export| export.name),
        );
        let distances = names
            .into_iter()
            .map(|name| (strsim::osa_distance(&name.to_lowercase(), &wanted), name));
        let mut near: Vec<_> =
            distances.filter(|&(distance, _)| distance <= wanted.len() / 3).collect();
        near.sort();
        near.dedup();
        let near: Vec<_> = near.iter().take(3).map(|(_, name)| format!("`{name}`")).collect();
        Box::new(if near.is_empty() {
            error
        } else {
            error.help(format!("did you mean {}?", near.join(" or ")))
        })
    }

    /// All names in a module or enum of any crate.
    pub fn module_bindings(&self, module: DefId) -> Vec<Export> {
        match self.scope_of(module) {
            Some(scope) => self.query().bindings(scope, |res, _| res != Res::Error),
            None => self.upstream.bindings(module),
        }
    }
}

fn has_associated_items(res: Res) -> bool {
    !matches!(res, Res::Def(ItemKind::Module | ItemKind::Variant, _))
}

fn wrong_kind(path: &Path, span: Span, expected: Expected, found: &str) -> Box<Diagnostic> {
    let (description, _, code) = expected.words();
    let message = format!("expected {description}, found {found} `{}`", path.text());
    Diagnostic::error(span, message).code(code).label(format!("not a {description}")).into()
}

fn not_found(path: &Path, expected: Expected) -> Diagnostic {
    let (description, code, _) = expected.words();
    let last = path.segments.len() - 1;
    let place =
        if last == 0 { "this scope".to_owned() } else { format!("`{}`", path.prefix(last)) };
    let segment = &path.segments[last];
    Diagnostic::error(
        segment.span,
        format!("cannot find {description} `{}` in {place}", segment.name),
    )
    .code(code)
    .label(format!("not found in {place}"))
}
