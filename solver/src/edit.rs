//! Changing a program, and forgetting just the answers that read what changed.

use std::collections::BTreeSet;
use std::sync::PoisonError;

use lazuli_ir::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::cache::{Cache, Reader, Reads, lookup_of};
use crate::index::{Fingerprint, Params, may_unify};
use crate::response::Query;

impl Cache {
    /// Gives an id a new declaration, or its first. A trait impl takes part in solving from then on.
    ///
    /// Returns the declarations to check again, with their items: those that the edit touches, and
    /// the [readers](crate::Infer::set_reader) of the answers that were forgotten. A cache that is
    /// not [for editing](Cache::for_editing) forgets everything, and returns `None`.
    pub fn edit(
        &mut self,
        program: &mut Program,
        id: impl Into<DefId>,
        decl: Decl,
    ) -> Option<Vec<DefId>> {
        let id = id.into();
        self.change(program, id, |program| {
            if trait_ref_of(program, id).is_some() {
                program.remove_impl(ImplId(id));
            }
            program.redefine(id, decl);
            if trait_ref_of(program, id).is_some() {
                program.add_impl(ImplId(id));
            }
        })
    }

    /// Takes an impl out of solving. Returns what [`Cache::edit`] does.
    pub fn remove_impl(&mut self, program: &mut Program, id: ImplId) -> Option<Vec<DefId>> {
        let stale = self.change(program, id.0, |program| program.remove_impl(id));
        if let Some(header) = program[id].trait_ref {
            self.reindex(program, id, header, false);
        }
        stale
    }

    fn change(
        &mut self,
        program: &mut Program,
        id: DefId,
        change: impl FnOnce(&mut Program),
    ) -> Option<Vec<DefId>> {
        let Some(mut reads) = self.memory.reads.take() else {
            change(program);
            *self = Cache::default();
            return None;
        };
        let old = trait_ref_of(program, id);
        let mut stale = Stale {
            reads: reads.get_mut().unwrap_or_else(PoisonError::into_inner),
            queries: Vec::new(),
            items: BTreeSet::new(),
        };
        stale.add_readers_of(program, id);
        change(program);
        stale.add_readers_of(program, id);
        for &item in &stale.items {
            self.facts.forget(item);
        }
        for query in stale.propagate(program) {
            self.memory.answers.remove(query);
        }
        let new = trait_ref_of(program, id);
        for (header, is_present) in [(old, false), (new, true)] {
            if let Some(header) = header {
                self.reindex(program, ImplId(id), header, is_present);
            }
        }
        let items = Vec::from_iter(stale.items);
        for &item in &items {
            self.memory.item_envs.remove(item);
            // Its header may normalize differently now.
            let index = trait_ref_of(program, item)
                .filter(|&it| program.has(it, Flags::ALIAS))
                .and_then(|it| self.memory.normalized_impls.get_mut(program.trait_of(it)));
            index.into_iter().for_each(|index| index.refile(program, ImplId(item)));
        }
        self.memory.reads = Some(reads);
        Some(items)
    }

    fn reindex(&mut self, program: &Program, id: ImplId, header: TraitRef, is_present: bool) {
        let entry = ImplEntry { id, self_key: program.head(program.args(header)[0]).index_key() };
        for table in [&mut self.memory.impls, &mut self.memory.normalized_impls] {
            table
                .get_mut(program.trait_of(header))
                .into_iter()
                .for_each(|index| index.set(entry, is_present));
        }
    }
}

fn trait_ref_of(program: &Program, id: DefId) -> Option<TraitRef> {
    match &program.try_decl(id)?.kind {
        DeclKind::Impl(decl) => decl.trait_ref,
        _ => None,
    }
}

/// What an edit has made stale.
struct Stale<'r> {
    reads: &'r mut Reads,
    queries: Vec<Query>,
    items: BTreeSet<DefId>,
}

