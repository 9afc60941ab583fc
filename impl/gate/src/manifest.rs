//! All that the gate and the audit know of a project, as a value.

use fieldproof_cases::Registry;
use lean_export::{Files, Package};
use serde::Serialize;

/// The description of a project. In a checkout, its Lean is in `spec/` and its goldens in `golden/`.
pub struct Manifest<'r> {
    /// The checked functions.
    pub registry: &'r Registry<'r>,
    /// The Lean package. In a checkout, the files on disk replace those given here.
    pub spec: Package,
    /// The paths and contents of the goldens that serve outside a checkout.
    pub golden: &'r [(&'r str, &'r [u8])],
    /// Folders that mark the root of a checkout. Any one will do, so that a checkout which has lost
    /// another cannot pass on the built-in copies.
    pub marks: &'r [&'r str],
    /// The crate that mirrors the models.
    pub mirrors: Mirrors<'r>,
    /// The project's own text in the audit.
    pub wording: Wording<'r>,
}

/// A crate with a module for each model, and a function or a constant for each definition.
pub struct Mirrors<'r> {
    /// The crate's folder in a checkout.
    pub folder: &'r str,
    /// The sources that the running program was compiled from.
    pub compiled: Files,
    /// The source files that need no model, besides `src/lib.rs`.
    pub without_model: &'r [&'r str],
}

/// What an audit says beyond that which it reads from Lean.
#[derive(Default)]
pub struct Wording<'r> {
    /// A noun for the thing that runs the mirrors.
    pub product: &'r str,
    /// What the proofs rest on.
    pub trusted: Vec<Statement<'r>>,
    /// What the proofs do not cover.
    pub not_proved: Vec<Statement<'r>>,
    /// The words that the theorems use without explaining them.
    pub glossary: Vec<Statement<'r>>,
    /// A definition whose text is shown at the top, with a heading and a note.
    pub featured_rule: Option<[&'r str; 3]>,
    /// The models of helpers that nearly all functions run. A theorem does not list their goldens.
    pub helper_models: &'r [&'r str],
}

/// An item of an audit's lists: a subject, and a few sentences on it.
#[derive(Clone, Copy, Serialize)]
pub struct Statement<'r> {
    /// The subject, in a few words.
    pub subject: &'r str,
    /// A few sentences on the subject.
    pub detail: &'r str,
}
