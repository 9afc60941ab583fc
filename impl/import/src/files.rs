//! The bytes of a file, of the files in a folder, or of the members of a zip.

mod choice;
pub mod foreign;
pub mod format;
mod kinds;
mod walk;

use std::borrow::Cow;
use std::collections::BTreeMap;

use encoding_rs::{Encoding, UTF_8};

use self::foreign::Unread;
use self::format::Format;
use self::kinds::{file_name, stem};
pub use self::kinds::{has_map_extension, is_of_shapefile};
use crate::Error;
use crate::feature::excerpt;
use crate::limits::Budget;
use crate::notes::Notes;

/// What the reader of a format is given.
pub struct Input<'a> {
    pub file: &'a Member,
    /// All files, among which it finds those that go with its own.
    pub files: &'a Files,
    pub budget: &'a mut Budget,
    pub notes: &'a mut Notes,
}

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

    /// Names this file as the one that has a fault.
    pub fn blame<T>(&self, result: Result<T, String>) -> Result<T, Error> {
        result.map_err(|cause| Error::new(&self.name, cause))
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
    unread: BTreeMap<String, Unread>,
    /// The key of the one file that was given, unless that is a zip or a Shapefile.
    given: Option<String>,
    bytes: u64,
    entries: usize,
}

impl Files {
    fn given(&self) -> Option<&Member> {
        self.members.get(self.given.as_ref()?)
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
