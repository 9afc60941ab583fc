//! The models, goldens and mirrors that a command works on.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use fieldproof_cases::divergence::Divergence;
use fieldproof_cases::{Function, Line, Registry};
use fieldproof_harness::golden::{self, Located};
use lean_export::{Files, Lean, Package, Settings};

use crate::manifest::Manifest;

/// The folder below `golden/` for cases that users pin and campaigns save.
pub(crate) const SAVED: &str = "saved/";

/// The folder of saved cases outside a checkout: the nearest, or a new one in the current folder.
const SAVED_ELSEWHERE: &str = "fieldproof-saved";

/// A snapshot of a checkout, or of the copies that are built into the running program.
pub struct Project<'r> {
    /// The description of the project.
    pub manifest: Manifest<'r>,
    /// The root of the checkout, if there is one.
    pub checkout: Option<PathBuf>,
    /// The files of `golden/`, saved cases included.
    pub golden: Files,
    /// The sources of the mirrors.
    pub mirrors: Files,
    saved_folder: PathBuf,
}

impl<'r> Project<'r> {
    /// The checkout that holds `folder`, as it is on disk, or else the manifest's own copies.
    pub fn find(mut manifest: Manifest<'r>, folder: &Path) -> Result<Self> {
        let is_checkout = |root: &&Path| manifest.marks.iter().any(|mark| root.join(mark).is_dir());
        let Some(root) = folder.ancestors().find(is_checkout) else {
            let nearest = folder.ancestors().find(|folder| folder.join(SAVED_ELSEWHERE).is_dir());
            let saved_folder = nearest.unwrap_or(folder).join(SAVED_ELSEWHERE);
            let (mut golden, mirrors) =
                (Files::of(manifest.golden), manifest.mirrors.compiled.clone());
            let saved = Files::read(&saved_folder)?.0.into_iter();
            golden.0.extend(saved.map(|(path, bytes)| (format!("{SAVED}{path}"), bytes)));
            return Ok(Self { manifest, checkout: None, golden, mirrors, saved_folder });
        };
        let is_source = |path: &str| {
            (path.starts_with("src/") && path.ends_with(".rs"))
                || ["Cargo.toml", "build.rs"].contains(&path)
        };
        let is_lake_input = |path: &str| {
            path.ends_with(".lean") || path.starts_with("lake") || path == "lean-toolchain"
        };
        manifest.spec.files = Files::read_some(&root.join("spec"), is_lake_input)?;
        Ok(Self {
            checkout: Some(root.to_owned()),
            golden: Files::read(&root.join("golden"))?,
            mirrors: Files::read_some(&root.join(manifest.mirrors.folder), is_source)?,
            saved_folder: root.join("golden").join(SAVED),
            manifest,
        })
    }

    /// The project's checked functions.
    pub fn registry(&self) -> &'r Registry<'r> {
        self.manifest.registry
    }

    /// The project's Lean package.
    pub fn spec(&self) -> &Package {
        &self.manifest.spec
    }

    /// The toolchain for this project's `spec/`.
    pub fn lean(&self, settings: &Settings) -> Result<Lean, lean_export::Error> {
        Lean::new(self.spec().clone(), settings.clone())
    }

    /// Hashes of the models, and of the mirrors that this program runs.
    pub fn hashes(&self) -> BTreeMap<String, String> {
        let models = self.spec().files.filter(|path| self.spec().is_model(path)).digest();
        let mirrors = self.manifest.mirrors.compiled.digest();
        [("models".into(), models), ("mirrors".into(), mirrors)].into()
    }

    /// Refuses a checkout whose mirrors are not the ones that this program runs.
    pub fn require_own_mirrors(&self) -> Result<()> {
        let folder = self.manifest.mirrors.folder;
        ensure!(
            self.mirrors == self.manifest.mirrors.compiled,
            "this program was built from another {folder} than the one in this checkout; rebuild it"
        );
        Ok(())
    }

