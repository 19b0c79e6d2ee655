//! The standard derives: impls with rustc's bounds, whose bodies ask the same of each field.

use std::fmt::Write;

use lazuli_hir::Diagnostic;
use lazuli_ir::Span;
use ra_ap_parser::SyntaxKind::{self, *};

use super::quote::Quote;
use crate::Result;
use crate::tree::{Ast, Node, NodeId, Token};

/// Each derivable trait, and its module in `core`.
const TRAITS: [(&str, &str); 10] = [
    ("Clone", "clone"),
    ("ConstParamTy", "marker"),
    ("Copy", "marker"),
    ("Debug", "fmt"),
    ("Default", "default"),
    ("Eq", "cmp"),
    ("Hash", "hash"),
    ("Ord", "cmp"),
    ("PartialEq", "cmp"),
    ("PartialOrd", "cmp"),
];

/// What a derive needs to know of a struct, enum or union.
pub(crate) struct Derivable {
    name: Vec<Token>,
    params: Vec<Param>,
    predicates: Vec<Vec<Token>>,
    /// The field types of the form `T::Assoc`, which get the bound too.
    projections: Vec<Vec<Token>>,
    variants: Vec<Variant>,
    is_enum: bool,
    is_union: bool,
    is_packed: bool,
    derives_copy: bool,
}

struct Param {
    name: Vec<Token>,
    /// Its bounds, or the type of a const.
    bounds: Vec<Token>,
    kind: SyntaxKind,
}

struct Variant {
    name: String,
    /// `Self` or `Self::Name`.
    path: String,
    fields: Vec<(String, Span)>,
    is_default: bool,
}

fn visible_tokens(node: Node<'_>) -> Vec<Token> {
    node.tokens().iter().filter(|token| !token.is_invisible()).copied().collect()
}

impl Derivable {
    pub fn new(ast: &Ast, item: NodeId, derives_copy: bool) -> Self {
        let item = ast.node(item);
        let params = || item.child(GENERIC_PARAM_LIST).into_iter().flat_map(Node::children);
        let variants: Vec<_> = match item.child(VARIANT_LIST) {
            Some(list) => list.children_of(VARIANT).collect(),
            None => vec![item],
        };
        let type_params: Vec<_> =
            params().filter(|param| param.kind() == TYPE_PARAM).filter_map(Node::name).collect();
        let mut projections = Vec::new();
        for field in
            variants.iter().flat_map(|&variant| fields(variant)).filter(|_| !type_params.is_empty())
        {
            find_projections(field, &type_params, &mut projections);
        }
        Self {
            name: item.child(NAME).map(visible_tokens).unwrap_or_default(),
            params: params().map(Param::new).collect(),
            predicates: item
                .child(WHERE_CLAUSE)
                .into_iter()
                .flat_map(Node::children)
                .map(visible_tokens)
                .collect(),
            projections,
            variants: variants.into_iter().map(Variant::new).collect(),
            is_enum: item.kind() == ENUM,
            is_union: item.kind() == UNION,
            is_packed: item
                .attrs()
                .any(|attr| attr.name() == "repr" && attr.words().any(|word| word == "packed")),
            derives_copy,
        }
    }

    /// The tokens of the impls that deriving `name` adds.
    pub fn derive(&self, ast: &mut Ast, name: &str, span: Span) -> Result<Vec<Token>> {
        let Some((_, module)) = TRAITS.iter().find(|&&(known, _)| known == name) else {
            return Err(Box::new(match name {
                "" => Diagnostic::error(span, "expected the path of a trait").code("E0777"),
                "CoercePointee" | "From" => Diagnostic::undecided(
                    span,
                    format!("the unstable derive `{name}` is not supported"),
                ),
                _ => Diagnostic::error(
                    span,
                    format!("cannot find derive macro `{name}` in this scope"),
                )
                .note("procedural macros run only in a Cargo package"),
            }));
        };
        if self.is_union && !matches!(name, "Clone" | "Copy" | "Eq") {
            return Err(Diagnostic::error(span, "this trait cannot be derived for unions").into());
        }
        let path =
            format!("$core::{module}::{name}{}", if name == "ConstParamTy" { "_" } else { "" });
        let bound = match name {
            "Default" if self.is_enum => String::new(),
            "Default" | "Copy" => path.clone(),
            "ConstParamTy" => format!("{path} + $core::cmp::Eq"),
            _ if self.is_packed || (self.is_union && name == "Clone") => {
                format!("{path} + $core::marker::Copy")
            }
            _ => path.clone(),
        };
        let mut quote = Quote::new(ast, span);
        if name == "PartialEq" {
            self.header(&mut quote, "$core::marker::StructuralPartialEq", "");
            quote.text("}");
        }
        self.header(&mut quote, &path, &bound);
        self.methods(&mut quote, name)?;
        Ok(quote.text("}").finish())
    }

