//! Regenerates `golden/` from Lean. Nothing is written until all of it is known.

use std::collections::HashSet;
use std::path::Path;

use anyhow::Result;
use fieldproof_cases::{Function, Line};
use fieldproof_files::{self as files, Kind};
use fieldproof_harness::Oracle;
use fieldproof_harness::golden::{self, Changed, Located};
use rayon::prelude::*;
use serde::Serialize;
use serde_json::Value;

use crate::project::{Project, golden_path, saved_path};
use crate::statements::{self, Statements};

const GOLDEN: Kind = Kind::by_content("golden file", |_, it| are_cases(it, &["fn", "in", "id"]));
const SAVED_CASES: Kind = Kind::by_content("file of cases", |_, it| are_cases(it, &["fn", "in"]));
const STATEMENTS: Kind =
    Kind::by_start("file of statements", |it| it.starts_with(statements::HEADER));

/// Whether each line is a JSON object with some keys.
fn are_cases(bytes: &[u8], keys: &[&str]) -> bool {
    let mut cases = serde_json::Deserializer::from_slice(bytes).into_iter::<Value>();
    cases.all(|case| case.is_ok_and(|case| keys.iter().all(|key| case.get(key).is_some())))
}

/// A file of `golden/` as it should be, and how the stored one differs.
#[derive(Clone, Debug, Default, Serialize)]
pub struct GoldenFile {
    /// The file's path below `golden/`.
    pub path: String,
    /// How many cases or theorems the file holds.
    pub cases: usize,
    /// The stored cases to which Lean now gives another answer.
    pub changed: Vec<Changed>,
    /// Each difference besides changed answers, as a sentence.
    pub notes: Vec<String>,
    #[serde(skip)]
    bytes: Vec<u8>,
}

impl GoldenFile {
    /// Whether the stored file says what this one does.
    pub fn is_fresh(&self) -> bool {
        self.changed.is_empty() && self.notes.is_empty()
    }

    /// A backup of the unreadable stored file, which the export would otherwise destroy.
    fn keep_unreadable(&mut self, stored: &[u8]) -> Self {
        let path = format!(".unreadable/{}-{}", &blake3::hash(stored).to_hex()[..12], self.path);
        self.notes.push(format!("export keeps the unreadable file as golden/{path}"));
        Self { path, bytes: stored.into(), ..Self::default() }
    }

    fn of(path: String, lines: &[Line]) -> Self {
        Self { path, cases: lines.len(), bytes: golden::render(lines).into(), ..Self::default() }
    }
}

/// The golden file of each function, and each file of saved cases, with Lean's answers.
pub fn goldens(project: &Project, oracle: Oracle) -> Result<Vec<GoldenFile>> {
    let functions = project.registry().functions.par_iter();
    let generated = functions.map(|function| function_files(project, function, oracle));
    let mut files = generated.collect::<Result<Vec<_>>>()?.concat();
    for path in project.saved_paths() {
        let refreshed = golden::recompute(&project.read(path)?, oracle)?;
        let mut file = GoldenFile::of(path.into(), &refreshed.lines);
        if refreshed.changed.is_empty() {
            // A user's own keys and spelling stay until an answer changes.
            file.bytes = project.golden.0[path].clone();
        }
        files.push(GoldenFile { changed: refreshed.changed, ..file });
    }
    Ok(files)
}

/// A function's golden file, after any files that take what a user typed into the stored one.
fn function_files(
    project: &Project,
    function: &Function,
    oracle: Oracle,
) -> Result<Vec<GoldenFile>> {
    let lines = golden::generate(function, oracle)?;
    let mut file = GoldenFile::of(golden_path(function), &lines);
    let bytes = project.golden.0.get(&file.path).map_or(&[][..], Vec::as_slice);
    if bytes == file.bytes {
        return Ok(vec![file]);
    }
    file.notes.extend(project.goldens_of(function).err().map(|problem| format!("{problem:#}")));
    let (readable, unreadable): (Vec<_>, Vec<_>) =
        golden::stream(project.registry(), "", bytes).partition(Result::is_ok);
    let (generated, own): (Vec<_>, Vec<_>) =
        readable.into_iter().flatten().partition(|stored| golden::is_generated(&stored.line));
    file.changed = golden::recompute(&generated, oracle)?.changed;
    if file.is_fresh() {
        file.notes.extend(other_difference(&generated, &lines));
    }
    let mut files = Vec::new();
    if !own.is_empty() {
        let own = golden::recompute(&own, oracle)?.lines;
        let path = saved_path(&own);
        file.notes.push(format!("export moves the cases added by hand to golden/{path}"));
        files.push(GoldenFile::of(path, &own));
    }
    if !unreadable.is_empty() {
        files.push(file.keep_unreadable(bytes));
    }
    files.push(file);
    Ok(files)
}

/// How stored cases differ from fresh ones, when Lean still gives each stored answer.
fn other_difference(stored: &[Located], fresh: &[Line]) -> Option<String> {
    if stored.iter().map(|stored| stored.line.text()).eq(fresh.iter().map(Line::text)) {
        return None;
    }
    let known: HashSet<String> = stored.iter().map(|stored| stored.line.case.line(None)).collect();
    let new = fresh.iter().filter(|line| !known.contains(&line.case.line(None))).count();
    Some(match new {
        0 => "its answers stand, but its cases differ in number, in order or in their words".into(),
        _ => format!(
            "its answers stand, but it lacks {new} of the {} inputs that the models and the registry give now",
            fresh.len()
        ),
    })
}

/// The file of pinned statements, and a copy of the present one if that cannot be read.
pub fn statements(project: &Project, now: &Statements) -> Result<(GoldenFile, Option<GoldenFile>)> {
    let (path, cases, bytes) = (statements::PATH.into(), now.theorems.len(), now.render()?.into());
    let (mut file, mut copy) = (GoldenFile { path, cases, bytes, ..Default::default() }, None);
    match Statements::pinned(&project.golden) {
        Ok(pinned) => file.notes = now.changes_since(&pinned),
        Err(problem) => {
            file.notes.push(format!("{problem:#}"));
            copy = project.golden.0.get(statements::PATH).map(|it| file.keep_unreadable(it));
        }
    }
    Ok((file, copy))
}

/// Asks [`files::check_outputs`] about an export to a folder other than `golden/`.
pub fn check_outputs(project: &Project, folder: &Path, force: bool) -> Result<()> {
    let generated =
        project.registry().functions.iter().map(|it| (GOLDEN, folder.join(golden_path(it))));
    let saved = project.saved_paths().map(|path| (SAVED_CASES, folder.join(path)));
    let pins = (STATEMENTS, folder.join(statements::PATH));
    let files: Vec<_> = generated.chain(saved).chain([pins]).collect();
    files::check_outputs(&[], files.iter().map(|(kind, path)| (*kind, path)), force)
}

/// Writes each file whose bytes are not in `folder` yet.
pub fn write(files: &[GoldenFile], folder: &Path) -> Result<()> {
    let all = files.iter().map(|file| (folder.join(&file.path), &file.bytes[..]));
    files::replace(all.filter(|(path, bytes)| std::fs::read(path).ok().as_deref() != Some(bytes)))
}
