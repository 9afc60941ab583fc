//! One thing that the gate found, and its place.

use std::fmt;

use fieldproof_cases::divergence::Divergence;
use lean_export::Files;
use serde::Serialize;

/// A cause of a red gate.
#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    /// The file, from the root of the checkout.
    pub file: Option<String>,
    /// The line, from 1.
    pub line: Option<usize>,
    /// What is wrong.
    pub message: String,
}

impl Finding {
    /// A finding that has no place.
    pub fn general(message: impl Into<String>) -> Self {
        Self { file: None, line: None, message: message.into() }
    }

    pub(super) fn in_file(file: &str, line: Option<usize>, message: impl Into<String>) -> Self {
        Self { file: Some(file.into()), line, message: message.into() }
    }

    /// A finding in a file below `spec/`.
    pub(super) fn in_spec(path: &str, line: Option<usize>, message: String) -> Self {
        Self::in_file(&format!("spec/{path}"), line, message)
    }

    /// A divergence on a stored case.
    pub fn of_golden(divergence: &Divergence) -> Self {
        let line = Some(divergence.first_case as usize);
        Self { file: divergence.file.clone(), line, message: divergence.to_string() }
    }

    /// A divergence on a generated case.
    pub fn of_campaign(divergence: &Divergence) -> Self {
        Self::general(divergence.to_string())
    }

    /// A finding for each of Lean's errors in `spec/`, or else one for the whole error.
    pub fn of_error(error: &anyhow::Error, spec: &Files) -> Vec<Self> {
        let output = match error.downcast_ref() {
            Some(lean_export::Error::Failed { output, .. }) => format!("\n{output}"),
            _ => String::new(),
        };
        let errors = output.split("\nerror: ");
        let located: Vec<Self> = errors.filter_map(|error| Self::of_lean(error, spec)).collect();
        if located.is_empty() { vec![Self::general(format!("{error:#}"))] } else { located }
    }

    /// Reads `path:line:column: message`, and names the declaration at that line.
    #[doc(hidden)]
    pub fn of_lean(error: &str, spec: &Files) -> Option<Self> {
        let [path, line, _column, message] = error.splitn(4, ':').collect::<Vec<_>>()[..] else {
            return None;
        };
        let (source, line) = (spec.text(path)?, line.parse().ok()?);
        let before: Vec<&str> = source.lines().take(line).collect();
        let name = before.iter().rev().find_map(|text| {
            let words = text.split_whitespace().take(4);
            words.skip_while(|word| !["theorem", "def"].contains(word)).nth(1)
        });
        let place = name.map(|name| format!("in `{name}`: ")).unwrap_or_default();
        let is_next = |text: &str| text.starts_with("warning: ") || text.starts_with(['✖', '⚠']);
        let lines = message.trim().lines().take_while(|text| !is_next(text));
        let message = lines.take(12).collect::<Vec<_>>().join("\n");
        Some(Self::in_spec(path, Some(line), format!("{place}{message}")))
    }
}

/// The message of a step that lacks the result of an earlier one.
pub(super) fn unchecked(without: &str) -> String {
    format!("not checked: it needs {without}")
}

impl fmt::Display for Finding {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(formatter, "{file}:{line}: ")?,
            (Some(file), None) if !self.message.starts_with(file) => write!(formatter, "{file}: ")?,
            _ => {}
        }
        formatter.write_str(&self.message)
    }
}
