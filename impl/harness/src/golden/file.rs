//! Reads and writes files of cases.

use std::io::Read;
use std::sync::Arc;

use fieldproof_cases::{Line, Lines, Registry};

use crate::error::Error;

/// A line of a file of cases, with its file name and line number.
#[derive(Clone)]
pub struct Located<'r> {
    /// The file, as messages name it.
    pub file: Arc<str>,
    /// The number of the line, from 1.
    pub number: usize,
    /// The case, its answer and its notes.
    pub line: Line<'r>,
}

/// The cases of a file, read as they are asked for.
pub fn stream<'r, R: Read>(
    registry: &'r Registry<'r>,
    file: &str,
    source: R,
) -> impl Iterator<Item = Result<Located<'r>, Error>> + use<'r, R> {
    let file: Arc<str> = file.into();
    Lines::new(source).map(move |(number, text)| {
        match text.and_then(|text| Line::parse(registry, &text)) {
            Ok(line) => Ok(Located { file: file.clone(), number, line }),
            Err(cause) => Err(Error::Input(format!("{file}:{number}: {cause}"))),
        }
    })
}

/// Reads each case of a file. The first bad line is an error.
pub fn read<'r>(
    registry: &'r Registry,
    file: &str,
    source: impl Read,
) -> Result<Vec<Located<'r>>, Error> {
    stream(registry, file, source).collect()
}

/// The text of a file of cases with these lines.
pub fn render(lines: &[Line]) -> String {
    lines.iter().map(|line| line.text() + "\n").collect()
}
