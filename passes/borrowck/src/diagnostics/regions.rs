//! Subset errors: both lifetimes, the expression that needs the relation, and the missing bound.

use lazuli::{DeclKind, FnId, Head, Span, Term};
use lazuli_hir::Diagnostic;

use super::Reporter;
use crate::bir::Upvar;
use crate::finding::Kind;
use crate::regions::{Category, Cause, Failure, Origin, RegionError, Scope};

/// A universal origin as a message shows it.
pub struct Lifetime {
    /// Quoted. One with no name of its own gets a number.
    pub name: String,
    is_named: bool,
    span: Span,
    label: String,
}

impl Lifetime {
    pub fn declare(&self, diagnostic: Diagnostic) -> Diagnostic {
        diagnostic.secondary(self.span, &self.label)
    }
}

impl Category {
    /// The step, as the subject of a sentence.
    pub(super) fn subject(self) -> &'static str {
        match self {
            Category::Return => "returning this",
            Category::Unsizing | Category::Cast => "this conversion",
            Category::Constant => "the value of this item",
            Category::Assignment => "this assignment",
            Category::Argument => "an argument of this call",
            Category::Annotation | Category::GenericArgument => "this written type",
            Category::Copy => "copying this",
            Category::Upvar => "this borrow of a capture",
            Category::Clause => "a bound on this",
            Category::Implicit | Category::Signature => "this",
        }
    }
}

