//! Laws of relating, snapshots and normalizing, on generated types.

use lazuli::{Answer, Env, Flags, Infer, Lang, Policy, Program, Ty, Variance};
use proptest::prelude::*;

use crate::fixture::*;

#[derive(Clone, Debug)]
enum Shape {
    Byte,
    Bool,
    /// The `n`th of the types that a test supplies.
    Hole(usize),
    Vec(Box<Shape>),
    Pair(Box<Shape>, Box<Shape>),
    /// `<Vec<T> as Iterable>::Item`
    Respelt(Box<Shape>),
}

fn shapes() -> impl Strategy<Value = Shape> {
    let leaves =
        prop_oneof![Just(Shape::Byte), Just(Shape::Bool), (0..2usize).prop_map(Shape::Hole)];
    leaves.prop_recursive(4, 12, 2, |inner| {
        let boxed = || inner.clone().prop_map(Box::new);
        prop_oneof![
            boxed().prop_map(Shape::Vec),
            boxed().prop_map(Shape::Respelt),
            (boxed(), boxed()).prop_map(|(a, b)| Shape::Pair(a, b))
        ]
    })
}

struct World {
    program: Program,
    lib: Library,
}

impl World {
    fn new() -> World {
        let (builder, lib) = library();
        World { program: builder.finish().unwrap(), lib }
    }

    fn ty(&self, shape: &Shape, holes: [Ty; 2], has_aliases: bool) -> Ty {
        let ty = |shape| self.ty(shape, holes, has_aliases);
        match shape {
            Shape::Byte => Ty::U8,
            Shape::Bool => Ty::BOOL,
            Shape::Hole(index) => holes[*index],
            Shape::Vec(inner) => self.program.mk_adt(self.lib.vec, &[ty(inner).term()]),
            Shape::Pair(a, b) => self.program.mk_tuple([ty(a), ty(b)]),
            Shape::Respelt(inner) if has_aliases => self.lib.respell(&self.program, ty(inner)),
            Shape::Respelt(inner) => ty(inner),
        }
    }
}

/// Whether two types can be related, with all that follows solved as far as it can be.
fn may_relate(infer: &mut Infer<'_>, a: Ty, variance: Variance, b: Ty) -> bool {
    infer
        .relate(cause(), a, variance, b)
        .is_ok_and(|obligations| !unproven(infer, obligations).contains(&Answer::No))
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn equating_is_symmetric_and_blind_to_spelling(a in shapes(), b in shapes()) {
        let world = World::new();
        for solver in solvers(&world.program) {
            let equate = |a, b, has_aliases| {
                let mut infer = solver.infer(Env::EMPTY);
                let holes = [infer.new_ty_var(), infer.new_ty_var()];
                may_relate(&mut infer, world.ty(a, holes, has_aliases), Variance::Invariant, world.ty(b, holes, has_aliases))
            };
            prop_assert_eq!(equate(&a, &b, true), equate(&b, &a, true));
            prop_assert_eq!(equate(&a, &b, true), equate(&a, &b, false));
        }
    }

    #[test]
    fn equated_types_resolve_alike(a in shapes(), b in shapes()) {
        let world = World::new();
        for solver in solvers(&world.program) {
            let mut infer = solver.infer(Env::EMPTY);
            let holes = [infer.new_ty_var(), infer.new_ty_var()];
            if may_relate(&mut infer, world.ty(&a, holes, true), Variance::Invariant, world.ty(&b, holes, true)) {
                let (holes, ground) = (holes.map(|hole| infer.resolve(hole)), Ty::UNIT.term());
                let holes = holes.map(|hole| world.program.replace(hole, Flags::INFER, |term, _| world.program.args(term).is_empty().then_some(ground)));
                prop_assert_eq!(world.ty(&a, holes, false), world.ty(&b, holes, false));
            }
        }
    }

    #[test]
    fn a_snapshot_undoes_everything(a in shapes(), b in shapes()) {
        let world = World::new();
        for solver in solvers(&world.program) {
            let mut infer = solver.infer(Env::EMPTY);
            let holes = [infer.new_ty_var(), infer.new_ty_var()];
            let (a, b) = (world.ty(&a, holes, true), world.ty(&b, holes, true));
            let first = infer.probe(|infer| may_relate(infer, a, Variance::Covariant, b));
            infer.can_eq(Policy::MustHold, a, b);
            prop_assert_eq!((holes.map(|hole| infer.resolve(hole)), infer.var_count()), (holes, 2));
            prop_assert_eq!(may_relate(&mut infer, a, Variance::Covariant, b), first);
        }
    }

    #[test]
    fn normalizing_removes_every_alias_and_is_idempotent(shape in shapes()) {
        let (world, holes) = (World::new(), [Ty::UNIT, Ty::CHAR]);
        let plain = world.ty(&shape, holes, false);
        for solver in solvers(&world.program) {
            prop_assert_eq!(solver.normalize(Env::EMPTY, world.ty(&shape, holes, true)), Ok(plain));
            prop_assert_eq!(solver.normalize(Env::EMPTY, plain), Ok(plain));
        }
    }

    #[test]
    fn unnormalizing_agrees_with_forcing_rigid_aliases(generic in shapes(), element in shapes()) {
        let world = World::new();
        let (program, lib) = (&world.program, &world.lib);
        let t = program.mk_ty_param(0);
        let holes = [t, program.mk_alias(lib.item, &[t.term()])];
        let element = world.ty(&element, [Ty::UNIT, Ty::CHAR], false);
        let argument = program.mk_adt(lib.vec, &[element.term()]);
        let expected = world.ty(&generic, [argument, element], false);
        for solver in solvers(program) {
            let bounds = [lib.iterable, program.lang_trait(Lang::Sized).unwrap()].map(|id| program.mk_trait(id, &[t.term()]));
            let checked = solver.normalize(solver.env(bounds), world.ty(&generic, holes, true)).unwrap();
            let stored = program.instantiate(program.unnormalize(checked), &[argument.term()]);
            let forced = solver.infer(Env::MONOMORPHIC).renormalize(cause(), program.instantiate(checked, &[argument.term()]));
            prop_assert_eq!(solver.normalize(Env::MONOMORPHIC, stored), Ok(expected));
            prop_assert_eq!(forced, (expected, Vec::new()));
        }
    }
}
