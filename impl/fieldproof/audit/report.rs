//! The parts of an audit, as its JSON form has them.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Changes, Evidence, Statement};
use crate::gate::Gate;

/// The whole report.
#[derive(Serialize)]
pub struct Audit {
    /// The version of the JSON form.
    pub format: u32,
    /// Whether the gate is green. If it is not, nothing below vouches for the Rust.
    pub ok: bool,
    /// The result of the gate.
    pub gate: Gate,
    /// The version of this program.
    pub version: &'static str,
    /// The commit of the checkout, if there is one.
    pub commit: Option<String>,
    /// Whether its tree differs from that commit.
    pub dirty: Option<bool>,
    /// The pinned Lean.
    pub toolchain: String,
    /// BLAKE3 hashes of the models, the proofs, the mirrors and the goldens.
    pub hashes: BTreeMap<String, String>,
    /// The proved theorems.
    pub theorems: Vec<Theorem>,
    /// The claims without a proof.
    pub open: Vec<Open>,
    /// Each definition of the models, with its theorems.
    pub rules: Vec<Rule>,
    /// What the statements use, beyond the models.
    pub definitions: Vec<Definition>,
    /// What the proofs rest on.
    pub trusted: &'static [Statement],
    /// What they do not cover.
    pub not_proved: &'static [Statement],
    /// Campaigns that the caller gave as evidence.
    pub campaigns: Vec<Evidence>,
    /// What changed since an earlier report that the caller gave.
    pub since: Option<Changes>,
}

/// A proved headline theorem.
#[derive(Clone, Serialize)]
pub struct Theorem {
    /// Its bare name.
    pub name: String,
    /// Its model.
    pub module: String,
    /// `binary64`, `exact` or `discrete`.
    pub domain: String,
    /// Whether it shows that something does not hold.
    pub counterexample: bool,
    /// The claim in plain words.
    pub claim: String,
    /// The formal statement.
    pub statement: String,
    /// Each assumption of the statement.
    pub hypotheses: Vec<String>,
    /// Whether a checked example meets them all.
    pub witnessed: bool,
    /// The axioms under the proof.
    pub axioms: Vec<String>,
    /// Its file and line.
    pub source: String,
    /// The definitions of the models that it is about.
    pub rules: Vec<String>,
    /// Their mirrors.
    pub rust: Vec<String>,
    /// The golden files that run them.
    pub goldens: Vec<String>,
    /// The other definitions that it uses.
    pub definitions: Vec<String>,
    /// A hash of the statement and those definitions.
    pub fingerprint: String,
}

/// A claim without a proof.
#[derive(Clone, Serialize)]
pub struct Open {
    /// Its bare name.
    pub name: String,
    /// Its model.
    pub module: String,
    /// Its domain, if Lean could list it.
    pub domain: Option<String>,
    /// The formal statement.
    pub statement: String,
    /// Why it does not count as proved.
    pub reason: String,
}

/// A definition of a model.
#[derive(Clone, Serialize)]
pub struct Rule {
    /// Such as `Shield.stopCap`.
    pub name: String,
    /// Its model.
    pub module: String,
    /// What it computes.
    pub doc: String,
    /// Its Lean text.
    pub text: String,
    /// Its file and line.
    pub source: String,
    /// Its mirror, such as `shield::stop_cap`.
    pub rust: Option<String>,
    /// The mirror's file and line.
    pub rust_source: Option<String>,
    /// The golden files that run it.
    pub goldens: Vec<String>,
    /// The theorems about it.
    pub theorems: Vec<String>,
    /// The definitions that use it and have theorems of their own.
    pub covered_through: Vec<String>,
}

/// A predicate, or another notion that a statement uses.
#[derive(Clone, Serialize)]
pub struct Definition {
    /// Such as `Shield.WellFormed`.
    pub name: String,
    /// What it means.
    pub doc: String,
    /// Its Lean text.
    pub text: String,
    /// Its file and line.
    pub source: String,
}