    /// How messages name a file of [`Self::golden`].
    pub fn golden_name(&self, path: &str) -> String {
        let is_built_in = self.manifest.golden.iter().any(|file| file.0 == path);
        match path.strip_prefix(SAVED) {
            Some(saved) if self.checkout.is_none() && !is_built_in => {
                format!("{SAVED_ELSEWHERE}/{saved}")
            }
            _ => format!("golden/{path}"),
        }
    }

    /// The cases of a file of [`Self::golden`].
    pub(crate) fn read(&self, path: &str) -> Result<Vec<Located<'r>>> {
        let name = self.golden_name(path);
        let bytes = self.golden.0.get(path).with_context(|| format!("{name} is missing"))?;
        Ok(golden::read(self.registry(), &name, &bytes[..])?)
    }

    /// The cases of a function's own golden file. It must have some.
    pub(crate) fn goldens_of(&self, function: &Function) -> Result<Vec<Located<'r>>> {
        let cases = self.read(&golden_path(function))?;
        ensure!(!cases.is_empty(), "golden/{} is empty", golden_path(function));
        for Located { file, number, line } in &cases {
            let stored = line.case.function;
            ensure!(stored == function, "{file}:{number}: the case is for `{}`", stored.name);
        }
        Ok(cases)
    }

    /// The paths of the files of saved cases.
    pub(crate) fn saved_paths(&self) -> impl Iterator<Item = &str> {
        self.golden.0.keys().map(String::as_str).filter(|path| path.starts_with(SAVED))
    }

    /// The goldens and the saved cases of some functions.
    pub fn cases(&self, functions: &[&Function]) -> Result<Vec<Located<'r>>> {
        let mut cases = Vec::new();
        for function in functions {
            cases.extend(self.goldens_of(function)?);
        }
        for path in self.saved_paths() {
            let saved = self.read(path)?.into_iter();
            cases.extend(saved.filter(|saved| functions.contains(&saved.line.case.function)));
        }
        Ok(cases)
    }

    /// Stores answered cases where the gate replays them, and returns the file's name.
    pub fn save(&self, lines: &[Line]) -> Result<String> {
        let (usual, text) = (saved_path(lines), golden::render(lines));
        let on_disk = |path: &str| self.saved_folder.join(&path[SAVED.len()..]);
        // A file that a user has edited no longer has the name of its cases, and is kept.
        let is_free = |path: &String| {
            let stored = std::fs::read(on_disk(path)).unwrap_or_default();
            let cases =
                golden::stream(self.registry(), "", &stored[..]).map(|case| case.map(|it| it.line));
            let name = cases.collect::<Result<Vec<_>, _>>().map(|cases| saved_path(&cases));
            stored.is_empty() || stored == text.as_bytes() || name.is_ok_and(|name| name == usual)
        };
        let others = (2..u16::MAX).map(|count| usual.replace(".jsonl", &format!("-{count}.jsonl")));
        let path = [usual.clone()].into_iter().chain(others).find(is_free);
        let path = path.context("no name is free")?;
        fieldproof_files::replace([(on_disk(&path), text.as_bytes())])?;
        Ok(self.golden_name(&path))
    }

    /// Stores the case of a divergence that `finder` met, and returns the file's name.
    pub fn save_divergence(&self, divergence: &Divergence, finder: &str) -> Result<String> {
        let line = Line::parse(self.registry(), &divergence.case).map_err(anyhow::Error::msg)?;
        self.save(&[line.noting("why", &format!("{finder} found it ({})", divergence.title()))])
    }
}

/// The path of a function's golden file below `golden/`.
pub(crate) fn golden_path(function: &Function) -> String {
    format!("{}.jsonl", function.name)
}

/// A file is named after its inputs and notes, so that no two runs or branches write other cases to it.
pub(crate) fn saved_path(lines: &[Line]) -> String {
    let inputs: String =
        lines.iter().map(|line| Line { answer: None, ..line.clone() }.text()).collect();
    let function = lines.first().map_or("none", |line| line.case.function.name);
    format!("{SAVED}{function}-{}.jsonl", &blake3::hash(inputs.as_bytes()).to_hex()[..12])
}