impl Stale<'_> {
    fn add_readers_of(&mut self, program: &Program, id: DefId) {
        let Some(decl) = program.try_decl(id) else { return };
        let owner = decl.parent.filter(|_| matches!(decl.kind, DeclKind::Alias(_))).unwrap_or(id);
        let is_opaque =
            matches!(decl.kind, DeclKind::Alias(AliasDecl { kind: AliasKind::Opaque { .. }, .. }));
        // Dyn compatibility reads the impls of `DispatchFromDyn` without asking a goal.
        match trait_ref_of(program, owner).map(|header| program.decl(program.trait_of(header)).lang)
        {
            Some(Some(Lang::DispatchFromDyn)) => self.add_mentions(program, |_| true),
            Some(_) if !is_opaque => {
                self.add_lookups(program, ImplId(owner));
                self.items.extend(
                    program[ImplId(owner)].items.iter().map(|item| item.def).chain([owner, id]),
                );
            }
            _ => {
                let affected = dependents(program, id);
                self.add_mentions(program, |def| affected.contains(&def));
            }
        }
    }

    /// The queries that could have had the impl as a candidate.
    fn add_lookups(&mut self, program: &Program, id: ImplId) {
        let Some(header) = program[id].trait_ref else { return };
        let (trait_id, key) =
            (program.trait_of(header), program.head(program[id].self_ty).index_key());
        let Some(by_key) = self.reads.lookups.get(&trait_id) else { return };
        let buckets: Vec<_> = match key {
            Some(_) => [key, None].iter().filter_map(|key| by_key.get(key)).collect(),
            None => by_key.values().collect(),
        };
        // An impl of an auto trait also matters to the goals that it does not match.
        let (is_auto, own) =
            (program[trait_id].is_auto, Fingerprint::of(program, program.args(header)));
        let may_read = |&(&query, &other): &(&Query, &Fingerprint)| {
            let matches = |(_, args)| {
                may_unify(program, (program.args(header), Params::Free), (args, Params::Free))
            };
            is_auto || own.may_match(other) && lookup_of(program, query).is_some_and(matches)
        };
        self.queries.extend(buckets.into_iter().flatten().filter(may_read).map(|it| it.0));
    }

    /// The affected declarations, and the queries that mention one or could have used one that is an impl.
    fn add_mentions(&mut self, program: &Program, is_affected: impl Fn(DefId) -> bool) {
        for (id, _) in program.loaded_decls().filter(|&(id, _)| is_affected(id)) {
            self.items.insert(id);
            if trait_ref_of(program, id).is_some() {
                self.add_lookups(program, ImplId(id));
            }
        }
        let mentions = |term: Term| {
            let mut found = false;
            program.walk(term, |_, node| {
                found |= node.head.def().is_some_and(&is_affected);
                !found
            });
            found
        };
        self.queries.extend(
            self.reads.readers.keys().filter(|it| mentions(it.goal) || mentions(it.env.term())),
        );
    }

    /// The stale queries with all that read them, which are no longer counted as asked.
    fn propagate(&mut self, program: &Program) -> Vec<Query> {
        let mut all = Vec::new();
        while let Some(query) = self.queries.pop() {
            let Some(readers) = self.reads.readers.remove(&query) else { continue };
            if let Some((id, args)) = lookup_of(program, query) {
                let bucket = self
                    .reads
                    .lookups
                    .entry(id)
                    .or_default()
                    .entry(program.head(args[0]).index_key());
                bucket.or_default().remove(&query);
            }
            all.push(query);
            for reader in readers {
                match reader {
                    Reader::Query(query) => self.queries.push(query),
                    Reader::Item(id) => drop(self.items.insert(id)),
                }
            }
        }
        all
    }
}

/// A declaration, and those that mention it or share an owner with it, at any remove.
/// Variance, elaboration and the like pass from one to the next without a goal being asked.
fn dependents(program: &Program, root: DefId) -> FxHashSet<DefId> {
    let mut users = FxHashMap::<DefId, Vec<DefId>>::default();
    for (id, decl) in program.loaded_decls() {
        let mut mentions = Mentions { program, found: Vec::new() };
        decl.clone().relocate(&mut mentions);
        mentions.found.into_iter().for_each(|used| users.entry(used).or_default().push(id));
    }
    let (mut all, mut todo) = (FxHashSet::from_iter([root]), vec![root]);
    while let Some(id) = todo.pop() {
        todo.extend(users.remove(&id).into_iter().flatten().filter(|&user| all.insert(user)));
    }
    all
}

struct Mentions<'p> {
    program: &'p Program,
    found: Vec<DefId>,
}

impl Relocation for Mentions<'_> {
    fn def(&mut self, id: DefId) -> DefId {
        self.found.push(id);
        id
    }

    fn term(&mut self, term: Term) -> Term {
        self.program.walk(term, |_, node| {
            self.found.extend(node.head.def());
            true
        });
        term
    }

    fn span(&mut self, span: Span) -> Span {
        span
    }
}
