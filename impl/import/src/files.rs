//! The bytes of a file, of the files in a folder, or of the members of a zip.

mod choice;
mod kinds;
mod walk;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Cursor, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};

use self::kinds::{Kind, file_name, stem};
pub use self::kinds::{extension, has_map_extension, is_of_shapefile};
use super::feature::excerpt;
use super::formats::Format;
use super::formats::foreign::Unread;
use super::{Error, limits};

/// A file, read whole.
pub struct Member {
    /// What messages call it.
    pub name: String,
    pub bytes: Vec<u8>,
    pub format: Option<Format>,
    /// The folders and zips that hold it, from the innermost to the one that was given.
    pub holders: Vec<String>,
    /// How many of the zips among them lie within what was given.
    inner_archives: usize,
}

impl Member {
    pub fn stem(&self) -> String {
        excerpt(stem(&self.name))
    }

    /// The text in the encoding of its byte order mark, else in the one given, else in UTF-8.
    pub fn text(&self, encoding: Option<&'static Encoding>) -> Cow<'_, str> {
        encoding.unwrap_or(UTF_8).decode(&self.bytes).0
    }
}

/// Where a file lies within what was given.
#[derive(Clone, Default)]
struct Place {
    holders: Vec<String>,
    inner_archives: usize,
}

impl Place {
    /// Further in by some folders, the outermost first.
    fn within<'a>(&self, folders: impl DoubleEndedIterator<Item = &'a str>) -> Self {
        let folders = folders.rev().filter(|folder| !matches!(*folder, "" | "." | ".."));
        let folders = folders.take(limits::NESTING).map(excerpt);
        Self { holders: folders.chain(self.holders.iter().cloned()).collect(), ..*self }
    }
}

/// Files by their names in lower case, so that `A.SHP` finds `a.dbf`.
#[derive(Default)]
pub struct Files {
    members: BTreeMap<String, Member>,
    unread: BTreeMap<String, Unread>,
    /// The key of the one file that was given, unless that is a zip or a Shapefile.
    given: Option<String>,
    bytes: u64,
    entries: usize,
}

impl Files {
    /// A folder with all below it, or a file with those that go with it.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let (mut files, name) = (Self::default(), path.to_string_lossy());
        let fault = |error| Error::new(&name, error);
        let size = path.metadata().map_err(fault)?.len();
        let folder = path.parent().unwrap_or(path);
        let is_sibling = |other: &str| stem(other).eq_ignore_ascii_case(stem(&name));
        if path.is_dir() {
            let own = path
                .file_stem()
                .map(Into::into)
                .or_else(|| Some(path.canonicalize().ok()?.file_stem()?.to_owned()));
            let place = Place::default().within(own.iter().filter_map(|own| own.to_str()));
            files.add_folder(path, limits::NESTING, &place, |_| true)?;
        } else if is_of_shapefile(&name) {
            files.add_folder(folder, 1, &Place::default(), |it| {
                is_of_shapefile(it) && is_sibling(it)
            })?;
        } else {
            files = Self::of_one(&name, size, File::open(path).map_err(fault)?)?;
            let wanted = match files.given().filter(|_| path.is_file()).and_then(|it| it.format) {
                Some(Format::IsoXml) => {
                    files.add_folder(folder, 1, &Place::default(), |it| {
                        extension(it) == "xml" && !is_sibling(it)
                    })?;
                    return Ok(files);
                }
                Some(Format::Table) => "prj",
                Some(Format::GeoPackage) => "gpkg-wal",
                _ => return Ok(files),
            };
            let sidecar = path.with_extension(wanted);
            if let Ok(file) = File::open(&sidecar) {
                files.add(&sidecar.to_string_lossy(), 0, file, &Place::default())?;
            }
        }
        Ok(files)
    }

    /// One file, or what it holds if it is a zip, whatever its name.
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

    fn given(&self) -> Option<&Member> {
        self.members.get(self.given.as_ref()?)
    }

    /// Reads one file, unless the size that it states or turns out to have is past the limit.
    fn load(&mut self, name: &str, stated_bytes: u64, source: impl Read) -> Result<Vec<u8>, Error> {
        let (left, mut bytes) = (limits::BYTES - self.bytes, Vec::new());
        if stated_bytes <= left {
            source
                .take(left + 1)
                .read_to_end(&mut bytes)
                .map_err(|error| Error::new(name, error))?;
        }
        if stated_bytes.max(bytes.len() as u64) > left {
            return Err(Error::new(name, limits::too_large()));
        }
        self.bytes += bytes.len() as u64;
        Ok(bytes)
    }

    fn insert(&mut self, name: &str, bytes: Vec<u8>, place: &Place) {
        let (Place { holders, inner_archives }, format) = (place.clone(), Format::of(name, &bytes));
        let member = Member { name: name.to_owned(), bytes, format, holders, inner_archives };
        self.members.insert(name.to_lowercase(), member);
    }

    fn add(
        &mut self,
        name: &str,
        stated_bytes: u64,
        source: impl Read,
        place: &Place,
    ) -> Result<(), Error> {
        self.load(name, stated_bytes, source).map(|bytes| self.insert(name, bytes, place))
    }

    /// The file of the same name with another extension.
    pub fn beside(&self, file: &Member, extension: &str) -> Option<&Member> {
        self.in_folder_of(file, &format!("{}.{extension}", stem(&file.name)))
    }

    pub fn in_folder_of(&self, file: &Member, name: &str) -> Option<&Member> {
        let folder = file.name.strip_suffix(file_name(&file.name))?;
        self.members.get(&format!("{folder}{name}").to_lowercase())
    }
}
