//! Writes files so that no slip, full disk or kill loses what was there, and reads reports back.

pub(crate) mod checksum;
mod draft;
mod kind;
mod layout;
mod released;
mod spool;

use std::io::Read;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use encoding_rs_io::DecodeReaderBytes;
use fieldproof_harness::REPORT_FORMAT;
use serde::Deserialize;
use serde::de::DeserializeOwned;

pub(crate) use draft::Draft;
pub use kind::{Kind, Output};
pub(crate) use spool::{Block, Spool};

/// The largest report that is read. An audit takes less than 1 MiB.
const MAX_REPORT_BYTES: u64 = 64 << 20;

/// Replaces some files. All are on disk as drafts before the first one moves into place.
pub fn replace<'a>(files: impl IntoIterator<Item = (PathBuf, &'a [u8])>) -> Result<()> {
    let drafts = files.into_iter().map(|(path, bytes)| Draft::new(&path, bytes));
    drafts.collect::<Result<Vec<_>>>()?.into_iter().try_for_each(Draft::place)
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

/// The rule for each file that a user names, to be asked before the work. An output replaces only an
/// empty file or an earlier output of its kind. With `force` it replaces any file but an input.
pub fn check_outputs<'a>(
    inputs: &[&Option<PathBuf>],
    outputs: impl IntoIterator<Item = Output<'a>>,
    force: bool,
) -> Result<()> {
    let outputs: Vec<Output> = outputs.into_iter().collect();
    refuse_overwrites(inputs, outputs.iter().map(|&(_, path)| path))?;
    for (kind, path) in outputs {
        draft::refuse_special(path)?;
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
