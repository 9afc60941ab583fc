//! Finds the pinned Lean, or installs it into the cache.
//!
//! A conda environment cannot be moved, so a toolchain is installed in place. It counts only once
//! the file `finished` names it, and whatever an interrupted run left is removed first.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::error::{Error, at};
use crate::process::Lock;
use crate::toolchain::{Settings, Toolchain};

/// The programs that can bring Lean, in the order in which they are tried.
const INSTALLERS: [&str; 5] = ["elan", "micromamba", "mamba", "conda", "curl"];

/// The toolchain of a version: the one that the settings name, one that is there, or a new one.
pub(crate) fn find(version: &str, settings: &Settings) -> Result<Toolchain, Error> {
    let missing = |cause| Error::NoLean { version: version.to_owned(), cause };
    if let Some(root) = &settings.toolchain {
        return Toolchain::at(root, version)
            .map_err(|cause| missing(format!("FIELDPROOF_LEAN: {cause}")));
    }
    let elan_home = env::var_os("ELAN_HOME").map(PathBuf::from);
    let elan_home = elan_home.or_else(|| Some(env::home_dir()?.join(".elan")));
    let folder = settings.cache.join(format!("lean-{version}"));
    let places = [finished(&folder), elan_home.map(|home| elan_root(&home, version)), on_path()];
    match places.iter().flatten().find_map(|root| Toolchain::at(root, version).ok()) {
        Some(found) => Ok(found),
        None if settings.install => install(&folder, version, settings),
        None => Err(missing(
            "it is not installed, and installing is turned off. Set FIELDPROOF_LEAN to a \
                 toolchain, or run without --no-install"
                .into(),
        )),
    }
}

/// The toolchain of the `lean` on the path. Elan's proxy is passed over: asking it for a version
/// may start a download.
fn on_path() -> Option<PathBuf> {
    let root = which::which("lean").ok()?.canonicalize().ok()?.parent()?.parent()?.to_owned();
    root.join("lib/lean").is_dir().then_some(root)
}

/// Where elan keeps a toolchain.
fn elan_root(elan_home: &Path, version: &str) -> PathBuf {
    elan_home.join(format!("toolchains/leanprover--lean4---v{version}"))
}

/// The toolchain that an earlier run installed to the end.
fn finished(folder: &Path) -> Option<PathBuf> {
    Some(folder.join(fs::read_to_string(folder.join("finished")).ok()?))
}

fn install(folder: &Path, version: &str, settings: &Settings) -> Result<Toolchain, Error> {
    let lock = Lock::acquire(folder, settings.notice)?;
    if let Some(Ok(toolchain)) = finished(folder).map(|root| Toolchain::at(&root, version)) {
        return Ok(toolchain);
    }
    let (marker, files) = (folder.join("finished"), folder.join("files"));
    fs::write(&marker, "").map_err(at(&marker))?;
    let mut failures = Vec::new();
    for installer in INSTALLERS.into_iter().filter(|program| which::which(program).is_ok()) {
        let tool = if installer == "curl" { "elan's installer" } else { installer };
        let place = folder.display();
        (settings.notice)(&format!("Installing Lean {version} with {tool} into {place}"));
        if files.exists() {
            fs::remove_dir_all(&files).map_err(at(&files))?;
        }
        let root = run(installer, &lock, &files, version, settings);
        match root.map_err(|it| it.to_string()).and_then(|root| Toolchain::at(&root, version)) {
            Ok(toolchain) => {
                let inside = toolchain.root.strip_prefix(folder).unwrap_or(&toolchain.root);
                fs::write(&marker, inside.to_string_lossy().as_bytes()).map_err(at(&marker))?;
                return Ok(toolchain);
            }
            Err(failure) => failures.push(failure),
        }
    }
    if failures.is_empty() {
        failures.push(format!("installing it needs one of {} on the PATH", INSTALLERS.join(", ")));
    }
    failures.push("FIELDPROOF_LEAN can name a toolchain that is there already".into());
    Err(Error::NoLean { version: version.to_owned(), cause: failures.join("\n") })
}

/// Installs below `files`, and returns the root of the toolchain.
fn run(
    installer: &str,
    lock: &Lock,
    files: &Path,
    version: &str,
    settings: &Settings,
) -> Result<PathBuf, Error> {
    let elan = |program: &Path| {
        let toolchain = format!("leanprover/lean4:v{version}");
        let mut command = Command::new(program);
        command.args(["toolchain", "install", &toolchain]).env("ELAN_HOME", files);
        lock.run("elan", &mut command)?;
        Ok(elan_root(files, version))
    };
    match installer {
        "elan" => elan(Path::new("elan")),
        "curl" => {
            let mut download = Command::new("curl");
            download.args(["--silent", "--show-error", "--fail", "--location", "--create-dirs"]);
            let script = files.join("elan-init.sh");
            download.arg("--output").arg(&script).arg("--url").arg(&settings.elan_installer);
            lock.run("the download of elan's installer", &mut download)?;
            let mut setup = Command::new("sh");
            setup.arg(script).args(["-y", "--no-modify-path", "--default-toolchain", "none"]);
            lock.run("elan's installer", setup.env("ELAN_HOME", files))?;
            elan(&files.join("bin/elan"))
        }
        conda => {
            let mut create = Command::new(conda);
            create.args(["create", "--yes", "--quiet", "--override-channels"]);
            create.args(["--channel", "conda-forge", "--prefix"]).arg(files);
            lock.run(conda, create.arg(format!("lean4=={version}")))?;
            Ok(files.to_owned())
        }
    }
}
