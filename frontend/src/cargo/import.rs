//! The steps of an import, from a manifest to a session.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use indicatif::ProgressBar;
use lazuli_hir::{Hir, SourceMap};
use lazuli_ir::Program;

use super::cache;
use super::check::{Workspace, build_folder};
use super::diagnostics::expansion_errors;
use super::lowering::{self, Images, Infer};
use super::package::{Error, Package};
use super::plan::{Plan, Request, cargo_home, configuration_files};
use super::toolchain::Toolchain;
use super::unit::Unit;
use crate::model::{ExpandedFrom, Image, Inferred, Library};
use crate::session::{Loading, Options, Session};

/// Loads a crate of a Cargo package, with its dependencies. The edition in `options` is that of its
/// `externs` alone. `infer` is called on each dependency that is not in the cache yet.
pub fn load(
    package: &Package,
    options: &Options,
    infer: &dyn Fn(&Hir) -> Inferred,
) -> Result<Session, Error> {
    let manifest = package.manifest()?;
    let request = Request::new(package, &manifest);
    let saved = request.saved(&manifest).and_then(|plan| Some((plan.read()?, plan)));
    let ((text, images), plan) = match saved {
        Some(saved) => saved,
        None => Import::new(package, &manifest, &request)?.run(infer)?,
    };

    let (mut program, sources) = (Program::new(), SourceMap::default());
    let library = Library::new(&mut program, &sources, images);
    let file = sources.add(plan.root.text_path(), text);
    sources.set_origin(file, ExpandedFrom::new(plan.root.rust_files()));
    let config = lowering::config(&plan.root, file, &plan.externs, &library);
    let rustc_errors = expansion_errors(&plan.root, &sources);
    let mut session = Loading::new(program, Arc::new(sources), library).finish(config, options)?;
    // lazuli has found the unresolved names again, but rustc knows the macros that they are in.
    if !rustc_errors.is_empty() {
        session.diagnostics.retain(|own| own.span().file != file);
        session.diagnostics.extend(rustc_errors);
    }
    Ok(session)
}

/// The root's text, the images upstream of it, and their plan.
type Imported = ((String, Vec<Arc<Image>>), Plan);

struct Import<'a> {
    package: &'a Package,
    manifest: &'a Path,
    request: &'a Request,
    started: SystemTime,
    workspace: Workspace,
    folder: PathBuf,
    progress: ProgressBar,
}

impl<'a> Import<'a> {
    fn new(package: &'a Package, manifest: &'a Path, request: &'a Request) -> Result<Self, Error> {
        let started = SystemTime::now();
        let workspace = Workspace::read(package, manifest)?;
        let folder = cache::folder(&workspace.root);
        let folder = std::path::absolute(&folder).map_err(Error::file(&folder))?;
        let progress =
            if package.progress { ProgressBar::new_spinner() } else { ProgressBar::hidden() };
        let progress = progress
            .with_message("running `cargo check`")
            .with_finish(indicatif::ProgressFinish::AndClear);
        progress.enable_steady_tick(Duration::from_millis(100));
        Ok(Self { package, manifest, request, started, workspace, folder, progress })
    }

    fn run(&self, infer: Infer<'_>) -> Result<Imported, Error> {
        let _lock = cache::lock(&self.folder)?;
        if let Some(imported) = self.attempt(infer)? {
            return Ok(imported);
        }
        // A file that the wrapper wrote is damaged, and cargo does not know to make it again.
        let build = build_folder(&self.folder);
        std::fs::remove_dir_all(&build).map_err(Error::file(&build))?;
        self.attempt(infer)?.ok_or_else(|| {
            Error::Tool("`cargo check`", "it did not run rustc through lazuli".to_owned())
        })
    }

    /// `None` if a file that cargo takes to be fresh is damaged.
    fn attempt(&self, infer: Infer<'_>) -> Result<Option<Imported>, Error> {
        let toolchain = Toolchain::active(&self.workspace.config)?;
        let checked =
            self.workspace.check(self.package, self.manifest, &self.folder, &self.progress)?;
        let Some(root) = Unit::read(&checked.root) else { return Ok(None) };
        let Some(units) = lowering::dependencies(&root) else { return Ok(None) };

        let std = toolchain.std_image(root.target.as_deref(), &self.folder, &self.progress)?;
        let std_image = std
            .as_ref()
            .map_or_else(|| Some(Image::embedded()), |(path, key)| cache::read_image(path, *key));
        let Some(mut images) = std_image.map(|std| Images::new(std, infer)) else {
            return Ok(None);
        };
        for unit in units.values() {
            if !images.add(unit, &self.progress)? {
                return Ok(None);
            }
        }
        let paths =
            units.values().map(|unit| (unit.image_path(), images.key(&unit.rmeta))).collect();
        let plan = Plan { externs: images.externs(&root), root, std, images: paths };

        // After an error, rustc may not have listed all the files that the crate needs.
        if !checked.runs_local_code && plan.root.errors.is_empty() {
            let units = || units.values().chain([&plan.root]);
            let downloaded = cargo_home();
            let mut files: Vec<_> = units()
                .flat_map(|unit| &unit.files)
                .filter(|file| !file.starts_with(&downloaded))
                .cloned()
                .collect();
            let manifests = checked.local_manifests.iter().chain(&self.workspace.manifests);
            // A build script counts from when it exists.
            files.extend(
                manifests
                    .flat_map(|manifest| [manifest.clone(), manifest.with_file_name("build.rs")]),
            );
            files.extend(["Cargo.toml", "Cargo.lock"].map(|name| self.workspace.root.join(name)));
            files
                .push(toolchain.sysroot.join(format!("bin/rustc{}", std::env::consts::EXE_SUFFIX)));
            files.extend(configuration_files());
            let variables = units().flat_map(|unit| unit.variables.clone()).collect();
            self.request.save(&self.folder, &plan, files, variables, self.started)?;
        }
        Ok(plan.read().map(|read| (read, plan)))
    }
}
