//! Reports, notes and the exit status. A closed pipe ends the output, and keeps the status.

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use fieldproof::Project;
use fieldproof::cases::divergence::Divergence;
use fieldproof::gate::Finding;
pub use fieldproof::words::count;
use indicatif::{ProgressBar, ProgressFinish};
use serde::Serialize;

/// The exit status of a command that ran.
#[derive(Clone, Copy)]
pub enum Outcome {
    Success = 0,
    Finding = 1,
    BadInput = 2,
    Interrupted = 130,
}

impl Outcome {
    pub fn success_if(ok: bool) -> Self {
        if ok { Self::Success } else { Self::Finding }
    }

    /// A drive that was cut short has not shown that all is well.
    pub fn of_drive(ok: bool, is_cut_short: bool) -> Self {
        if ok && is_cut_short { Self::Interrupted } else { Self::success_if(ok) }
    }
}

pub fn unless_closed(written: io::Result<()>) -> Result<()> {
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write the output"),
    }
}

/// Escapes control characters as JSON does, so that no name from a file can steer the terminal.
fn escaped(text: &str) -> Cow<'_, str> {
    let steers = |sign: char| sign.is_control() && !matches!(sign, '\n' | '\t');
    if !text.contains(steers) {
        return text.into();
    }
    let spelt = |sign: char| match steers(sign) {
        true => format!("\\u{:04x}", u32::from(sign)),
        false => sign.into(),
    };
    text.chars().map(spelt).collect()
}

pub fn print(text: &str) -> Result<()> {
    unless_closed(writeln!(io::stdout().lock(), "{}", escaped(text)))
}

/// Prints a report as JSON, or as lines of text.
pub fn report(
    json: bool,
    report: &impl Serialize,
    lines: impl FnOnce() -> Vec<String>,
) -> Result<()> {
    print(&if json { serde_json::to_string_pretty(report)? } else { lines().join("\n") })
}

/// Prints a line to standard error, outside the report.
pub fn note(text: &str) {
    let _ = writeln!(io::stderr().lock(), "{}", escaped(text));
}

/// Shows a finding on the changed lines of a pull request, when GitHub runs the command.
pub fn annotate(title: &str, finding: &Finding) {
    if std::env::var_os("GITHUB_ACTIONS").is_none() {
        return;
    }
    let text = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    let property = |value: &str| text(value).replace(':', "%3A").replace(',', "%2C");
    let file = finding.file.as_ref().map_or(String::new(), |it| format!("file={},", property(it)));
    let line = finding.line.map(|line| format!("line={line},")).unwrap_or_default();
    note(&format!("::error {file}{line}title={}::{}", property(title), text(&finding.message)));
}

/// Saves a divergence as a case for the gate. A failure to save is a note, and loses no finding.
pub fn save_divergence(project: Option<&Project>, divergence: &mut Divergence, finder: &str) {
    let saved = project.map(|project| project.save_divergence(divergence, finder));
    divergence.file =
        saved.and_then(|it| it.inspect_err(|error| note(&format!("error: {error:#}"))).ok());
}

/// Rows in columns, the first to the left and the others to the right.
pub fn table(rows: &[impl AsRef<[String]>]) -> Vec<String> {
    let rows: Vec<&[String]> = rows.iter().map(AsRef::as_ref).collect();
    let width =
        |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows.first().map_or(0, |row| row.len())).map(width).collect();
    let cell = |(column, (text, width)): (usize, (&String, &usize))| match column {
        0 => format!("{text:<width$}"),
        _ => format!("  {text:>width$}"),
    };
    rows.iter().map(|row| row.iter().zip(&widths).enumerate().map(cell).collect()).collect()
}

/// The message of a [`spinner`] while a farm is opened.
pub const MAPPING: &str = "Mapping the farm and finding its edge costs";

/// Shows on a terminal that work goes on, until it is dropped.
pub fn spinner(work: &'static str) -> ProgressBar {
    ticking(ProgressBar::new_spinner().with_message(work))
}

/// Lets a progress bar turn by itself, and clears it when it is dropped.
pub fn ticking(bar: ProgressBar) -> ProgressBar {
    bar.enable_steady_tick(std::time::Duration::from_millis(120));
    bar.with_finish(ProgressFinish::AndClear)
}

/// Writes some files, all or none.
pub fn write_files(files: impl IntoIterator<Item = (PathBuf, String)>) -> Result<()> {
    let files: Vec<_> = files.into_iter().collect();
    fieldproof::store::replace(files.iter().map(|(path, text)| (path.clone(), text.as_bytes())))
}
