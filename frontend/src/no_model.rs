//! An empty library, until the model of std is generated.
use lazuli_ir::*;
use lazuli_syntax::*;
pub(crate) struct Library;
impl Library {
    pub fn std(_: &mut Program, _: &lazuli_hir::SourceMap) -> std::sync::Arc<Library> {
        Library.into()
    }
    pub fn next_crate(&self) -> CrateId {
        CrateId::new(0)
    }
}
impl lazuli_hir::Library for Library {
    fn item(&self, _: DefId) -> Option<lazuli_hir::Item> {
        None
    }
    fn inherent_impls(&self, _: Head) -> Vec<ImplId> {
        Vec::new()
    }
    fn traits_with_item(&self, _: &str) -> Vec<TraitId> {
        Vec::new()
    }
    fn lang_item(&self, _: &str) -> Option<DefId> {
        None
    }
    fn known_item(&self, _: &str) -> Option<DefId> {
        None
    }
}
impl Upstream for Library {
    fn lookup(&self, _: DefId, _: &str, _: Namespace) -> Option<(Res, Visibility)> {
        None
    }
    fn bindings(&self, _: DefId) -> Vec<Export> {
        Vec::new()
    }
    fn macro_source(&self, _: DefId) -> Option<MacroSource> {
        None
    }
    fn crate_named(&self, _: &str) -> Option<DefId> {
        None
    }
}
