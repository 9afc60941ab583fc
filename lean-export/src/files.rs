//! A snapshot of a folder, so that what is hashed is what is built.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use include_dir::Dir;
use walkdir::WalkDir;

use crate::error::{Error, at};

/// The largest file. It holds half a million goldens.
const MAX_MIB: u64 = 256;

/// The bytes of some files, by their relative path with `/` between its parts.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Files(pub BTreeMap<String, Vec<u8>>);

impl Files {
    /// Each file below `root` that is not hidden. A folder that does not exist has none.
    pub fn read(root: &Path) -> Result<Self, Error> {
        Self::read_some(root, |_| true)
    }

    /// Each file below `root` that is not hidden, and whose path passes `keep`.
    pub fn read_some(root: &Path, keep: impl Fn(&str) -> bool) -> Result<Self, Error> {
        let mut files = Self::default();
        if !root.exists() {
            return Ok(files);
        }
        let walk = WalkDir::new(root).min_depth(1).follow_links(true).into_iter();
        let visible =
            walk.filter_entry(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
        for entry in visible {
            let entry = entry.map_err(|error| at(root)(error.into()))?;
            let path = entry.path();
            let name = name_of(path.strip_prefix(root).unwrap_or(path));
            if entry.file_type().is_file() && keep(&name) {
                files.0.insert(name, read_limited(path).map_err(at(path))?);
            }
        }
        Ok(files)
    }

    /// The files of a table of paths and contents.
    pub fn of(table: &[(&str, impl AsRef<[u8]>)]) -> Self {
        Self(table.iter().map(|(path, bytes)| (path.to_string(), bytes.as_ref().into())).collect())
    }

    /// The files of a folder that was compiled into the program.
    pub fn embedded(folder: &Dir) -> Self {
        let own = folder.files().map(|file| (name_of(file.path()), file.contents().to_vec()));
        Self(own.chain(folder.dirs().flat_map(|inner| Self::embedded(inner).0)).collect())
    }

    /// The text of one file.
    pub fn text(&self, path: &str) -> Option<&str> {
        str::from_utf8(self.0.get(path)?).ok()
    }

    /// The files whose path passes `keep`.
    pub fn filter(&self, keep: impl Fn(&str) -> bool) -> Self {
        let kept = self.0.iter().filter(|(path, _)| keep(path));
        Self(kept.map(|(path, bytes)| (path.clone(), bytes.clone())).collect())
    }

    /// A BLAKE3 hash of the paths and the bytes, in hex.
    pub fn digest(&self) -> String {
        let mut hasher = blake3::Hasher::new();
        for (path, bytes) in &self.0 {
            hasher.update(format!("{path}\0{}\0", bytes.len()).as_bytes()).update(bytes);
        }
        hasher.finalize().to_string()
    }
}

fn name_of(path: &Path) -> String {
    path.to_string_lossy().replace('\\', "/")
}

fn read_limited(path: &Path) -> io::Result<Vec<u8>> {
    if path.metadata()?.len() > MAX_MIB << 20 {
        return Err(io::Error::other(format!("it is larger than {MAX_MIB} MiB")));
    }
    fs::read(path)
}
