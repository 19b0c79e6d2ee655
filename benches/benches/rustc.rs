//! `lazuli check` beside both of rustc's solvers, as whole processes.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use lazuli_benches::families::FAMILIES;
use lazuli_benches::timing::{criterion, least_time, millis};
use lazuli_benches::{bodies, chart};
use wait_timeout::ChildExt;

/// A peer is stopped after this long, and that counts as its time.
const PATIENCE: Duration = Duration::from_secs(20);
const SMALL: &str = "pub fn sum(xs: &[u32]) -> u32 { xs.iter().map(|x| x * 2).sum() }\n";

/// The rustc of a toolchain, so that rustup's own start-up is not timed.
fn rustc(toolchain: &str) -> Option<String> {
    let found =
        Command::new("rustup").args(["which", "rustc", "--toolchain", toolchain]).output().ok();
    let path = found
        .filter(|it| it.status.success())
        .map(|it| String::from_utf8_lossy(&it.stdout).trim().to_owned());
    if path.is_none() {
        println!("note: no {toolchain} toolchain, so it is left out");
    }
    path
}

fn main() -> anyhow::Result<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let folder = tempfile::tempdir()?;
    let build = ["build", "--release", "--package", "lazuli-cli", "--target-dir", "target"];
    anyhow::ensure!(
        Command::new(env!("CARGO")).args(build).current_dir(&root).status()?.success(),
        "the build failed"
    );
    let [stable, nightly] = ["stable", "nightly"].map(rustc);
    let solvers = [("old", &stable, None), ("next", &nightly, Some("-Znext-solver=globally"))];
    let borrow_checkers =
        [("nll", &stable, None), ("polonius", &nightly, Some("-Zpolonius=legacy"))];

    let families = FAMILIES.iter().map(|family| (family.name, family.source(1)));
    let others = [("bodies", bodies::source(1)), ("small_file", SMALL.to_owned())];
    let long = ("long_function", bodies::long_function(1));
    let programs = families.chain(others).map(|it| (it, solvers)).chain([(long, borrow_checkers)]);
    let (mut criterion, mut table, mut ratios) = (criterion(), String::new(), Vec::new());
    for ((name, text), peers) in programs {
        let file = folder.path().join(format!("{name}.rs"));
        std::fs::write(&file, text)?;
        let mut time = |who: &str, command: &mut Command| {
            command.arg("--edition=2021").arg(&file).current_dir(&folder).stderr(Stdio::null());
            let run = |(): &mut ()| {
                let mut child = command.spawn().expect("it can be run");
                match child.wait_timeout(PATIENCE).expect("it can be waited for") {
                    Some(status) => assert!(status.success(), "{who} rejects {name}"),
                    None => _ = child.kill().and_then(|()| child.wait()),
                }
            };
            least_time(&mut criterion, &format!("{name}/{who}"), || (), run)
        };
        let ours = time("lazuli", Command::new(root.join("target/release/lazuli")).arg("check"));
        let theirs = peers.map(|(who, rustc, flag)| {
            let flags = ["--crate-type=lib", "--emit=metadata", "--cap-lints=allow"];
            time(who, Command::new(rustc.as_ref()?).args(flags).args(flag))
        });
        if let (Some(ours), Some(best)) = (ours, theirs.into_iter().flatten().min()) {
            let ([old, next], ratio) = (
                theirs.map(|time| time.map_or("-".to_owned(), millis)),
                best.div_duration_f64(ours),
            );
            table += &format!("| {name} | {old} | {next} | {} | {ratio:.1}x |\n", millis(ours));
            ratios.push((name.to_owned(), ratio));
        }
    }
    println!(
        "| Program | Stable, ms | Nightly, ms | lazuli, ms | Ratio |\n|---|--:|--:|--:|--:|\n{table}"
    );
    if ratios.len() > FAMILIES.len() {
        chart::draw("rustc", "lazuli check, times as fast as the faster rustc", &ratios)?;
    }
    Ok(())
}
