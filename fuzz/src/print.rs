//! A model as Rust source, one item a line.

use itertools::Itertools;

use crate::model::*;

/// The attribute that a crate with opaque types needs.
pub(crate) const FEATURES: &str = "#![feature(type_alias_impl_trait)]";

/// A crate's items. Those that nothing names are left out.
pub(crate) fn items(model: &Model, krate: Crate) -> Vec<String> {
    let mut named = Vec::new();
    model.clone().rewrite(&mut |term| named.push(term.con));
    let is_named = |id| {
        named.iter().any(|it| it.trait_ix() == Some(id)) || model.impls.iter().any(|it| it.of == id)
    };
    let has_bounds = |id: TraitIx| !model.traits[id.0].generics.clauses.is_empty();
    let traits = (0..model.traits.len())
        .map(TraitIx)
        .filter(|&id| id.krate() == krate && (is_named(id) || has_bounds(id)));
    let structs = (0..model.structs.len()).map(StructIx).filter(|&id| {
        let Struct { generics, fields } = &model.structs[id.0];
        id.krate() == krate
            && (named.contains(&Con::Struct(id)) || fields.len() + generics.clauses.len() > 0)
    });
    let opaques = (0..model.opaques.len()).map(OpaqueIx).filter(|_| krate == Crate::Local);
    let fixed = Impl::fixed();
    let impls = fixed.iter().chain(&model.impls).filter(|it| it.krate == krate && is_named(it.of));
    (traits.map(|id| Printer { in_trait: true, ..Printer::new(model) }.trait_item(id)))
        .chain(structs.map(|id| Printer::new(model).struct_item(id)))
        .chain(opaques.map(|id| Printer::new(model).opaque_item(id)))
        .chain(impls.map(|item| Printer::new(model).impl_item(item)))
        .collect()
}

/// `fn name<..>() where .. { body }`. Its lifetimes are early-bound, so a call can name them.
pub(crate) fn function(model: &Model, name: &str, generics: &Generics, body: &str) -> String {
    let param = |(index, &kind)| match kind {
        Kind::Lifetime => format!("{0}: {0}", lifetime_name(index)),
        _ => param(index, kind),
    };
    let params = angled(generics.params.iter().enumerate().map(param));
    format!("fn {name}{params}(){} {{{body}}}", Printer::new(model).where_clause(generics))
}

/// A trait that has `goal` among its clauses, and an impl of it that must prove it.
#[cfg(feature = "front-end")]
pub(crate) fn demanding_impl(
    model: &Model,
    name: &str,
    generics: &Generics,
    goal: &Term,
) -> String {
    let (mut printer, mut demanded) = (Printer::new(model), generics.clone());
    demanded.clauses.push(goal.clone());
    let (params, args) =
        (params(generics, 0), angled(printer.list(&generics.identity().collect_vec())));
    let (demanded, assumed) = (printer.where_clause(&demanded), printer.where_clause(generics));
    format!("trait {name}{params}{demanded} {{}} impl{params} {name}{args} for (){assumed} {{}}")
}

/// A type, a lifetime, a clause or a goal.
pub(crate) fn term(model: &Model, term: &Term) -> String {
    Printer::new(model).term(term)
}

fn type_name(index: usize) -> String {
    "TUVWXYZ".get(index..=index).map_or_else(|| format!("T{index}"), str::to_owned)
}

fn lifetime_name(index: usize) -> String {
    format!("'p{index}")
}

fn param(index: usize, kind: Kind) -> String {
    match kind {
        Kind::Lifetime => lifetime_name(index),
        Kind::Sized => type_name(index),
        Kind::MaybeSized => format!("{}: ?Sized", type_name(index)),
    }
}

fn params(generics: &Generics, first: usize) -> String {
    angled(generics.params.iter().enumerate().skip(first).map(|(index, &kind)| param(index, kind)))
}

fn angled(parts: impl IntoIterator<Item = String>) -> String {
    around("<", parts.into_iter().join(", "), ">")
}

/// Nothing, if `text` is empty.
fn around(before: &str, text: String, after: &str) -> String {
    if text.is_empty() { text } else { format!("{before}{text}{after}") }
}

struct Printer<'m> {
    model: &'m Model,
    /// The first parameter is `Self`.
    in_trait: bool,
    /// Whether each binder around the term has been used, outermost first.
    binders: Vec<bool>,
}

