//! The models, goldens and mirrors that a command works on.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use fieldproof_harness::Function;
use fieldproof_harness::cases::Line;
use fieldproof_harness::divergence::Divergence;
use fieldproof_harness::golden::{self, Located};
use lean_export::{Files, Lean, Settings, is_model};

use crate::store;

include!(concat!(env!("OUT_DIR"), "/embedded.rs"));

/// The folder below `golden/` for cases that users pin and campaigns save.
pub(crate) const SAVED: &str = "saved/";

/// Where those cases go outside a checkout: the nearest such folder, or a new one in the current one.
const SAVED_ELSEWHERE: &str = "fieldproof-saved";

/// A snapshot of a checkout, or the copies that are embedded in this program.
pub struct Project {
    /// The root of the checkout, if there is one.
    pub checkout: Option<PathBuf>,
    /// The files of `spec/`.
    pub spec: Files,
    /// The files of `golden/`, saved cases included.
    pub golden: Files,
    /// The sources of `impl/checked/`.
    pub mirrors: Files,
    saved_folder: PathBuf,
}

fn files<'a>(table: impl IntoIterator<Item = (&'a str, &'a [u8])>) -> Files {
    Files(table.into_iter().map(|(path, bytes)| (path.into(), bytes.into())).collect())
}

/// The sources of `impl/checked/` that this program runs.
pub fn compiled_mirrors() -> Files {
    files(fieldproof_checked::SOURCES.iter().map(|&(path, text)| (path, text.as_bytes())))
}

impl Project {
    /// The checkout that holds `folder`, as it is on disk, or else the embedded copies.
    pub fn find(folder: &Path) -> Result<Self> {
        // Either mark will do: a checkout that has lost one must not pass on the embedded copies.
        let is_checkout = |root: &&Path| {
            ["spec/Fieldproof", "impl/fieldproof"].iter().any(|mark| root.join(mark).is_dir())
        };
        let Some(root) = folder.ancestors().find(is_checkout) else {
            let nearest = folder.ancestors().find(|folder| folder.join(SAVED_ELSEWHERE).is_dir());
            let (mut golden, saved_folder) =
                (files(GOLDEN.iter().copied()), nearest.unwrap_or(folder).join(SAVED_ELSEWHERE));
            let saved = Files::read(&saved_folder)?.0.into_iter();
            golden.0.extend(saved.map(|(path, bytes)| (format!("{SAVED}{path}"), bytes)));
            let spec = files(SPEC.iter().copied());
            return Ok(Self {
                checkout: None,
                spec,
                golden,
                mirrors: compiled_mirrors(),
                saved_folder,
            });
        };
        let is_source = |path: &str| {
            (path.starts_with("src/") && path.ends_with(".rs"))
                || ["Cargo.toml", "build.rs"].contains(&path)
        };
        let is_lake_input = |path: &str| {
            path.ends_with(".lean") || path.starts_with("lake") || path == "lean-toolchain"
        };
        Ok(Self {
            checkout: Some(root.to_owned()),
            spec: Files::read_some(&root.join("spec"), is_lake_input)?,
            golden: Files::read(&root.join("golden"))?,
            mirrors: Files::read_some(&root.join("impl/checked"), is_source)?,
            saved_folder: root.join("golden").join(SAVED),
        })
    }

    /// The project of the current folder.
    pub fn here() -> Result<Self> {
        Self::find(&std::env::current_dir().context("cannot read the current folder")?)
    }

    /// The toolchain for this project's `spec/`.
    pub fn lean(&self, settings: &Settings) -> Result<Lean, lean_export::Error> {
        Lean::new(self.spec.clone(), settings.clone())
    }

    /// Hashes of the models, and of the mirrors that this program runs.
    pub fn hashes(&self) -> BTreeMap<String, String> {
        let models = self.spec.filter(is_model).digest();
        [("models".into(), models), ("mirrors".into(), compiled_mirrors().digest())].into()
    }

