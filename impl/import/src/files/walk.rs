//! Finds the maps among the files of a folder or a zip.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek};
use std::path::Path;

use walkdir::WalkDir;

use super::kinds::{Kind, extension, is_litter, stem};
use super::{Files, Place};
use crate::formats::foreign::Unread;
use crate::{Error, formats, limits};

impl Files {
    /// Reads a file of a folder or a zip if it is a map or goes with one.
    fn consider(
        &mut self,
        name: &str,
        stated_bytes: u64,
        source: io::Result<impl Read>,
        place: &Place,
    ) -> Result<(), Error> {
        let (fault, mut head) = (|error| Error::new(name, error), Vec::new());
        match (Kind::of(name), source) {
            (Kind::Map | Kind::Sidecar, source) => {
                return self.add(name, stated_bytes, source.map_err(fault)?, place);
            }
            (Kind::Archive, source) if place.inner_archives == 0 => {
                let bytes = self.load(name, stated_bytes, source.map_err(fault)?)?;
                return self.add_zip(
                    name,
                    Cursor::new(bytes),
                    &Place { inner_archives: 1, ..place.clone() },
                );
            }
            (Kind::MaybeMap, source) if source.is_ok() || !extension(name).is_empty() => {
                let mut source = source.map_err(fault)?;
                source
                    .by_ref()
                    .take(formats::HEAD_BYTES as u64)
                    .read_to_end(&mut head)
                    .map_err(fault)?;
                if formats::is_map(name, &head) {
                    return self.add(name, stated_bytes, head.chain(source), place);
                }
            }
            _ => {}
        }
        self.unread.extend(Unread::of(name, &head).map(|file| (file.name.clone(), file)));
        Ok(())
    }

    pub(super) fn add_folder(
        &mut self,
        folder: &Path,
        depth: usize,
        place: &Place,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Result<(), Error> {
        let root = if folder == Path::new("") { Path::new(".") } else { folder };
        let fault = |cause: String| Error::new(&root.to_string_lossy(), cause);
        let walk = WalkDir::new(root).min_depth(1).max_depth(depth).into_iter();
        for entry in walk.filter_entry(|entry| !is_litter(&entry.file_name().to_string_lossy())) {
            let entry = entry.map_err(|error| fault(error.to_string()))?;
            self.count_entries(1).map_err(fault)?;
            let inner = entry.path().strip_prefix(root).unwrap_or(entry.path());
            let path = folder.join(inner);
            let name = path.to_string_lossy();
            if !is_wanted(&name) || !path.is_file() {
                continue;
            }
            let place =
                place.within(inner.parent().into_iter().flatten().filter_map(|it| it.to_str()));
            match File::open(&path) {
                // Only its maps count against the limit, so that a zip of photos does no harm.
                Ok(zip) if Kind::of(&name) == Kind::Archive => {
                    self.add_zip(&name, zip, &Place { inner_archives: 1, ..place })?
                }
                file => {
                    self.consider(&name, path.metadata().map_or(0, |it| it.len()), file, &place)?
                }
            }
        }
        Ok(())
    }

    pub(super) fn add_zip(
        &mut self,
        name: &str,
        source: impl Read + Seek,
        place: &Place,
    ) -> Result<(), Error> {
        let fault = |error| Error::new(name, format!("the zip cannot be read: {error}"));
        let mut archive = zip::ZipArchive::new(source).map_err(fault)?;
        self.count_entries(archive.len()).map_err(|cause| Error::new(name, cause))?;
        for index in 0..archive.len() {
            let (inner, size) = {
                let raw = archive.by_index_raw(index).map_err(fault)?;
                (raw.name().map_err(fault)?.replace('\\', "/"), raw.size())
            };
            if !inner.ends_with('/') && !inner.split('/').any(is_litter) {
                let folders = inner.rsplit_once('/').map_or("", |(folders, _)| folders);
                let place = place.within([stem(name)].into_iter().chain(folders.split('/')));
                let member =
                    archive.by_index(index).map_err(|error| io::Error::other(fault(error).cause));
                self.consider(&format!("{name}/{inner}"), size, member, &place)?;
            }
        }
        Ok(())
    }

    fn count_entries(&mut self, count: usize) -> Result<(), String> {
        self.entries += count;
        limits::check_count("files", self.entries, limits::ENTRIES)
    }
}
