//! Builds a specification in the cache.
//!
//! All specifications share one Lake workspace under a lock, so that Lake rebuilds only what
//! differs from the last one. A finished result moves to a name that hashes its sources.

use std::env::consts::DLL_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use include_dir::{Dir, include_dir};

use crate::error::{Error, at};
use crate::files::Files;
use crate::install;
use crate::inventory::Inventory;
use crate::model::Model;
use crate::package::Package;
use crate::process::Lock;
use crate::toolchain::{Settings, Toolchain};

static BRIDGE: Dir = include_dir!("$CARGO_MANIFEST_DIR/lean");

/// A result older than this is removed when another is built.
const RESULT_LIFE: Duration = Duration::from_secs(30 * 24 * 3600);

/// A specification, with the toolchain that it pins.
pub struct Lean {
    spec: Package,
    bridge: Files,
    toolchain: Toolchain,
    settings: Settings,
}

impl Lean {
    /// Finds or installs the toolchain that a package pins.
    pub fn new(spec: Package, settings: Settings) -> Result<Self, Error> {
        let pin = spec.files.text("lean-toolchain").unwrap_or_default();
        let is_version =
            |text: &&str| text.chars().all(|c| c.is_ascii_alphanumeric() || ".-".contains(c));
        let version = pin.trim().strip_prefix("leanprover/lean4:v").filter(is_version);
        let unpinned = "spec/lean-toolchain must pin a release, as leanprover/lean4:vX.Y.Z";
        let toolchain = install::find(version.ok_or(Error::Model(unpinned.into()))?, &settings)?;
        let mut bridge = Files::embedded(&BRIDGE);
        let large = format!("{:?}", spec.large_entry_points);
        for bytes in bridge.0.values_mut() {
            let text = String::from_utf8_lossy(bytes).replace("SPEC_PACKAGE", &spec.name);
            let text = text.replace("SPEC_LIBRARY", &spec.library);
            *bytes = text.replace("LARGE_ENTRY_POINTS", &large).into();
        }
        bridge.0.extend(spec.entry_points.0.clone());
        bridge.0.insert("lean-toolchain".into(), pin.into());
        Ok(Self { spec, bridge, toolchain, settings })
    }

    /// The version of Lean, such as `4.33.0`.
    pub fn version(&self) -> &str {
        &self.toolchain.version
    }

    /// The folder that holds the toolchain's `bin` and `lib`.
    pub fn root(&self) -> &Path {
        &self.toolchain.root
    }

    /// One of the toolchain's programs, such as `lake`.
    pub fn command(&self, program: &str) -> Command {
        self.toolchain.command(program)
    }

    /// The models as native code in this process. The proofs need not build.
    pub fn model(&self) -> Result<Model, Error> {
        let sources =
            self.spec.files.filter(|path| self.spec.is_model(path) || !path.ends_with(".lean"));
        let library = self.result(&sources, DLL_SUFFIX, |lock, output| {
            (self.settings.notice)("Building the Lean models");
            let bridge = self.bridge.0.keys().filter(|path| path.starts_with("Bridge"));
            let paths = sources.0.keys().filter(|path| self.spec.is_model(path)).chain(bridge);
            let targets = paths.map(|path| format!("+{}:c.o.export", module_name(path)));
            let objects = lock.run("building the models", self.lake("query").args(targets))?;
            let mut link = self.linker(output);
            lock.run("linking the models", link.args(objects.lines()).args(["-lleanshared", "-lm"]))
        })?;
        Model::load(&library)
    }

    /// Builds the proofs, and lists what they and the models hold.
    pub fn inventory(&self) -> Result<Inventory, Error> {
        let listing = self.result(&self.spec.files, ".json", |lock, output| {
            (self.settings.notice)("Building the Lean proofs");
            self.build_proofs(lock)?;
            let mut list = self.lake("env");
            list.args(["lean", "Inventory.lean"]).env("INVENTORY", output);
            lock.run("listing the theorems", &mut list)
        })?;
        let text = fs::read(&listing).map_err(at(&listing))?;
        serde_json::from_slice(&text).map_err(|error| at(&listing)(error.into()))
    }

