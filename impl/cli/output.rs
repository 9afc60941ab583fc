//! Printing. A closed pipe ends the output, and leaves the exit status as it is.

use std::io::{self, Write};

use anyhow::{Context, Result};
use fieldproof::gate::Finding;
use serde::Serialize;

pub fn unless_closed(written: io::Result<()>) -> Result<()> {
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write the output"),
    }
}

pub fn print(text: &str) -> Result<()> {
    unless_closed(writeln!(io::stdout().lock(), "{text}"))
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
    let _ = writeln!(io::stderr().lock(), "{text}");
}

/// A count with its thousands set apart, and its noun.
pub fn count(count: impl TryInto<u64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    format!("{} {noun}{}", indicatif::HumanCount(count), if count == 1 { "" } else { "s" })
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
