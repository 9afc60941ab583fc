//! What Lean's environment holds, as `Inventory.lean` lists it. Names are full Lean names.

use std::collections::BTreeMap;

use serde::Deserialize;

/// The rules, the theorems and the offences of a specification.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Inventory {
    /// Each module that the root imports, directly or not, with its own imports.
    pub imports: BTreeMap<String, Vec<String>>,
    /// The comment that opens each module that has one.
    pub docs: BTreeMap<String, String>,
    /// The functions and constants of the models.
    pub rules: Vec<Rule>,
    /// The headline theorems, and the claims that are stated but open.
    pub claims: Vec<Claim>,
    /// What the statements use, beyond the models.
    pub definitions: Vec<Definition>,
    /// Declarations that would make a proof worthless.
    pub offences: Vec<Offence>,
}

/// Where a declaration stands.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Place {
    /// The full name of the module.
    pub module: String,
    /// The line of the declaration's name, from 1.
    pub line: usize,
    /// The last line of the declaration.
    pub last_line: usize,
}

/// The path of a module within its package.
pub fn module_path(module: &str) -> String {
    format!("{}.lean", module.replace('.', "/"))
}

/// A function or a constant of a model.
#[derive(Clone, Debug, Deserialize)]
pub struct Rule {
    /// The full Lean name.
    pub name: String,
    /// The place of the declaration.
    pub place: Place,
    /// The docstring.
    pub doc: String,
    /// The rule itself, and each rule that it uses, directly or not.
    pub reaches: Vec<String>,
}

/// A predicate or another notion that a statement uses.
#[derive(Clone, Debug, Deserialize)]
pub struct Definition {
    /// The full Lean name.
    pub name: String,
    /// The place of the declaration.
    pub place: Place,
    /// The docstring.
    pub doc: String,
}

/// A headline theorem, or an open claim.
#[derive(Clone, Debug, Deserialize)]
pub struct Claim {
    /// The full Lean name.
    pub name: String,
    /// The place of the declaration.
    pub place: Place,
    /// The claim in plain words.
    pub doc: String,
    /// False for an open claim.
    pub proved: bool,
    /// The formal statement.
    pub statement: String,
    /// Each assumption of the statement.
    pub hypotheses: Vec<String>,
    /// `binary64`, `exact` or `discrete`, by the types in the statement.
    pub domain: String,
    /// The axioms under the proof.
    pub axioms: Vec<String>,
    /// The rules that the statement names, and those that the docstring cites.
    pub rules: Vec<String>,
    /// The definitions that the statement uses, directly or not.
    pub definitions: Vec<String>,
    /// Whether a checked example meets all hypotheses.
    pub witnessed: bool,
    /// A hash of the statement and its definitions as the kernel reads them.
    pub fingerprint: String,
}

/// A declaration that the gate refuses.
#[derive(Clone, Debug, Deserialize)]
pub struct Offence {
    /// The full Lean name.
    pub name: String,
    /// The module of the declaration.
    pub module: String,
    /// What the declaration does, as the rest of a sentence that starts with its name.
    pub cause: String,
}
