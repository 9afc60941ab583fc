//! Golden files: cases with the answers that Lean gave.

mod refresh;
mod replay;

use std::io::Read;
use std::sync::Arc;

pub use refresh::{Changed, Refreshed, draw, is_drawn, recompute, render};
pub use replay::{Replay, replay};

use crate::Error;
use crate::cases::{Line, Lines};

/// A line of a file, and where it stands.
#[derive(Clone)]
pub struct Located {
    /// The file, as messages name it.
    pub file: Arc<str>,
    /// The number of the line, from 1.
    pub number: usize,
    /// What it holds.
    pub line: Line,
}

/// The cases of a file, read as they are asked for.
pub fn stream<R: Read>(
    file: &str,
    source: R,
) -> impl Iterator<Item = Result<Located, Error>> + use<R> {
    let file: Arc<str> = file.into();
    Lines::new(source).map(move |(number, text)| match text.and_then(|text| Line::parse(&text)) {
        Ok(line) => Ok(Located { file: file.clone(), number, line }),
        Err(cause) => Err(Error::Input(format!("{file}:{number}: {cause}"))),
    })
}

/// Reads each case of a file. The first bad line is an error.
pub fn read(file: &str, source: impl Read) -> Result<Vec<Located>, Error> {
    stream(file, source).collect()
}
