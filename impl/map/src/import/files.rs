//! The bytes of a file, of the files in a folder, or of the members of a zip.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Cursor, Read};
use std::path::Path;

use shapefile::dbase::encoding_rs::{Encoding, UTF_8};
use walkdir::WalkDir;

use super::{Error, limits};

/// The extensions of the files that hold features.
const MAPS: [&str; 4] = ["shp", "kml", "geojson", "json"];
/// Those of the files that go with a `.shp`.
const SIDECARS: [&str; 4] = ["shx", "dbf", "prj", "cpg"];

/// A file, read whole.
pub struct Member {
    /// What messages call it.
    pub name: String,
    pub bytes: Vec<u8>,
}

impl Member {
    pub fn extension(&self) -> String {
        extension(&self.name)
    }

    /// The text in the encoding of its byte order mark, else in the one given, else in UTF-8.
    pub fn text(&self, encoding: Option<&'static Encoding>) -> Cow<'_, str> {
        encoding.unwrap_or(UTF_8).decode(&self.bytes).0
    }
}

/// Files by their names in lower case, so that `A.SHP` finds `a.dbf`.
#[derive(Default)]
pub struct Files {
    members: BTreeMap<String, Member>,
    bytes: u64,
}

impl Files {
    /// A folder with all below it, any file of a Shapefile with the others, or a file alone.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let (mut files, name) = (Self::default(), path.to_string_lossy());
        let size = path.metadata().map_err(|error| Error::new(&name, error))?.len();
        if path.is_dir() {
            files.add_folder(path, limits::NESTING, is_wanted)?;
        } else if is_of_shapefile(&name) {
            let stem = |path: &Path| path.file_stem().map(|stem| stem.to_ascii_lowercase());
            let folder = path.parent().filter(|folder| *folder != Path::new(""));
            let is_sibling =
                |other: &str| is_of_shapefile(other) && stem(other.as_ref()) == stem(path);
            files.add_folder(folder.unwrap_or(".".as_ref()), 1, is_sibling)?;
        } else {
            files.add(&name, size, File::open(path).map_err(|error| Error::new(&name, error))?)?;
        }
        Ok(files)
    }

    /// Reads one file, unless the size that it states or turns out to have is past the limit.
    pub fn add(&mut self, name: &str, stated_bytes: u64, source: impl Read) -> Result<(), Error> {
        let (left, mut bytes) = (limits::BYTES - self.bytes, Vec::new());
        if stated_bytes <= left {
            source
                .take(left + 1)
                .read_to_end(&mut bytes)
                .map_err(|error| Error::new(name, error))?;
        }
        if stated_bytes.max(bytes.len() as u64) > left {
            let cause = format!("the map takes more than {} MiB, the limit", limits::BYTES >> 20);
            return Err(Error::new(name, cause));
        }
        self.bytes += bytes.len() as u64;
        self.members.insert(name.to_lowercase(), Member { name: name.to_owned(), bytes });
        Ok(())
    }

    fn add_folder(
        &mut self,
        folder: &Path,
        depth: usize,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Result<(), Error> {
        let walk = WalkDir::new(folder).min_depth(1).max_depth(depth).into_iter();
        let entries = walk.filter_entry(|entry| !is_litter(&entry.file_name().to_string_lossy()));
        for (count, entry) in entries.enumerate() {
            let fault = |cause: String| Error::new(&folder.to_string_lossy(), cause);
            let entry = entry.map_err(|error| fault(error.to_string()))?;
            check_entries(count + 1).map_err(fault)?;
            let name = entry.path().to_string_lossy();
            if is_wanted(&name) && entry.path().is_file() {
                let file = File::open(entry.path()).map_err(|error| Error::new(&name, error))?;
                self.add(&name, file.metadata().map_or(0, |data| data.len()), file)?;
            }
        }
        Ok(())
    }

    /// What a lone zip holds, whatever its name, or else these files as they are.
    pub fn unpacked(self) -> Result<Self, Error> {
        let Some(zip) = self.alone().filter(|file| file.bytes.starts_with(b"PK")) else {
            return Ok(self);
        };
        let fault = |error| Error::new(&zip.name, format!("the zip cannot be read: {error}"));
        let mut archive = zip::ZipArchive::new(Cursor::new(&zip.bytes)).map_err(fault)?;
        check_entries(archive.len()).map_err(|cause| Error::new(&zip.name, cause))?;
        let mut files = Self::default();
        for index in 0..archive.len() {
            let name = archive
                .by_index_raw(index)
                .map_err(fault)?
                .name()
                .map_err(fault)?
                .replace('\\', "/");
            if is_wanted(&name) && !name.split('/').any(is_litter) {
                let member = archive.by_index(index).map_err(fault)?;
                files.add(&format!("{}/{name}", zip.name), member.size(), member)?;
            }
        }
        Ok(files)
    }

    fn alone(&self) -> Option<&Member> {
        self.members.values().next().filter(|_| self.members.len() == 1)
    }

    /// The files of the first format that is there, and the other maps, which tend to be copies.
    pub fn maps(&self) -> (Vec<&Member>, Vec<&Member>) {
        if let Some(file) = self.alone().filter(|file| !is_among(&file.name, &SIDECARS)) {
            return (vec![file], Vec::new());
        }
        let maps = self.members.values().filter(|file| is_among(&file.name, &MAPS));
        let format =
            MAPS.iter().find(|format| maps.clone().any(|file| file.extension() == **format));
        maps.partition(|file| format.is_some_and(|format| file.extension() == *format))
    }

    /// The file of the same name with another extension.
    pub fn beside(&self, file: &Member, extension: &str) -> Option<&Member> {
        let (stem, _) = file.name.rsplit_once('.')?;
        self.members.get(&format!("{stem}.{extension}").to_lowercase())
    }
}

fn check_entries(count: usize) -> Result<(), String> {
    limits::check_count("files", count, limits::ENTRIES)
}

fn extension(name: &str) -> String {
    name.rsplit_once('.').map_or("", |(_, extension)| extension).to_lowercase()
}

fn is_among(name: &str, extensions: &[&str]) -> bool {
    extensions.contains(&extension(name).as_str())
}

/// Whether a name is that of a `.shp`, or of a file that goes with one.
pub fn is_of_shapefile(name: &str) -> bool {
    is_among(name, &SIDECARS) || extension(name) == "shp"
}

/// Whether a name is that of a map, a part of one or a zip.
pub fn has_map_extension(name: &str) -> bool {
    is_wanted(name) || is_among(name, &["zip", "kmz"])
}

fn is_wanted(name: &str) -> bool {
    is_among(name, &MAPS) || is_among(name, &SIDECARS)
}

/// Hidden files, and what macOS adds to a zip.
fn is_litter(name: &str) -> bool {
    name == "__MACOSX" || name.starts_with('.') && name != "." && name != ".."
}
