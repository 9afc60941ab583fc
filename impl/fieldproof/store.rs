//! Writes files so that a full disk or a kill loses nothing that was there, and reads reports back.

use std::fs;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use encoding_rs_io::DecodeReaderBytes;
use fieldproof_harness::REPORT_FORMAT;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use tempfile::NamedTempFile;

/// The largest report that is read. An audit takes less than 1 MiB.
const MAX_REPORT_BYTES: u64 = 64 << 20;

/// Replaces some files. All are on disk under other names before the first one moves into place.
pub fn replace<'a>(files: impl IntoIterator<Item = (PathBuf, &'a [u8])>) -> Result<()> {
    let drafts = files.into_iter().map(|(path, bytes)| Draft::new(&path, bytes));
    drafts.collect::<Result<Vec<_>>>()?.into_iter().try_for_each(Draft::place)
}

/// A file beside the one that it will replace. It is removed if it is dropped.
pub(crate) struct Draft {
    file: NamedTempFile,
    path: PathBuf,
}

impl Draft {
    /// A draft that starts with some bytes.
    pub fn new(path: &Path, bytes: &[u8]) -> Result<Self> {
        // A link stays a link, and a device or a pipe is never replaced.
        let path = path.canonicalize().unwrap_or(path.into());
        ensure!(path.is_file() || !path.exists(), "{} is not a regular file", path.display());
        let file =
            beside(&path, bytes).with_context(|| format!("cannot write {}", path.display()))?;
        Ok(Self { file, path })
    }

    pub fn file(&self) -> &fs::File {
        self.file.as_file()
    }

    /// What to say of an error in writing it.
    pub fn failure(&self) -> String {
        format!("cannot write {}", self.path.display())
    }

    pub fn folder(&self) -> &Path {
        self.file.path().parent().unwrap_or(Path::new("."))
    }

    pub fn place(self) -> Result<()> {
        let Self { file, path } = self;
        let synced = file.as_file().sync_all();
        let placed = synced.and_then(|()| file.persist(&path).map_err(|failure| failure.error));
        placed.map(drop).with_context(|| format!("cannot replace {}", path.display()))
    }
}

fn beside(path: &Path, bytes: &[u8]) -> Result<NamedTempFile> {
    let folder = std::path::absolute(path)?.parent().context("it is not a file")?.to_owned();
    fs::create_dir_all(&folder)?;
    // The permissions of the old file or the usual ones, where a temporary file would be private.
    let file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    if let Ok(old) = path.metadata() {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.as_file().write_all(bytes)?;
    file.as_file().sync_all()?;
    Ok(file)
}

/// Reads a text of up to 64 MiB.
pub fn read_text(source: impl Read) -> Result<String> {
    let mut text = String::new();
    DecodeReaderBytes::new(source).take(MAX_REPORT_BYTES + 1).read_to_string(&mut text)?;
    ensure!(
        text.len() as u64 <= MAX_REPORT_BYTES,
        "it is larger than {} MiB",
        MAX_REPORT_BYTES >> 20
    );
    Ok(text)
}

/// Reads the JSON report of a campaign or an audit.
pub fn read_report<T: DeserializeOwned>(source: impl Read) -> Result<T> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u32,
    }
    let text = read_text(source)?;
    let Versioned { format } = serde_json::from_str(&text)?;
    ensure!(format == REPORT_FORMAT, "this version reads format {REPORT_FORMAT}, not {format}");
    Ok(serde_json::from_str(&text)?)
}

/// Refuses to write over an input, or twice to one file.
pub fn refuse_overwrites<'a>(
    inputs: &[&Option<PathBuf>],
    outputs: impl IntoIterator<Item = &'a PathBuf>,
) -> Result<()> {
    let identity = |path: &PathBuf| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
    let mut taken: Vec<_> = inputs.iter().copied().flatten().map(identity).collect();
    for path in outputs {
        anyhow::ensure!(
            !inputs.iter().copied().flatten().any(|input| crate::farm::belongs_to(path, input)),
            "{} belongs to the input, and writing it would lose what it holds",
            path.display()
        );
        anyhow::ensure!(
            !taken.contains(&identity(path)),
            "{} is named twice, and writing it would lose what it holds",
            path.display()
        );
        taken.push(identity(path));
    }
    Ok(())
}