impl<'m> Printer<'m> {
    fn new(model: &'m Model) -> Printer<'m> {
        Printer { model, in_trait: false, binders: Vec::new() }
    }

    fn trait_item(&mut self, id: TraitIx) -> String {
        let Trait { generics, assoc } = &self.model.traits[id.0];
        let assoc = assoc
            .iter()
            .map(|Assoc { is_sized, bounds, .. }| {
                let relaxed = (!is_sized).then(|| "?Sized".to_owned());
                let bounds = relaxed
                    .into_iter()
                    .chain(bounds.iter().map(|it| self.bare_bound(it)))
                    .join(" + ");
                format!(" {}{}; ", self.member(id, generics), around(": ", bounds, ""))
            })
            .join("");
        let supertraits = generics.clauses.iter().map(|it| self.bare_bound(it)).join(" + ");
        format!(
            "trait {}{}{} {{{assoc}}}",
            id.name(),
            params(generics, 1),
            around(": ", supertraits, "")
        )
    }

    fn member(&self, id: TraitIx, parent: &Generics) -> String {
        let own = self
            .model
            .assoc(id)
            .and_then(|it| it.param)
            .map(|kind| param(parent.params.len(), kind));
        format!("type {}{}", id.assoc_name(), angled(own))
    }

    fn struct_item(&mut self, id: StructIx) -> String {
        let item = &self.model.structs[id.0];
        let fields =
            self.list(&item.markers().chain(item.fields.iter().cloned()).collect_vec()).join(", ");
        let (params, clauses) = (params(&item.generics, 0), self.where_clause(&item.generics));
        format!("struct {}{params}{}{clauses};", id.name(), around("(", fields, ")"))
    }

    fn opaque_item(&mut self, id: OpaqueIx) -> String {
        let Opaque { generics, bounds, hidden } = &self.model.opaques[id.0];
        let (name, params) = (id.name(), params(generics, 0));
        let bounds = bounds.iter().map(|it| format!(" + {}", self.bare_bound(it))).join("");
        let (itself, hidden) =
            (self.term(&Con::Opaque(id).of(generics.identity())), self.term(hidden));
        let definer =
            format!("fn define_{}{params}(it: {hidden}) -> {itself} {{ it }}", name.to_lowercase());
        format!("type {name}{params} = impl Sized{bounds}; #[define_opaque({name})] {definer}")
    }

    fn impl_item(&mut self, Impl { generics, of, header, value, .. }: &Impl) -> String {
        let safety = if *of == TraitIx::SYNC { "unsafe " } else { "" };
        let (bound, self_ty) = (self.bound(*of, &header[1..]), self.term(&header[0]));
        let value = value
            .iter()
            .map(|it| format!(" {} = {}; ", self.member(*of, generics), self.term(it)))
            .join("");
        format!(
            "{safety}impl{} {bound} for {self_ty}{} {{{value}}}",
            params(generics, 0),
            self.where_clause(generics)
        )
    }

    fn where_clause(&mut self, generics: &Generics) -> String {
        around(" where ", self.list(&generics.clauses).join(", "), "")
    }

    fn list(&mut self, terms: &[Term]) -> Vec<String> {
        terms.iter().map(|it| self.term(it)).collect()
    }

    /// `Trait<args>`, with a binding if `args`, which lack `Self`, go on past the trait's.
    fn bound(&mut self, id: TraitIx, args: &[Term]) -> String {
        let mut args = self.list(args);
        let mut own = args.split_off(self.model.arity(id) - 1);
        let binding =
            own.pop().map(|value| format!("{}{} = {value}", id.assoc_name(), angled(own)));
        format!("{}{}", id.name(), angled(args.into_iter().chain(binding)))
    }

    /// A clause without its self type.
    fn bare_bound(&mut self, clause: &Term) -> String {
        self.binder(|this| {
            clause.con.trait_ix().map(|id| this.bound(id, &clause.args[1..])).unwrap_or_default()
        })
    }

    /// What `body` prints, after a `for<..>` if it uses this binder.
    fn binder(&mut self, body: impl FnOnce(&mut Self) -> String) -> String {
        self.binders.push(false);
        let body = body(self);
        match self.binders.pop() {
            Some(true) => format!("for<'b{}> {body}", self.binders.len()),
            _ => body,
        }
    }

    /// A type before a `:`.
    fn subject(&mut self, ty: &Term) -> String {
        let text = self.term(ty);
        if matches!(ty.con, Con::FnPtr | Con::Dyn(_)) { format!("({text})") } else { text }
    }

    fn term(&mut self, Term { con, args }: &Term) -> String {
        match *con {
            Con::U8 => "u8".to_owned(),
            Con::U16 => "u16".to_owned(),
            Con::Str => "str".to_owned(),
            Con::Tuple => format!("({})", self.list(args).join(", ")),
            Con::Ref => format!("&{} u8", self.term(&args[0])),
            Con::FnPtr => {
                let input = self.binder(|this| format!("fn({})", this.term(&args[0])));
                format!("{input} -> {}", self.subject(&args[1]))
            }
            Con::Struct(id) => format!("{}{}", id.name(), angled(self.list(args))),
            Con::Dyn(id) => format!("dyn {} + 'static", self.bound(id, args)),
            Con::Assoc(id) => {
                let (parent, own) = args.split_at(self.model.arity(id));
                let (self_ty, bound) = (self.term(&parent[0]), self.bound(id, &parent[1..]));
                format!("<{self_ty} as {bound}>::{}{}", id.assoc_name(), angled(self.list(own)))
            }
            Con::Opaque(id) => format!("{}{}", id.name(), angled(self.list(args))),
            Con::Param(0) if self.in_trait => "Self".to_owned(),
            Con::Param(index) => type_name(index),
            Con::Unknown => "_".to_owned(),
            Con::Lifetime(index) => lifetime_name(index),
            Con::Bound(out) if out < self.binders.len() => {
                let level = self.binders.len() - 1 - out;
                self.binders[level] = true;
                format!("'b{level}")
            }
            Con::Bound(_) | Con::Static => "'static".to_owned(),
            Con::Implements(id) | Con::Binds(id) => self.binder(|this| {
                format!("{}: {}", this.subject(&args[0]), this.bound(id, &args[1..]))
            }),
            Con::Outlives => format!("{}: {}", self.subject(&args[0]), self.term(&args[1])),
            Con::Equal => self.list(args).join(" == "),
            Con::Subtype => self.list(args).join(" <: "),
        }
    }
}