    fn header(&self, quote: &mut Quote<'_>, path: &str, bound: &str) {
        quote.text("#[automatically_derived] impl <");
        for param in &self.params {
            quote
                .text(if param.kind == CONST_PARAM { "const" } else { "" })
                .tokens(&param.name)
                .text(":");
            if param.kind == TYPE_PARAM && !bound.is_empty() {
                quote.text(&format!("{bound} +"));
            }
            quote.tokens(&param.bounds).text(",");
        }
        quote.text(&format!("> {path} for")).tokens(&self.name);
        if !self.params.is_empty() {
            quote.text("<");
            self.params.iter().for_each(|param| _ = quote.tokens(&param.name).text(","));
            quote.text(">");
        }
        quote.text("where");
        self.predicates.iter().for_each(|predicate| _ = quote.tokens(predicate).text(","));
        for projection in self.projections.iter().filter(|_| !bound.is_empty()) {
            quote.tokens(projection).text(&format!(": {bound},"));
        }
        quote.text("{");
    }

    fn methods(&self, quote: &mut Quote<'_>, name: &str) -> Result<()> {
        const INDEX: &str = "&$macro_support::variant_index";
        let has_type_params = self.params.iter().any(|param| param.kind == TYPE_PARAM);
        match name {
            "Clone" if self.is_union || (self.derives_copy && !has_type_params) => {
                quote.text("fn clone(&self) -> Self {");
                if self.is_union {
                    quote.text("$macro_support::assert_copy(self);");
                } else {
                    self.each_field(quote, |a, _| format!("$macro_support::assert_clone({a});"));
                }
                quote.text("*self }");
            }
            "Clone" => {
                quote.text("fn clone(&self) -> Self {");
                self.arms(
                    quote,
                    false,
                    |variant| format!("{} {{", variant.path),
                    |a, _, field| format!("{field}: $core::clone::Clone::clone({a}),"),
                    "}",
                );
                quote.text("}");
            }
            "Debug" => {
                quote.text(
                    "fn fmt(&self, f: &mut $core::fmt::Formatter<'_>) -> $core::fmt::Result {",
                );
                let start = |variant: &Variant| {
                    format!("{{ $macro_support::debug_name(f, {:?});", variant.name)
                };
                self.arms(
                    quote,
                    false,
                    start,
                    |a, _, field| format!("$macro_support::debug_field(f, {field:?}, {a});"),
                    "$macro_support::debug_end(f) }",
                );
                quote.text("}");
            }
            "Default" => self.default(quote)?,
            "Eq" if !self.is_union => {
                quote.text("fn assert_receiver_is_total_eq(&self) {");
                self.each_field(quote, |a, _| format!("$macro_support::assert_eq({a});"));
                quote.text("}");
            }
            "Hash" => {
                quote.text("fn hash<__H: $core::hash::Hasher>(&self, state: &mut __H) {");
                quote.text(&if self.is_enum {
                    format!("$core::hash::Hash::hash({INDEX}(self), state);")
                } else {
                    String::new()
                });
                self.each_field(quote, |a, _| format!("$core::hash::Hash::hash({a}, state);"));
                quote.text("}");
            }
            "PartialEq" => {
                quote.text("fn eq(&self, other: &Self) -> $core::primitive::bool {");
                self.arms(
                    quote,
                    true,
                    |_| "true".to_owned(),
                    |a, b, _| format!("&& *{a} == *{b}"),
                    "",
                );
                quote.text(if self.variants.len() > 1 { "_ => false } }" } else { "} }" });
            }
            "PartialOrd" | "Ord" => self.comparison(quote, name, INDEX),
            _ => {}
        }
        Ok(())
    }

    fn comparison(&self, quote: &mut Quote<'_>, name: &str, index: &str) {
        let (method, output, equal) = match name {
            "Ord" => ("cmp", "$core::cmp::Ordering", "$core::cmp::Ordering::Equal"),
            _ => (
                "partial_cmp",
                "$core::option::Option<$core::cmp::Ordering>",
                "$core::option::Option::Some($core::cmp::Ordering::Equal)",
            ),
        };
        let compare = |a: &str, b: &str| format!("$core::cmp::{name}::{method}({a}, {b})");
        quote.text(&format!("fn {method}(&self, other: &Self) -> {output} {{"));
        let step = |a: &str, b: &str, _: &str| {
            format!("match {} {{ {equal} => {{}} __order => return __order }}", compare(a, b))
        };
        self.arms(quote, true, |_| "{".to_owned(), step, &format!("{equal} }}"));
        if self.variants.len() > 1 {
            quote.text(&format!(
                "_ => {}",
                compare(&format!("{index}(self)"), &format!("{index}(other)"))
            ));
        }
        quote.text("} }");
    }

