//! Runs cargo: to learn the workspace, and to check it with the wrapper in place.

use std::io::{BufReader, Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use cargo_metadata::diagnostic::DiagnosticLevel;
use cargo_metadata::{Message, Metadata};
use indicatif::ProgressBar;
use itertools::Itertools;

use super::cache;
use super::package::{Error, Package};
use super::wrapper::{INNER_WRAPPER, ROOT_BIN, ROOT_FILE};

/// The workspace around a package, and the crate chosen in it.
pub(super) struct Workspace {
    pub root: PathBuf,
    pub manifests: Vec<PathBuf>,
    /// The flags that choose the crate, besides the user's own.
    selection: Vec<String>,
    bin: Option<String>,
    /// The dependency of that crate that is wanted in its place.
    dependency: Option<String>,
    pub config: cargo_config2::Config,
}

/// What `cargo check` has told.
pub(super) struct Checked {
    /// The `.rmeta` of the chosen crate.
    pub root: PathBuf,
    /// The manifests of the packages that the user can edit.
    pub local_manifests: Vec<PathBuf>,
    /// Whether one of those has a build script or is a procedural macro. Only cargo knows their inputs.
    pub runs_local_code: bool,
}

/// A command of the cargo that started this program, or else of the one on the path.
fn cargo(verb: &str, manifest: &Path) -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.args([verb, "--manifest-path"]).arg(manifest).stdin(Stdio::null());
    command
}

fn spawn_error(command: &Command) -> impl FnOnce(std::io::Error) -> Error + use<> {
    let program = command.get_program().to_string_lossy().into_owned();
    move |cause| Error::Spawn(program, cause)
}

/// What a command prints, if it succeeds.
pub(super) fn output(command: &mut Command, what: &'static str) -> Result<String, Error> {
    let output = command.output().map_err(spawn_error(command))?;
    match output.status.success() {
        true => Ok(String::from_utf8_lossy(&output.stdout).into_owned()),
        false => {
            Err(Error::Tool(what, String::from_utf8_lossy(&output.stderr).trim_end().to_owned()))
        }
    }
}

impl Workspace {
    pub fn read(package: &Package, manifest: &Path) -> Result<Workspace, Error> {
        let mut cargo = cargo("metadata", manifest);
        cargo.args(["--format-version=1", "--no-deps"]);
        let metadata: Metadata = serde_json::from_str(&output(&mut cargo, "`cargo metadata`")?)
            .map_err(|error| Error::Tool("`cargo metadata`", error.to_string()))?;
        let members = &metadata.packages;
        let named = package.package.as_ref().and_then(|spec| {
            members.iter().find(|member| {
                *member.name == *spec || *spec == format!("{}@{}", member.name, member.version)
            })
        });
        let here = || members.iter().find(|member| member.manifest_path == manifest);
        let member = named.or_else(here).or_else(|| members.iter().exactly_one().ok());
        let dependency = package.package.clone().filter(|_| named.is_none());
        let (selection, bin) = match (member, &dependency) {
            (Some(member), _) => select(member, package.bin.clone())?,
            (None, Some(spec)) => (vec![format!("--package={spec}"), "--lib".to_owned()], None),
            (None, None) => {
                let names = members.iter().map(|member| &member.name).join(", ");
                return Err(Error::Selection(format!(
                    "this is a workspace; choose a package with `-p`: {names}"
                )));
            }
        };
        Ok(Workspace {
            manifests: members.iter().map(|member| member.manifest_path.clone().into()).collect(),
            dependency: dependency.filter(|_| member.is_some()),
            root: metadata.workspace_root.into(),
            config: cargo_config2::Config::load()?,
            selection,
            bin,
        })
    }

