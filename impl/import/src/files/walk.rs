//! Reads what was given, and finds the maps among the files of a folder or a zip.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek};
use std::path::Path;

use walkdir::WalkDir;

use super::format::{Format, is_map};
use super::kinds::{Kind, extension, is_junk, is_of_shapefile, stem};
use super::unsupported::{HEAD_BYTES, Unread};
use super::{Files, Member, Place};
use crate::feature::excerpt;
use crate::{Error, limits};

impl Place {
    /// The place that lies further in by some folders, of which the outermost comes first.
    fn within<'a>(&self, folders: impl DoubleEndedIterator<Item = &'a str>) -> Self {
        let folders = folders.rev().filter(|folder| !matches!(*folder, "" | "." | ".."));
        let folders = folders.take(limits::NESTING).map(excerpt);
        Self { holders: folders.chain(self.holders.iter().cloned()).collect(), ..*self }
    }
}

impl Files {
    /// Reads a folder with all below it, or a file with its sidecar files.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let (mut files, name, top) = (Self::default(), path.to_string_lossy(), Place::default());
        let fault = |error| Error::new(&name, error);
        let size = path.metadata().map_err(fault)?.len();
        let folder = path.parent().unwrap_or(path);
        let is_sibling = |other: &str| stem(other).eq_ignore_ascii_case(stem(&name));
        if path.is_dir() {
            let resolved = || Some(path.canonicalize().ok()?.file_stem()?.to_owned());
            let own = path.file_stem().map(Into::into).or_else(resolved);
            let place = top.within(own.iter().filter_map(|own| own.to_str()));
            files.add_folder(path, limits::NESTING, &place, |_| true)?;
        } else if is_of_shapefile(&name) {
            files.add_folder(folder, 1, &top, |it| is_of_shapefile(it) && is_sibling(it))?;
        } else {
            files = Self::of_one(&name, size, File::open(path).map_err(fault)?)?;
            let format = files.given().filter(|_| path.is_file()).and_then(|it| it.format);
            let sidecar = path.with_extension(match format {
                Some(Format::IsoXml) => {
                    let is_part = |it: &str| extension(it) == "xml" && !is_sibling(it);
                    return files.add_folder(folder, 1, &top, is_part).map(|()| files);
                }
                Some(Format::Table) => "prj",
                Some(Format::GeoPackage) => "gpkg-wal",
                _ => return Ok(files),
            });
            if let Ok(file) = File::open(&sidecar) {
                files.add(&sidecar.to_string_lossy(), 0, file, &top)?;
            }
        }
        Ok(files)
    }

    /// Reads one file, or what it holds if it is a zip, whatever its name.
    pub fn of_one(name: &str, stated_bytes: u64, source: impl Read) -> Result<Self, Error> {
        let mut files = Self::default();
        let bytes = files.load(name, stated_bytes, source)?;
        if bytes.starts_with(b"PK") && !matches!(extension(name).as_str(), "xlsx" | "ods") {
            files.bytes = 0;
            files.add_zip(name, Cursor::new(bytes), &Place::default())?;
        } else {
            files.insert(name, bytes, &Place::default());
            files.given = (Kind::of(name) != Kind::Sidecar).then(|| name.to_lowercase());
        }
        Ok(files)
    }

    /// Reads one file, unless the size that it states or turns out to have is past the limit.
    fn load(&mut self, name: &str, stated_bytes: u64, source: impl Read) -> Result<Vec<u8>, Error> {
        let (left, mut bytes) = (limits::BYTES - self.bytes, Vec::new());
        if stated_bytes <= left {
            source.take(left + 1).read_to_end(&mut bytes).map_err(|it| Error::new(name, it))?;
        }
        if stated_bytes.max(bytes.len() as u64) > left {
            return Err(Error::new(name, limits::too_large()));
        }
        self.bytes += bytes.len() as u64;
        Ok(bytes)
    }

    fn insert(&mut self, name: &str, bytes: Vec<u8>, place: &Place) {
        let format = Format::of(name, &bytes);
        let member = Member { name: name.to_owned(), bytes, format, place: place.clone() };
        self.members.insert(name.to_lowercase(), member);
    }

    fn add(&mut self, name: &str, size: u64, file: impl Read, place: &Place) -> Result<(), Error> {
        self.load(name, size, file).map(|bytes| self.insert(name, bytes, place))
    }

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
            (Kind::Archive, source) if !place.is_in_inner_zip => {
                let bytes = self.load(name, stated_bytes, source.map_err(fault)?)?;
                let place = Place { is_in_inner_zip: true, ..place.clone() };
                return self.add_zip(name, Cursor::new(bytes), &place);
            }
            (Kind::MaybeMap, source) if source.is_ok() || !extension(name).is_empty() => {
                let mut source = source.map_err(fault)?;
                source.by_ref().take(HEAD_BYTES as u64).read_to_end(&mut head).map_err(fault)?;
                if is_map(name, &head) {
                    return self.add(name, stated_bytes, head.chain(source), place);
                }
            }
            _ => {}
        }
        self.unread.extend(Unread::of(name, &head).map(|file| (file.name.clone(), file)));
        Ok(())
    }

    fn add_folder(
        &mut self,
        folder: &Path,
        depth: usize,
        place: &Place,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Result<(), Error> {
        let root = if folder == Path::new("") { Path::new(".") } else { folder };
        let fault = |cause: String| Error::new(&root.to_string_lossy(), cause);
        let walk = WalkDir::new(root).min_depth(1).max_depth(depth).into_iter();
        for entry in walk.filter_entry(|entry| !is_junk(&entry.file_name().to_string_lossy())) {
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
            let size = path.metadata().map_or(0, |it| it.len());
            match File::open(&path) {
                // Only its maps count against the limit, so that a zip of photos does no harm.
                Ok(zip) if Kind::of(&name) == Kind::Archive => {
                    self.add_zip(&name, zip, &Place { is_in_inner_zip: true, ..place })?
                }
                file => self.consider(&name, size, file, &place)?,
            }
        }
        Ok(())
    }

    fn add_zip(&mut self, name: &str, zip: impl Read + Seek, place: &Place) -> Result<(), Error> {
        let fault = |error| Error::new(name, format!("the zip cannot be read: {error}"));
        let mut archive = zip::ZipArchive::new(zip).map_err(fault)?;
        self.count_entries(archive.len()).map_err(|cause| Error::new(name, cause))?;
        for index in 0..archive.len() {
            let raw = archive.by_index_raw(index).map_err(fault)?;
            let (inner, size) = (raw.name().map_err(fault)?.replace('\\', "/"), raw.size());
            drop(raw);
            if !inner.ends_with('/') && !inner.split('/').any(is_junk) {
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
