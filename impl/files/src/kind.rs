//! Kinds of output, and the rule that an output replaces only an earlier one of its kind.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use crate::checksum::{self, Placement};
use crate::draft::refuse_special;
use crate::input::read_bytes;

/// Enough for the start of each layout.
const HEAD_BYTES: u64 = 1 << 16;
/// No output that is judged whole is larger.
const MAX_BYTES: u64 = 512 << 20;

/// A kind of output file, which knows the earlier files of its kind.
#[derive(Clone, Copy, Debug)]
pub struct Kind {
    /// What messages call it. It is part of a checksum, and so never changes.
    name: &'static str,
    signature: Signature,
}

#[derive(Clone, Copy, Debug)]
enum Signature {
    Start(fn(&str) -> bool),
    Content(fn(&Path, &[u8]) -> bool),
    Checksum(Placement, fn(&str) -> bool),
}

/// A file that a command will write.
pub type Output<'a> = (Kind, &'a PathBuf);

impl Kind {
    /// A kind that is known by its first 64 KiB, in which U+FFFD replaces what is not UTF-8.
    pub const fn by_start(name: &'static str, is_earlier: fn(&str) -> bool) -> Self {
        Self { name, signature: Signature::Start(is_earlier) }
    }

    /// A kind that is known by its path and all its bytes.
    pub const fn by_content(name: &'static str, is_earlier: fn(&Path, &[u8]) -> bool) -> Self {
        Self { name, signature: Signature::Content(is_earlier) }
    }

    /// A kind that is known by a checksum, so that an edited file is kept. `is_unsealed` knows the
    /// files that earlier versions wrote without one.
    pub const fn sealed(name: &'static str, at: Placement, is_unsealed: fn(&str) -> bool) -> Self {
        Self { name, signature: Signature::Checksum(at, is_unsealed) }
    }

    /// The output of this kind, if a file is named.
    pub fn at(self, path: &Option<PathBuf>) -> impl Iterator<Item = Output<'_>> {
        path.iter().map(move |path| (self, path))
    }

    /// The text of an output with its checksum, if this kind has one.
    pub fn seal(self, text: String) -> String {
        let Signature::Checksum(placement, _) = self.signature else { return text };
        placement.insert(self.name, &text)
    }

    /// The checksum of an output that has no room for it, to be kept in another file.
    pub fn checksum(self, bytes: &[u8]) -> String {
        checksum::of(self.name, &[bytes])
    }

    /// Why a file must be kept, unless it is an earlier output of this kind.
    fn objection(self, path: &Path) -> io::Result<Option<String>> {
        let is_head = matches!(self.signature, Signature::Start(_));
        let bytes = read_bytes(path, if is_head { HEAD_BYTES } else { MAX_BYTES })?;
        let (name, text) = (self.name, || String::from_utf8_lossy(&bytes));
        let is_earlier = match self.signature {
            Signature::Start(is_earlier) => is_earlier(&text()),
            Signature::Content(is_earlier) => is_earlier(path, &bytes),
            Signature::Checksum(_, is_unsealed) => match checksum::holds(name, &text()) {
                Some(false) => return Ok(Some(format!("is a {name} that has been edited"))),
                holds => holds.is_some() || is_unsealed(&text()),
            },
        };
        Ok((!is_earlier).then(|| format!("is not an earlier {name} of fieldproof")))
    }
}

/// The rule for each file that a user names, to be asked before the work. An output replaces only an
/// empty file or an earlier output of its kind. With `force` it replaces any file but an input.
pub fn check_outputs<'a>(
    inputs: &[&Option<PathBuf>],
    outputs: impl IntoIterator<Item = Output<'a>>,
    force: bool,
) -> Result<()> {
    let outputs: Vec<Output> = outputs.into_iter().collect();
    let identity = |path: &PathBuf| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
    let mut taken: Vec<_> = inputs.iter().copied().flatten().map(identity).collect();
    for &(_, path) in &outputs {
        let (name, is_free) = (path.display(), !taken.contains(&identity(path)));
        ensure!(is_free, "{name} is named twice, and writing it would lose what it holds");
        taken.push(identity(path));
    }
    for (kind, path) in outputs {
        refuse_special(path)?;
        if force || !path.metadata().is_ok_and(|file| file.len() > 0) {
            continue;
        }
        let unreadable = |cause| Some(format!("cannot be read ({cause})"));
        if let Some(objection) = kind.objection(path).unwrap_or_else(unreadable) {
            bail!("{} {objection}; choose another name, or force it (--force)", path.display());
        }
    }
    Ok(())
}
