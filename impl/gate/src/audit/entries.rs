//! The entries of an audit, as its JSON form has them.

use serde::Serialize;

/// The domains of theorems, from the strongest to the one without arithmetic.
pub const DOMAINS: [&str; 3] = ["binary64", "exact", "discrete"];

/// The last part of a Lean name.
pub(super) fn bare(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}

/// A proved headline theorem.
#[derive(Clone, Serialize)]
pub struct Theorem {
    /// The name, without any namespace.
    pub name: String,
    /// The name of the model.
    pub module: String,
    /// `binary64`, `exact` or `discrete`.
    pub domain: String,
    /// Whether the theorem shows that something does not hold.
    pub counterexample: bool,
    /// The claim in plain words.
    pub claim: String,
    /// The formal statement.
    pub statement: String,
    /// Each assumption of the statement.
    pub hypotheses: Vec<String>,
    /// Whether a checked example meets all hypotheses.
    pub witnessed: bool,
    /// The axioms under the proof.
    pub axioms: Vec<String>,
    /// The file and the line of the Lean source.
    pub source: String,
    /// The definitions of the models that the theorem is about.
    pub rules: Vec<String>,
    /// The Rust mirrors of the theorem's rules.
    pub rust: Vec<String>,
    /// The golden files that run the theorem's rules.
    pub goldens: Vec<String>,
    /// The definitions outside the models that the statement uses.
    pub definitions: Vec<String>,
    /// A hash of the statement and the definitions that it uses.
    pub fingerprint: String,
}

/// A claim without a proof.
#[derive(Clone, Serialize)]
pub struct Open {
    /// The name, without any namespace.
    pub name: String,
    /// The name of the model.
    pub module: String,
    /// One of [`DOMAINS`], if Lean could list the claim.
    pub domain: Option<String>,
    /// The formal statement.
    pub statement: String,
    /// Why the claim does not count as proved.
    pub reason: String,
}

/// A definition of a model.
#[derive(Clone, Serialize)]
pub struct Rule {
    /// The Lean name, without the namespace of the library.
    pub name: String,
    /// The name of the model.
    pub module: String,
    /// The docstring, which says what the rule computes.
    pub doc: String,
    /// The Lean source, without the docstring.
    pub text: String,
    /// The file and the line of the Lean source.
    pub source: String,
    /// The Rust path of the mirror.
    pub rust: Option<String>,
    /// The mirror's file and line.
    pub rust_source: Option<String>,
    /// The golden files that run the rule.
    pub goldens: Vec<String>,
    /// The theorems about the rule.
    pub theorems: Vec<String>,
    /// The definitions that use the rule and have theorems of their own.
    pub covered_through: Vec<String>,
}

/// A predicate, or another notion that a statement uses.
#[derive(Clone, Serialize)]
pub struct Definition {
    /// The Lean name, without the namespace of the library.
    pub name: String,
    /// The docstring, which says what the definition means.
    pub doc: String,
    /// The Lean source, without the docstring.
    pub text: String,
    /// The file and the line of the Lean source.
    pub source: String,
}
