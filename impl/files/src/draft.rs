//! Atomic writes: a file takes its name only when it is whole.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use atomic_write_file::AtomicWriteFile;

/// A file beside the one that it will replace, with that one's permissions. It is removed if it is
/// dropped. On Linux it has no name, so nothing of it stays after a kill either.
pub struct Draft {
    file: AtomicWriteFile,
    path: PathBuf,
}

impl Draft {
    /// A draft that starts with some bytes.
    pub fn new(path: &Path, bytes: &[u8]) -> Result<Self> {
        // A link stays a link.
        let path = path.canonicalize().unwrap_or(path.into());
        refuse_special(&path)?;
        let file =
            beside(&path, bytes).with_context(|| format!("cannot write {}", path.display()))?;
        Ok(Self { file, path })
    }

    /// The open file, for further writes.
    pub fn file(&self) -> &File {
        self.file.as_file()
    }

    /// The message for an error in writing the draft.
    pub fn failure(&self) -> String {
        format!("cannot write {}", self.path.display())
    }

    /// Renames the draft to its path atomically, replacing any earlier file.
    pub fn place(self) -> Result<()> {
        self.file.commit().with_context(|| format!("cannot replace {}", self.path.display()))
    }
}

/// Replaces some files. All are on disk as drafts before the first one moves into place.
pub fn replace<'a>(files: impl IntoIterator<Item = (PathBuf, &'a [u8])>) -> Result<()> {
    let drafts = files.into_iter().map(|(path, bytes)| Draft::new(&path, bytes));
    drafts.collect::<Result<Vec<_>>>()?.into_iter().try_for_each(Draft::place)
}

/// A folder, a device or a pipe is never replaced.
pub(crate) fn refuse_special(path: &Path) -> Result<()> {
    ensure!(path.is_file() || !path.exists(), "{} is not a regular file", path.display());
    Ok(())
}

/// The folder of a file, which is made if it is missing.
pub(crate) fn folder_of(path: &Path) -> Result<PathBuf> {
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().context("it is not a file")?;
    fs::create_dir_all(folder)?;
    Ok(folder.into())
}

fn beside(path: &Path, bytes: &[u8]) -> Result<AtomicWriteFile> {
    let name = path.file_name().context("it is not a file")?;
    let mut file = AtomicWriteFile::open(folder_of(path)?.join(name))?;
    file.write_all(bytes)?;
    file.sync_all()?;
    Ok(file)
}