    /// Refuses a checkout whose mirrors are not the ones that this program runs.
    pub fn require_own_mirrors(&self) -> Result<()> {
        ensure!(
            self.mirrors == compiled_mirrors(),
            "this program was built from another impl/checked than the one in this checkout; rebuild it"
        );
        Ok(())
    }

    /// How messages name a file of [`Self::golden`].
    pub fn golden_name(&self, path: &str) -> String {
        match path.strip_prefix(SAVED) {
            Some(saved) if self.checkout.is_none() && !GOLDEN.iter().any(|file| file.0 == path) => {
                format!("{SAVED_ELSEWHERE}/{saved}")
            }
            _ => format!("golden/{path}"),
        }
    }

    /// The cases of a file of [`Self::golden`].
    pub(crate) fn read(&self, path: &str) -> Result<Vec<Located>> {
        let name = self.golden_name(path);
        let bytes = self.golden.0.get(path).with_context(|| format!("{name} is missing"))?;
        Ok(golden::read(&name, &bytes[..])?)
    }

    /// The cases of a function's own golden file. It must have some.
    pub(crate) fn vectors(&self, function: &Function) -> Result<Vec<Located>> {
        let cases = self.read(&vector_path(function))?;
        ensure!(!cases.is_empty(), "golden/{} is empty", vector_path(function));
        let stray = cases.iter().find(|golden| golden.line.case.function != function);
        match stray {
            Some(Located { file, number, line }) => {
                anyhow::bail!("{file}:{number}: the case is for `{}`", line.case.function.name)
            }
            None => Ok(cases),
        }
    }

    /// The paths of the files of saved cases.
    pub(crate) fn saved_paths(&self) -> impl Iterator<Item = &str> {
        self.golden.0.keys().map(String::as_str).filter(|path| path.starts_with(SAVED))
    }

    /// The goldens and the saved cases of some functions.
    pub fn cases(&self, functions: &[&Function]) -> Result<Vec<Located>> {
        let mut cases = Vec::new();
        for function in functions {
            cases.extend(self.vectors(function)?);
        }
        for path in self.saved_paths() {
            cases.extend(
                self.read(path)?
                    .into_iter()
                    .filter(|saved| functions.contains(&saved.line.case.function)),
            );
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
            let cases = golden::stream("", &stored[..]).map(|case| case.map(|it| it.line));
            let name = cases.collect::<Result<Vec<_>, _>>().map(|cases| saved_path(&cases));
            stored.is_empty() || stored == text.as_bytes() || name.is_ok_and(|name| name == usual)
        };
        let others = (2..u16::MAX).map(|count| usual.replace(".jsonl", &format!("-{count}.jsonl")));
        let path = [usual.clone()].into_iter().chain(others).find(is_free);
        let path = path.context("no name is free")?;
        store::replace([(on_disk(&path), text.as_bytes())])?;
        Ok(self.golden_name(&path))
    }

    /// Stores the case of a divergence that `finder` met, and returns the file's name.
    pub fn save_divergence(&self, divergence: &Divergence, finder: &str) -> Result<String> {
        let line = Line::parse(&divergence.case).map_err(anyhow::Error::msg)?;
        self.save(&[line.noting("why", &format!("{finder} found it ({})", divergence.title()))])
    }
}

/// The path of a function's golden file below `golden/`.
pub(crate) fn vector_path(function: &Function) -> String {
    format!("{}.jsonl", function.name)
}

/// A file is named after its inputs and notes, so that no two runs or branches write other cases to it.
pub(crate) fn saved_path(lines: &[Line]) -> String {
    let inputs: String =
        lines.iter().map(|line| Line { answer: None, ..line.clone() }.text()).collect();
    let function = lines.first().map_or("none", |line| line.case.function.name);
    format!("{SAVED}{function}-{}.jsonl", &blake3::hash(inputs.as_bytes()).to_hex()[..12])
}