    /// Replays each declaration through Lean's kernel with `leanchecker`. This is never cached.
    pub fn replay_proofs(&self) -> Result<(), Error> {
        let lock = self.enter()?;
        self.build_proofs(&lock)?;
        lock.run("leanchecker", self.lake("env").args(["leanchecker", &self.spec.library]))
            .map(drop)
    }

    fn build_proofs(&self, lock: &Lock) -> Result<String, Error> {
        lock.run("building the proofs", self.lake("build").arg(format!("+{}", self.spec.library)))
    }

    fn folder(&self) -> PathBuf {
        self.settings.cache.join("build")
    }

    /// The file that `build` makes from `sources`, from an earlier run if there was one.
    fn result(
        &self,
        sources: &Files,
        suffix: &str,
        build: impl FnOnce(&Lock, &Path) -> Result<String, Error>,
    ) -> Result<PathBuf, Error> {
        let key = format!("{} {} {:?}", sources.digest(), self.bridge.digest(), self.toolchain);
        let results = self.folder().join("results");
        let result = results.join(format!("{}{suffix}", blake3::hash(key.as_bytes())));
        if !result.exists() {
            let lock = self.enter()?;
            // The run that held the lock may have built the same.
            if !result.exists() {
                let unfinished = self.folder().join(format!("unfinished{suffix}"));
                build(&lock, &unfinished)?;
                remove_old(&results);
                fs::create_dir_all(&results).map_err(at(&results))?;
                fs::rename(unfinished, &result).map_err(at(&result))?;
            }
        }
        Ok(result)
    }

    /// Locks the workspace and puts this specification into it.
    fn enter(&self) -> Result<Lock, Error> {
        let lock = Lock::acquire(&self.folder(), self.settings.notice)?;
        synchronise(&self.spec.files, &self.folder().join("spec"))?;
        synchronise(&self.bridge, &self.folder().join("bridge"))?;
        Ok(lock)
    }

    fn lake(&self, verb: &str) -> Command {
        let mut command = self.toolchain.command("lake");
        command.current_dir(self.folder().join("bridge")).args(["--quiet", "--no-ansi", verb]);
        command
    }

    /// Lake's own shared library does not load by itself, so the objects are linked here.
    fn linker(&self, output: &Path) -> Command {
        let libraries = self.root().join("lib/lean");
        let mut command = Command::new("cc");
        command.current_dir(self.folder().join("bridge"));
        command.args(["-shared", "-fPIC", "-O2", "shim.c", "-o"]).arg(output);
        command.arg("-I").arg(self.root().join("include")).arg("-L").arg(&libraries);
        command.args(["-Xlinker", "-rpath", "-Xlinker"]).arg(libraries);
        if cfg!(target_os = "linux") {
            command.args(["-Wl,-z,defs", "-Wl,-Bsymbolic"]);
        }
        command
    }
}

fn module_name(path: &str) -> String {
    path.trim_end_matches(".lean").replace('/', ".")
}

/// Makes `folder` hold `files` and no others.
fn synchronise(files: &Files, folder: &Path) -> Result<(), Error> {
    let present = Files::read(folder)?;
    for path in present.0.keys().filter(|path| !files.0.contains_key(*path)) {
        fs::remove_file(folder.join(path)).map_err(at(folder))?;
        // `leanchecker` would replay the module from this, if it was ever built.
        let _ =
            fs::remove_file(folder.join(".lake/build/lib/lean").join(path).with_extension("olean"));
    }
    for (path, bytes) in files.0.iter().filter(|(path, bytes)| present.0.get(*path) != Some(bytes))
    {
        let path = folder.join(path);
        fs::create_dir_all(path.parent().unwrap_or(folder)).map_err(at(&path))?;
        fs::write(&path, bytes).map_err(at(&path))?;
    }
    Ok(())
}

/// Keeps the cache from growing for ever. A file that cannot be removed does no harm.
fn remove_old(results: &Path) {
    for entry in fs::read_dir(results).into_iter().flatten().flatten() {
        let age = entry.metadata().and_then(|file| file.modified()).map(|time| time.elapsed());
        if matches!(age, Ok(Ok(age)) if age > RESULT_LIFE) {
            let _ = fs::remove_file(entry.path());
        }
    }
}