impl Reporter<'_> {
    pub fn report_regions(&mut self) {
        for error in &self.solution.errors {
            let error = match *error {
                RegionError::Subset { longer, shorter, cause } => {
                    self.missing_subset(longer, shorter, cause)
                }
                RegionError::TypeBound { longer, shorter, span } => {
                    self.missing_type_bound(longer, shorter, span)
                }
                RegionError::Uncaptured { opaque, origin, span } => {
                    self.uncaptured(opaque, origin, span)
                }
                RegionError::Goal(failure, span) => self.failed_goal(failure, span),
            };
            self.report(Kind::Subset, error);
        }
    }

    pub(super) fn lifetimes<const N: usize>(&self, origins: [Origin; N]) -> [Lifetime; N] {
        let mut count = 0;
        origins.map(|origin| {
            let param = self.solution.origins.param(origin);
            let written =
                param.map(|param| (param.name.as_str(), param.span)).filter(|it| it.0 != "'_");
            if let Some((name, span)) =
                written.or((origin == Origin::STATIC).then_some(("'static", Span::NONE)))
            {
                let name = format!("`{name}`");
                return Lifetime {
                    label: format!("{name} is declared here"),
                    name,
                    is_named: true,
                    span,
                };
            }
            count += 1;
            let (span, place) =
                param.map_or_else(|| self.in_closure(origin), |it| (it.span, "this lifetime"));
            let name = format!("`'{count}`");
            Lifetime { label: format!("{name} stands for {place}"), name, is_named: false, span }
        })
    }

    /// Where a lifetime of a closure's signature can be seen.
    fn in_closure(&self, origin: Origin) -> (Span, &'static str) {
        let head = self.bir.closure.as_ref().map_or(Span::NONE, |it| self.types.cx.span(it.id));
        if let Some(position) = self.input_with(origin) {
            (self.bir.locals[self.bir.params[position]].span, "a lifetime in the type of this")
        } else if let Some(upvar) = self.upvar_with(origin) {
            (upvar.span, "a lifetime in the type of this")
        } else if self.typing.signature.output.regions.contains(&origin) {
            (head, "a lifetime in what this returns")
        } else {
            (head, "one call of this closure")
        }
    }

    fn input_with(&self, origin: Origin) -> Option<usize> {
        self.typing.signature.inputs.iter().position(|input| input.regions.contains(&origin))
    }

    pub(super) fn upvar_with(&self, origin: Origin) -> Option<&Upvar> {
        let env = self.typing.signature.env.as_ref()?;
        let is_held = |typed: &crate::types::Shaped<Origin>| typed.regions.contains(&origin);
        let closure = match self.program.head(env.shape) {
            Head::Ref(_) => &env.parts(self.types).last()?,
            _ => env,
        };
        let position =
            closure.parts(self.types).last()?.parts(self.types).position(|it| is_held(&it))?;
        self.bir.upvars().get(position)
    }

    fn missing_subset(&self, longer: Origin, shorter: Origin, cause: Cause) -> Diagnostic {
        let [long, short] = self.lifetimes([longer, shorter]);
        let label =
            format!("{} needs {} to outlive {}", cause.category.subject(), long.name, short.name);
        let error = if self.needs_name(longer, shorter) || self.needs_name(shorter, longer) {
            let named = if long.is_named { &long } else { &short };
            let message = format!("the type of a parameter must name the lifetime {}", named.name);
            Diagnostic::error(cause.span, message).code("E0621")
        } else if self.is_escape(longer, shorter, cause) {
            let body = if self.bir.closure.is_some() { "closure" } else { "function" };
            Diagnostic::error(cause.span, format!("borrowed data escapes from the {body}"))
                .code("E0521")
        } else {
            Diagnostic::error(cause.span, "a lifetime may not last long enough")
        };
        let error = short.declare(long.declare(error.label(label)));
        if long.is_named && short.is_named {
            error.help(format!(
                "add the bound `{}: {}`",
                long.name.trim_matches('`'),
                short.name.trim_matches('`')
            ))
        } else if self.bir.closure.is_none() {
            error.help(format!("use one named lifetime for {} and {}", long.name, short.name))
        } else {
            error
        }
    }

    /// Whether `elided` is in the type of a parameter, and writing `named` there would help.
    fn needs_name(&self, elided: Origin, named: Origin) -> bool {
        let (origins, owner) = (&self.solution.origins, self.bir.owner);
        let is_elided = |origin| origins.param(origin).map(|param| param.name == "'_");
        if self.bir.closure.is_some()
            || (is_elided(elided), is_elided(named)) != (Some(true), Some(false))
        {
            return false;
        }
        let DeclKind::Fn(sig) = &self.program.decl(owner).kind else { return false };
        let position =
            sig.inputs.iter().position(|&ty| self.program.contains(ty, origins.region(elided)));
        position.is_some_and(|position| position > 0 || !self.program[FnId(owner)].has_self)
    }

    /// Whether data that is lent for one call is stored or passed beyond it.
    fn is_escape(&self, longer: Origin, shorter: Origin, cause: Cause) -> bool {
        let scopes = [longer, shorter].map(|origin| self.solution.origins.scope(origin));
        let is_visible =
            |origin| self.input_with(origin).is_some() || self.upvar_with(origin).is_some();
        let is_passed = match cause.category {
            Category::Assignment => self.bir.closure.is_some(),
            category => category == Category::Argument,
        };
        is_passed
            && scopes == [Some(Scope::Call), Some(Scope::Outer)]
            && (is_visible(longer) || is_visible(shorter))
    }

    fn missing_type_bound(&self, longer: Term, shorter: Origin, span: Span) -> Diagnostic {
        let ([lifetime], ty) = (self.lifetimes([shorter]), self.quote(longer));
        let code = match shorter {
            Origin::STATIC => "E0310",
            _ if lifetime.is_named => "E0309",
            _ => "E0311",
        };
        let error =
            Diagnostic::error(span, format!("the type {ty} may not live long enough")).code(code);
        let mut error =
            lifetime.declare(error.label(format!("this needs {ty} to outlive {}", lifetime.name)));
        if let Head::Param(_, index) = self.program.head(longer)
            && let Some(param) = self.program.param(self.bir.owner, index)
        {
            error = error.secondary(param.span, format!("{ty} is declared here"));
        }
        let bound = format!("{}: {}", ty.trim_matches('`'), lifetime.name.trim_matches('`'));
        if lifetime.is_named { error.help(format!("add the bound `{bound}`")) } else { error }
    }

    fn uncaptured(&self, opaque: Term, origin: Option<Origin>, span: Span) -> Diagnostic {
        let message = format!(
            "the type behind {} holds a lifetime that it does not capture",
            self.quote(opaque)
        );
        let declaration =
            self.program.head(opaque).def().map_or(Span::NONE, |def| self.types.cx.span(def));
        let error = Diagnostic::error(span, message).code("E0700");
        let error = error.secondary(declaration, "the opaque type is declared here");
        let Some([lifetime]) = origin.map(|origin| self.lifetimes([origin])) else { return error };
        let error = lifetime.declare(error.label(format!("this holds {}", lifetime.name)));
        error.help(format!("list {} in a `use<..>` bound", lifetime.name))
    }

    fn failed_goal(&self, failure: Failure, span: Span) -> Diagnostic {
        match failure {
            Failure::Undecided(goal, cause) => {
                let why =
                    cause.map_or("its types do not agree".to_owned(), |cause| cause.to_string());
                Diagnostic::undecided(
                    span,
                    format!("cannot check the lifetimes in {}: {why}", self.quote(goal)),
                )
            }
            Failure::NotGeneral(goal) => {
                let error = Diagnostic::error(
                    span,
                    format!("{} does not hold for all lifetimes", self.quote(goal)),
                );
                let error = error.label("a type or an impl here is not general enough");
                let is_mismatch = match self.program.predicate_kind(self.program.skip_binder(goal))
                {
                    lazuli::PredicateKind::Projection(alias, _) => {
                        self.program.head(alias).def()
                            != self.program.lang(lazuli::Lang::FnOnceOutput)
                    }
                    lazuli::PredicateKind::Subtype(..) | lazuli::PredicateKind::Equate(..) => true,
                    _ => false,
                };
                if is_mismatch { error.code("E0308") } else { error }
            }
        }
    }
}
