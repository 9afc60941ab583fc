//! Regenerates `golden/` from Lean. Nothing is written until all of it is known.

use std::path::Path;

use anyhow::Result;
use fieldproof_harness::cases::{Line, Lines};
use fieldproof_harness::golden::{self, Changed, Located};
use fieldproof_harness::{Function, Oracle, registry};
use rayon::prelude::*;
use serde::Serialize;

use crate::project::{saved_path, vector_path};
use crate::statements::{self, Statements};
use crate::{Project, store};

/// A file of `golden/` as it should be, and how the stored one differs.
#[derive(Clone, Debug, Default, Serialize)]
pub struct GoldenFile {
    /// Its path below `golden/`.
    pub path: String,
    /// How many cases or theorems it holds.
    pub cases: usize,
    /// The stored cases to which Lean now gives another answer.
    pub changed: Vec<Changed>,
    /// Each other difference, as a sentence.
    pub notes: Vec<String>,
    #[serde(skip)]
    text: String,
}

impl GoldenFile {
    /// Whether the stored file says what this one does.
    pub fn is_fresh(&self) -> bool {
        self.changed.is_empty() && self.notes.is_empty()
    }

    fn of(path: String, lines: &[Line]) -> Self {
        let text = golden::render(lines);
        Self { path, cases: text.lines().count(), text, ..Self::default() }
    }
}

/// The golden file of each function, and each file of saved cases, with Lean's answers.
pub fn vectors(project: &Project, oracle: Oracle) -> Result<Vec<GoldenFile>> {
    let drawn =
        registry::all().par_iter().map(|function| function_files(project, function, oracle));
    let mut files = drawn.collect::<Result<Vec<_>>>()?.concat();
    for path in project.saved_paths() {
        let refreshed = golden::recompute(&project.read(path)?, oracle)?;
        let mut file = GoldenFile::of(path.into(), &refreshed.lines);
        if refreshed.changed.is_empty() {
            // A user's own keys and spelling stay until an answer changes.
            file.text = project.golden.text(path).map_or(file.text, String::from);
        }
        files.push(GoldenFile { changed: refreshed.changed, ..file });
    }
    Ok(files)
}

/// A function's golden file, and a file for the cases that a user typed into it, if there are any.
fn function_files(
    project: &Project,
    function: &'static Function,
    oracle: Oracle,
) -> Result<Vec<GoldenFile>> {
    let lines = golden::draw(function, oracle)?;
    let mut file = GoldenFile::of(vector_path(function), &lines);
    let bytes = project.golden.0.get(&file.path).map_or(&[][..], Vec::as_slice);
    if bytes == file.text.as_bytes() {
        return Ok(vec![file]);
    }
    file.notes.extend(project.vectors(function).err().map(|problem| format!("{problem:#}")));
    let (own, stored) = split_stored(bytes);
    let refreshed = golden::recompute(&stored, oracle)?;
    let old_lines: Vec<Line> = stored.into_iter().map(|golden| golden.line).collect();
    if file.notes.is_empty()
        && refreshed.changed.is_empty()
        && golden::render(&old_lines) != file.text
    {
        let (old, new) = (old_lines.len(), file.cases);
        file.notes.push(format!(
            "its {old} cases are not the {new} that the models and the registry give"
        ));
    }
    file.changed = refreshed.changed;
    if own.is_empty() {
        return Ok(vec![file]);
    }
    let own = golden::recompute(&own, oracle)?.lines;
    let mut saved = GoldenFile::of(saved_path(&own), &own);
    saved.notes.push(format!("it takes the cases that were added by hand to golden/{}", file.path));
    file.notes.push(format!("the cases added by hand belong in golden/{}", saved.path));
    Ok(vec![saved, file])
}

/// The readable lines of a stored file: those that a user added, and those of an earlier export.
fn split_stored(bytes: &[u8]) -> (Vec<Located>, Vec<Located>) {
    let readable = Lines::new(bytes).filter_map(|(number, text)| {
        Some(Located { file: "".into(), number, line: Line::parse(&text.ok()?).ok()? })
    });
    readable.partition(|golden| golden.line.answer.is_none() || golden.line.why.is_none())
}

/// The file of pinned statements.
pub fn statements(project: &Project, now: &Statements) -> Result<GoldenFile> {
    let notes = match Statements::pinned(&project.golden) {
        Ok(pinned) => now.changes_since(&pinned),
        Err(problem) => vec![format!("{problem:#}")],
    };
    let (path, cases) = (statements::PATH.into(), now.theorems.len());
    Ok(GoldenFile { path, cases, changed: Vec::new(), notes, text: now.render()? })
}

/// Writes each file whose text is not in `folder` yet.
pub fn write(files: &[GoldenFile], folder: &Path) -> Result<()> {
    let all = files.iter().map(|file| (folder.join(&file.path), file.text.as_bytes()));
    store::replace(all.filter(|(path, bytes)| std::fs::read(path).ok().as_deref() != Some(bytes)))
}