    fn default(&self, quote: &mut Quote<'_>) -> Result<()> {
        let span = quote.span;
        let Some(variant) =
            self.variants.iter().find(|variant| variant.is_default || !self.is_enum)
        else {
            return Err(Diagnostic::error(
                span,
                "`#[derive(Default)]` on enum with no `#[default]`",
            )
            .code("E0665")
            .into());
        };
        if self.is_enum
            && (!variant.fields.is_empty()
                || self.variants.iter().filter(|variant| variant.is_default).count() > 1)
        {
            return Err(Diagnostic::error(
                span,
                "`#[default]` must be on exactly one variant, which has no fields",
            )
            .into());
        }
        quote.text(&format!("fn default() -> Self {{ {} {{", variant.path));
        for (field, field_span) in &variant.fields {
            quote.span = *field_span;
            quote.text(&format!("{field}: $core::default::Default::default(),"));
        }
        quote.span = span;
        quote.text("} }");
        Ok(())
    }

    /// Writes a statement that runs `statement` on a reference to each field of `self`.
    fn each_field(&self, quote: &mut Quote<'_>, statement: impl Fn(&str, &str) -> String) {
        self.arms(quote, false, |_| "{".to_owned(), |a, b, _| statement(a, b), "}");
        quote.text(";");
    }

    /// Writes a `match` with an arm for each variant: `start`, then `step` on references to each
    /// field of `self` and `other` and on its name, then `end`. With `pairs`, it is left open.
    fn arms(
        &self,
        quote: &mut Quote<'_>,
        pairs: bool,
        start: impl Fn(&Variant) -> String,
        step: impl Fn(&str, &str, &str) -> String,
        end: &str,
    ) {
        let span = quote.span;
        let by_pair = pairs && !self.variants.is_empty();
        quote.text(if by_pair {
            "match (self, other) {"
        } else if self.variants.is_empty() {
            "match *self {"
        } else {
            "match self {"
        });
        for variant in &self.variants {
            let [own, other] = ["self", "other"].map(|owner| self.pattern(variant, owner));
            quote.text(&if by_pair {
                format!("({own}, {other}) => {}", start(variant))
            } else {
                format!("{own} => {}", start(variant))
            });
            for (index, (field, field_span)) in variant.fields.iter().enumerate() {
                let [a, b] = ["self", "other"].map(|owner| match (self.is_enum, self.is_packed) {
                    (true, _) => format!("__{owner}_{index}"),
                    (false, true) => format!("&{{ {owner}.{field} }}"),
                    (false, false) => format!("&{owner}.{field}"),
                });
                quote.span = *field_span;
                quote.text(&step(&a, &b, field));
            }
            quote.span = span;
            quote.text(&format!("{end},"));
        }
        quote.text(if pairs { "" } else { "}" });
    }

    fn pattern(&self, variant: &Variant, owner: &str) -> String {
        if !self.is_enum {
            return "_".to_owned();
        }
        let mut pattern = format!("{} {{", variant.path);
        for (index, (field, _)) in variant.fields.iter().enumerate() {
            _ = write!(pattern, "{field}: __{owner}_{index},");
        }
        pattern + "}"
    }
}

impl Param {
    fn new(param: Node<'_>) -> Self {
        let bounds = match param.kind() {
            CONST_PARAM => param.children().nth(1),
            _ => param.child(TYPE_BOUND_LIST),
        };
        Self {
            name: param.first_child().map(visible_tokens).unwrap_or_default(),
            bounds: bounds.map(visible_tokens).unwrap_or_default(),
            kind: param.kind(),
        }
    }
}

impl Variant {
    fn new(variant: Node<'_>) -> Self {
        let name = variant.name().unwrap_or("_");
        let field_name = |index: usize, field: Node<'_>| {
            field.name().map_or(index.to_string(), |name| format!("r#{name}"))
        };
        Self {
            name: name.to_owned(),
            path: if variant.kind() == VARIANT {
                format!("Self::r#{name}")
            } else {
                "Self".to_owned()
            },
            fields: fields(variant)
                .enumerate()
                .map(|(index, field)| (field_name(index, field), field.span()))
                .collect(),
            is_default: variant.attr("default").is_some(),
        }
    }
}

fn fields(variant: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    variant
        .child(RECORD_FIELD_LIST)
        .or(variant.child(TUPLE_FIELD_LIST))
        .into_iter()
        .flat_map(Node::children)
}

fn find_projections(node: Node<'_>, type_params: &[&str], found: &mut Vec<Vec<Token>>) {
    let is_projection = node.kind() == PATH_TYPE
        && type_params.contains(&node.text())
        && node.child(PATH).is_some_and(|path| path.has(PATH));
    if is_projection {
        found.push(visible_tokens(node));
    }
    node.children().for_each(|child| find_projections(child, type_params, found));
}
