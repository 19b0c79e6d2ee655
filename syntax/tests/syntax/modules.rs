use std::sync::Arc;

use lazuli_hir::SourceMap;
use lazuli_ir::Span;
use lazuli_syntax::{Config, Edition, Expected, read_source};

use crate::Loaded;

/// Loads the first of some files.
fn load_files(files: &[(&str, &str)]) -> Loaded {
    let folder = tempfile::Builder::new().prefix("with space").tempdir().unwrap();
    for (path, text) in files {
        let path = folder.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    let sources = Arc::new(SourceMap::default());
    let root = read_source(&sources, &folder.path().join(files[0].0), Span::NONE).unwrap().0;
    Loaded::new(Arc::default(), sources, Arc::new(()), Config::new("test", root, Edition::E2024))
}

#[test]
fn modules_are_found_where_rustc_looks() {
    let loaded = load_files(&[
        ("lib.rs", "pub mod flat; mod off; pub mod inline { pub mod nested; }"),
        ("flat.rs", "pub mod child; #[path = \"else where.rs\"] pub mod moved;"),
        ("flat/child.rs", "pub struct A;"),
        ("else where.rs", "pub struct B;"),
        ("off.rs", "#![cfg(false)] struct Gone;"),
        ("inline/nested/mod.rs", "pub struct C;"),
    ])
    .valid();
    for path in ["flat::child::A", "flat::moved::B", "inline::nested::C"] {
        assert_eq!(loaded.resolve(path, Expected::Type), path);
    }
    assert!(!loaded.names().contains(&"off"));
}

#[test]
fn a_missing_double_or_circular_file_is_an_error() {
    assert_eq!(load_files(&[("lib.rs", "mod m;")]).errors(), ["E0583"]);
    assert_eq!(
        load_files(&[("lib.rs", "mod m;"), ("m.rs", ""), ("m/mod.rs", "")]).errors(),
        ["E0761"]
    );
    let circular = load_files(&[("lib.rs", "#[path = \"./lib.rs\"] mod m;")]);
    assert!(circular.errors()[0].starts_with("circular modules"));
}
