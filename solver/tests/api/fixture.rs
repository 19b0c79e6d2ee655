//! A miniature standard library.

use lazuli::*;
use proptest::test_runner::{Config, RngSeed};

pub struct Library {
    pub send: TraitId,
    pub copy: TraitId,
    pub deref: TraitId,
    pub target: AliasId,
    pub iterable: TraitId,
    pub item: AliasId,
    pub vec: AdtId,
    pub rc: AdtId,
}

/// ```text
/// auto trait Send {}   impl<T> !Send for Rc<T> {}
/// impl Copy for u8 {}
/// impl<'a, T> Deref for &'a T { type Target = T; }
/// impl<T> Iterable for Vec<T> { type Item = T; }
/// ```
pub fn library() -> (Builder, Library) {
    let b = Builder::new();
    let (t, a) = (b.param("T"), b.lifetime("'a"));
    b.edit(b.new_trait("Sized", ()), |decl| decl.lang = Some(Lang::Sized));
    let (vec, rc) = (b.new_struct("Vec", t), b.new_struct("Rc", t));
    b.add_field(vec, "first", b.program().mk_raw_ptr(t, Mutability::Not));

    let send = b.new_trait("Send", ());
    b.edit(send, |decl| {
        decl.kind = DeclKind::Trait(TraitDecl { is_auto: true, ..TraitDecl::default() })
    });
    b.edit(b.new_impl(t, b.implements(send, b.ty(rc, t))), |decl| {
        if let DeclKind::Impl(decl) = &mut decl.kind {
            decl.polarity = Polarity::Negative;
        }
    });

    let copy = b.new_trait("Copy", ());
    b.new_impl((), b.implements(copy, Ty::U8));

    let deref = b.new_trait("Deref", ());
    let target = b.new_assoc_type(deref, "Target", ());
    let reference = b.program().mk_ref(a, t, Mutability::Not);
    b.add_value(b.new_impl((a, t), b.implements(deref, reference)), target, (), t);

    let iterable = b.new_trait("Iterable", ());
    let item = b.new_assoc_type(iterable, "Item", ());
    b.add_value(b.new_impl(t, b.implements(iterable, b.ty(vec, t))), item, (), t);
    (b, Library { send, copy, deref, target, iterable, item, vec, rc })
}

impl Library {
    /// `<Vec<ty> as Iterable>::Item`: another spelling of `ty`.
    pub fn respell(&self, program: &Program, ty: Ty) -> Ty {
        program.mk_alias(self.item, &[program.mk_adt(self.vec, &[ty.term()]).term()])
    }
}

pub fn solvers(program: &Program) -> [Solver<'_>; 2] {
    [Strategy::Lazy, Strategy::Eager]
        .map(|strategy| Solver::with_options(program, Options { strategy, ..Options::default() }))
}

/// Solves obligations together, and returns the answers of those that were not proven.
pub fn unproven(infer: &mut Infer<'_>, obligations: Vec<Obligation>) -> Vec<Answer> {
    let mut pending = Fulfillment::default();
    pending.extend(obligations);
    pending.finish(infer).into_iter().map(|unsolved| unsolved.answer).collect()
}

pub fn cause() -> Cause {
    Cause::default()
}

pub const AMBIGUOUS: Answer = Answer::Maybe(MaybeCause::Ambiguity);
pub const OVERFLOW: Answer = Answer::Maybe(MaybeCause::Overflow);

/// Property tests are seeded.
pub fn config() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
