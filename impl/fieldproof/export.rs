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

/// A function's golden file, after any files that take what a user typed into the stored one.
fn function_files(
    project: &Project,
    function: &'static Function,
    oracle: Oracle,
) -> Result<Vec<GoldenFile>> {
    let mut file = GoldenFile::of(vector_path(function), &golden::draw(function, oracle)?);
    let bytes = project.golden.0.get(&file.path).map_or(&[][..], Vec::as_slice);
    if bytes == file.text.as_bytes() {
        return Ok(vec![file]);
    }
    file.notes.extend(project.vectors(function).err().map(|problem| format!("{problem:#}")));
    let (mut drawn, mut own, mut unreadable) = (Vec::new(), Vec::new(), false);
    for (number, text) in Lines::new(bytes) {
        match text.and_then(|text| Line::parse(&text)) {
            Ok(line) => if golden::is_drawn(&line) { &mut drawn } else { &mut own }.push(Located {
                file: "".into(),
                number,
                line,
            }),
            Err(_) => unreadable = true,
        }
    }
    let refreshed = golden::recompute(&drawn, oracle)?;
    let drawn: Vec<Line> = drawn.into_iter().map(|golden| golden.line).collect();
    if file.notes.is_empty() && refreshed.changed.is_empty() && golden::render(&drawn) != file.text
    {
        let (old, new) = (drawn.len(), file.cases);
        file.notes.push(format!(
            "its {old} cases are not the {new} that the models and the registry give"
        ));
    }
    file.changed = refreshed.changed;
    let mut files = Vec::new();
    if !own.is_empty() {
        let own = golden::recompute(&own, oracle)?.lines;
        files.push(GoldenFile::of(saved_path(&own), &own));
        file.notes
            .push(format!("export moves the cases added by hand to golden/{}", files[0].path));
    }
    if unreadable {
        let path = format!(".unreadable/{}-{}", &blake3::hash(bytes).to_hex()[..12], file.path);
        file.notes.push(format!("export keeps the unreadable file as golden/{path}"));
        files.push(GoldenFile {
            path,
            text: String::from_utf8_lossy(bytes).into(),
            ..GoldenFile::default()
        });
    }
    files.push(file);
    Ok(files)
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