    /// Builds in `folder`, which the caller has locked.
    pub fn check(
        &self,
        package: &Package,
        manifest: &Path,
        folder: &Path,
        progress: &ProgressBar,
    ) -> Result<Checked, Error> {
        let root_file = folder.join("root");
        _ = std::fs::remove_file(&root_file);
        let mut log = tempfile::tempfile().map_err(Error::file(folder))?;
        let mut cargo = self.check_command(package, manifest, folder)?;
        cargo
            .env(ROOT_FILE, &root_file)
            .stdout(Stdio::piped())
            .stderr(log.try_clone().map_err(Error::file(folder))?);
        let mut child = cargo.spawn().map_err(spawn_error(&cargo))?;

        let mut checked =
            Checked { root: PathBuf::new(), local_manifests: Vec::new(), runs_local_code: false };
        let (mut errors, mut libraries) = (String::new(), Vec::new());
        for message in child
            .stdout
            .take()
            .into_iter()
            .flat_map(|out| Message::parse_stream(BufReader::new(out)))
            .flatten()
        {
            match message {
                Message::CompilerArtifact(artifact) => {
                    progress.set_message(format!("expanding crates: {}", artifact.target.name));
                    if artifact.package_id.repr.starts_with("path+") {
                        checked.runs_local_code |=
                            artifact.target.is_custom_build() || artifact.target.is_proc_macro();
                        checked.local_manifests.push(artifact.manifest_path.into());
                    }
                    // The root comes last, even if it was fresh from being checked as a dependency.
                    checked.root = artifact.filenames.into_iter().next().unwrap_or_default().into();
                    libraries.push((artifact.package_id.repr, checked.root.clone()));
                }
                Message::CompilerMessage(said) if said.message.level == DiagnosticLevel::Error => {
                    errors.extend(said.message.rendered)
                }
                _ => {}
            }
        }
        if !child.wait().map_err(spawn_error(&cargo))?.success() {
            log.rewind()
                .and_then(|()| log.read_to_string(&mut errors))
                .map_err(Error::file(folder))?;
            return Err(Error::Tool(
                "building the package's dependencies",
                errors.trim_end().to_owned(),
            ));
        }
        let root = match &self.dependency {
            Some(spec) => find_dependency(spec, manifest, folder, libraries)?,
            None => cache::read_value(&root_file).unwrap_or(checked.root),
        };
        Ok(Checked { root, ..checked })
    }

    fn check_command(
        &self,
        package: &Package,
        manifest: &Path,
        folder: &Path,
    ) -> Result<Command, Error> {
        let mut cargo = cargo("check", manifest);
        cargo.args(["--quiet", "--message-format=json"]);
        cargo.args(package.flags()).args(&self.selection);
        cargo
            .arg("--target-dir")
            .arg(build_folder(folder))
            .env("CARGO_BUILD_BUILD_DIR", build_folder(folder));

        cargo
            .env(INNER_WRAPPER, self.config.build.rustc_wrapper.clone().unwrap_or_default())
            .env(ROOT_BIN, self.bin.as_deref().unwrap_or_default());
        cargo.env(
            "RUSTC_WRAPPER",
            std::env::current_exe().map_err(Error::file(Path::new("lazuli")))?,
        );
        Ok(cargo)
    }
}

/// cargo's target folder. Its name has the version of the records in it.
pub(super) fn build_folder(folder: &Path) -> PathBuf {
    folder.join(concat!("build-", env!("CARGO_PKG_VERSION")))
}

/// The `.rmeta` of the package that `spec` names, among the first file of each that was built.
fn find_dependency(
    spec: &str,
    manifest: &Path,
    folder: &Path,
    built: Vec<(String, PathBuf)>,
) -> Result<PathBuf, Error> {
    let id = output(
        cargo("pkgid", manifest)
            .arg(format!("--package={spec}"))
            .env("CARGO_TARGET_DIR", build_folder(folder)),
        "`cargo pkgid`",
    )?;
    let is_checked = |file: &Path| file.extension().is_some_and(|extension| extension == "rmeta");
    let found =
        built.into_iter().find(|(package, file)| package == id.trim_end() && is_checked(file));
    found.map(|(_, file)| file).ok_or_else(|| {
        Error::Selection(format!(
            "`{spec}` is not linked into this crate: it runs at build time, or is turned off"
        ))
    })
}

/// The flags that choose one crate of a member, and its name if that is a binary.
fn select(
    member: &cargo_metadata::Package,
    bin: Option<String>,
) -> Result<(Vec<String>, Option<String>), Error> {
    let bin = if bin.is_some() { bin } else { only_binary(member)? };
    let target = bin.as_ref().map_or("--lib".to_owned(), |bin| format!("--bin={bin}"));
    Ok((vec![format!("--package={}", member.id), target], bin))
}

/// The binary to take, if the package has no library.
fn only_binary(member: &cargo_metadata::Package) -> Result<Option<String>, Error> {
    let is_library = |target: &cargo_metadata::Target| {
        !(target.is_bin()
            || target.is_example()
            || target.is_test()
            || target.is_bench()
            || target.is_custom_build())
    };
    if member.targets.iter().any(is_library) {
        return Ok(None);
    }
    let binaries =
        member.targets.iter().filter(|target| target.is_bin()).map(|target| target.name.clone());
    let choose = |names: String| {
        Error::Selection(format!(
            "`{}` has no library; choose a binary with `--bin`: {names}",
            member.name
        ))
    };
    binaries.exactly_one().map(Some).map_err(|mut names| choose(names.join(", ")))
}
