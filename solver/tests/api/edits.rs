//! After an edit, a cache gives what a fresh solver does, and keeps what the edit did not touch.

use lazuli::{Strategy, *};
use proptest::collection::vec;
use proptest::prelude::{any, prop_assert, prop_assert_eq, proptest};

use crate::fixture::*;

/// Three traits with an associated type each, three structs, and room for some impls.
struct World {
    program: Program,
    lib: Library,
    traits: [(TraitId, AliasId); 3],
    structs: [AdtId; 3],
    /// Each impl with its item.
    impls: [(ImplId, DefId); 6],
}

impl World {
    fn new() -> World {
        let (b, lib) = library();
        let traits = ["A", "B", "C"]
            .map(|name| b.new_trait(name, ()))
            .map(|id| (id, b.new_assoc_type(id, "Out", ())));
        let structs = ["X", "Y", "Z"].map(|name| b.new_struct(name, b.param("T")));
        let program = b.finish().unwrap();
        let impls = [(); 6].map(|()| (ImplId(program.reserve(1)), program.reserve(1)));
        World { program, lib, traits, structs, impls }
    }

    /// A small type over `leaf`, chosen by `n`.
    fn ty(&self, n: u8, leaf: Ty) -> Ty {
        let wrap = |n: u8, ty: Ty| {
            self.structs.get(usize::from(n)).map_or(ty, |&id| self.program.mk_adt(id, &[ty.term()]))
        };
        match n / 16 % 8 {
            0 => self.program.mk_adt(self.lib.rc, &[leaf.term()]),
            _ => wrap(n % 4, wrap(n / 4 % 4, leaf)),
        }
    }

    /// Changes an impl, an impl's value or a struct's field, or removes an impl.
    fn edit(&mut self, cache: &mut Cache, [kind, slot, a, b, c]: [u8; 5]) -> Vec<DefId> {
        let (t, (id, item)) = (self.program.mk_ty_param(0), self.impls[usize::from(slot) % 6]);
        let (trait_id, alias) = self.traits[usize::from(slot) % 3];
        let (other, other_alias) = self.traits[usize::from(c) % 3];
        let value = if c % 2 == 0 {
            self.ty(b, t)
        } else {
            self.program.mk_alias(other_alias, &[t.term()])
        };
        let alias_decl = AliasDecl {
            kind: AliasKind::Free,
            const_ty: None,
            bounds: Vec::new(),
            value: Some(value.term()),
        };
        let value =
            (item, Decl { parent: Some(id.0), ..Decl::new("Out", DeclKind::Alias(alias_decl)) });
        let edits = match (kind % 8, self.program.try_decl(id)) {
            (0, Some(_)) => return cache.remove_impl(&mut self.program, id).unwrap(),
            (1, Some(_)) => vec![value],
            (2, _) => {
                let id = self.structs[usize::from(slot) % 3];
                let mut decl = self.program.decl(id).clone();
                let fields = vec![Field { name: "0".into(), span: Span::NONE, ty: self.ty(a, t) }];
                decl.kind = DeclKind::Adt(AdtDecl {
                    variants: vec![Variant { fields, ..Variant::default() }],
                    ..AdtDecl::default()
                });
                vec![(id.0, decl)]
            }
            _ => {
                let self_ty = self.ty(a, t);
                let mut header = ImplDecl::new(
                    self_ty,
                    Some(self.program.mk_trait_ref(trait_id, &[self_ty.term()])),
                );
                header.items.push(ImplItem {
                    def: item,
                    trait_item: Some(alias.0),
                    is_default: false,
                });
                let mut decl = Decl::new("", DeclKind::Impl(header));
                decl.params.push(Param::new(
                    "T",
                    ParamKind::Ty { maybe_unsized: false, synthetic: false },
                ));
                decl.clauses.extend(
                    (b % 2 == 0).then(|| Clause::new(self.program.mk_trait(other, &[t.term()]))),
                );
                vec![(id.0, decl), value]
            }
        };
        edits
            .into_iter()
            .flat_map(|(id, decl)| cache.edit(&mut self.program, id, decl).unwrap())
            .collect()
    }

    /// The answers to a fixed list of questions, each asked on behalf of a reader of its own.
    fn answers(&self, solver: &Solver<'_>) -> Vec<(DefId, Answer, Option<Ty>)> {
        let mut answers = Vec::new();
        for ty in (16..32).map(|n| self.ty(n, Ty::U8).term()) {
            for (trait_id, alias) in self.traits.into_iter().chain([(self.lib.send, self.lib.item)])
            {
                let (reader, mut infer) =
                    (DefId::new(1000 + answers.len()), solver.infer(Env::EMPTY));
                infer.set_reader(reader);
                let answer = infer.evaluate(self.program.mk_trait(trait_id, &[ty]));
                let (value, obligations) =
                    infer.normalize_deep(cause(), self.program.mk_alias(alias, &[ty]));
                answers.push((reader, answer, obligations.is_empty().then_some(value)));
            }
        }
        answers
    }
}

proptest! {
    #![proptest_config(proptest::test_runner::Config { cases: 48, ..config() })]

    #[test]
    fn an_edited_cache_agrees_with_a_fresh_solver(edits in vec(any::<[u8; 5]>(), 1..12), is_lazy: bool) {
        let strategy = if is_lazy { Strategy::Lazy } else { Strategy::Eager };
        let options = Options { strategy, recursion_limit: 12, ..Options::default() };
        let (mut world, mut cache, mut before) = (World::new(), Cache::for_editing(), Vec::new());
        for edit in edits {
            let stale = world.edit(&mut cache, edit);
            let solver = Solver::with_cache(&world.program, options.clone(), cache);
            let after = world.answers(&solver);
            prop_assert_eq!(&after, &world.answers(&Solver::with_options(&world.program, options.clone())));
            prop_assert!(before.iter().zip(&after).all(|(old, new)| old == new || stale.contains(&new.0)));
            (cache, before) = (solver.into_cache(), after);
        }
    }
}

#[test]
fn only_the_answers_that_read_an_impl_are_solved_again() {
    let (b, lib) = library();
    let types = ["X", "Y", "Z"].map(|name| b.new_struct(name, ()));
    let impls = types.map(|id| b.new_impl((), b.implements(lib.copy, b.ty(id, ()))));
    let goals = types.map(|id| (id, b.implements(lib.copy, b.ty(id, ()))));
    let mut program = b.finish().unwrap();
    let ask = |program: &Program, cache| {
        let solver = Solver::with_cache(program, Options::default(), cache);
        let answers = goals.map(|(reader, goal)| {
            let mut infer = solver.infer(Env::EMPTY);
            infer.set_reader(reader);
            infer.evaluate(goal)
        });
        (answers, solver.stats().goals, solver.into_cache())
    };
    let (_, solved, mut cache) = ask(&program, Cache::for_editing());
    assert_eq!(solved, 3);
    assert_eq!(cache.remove_impl(&mut program, impls[1]), Some(vec![types[1].0, impls[1].0]));
    let (answers, solved, _) = ask(&program, cache);
    assert_eq!((answers, solved), ([Answer::Yes, Answer::No, Answer::Yes], 1));
}
