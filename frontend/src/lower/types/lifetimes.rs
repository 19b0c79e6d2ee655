//! Named and elided lifetimes, and the binders that declare them.

use lazuli_hir::Diagnostic;
use lazuli_ir::{
    BoundVar, Clause, Const, Param, ParamKind, Predicate, Region, Sort, Span, Term, Terms, Universe,
};
use lazuli_syntax::Node;
use lazuli_syntax::SyntaxKind::*;

use crate::lower::cx::{Binder, Cx, Elision};
use crate::lower::generics::ParamInfo;
use crate::lower::tree::Parts;

impl<'a> Cx<'_, 'a> {
    /// The region that a `LIFETIME` stands for.
    pub(in crate::lower) fn lifetime(&mut self, node: Node<'a>) -> Region {
        let region = match node.text() {
            "'_" => return self.elided(node),
            "'static" => Region::STATIC,
            name => self.param_named(name).map_or_else(|| self.undeclared(node), Term::as_region),
        };
        self.saw(region)
    }

    /// The region of a `&` type or of `&self`.
    pub(in crate::lower) fn reference_lifetime(&mut self, node: Node<'a>) -> Region {
        match node.child(LIFETIME) {
            Some(lifetime) => self.lifetime(lifetime),
            None => self.elided(node),
        }
    }

    /// The innermost parameter or bound variable with this name.
    pub(in crate::lower) fn param_named(&self, name: &str) -> Option<Term> {
        let mut bound = self.binders.iter().rev().flat_map(|binder| &binder.names);
        let bound = bound.find(|(known, _)| known == name).map(|&(_, var)| var);
        bound.or_else(|| self.generics.named(self.program, name))
    }

    /// The const parameter with this name.
    pub(in crate::lower) fn const_param(&self, name: &str) -> Option<Const> {
        self.param_named(name)
            .filter(|&param| self.program.head(param).sort() == Sort::Const)
            .map(Term::as_const)
    }

    fn undeclared(&mut self, node: Node<'a>) -> Region {
        if !self.report_outer_param(node) {
            self.error(
                node.span(),
                "E0261",
                format!("use of undeclared lifetime name `{}`", node.text()),
            );
        }
        Region::ERROR
    }

    /// The region for a `'_`, or for a `&` that has no lifetime.
    fn elided(&mut self, node: Node<'a>) -> Region {
        let span = match node.span() {
            span if node.kind() == LIFETIME => span,
            span => Span { end: span.end.min(span.start + 1), ..span },
        };
        let region = match self.position.elision {
            Elision::InAssocType if node.kind() != LIFETIME => {
                self.reject(span, "missing lifetime in associated type");
                Region::ERROR
            }
            Elision::Forbidden | Elision::InAssocType => {
                let what = if node.kind() == LIFETIME {
                    "`'_`"
                } else {
                    "`&` without an explicit lifetime name"
                };
                self.error(span, "E0637", format!("{what} cannot be used here"));
                Region::ERROR
            }
            Elision::Declared => {
                self.generics.made_for(self.program, node).map_or(Region::ERROR, Term::as_region)
            }
            _ => self.implied(span),
        };
        self.saw(region)
    }

    /// The region for a lifetime argument that a path leaves out.
    pub(super) fn elided_in_path(&mut self, span: Span) -> Region {
        let region = match self.position.elision {
            Elision::Declared | Elision::Fresh { in_paths: false } => {
                self.error(span, "E0726", "implicit elided lifetime not allowed here");
                Region::ERROR
            }
            _ => self.implied(span),
        };
        self.saw(region)
    }

    fn implied(&mut self, span: Span) -> Region {
        match self.position.elision {
            Elision::To(region) => return region,
            Elision::Bind(depth) => return self.bind(depth, Sort::Region).as_region(),
            Elision::Fresh { .. } => {
                let index = self.generics.count() + self.elided_params.len();
                self.elided_params.push(Param {
                    span,
                    ..Param::new("'_", ParamKind::Region { late_bound: true })
                });
                return self.program.mk_region_param(index);
            }
            Elision::Unstable => {
                self.error(span, "E0658", "anonymous lifetimes in `impl Trait` are unstable")
            }
            Elision::Missing | Elision::Forbidden | Elision::InAssocType | Elision::Declared => {
                let error = Diagnostic::error(span, "missing lifetime specifier").code("E0106");
                self.report(error.label("expected named lifetime parameter"));
            }
        }
        Region::ERROR
    }

    fn saw(&mut self, region: Region) -> Region {
        if let Some(seen) = &mut self.seen_lifetimes
            && !seen.contains(&region)
        {
            seen.push(region);
        }
        region
    }

    /// A new variable of the innermost binder.
    pub(super) fn bind_innermost(&mut self, sort: Sort) -> Term {
        self.bind(self.binders.len() - 1, sort)
    }

    fn bind(&mut self, depth: usize, sort: Sort) -> Term {
        let vars = &mut self.binders[depth].vars;
        let var =
            self.program.mk_placeholder(sort, Universe::new(depth + 1), BoundVar::new(vars.len()));
        vars.push(var);
        var
    }

    /// Runs `f` under a binder, which has the variables of a `FOR_BINDER` and those that elision
    /// adds. Returns the placeholders that stood for them.
    pub(in crate::lower) fn under<T>(
        &mut self,
        binder: Option<Node<'a>>,
        f: impl FnOnce(&mut Self) -> T,
    ) -> (T, Terms) {
        let depth = self.binders.len();
        self.binders.push(Binder::default());
        for node in binder.into_iter().flat_map(|binder| binder.list(GENERIC_PARAM_LIST)) {
            let Some(param) = ParamInfo::declared(node) else { continue };
            // A goal's `for<T>` declares parameters of its scope instead.
            if self.generics.made_for(self.program, node).is_some() {
                continue;
            }
            self.check_bound_var(&param, node);
            let var = self.bind(depth, param.sort);
            self.binders[depth].names.push((param.name, var));
        }
        let result = f(self);
        let vars = self.binders.pop().unwrap_or_default().vars;
        if let Some(seen) = &mut self.seen_lifetimes {
            seen.retain(|region| !vars.contains(&region.term()));
        }
        (result, vars)
    }

    fn check_bound_var(&mut self, param: &ParamInfo<'a>, node: Node<'a>) {
        let name = &param.name;
        let is_repeated = self
            .binders
            .last()
            .is_some_and(|binder| binder.names.iter().any(|(other, _)| other == name));
        self.check_param_name(param, is_repeated, self.param_named(name).is_some());
        if param.sort != Sort::Region {
            self.gate(
                "non_lifetime_binders",
                node,
                "only lifetime parameters can be used in this context",
            );
        }
        if let Some(bound) = node.bounds().next() {
            self.reject(bound.span(), "bounds cannot be used in this context");
        }
    }

    /// Reports a parameter whose name is reserved, or taken in its own list or in one around it.
    pub(in crate::lower) fn check_param_name(
        &mut self,
        param: &ParamInfo<'a>,
        is_repeated: bool,
        shadows: bool,
    ) {
        let (name, span) = (param.name.as_str(), param.span);
        match name {
            "'static" => self.error(span, "E0262", "invalid lifetime parameter name: `'static`"),
            "'_" => self.error(span, "E0637", "`'_` cannot be used here"),
            _ if is_repeated || (shadows && param.sort != Sort::Region) => {
                self.error(
                    span,
                    "E0403",
                    format!("the name `{name}` is already used for a generic parameter"),
                );
            }
            _ if shadows => {
                self.error(
                    span,
                    "E0496",
                    format!(
                        "lifetime name `{name}` shadows a lifetime name that is already in scope"
                    ),
                );
            }
            _ => {}
        }
    }

    /// Adds the clauses that `f` makes under a binder, each under one `for<..>`.
    pub(in crate::lower) fn quantify<T>(
        &mut self,
        binder: Option<Node<'a>>,
        clauses: &mut Vec<Clause>,
        f: impl FnOnce(&mut Self, &mut Vec<Clause>) -> T,
    ) -> T {
        let start = clauses.len();
        let (result, vars) = self.under(binder, |cx| f(cx, clauses));
        for clause in &mut clauses[start..] {
            clause.predicate = self.for_all(&vars, clause.predicate);
            if binder.is_some() && !vars.is_empty() {
                self.lower.quantified.entry(self.generics.owner).or_default().push(clause.span);
            }
        }
        result
    }

    /// `for<vars> predicate`, merged with the predicate's own binder.
    pub(super) fn for_all(&self, vars: &[Term], predicate: Predicate) -> Predicate {
        if vars.is_empty() {
            return predicate;
        }
        self.program.map_bound(predicate, |inner| self.program.mk_for_all(vars, inner))
    }
}
