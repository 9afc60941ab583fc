//! A Lean toolchain, and the settings for finding one.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use etcetera::BaseStrategy;

use crate::error::Error;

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
    /// Receives a message before each step that takes a while.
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
