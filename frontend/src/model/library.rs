//! The images that are upstream of a crate, as the solver, the checks and the resolver see them.

use std::sync::Arc;

use lazuli_hir::{Item, SourceMap};
use lazuli_ir::{
    ClosureId, CrateId, Decl, DefId, DefTable, Head, ImplEntry, ImplId, Loader, Program, TraitId,
    Ty,
};
use lazuli_syntax::{Export, MacroSource, Namespace, Res, Upstream, Visibility};

use super::image::{Image, Key};
use super::mount::Mount;
use super::origin::ExpandedFrom;

pub(crate) struct Library {
    mounts: Vec<Mount>,
    /// The names of each module that has been looked into, sorted.
    names: DefTable<Vec<Export>>,
}

impl Library {
    /// Adds the embedded standard library to an empty program.
    pub fn std(program: &mut Program, sources: &SourceMap) -> Arc<Library> {
        Library::new(program, sources, [Arc::new(Image::embedded())])
    }

    /// Adds images to an empty program. Each comes after those that it imports.
    pub fn new(
        program: &mut Program,
        sources: &SourceMap,
        images: impl IntoIterator<Item = Arc<Image>>,
    ) -> Arc<Library> {
        let mut mounts = Vec::new();
        for image in images {
            let file = image.header.source.as_ref().map(|(expanded, originals)| {
                let file = sources.add_lazy(expanded);
                sources.set_origin(file, ExpandedFrom::new(originals.clone()));
                file
            });
            let mount = Mount::new(program, image, &mounts, file);
            mount
                .image
                .header
                .lang
                .iter()
                .for_each(|&(lang, def)| program.set_lang(lang, mount.def(def)));
            program.pointer_bits = mount.image.header.pointer_bits;
            mounts.push(mount);
        }
        let library = Arc::new(Library { mounts, names: DefTable::default() });
        program.add_loader(library.clone());
        library
    }

    /// The first id that none of its crates has.
    pub fn next_crate(&self) -> CrateId {
        CrateId::new(self.mounts.last().map_or(0, |last| last.crates.end))
    }

    /// The first id that none of its declarations has.
    pub(super) fn next_def(&self) -> DefId {
        DefId::new(self.mounts.last().map_or(0, |last| last.defs.end))
    }

    pub(super) fn keys(&self) -> Vec<u64> {
        self.mounts.iter().map(|mount| mount.image.header.key).collect()
    }

    /// The root module of the image with this key.
    pub fn root(&self, key: u64) -> Option<DefId> {
        let mount = self.mounts.iter().find(|mount| mount.image.header.key == key)?;
        Some(mount.def(mount.image.header.roots.first()?.1))
    }

    fn owner(&self, id: DefId) -> Option<&Mount> {
        self.mounts.get(self.mounts.partition_point(|mount| mount.defs.end <= id.index()))
    }

    fn names(&self, module: DefId) -> &[Export] {
        self.names.get_or_insert_with(module, || {
            self.owner(module).and_then(|mount| mount.names(module)).unwrap_or_default()
        })
    }

    /// The ids that all images list under a key. `key` spells it for each, if it can.
    fn find_all<'k>(&self, key: impl Fn(&Mount) -> Option<Key<'k>>) -> impl Iterator<Item = DefId> {
        self.mounts.iter().flat_map(move |mount| {
            let found: Option<Vec<DefId>> = key(mount).and_then(|key| mount.image.find(&key));
            found.into_iter().flatten().map(|def| mount.def(def))
        })
    }

    /// Only the standard library, which comes first, has items that the language knows by name.
    fn find_in_std(&self, key: &Key<'_>) -> Option<DefId> {
        let std = self.mounts.first()?;
        Some(std.def(std.image.find(key)?))
    }
}

impl Loader for Library {
    fn decl(&self, program: &Program, id: DefId) -> Option<Decl> {
        self.owner(id)?.decl(program, id)
    }

    fn impls(&self, _: &Program, trait_id: TraitId) -> Vec<ImplEntry> {
        let in_mount = |mount: &Mount| -> Option<Vec<ImplEntry>> {
            let found: Vec<(DefId, Option<Head>)> =
                mount.image.find(&Key::Impls(mount.number(trait_id.0)?))?;
            let entry = |(def, key): (DefId, Option<Head>)| ImplEntry {
                id: ImplId(mount.def(def)),
                self_key: key.map(|head| mount.head(head)),
            };
            Some(found.into_iter().map(entry).collect())
        };
        self.mounts.iter().filter_map(in_mount).flatten().collect()
    }
}

impl lazuli_hir::Library for Library {
    fn item(&self, def: DefId) -> Option<Item> {
        self.owner(def)?.item(def)
    }

    fn inherent_impls(&self, key: Head) -> Vec<ImplId> {
        let renumbered = |mount: &Mount| {
            let mut head = key;
            if let Some(def) = head.def_mut() {
                *def = mount.number(*def)?;
            }
            Some(Key::InherentImpls(head))
        };
        self.find_all(renumbered).map(ImplId).collect()
    }

    fn traits_with_item(&self, name: &str) -> Vec<TraitId> {
        self.find_all(|_| Some(Key::TraitsWithItem(name))).map(TraitId).collect()
    }

    fn lang_item(&self, name: &str) -> Option<DefId> {
        self.find_in_std(&Key::LangItem(name))
    }

    fn coroutine_witness(&self, program: &Program, id: ClosureId) -> Option<Vec<Ty>> {
        self.owner(id.0)?.witness(program, id.0)
    }

    fn known_item(&self, name: &str) -> Option<DefId> {
        self.find_in_std(&Key::KnownItem(name))
    }
}

impl Upstream for Library {
    fn lookup(&self, module: DefId, name: &str, namespace: Namespace) -> Option<(Res, Visibility)> {
        let names = self.names(module);
        let index = names
            .binary_search_by_key(&(name, namespace), |export| (&export.name, export.namespace))
            .ok()?;
        Some((names[index].res, names[index].visibility))
    }

    fn bindings(&self, module: DefId) -> Vec<Export> {
        self.names(module).to_vec()
    }

    fn macro_source(&self, def: DefId) -> Option<MacroSource> {
        let mount = self.owner(def)?;
        let mut source = mount.image.find(&Key::Macro(mount.number(def)?))?;
        if let MacroSource::Rules { krate, .. } = &mut source {
            *krate = mount.def(*krate);
        }
        Some(source)
    }

    fn crate_named(&self, name: &str) -> Option<DefId> {
        let named = |mount: &Mount| {
            mount
                .image
                .header
                .roots
                .iter()
                .find(|(root, _)| root == name)
                .map(|&(_, def)| mount.def(def))
        };
        let (std, others) = self.mounts.split_first()?;
        named(std)
            .or_else(|| itertools::Itertools::exactly_one(others.iter().filter_map(named)).ok())
    }
}
