//! Printing. A closed pipe ends the output, and leaves the exit status as it is.

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use fieldproof::gate::Finding;
pub use fieldproof::words::count;
use serde::Serialize;

pub fn unless_closed(written: io::Result<()>) -> Result<()> {
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write the output"),
    }
}

/// Names from users' files must not steer the terminal. The spelling is JSON's, so that stays valid.
fn inert(text: &str) -> Cow<'_, str> {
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
    unless_closed(writeln!(io::stdout().lock(), "{}", inert(text)))
}

/// Prints a report as JSON, or as lines of text.
pub fn report(
    json: bool,
    report: &impl Serialize,
    lines: impl FnOnce() -> Vec<String>,
) -> Result<()> {
    print(&if json { serde_json::to_string_pretty(report)? } else { lines().join("\n") })
}

/// Tells the person at the terminal, outside the report.
pub fn note(text: &str) {
    let _ = writeln!(io::stderr().lock(), "{}", inert(text));
}

/// Shows a finding on the changed lines of a pull request, when GitHub runs the command.
pub fn annotate(title: &str, finding: &Finding) {
    if std::env::var_os("GITHUB_ACTIONS").is_none() {
        return;
    }
    let text = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    let property = |value: &str| text(value).replace(':', "%3A").replace(',', "%2C");
    let file =
        finding.file.as_deref().map(|file| format!("file={},", property(file))).unwrap_or_default();
    let line = finding.line.map(|line| format!("line={line},")).unwrap_or_default();
    note(&format!("::error {file}{line}title={}::{}", property(title), text(&finding.message)));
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

/// Shows on a terminal that work goes on, until it is dropped.
pub fn spinner(work: &'static str) -> indicatif::ProgressBar {
    let spinner = indicatif::ProgressBar::new_spinner()
        .with_message(work)
        .with_finish(indicatif::ProgressFinish::AndClear);
    spinner.enable_steady_tick(std::time::Duration::from_millis(120));
    spinner
}

/// Writes some files, all or none.
pub fn write_files(files: impl IntoIterator<Item = (PathBuf, String)>) -> Result<()> {
    let files: Vec<_> = files.into_iter().collect();
    fieldproof::store::replace(files.iter().map(|(path, text)| (path.clone(), text.as_bytes())))
}
