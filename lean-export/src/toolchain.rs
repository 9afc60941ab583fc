//! Finds the pinned Lean toolchain.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use etcetera::BaseStrategy;

use crate::{Error, install};

/// Where to look for Lean, and whether to install it.
#[derive(Clone, Debug)]
pub struct Settings {
    /// The folder that holds `bin/lean`. If it is set, no other toolchain is used.
    pub toolchain: Option<PathBuf>,
    /// Holds installed toolchains and what they build.
    pub cache: PathBuf,
    /// Whether a missing toolchain may be installed.
    pub install: bool,
    /// The address of elan's install script.
    pub elan_installer: String,
    /// Hears what is about to take a while.
    pub notice: fn(&str),
}

impl Settings {
    /// Reads `FIELDPROOF_LEAN`, `FIELDPROOF_CACHE` and `FIELDPROOF_ELAN_INSTALLER`.
    pub fn from_env() -> Result<Self, Error> {
        let path = |name| std::path::absolute(env::var_os(name)?).ok();
        let user_cache =
            || Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("fieldproof"));
        Ok(Self {
            toolchain: path("FIELDPROOF_LEAN"),
            cache: path("FIELDPROOF_CACHE").or_else(user_cache).ok_or_else(|| {
                Error::Model("there is no home folder for a cache: set FIELDPROOF_CACHE".into())
            })?,
            install: true,
            elan_installer: env::var("FIELDPROOF_ELAN_INSTALLER")
                .unwrap_or_else(|_| "https://elan.lean-lang.org/elan-init.sh".into()),
            notice: |message| eprintln!("{message}"),
        })
    }
}

/// A folder whose `bin/lean` reported the pinned version.
#[derive(Clone, Debug)]
pub(crate) struct Toolchain {
    pub(crate) root: PathBuf,
    pub(crate) version: String,
}

impl Toolchain {
    pub(crate) fn find(version: &str, settings: &Settings) -> Result<Self, Error> {
        let missing = |cause| Error::NoLean { version: version.to_owned(), cause };
        if let Some(root) = &settings.toolchain {
            return Self::at(root, version)
                .map_err(|cause| missing(format!("FIELDPROOF_LEAN: {cause}")));
        }
        let elan_home = env::var_os("ELAN_HOME").map(PathBuf::from);
        let elan_home = elan_home.or_else(|| Some(env::home_dir()?.join(".elan")));
        let places = [
            install::finished(settings, version),
            elan_home.map(|home| install::elan_root(&home, version)),
            on_path(),
        ];
        match places.iter().flatten().find_map(|root| Self::at(root, version).ok()) {
            Some(found) => Ok(found),
            None if settings.install => install::install(settings, version),
            None => Err(missing(
                "it is not installed, and installing is turned off. Set FIELDPROOF_LEAN to a \
                 toolchain, or run without --no-install"
                    .into(),
            )),
        }
    }

    /// The toolchain in `root`, or what is wrong with it.
    pub(crate) fn at(root: &Path, version: &str) -> Result<Self, String> {
        let toolchain = Self { root: root.to_owned(), version: version.to_owned() };
        let output = toolchain.command("lean").arg("--short-version").output();
        let output =
            output.map_err(|error| format!("{} has no bin/lean: {error}", root.display()))?;
        match String::from_utf8_lossy(&output.stdout).trim() {
            found if found == version => Ok(toolchain),
            found => Err(format!("{} holds version `{found}`", root.display())),
        }
    }

    /// One of the toolchain's programs, with none of the user's other Lean in its reach.
    pub(crate) fn command(&self, program: &str) -> Command {
        let bin = self.root.join("bin");
        let mut command = Command::new(bin.join(program));
        let path = env::var_os("PATH").unwrap_or_default();
        let folders = [bin].into_iter().chain(env::split_paths(&path));
        command.env("PATH", env::join_paths(folders).unwrap_or_else(|_| path.clone()));
        command.env_remove("LEAN_PATH").env_remove("LEAN_SYSROOT").env_remove("LAKE_HOME");
        command.env("LAKE_ARTIFACT_CACHE", "false");
        command
    }
}

/// The toolchain of the `lean` on the path. Elan's proxy is passed over: asking it for a version
/// may start a download.
fn on_path() -> Option<PathBuf> {
    let root = which::which("lean").ok()?.canonicalize().ok()?.parent()?.parent()?.to_owned();
    root.join("lib/lean").is_dir().then_some(root)
}
