//! How an audit differs from an earlier one.

use serde::{Deserialize, Serialize};

use super::entries::{Rule, Theorem};

/// What is read of an earlier report.
#[derive(Deserialize)]
pub struct Earlier {
    commit: Option<String>,
    theorems: Vec<EarlierTheorem>,
    rules: Vec<EarlierRule>,
}

#[derive(Deserialize)]
struct EarlierRule {
    name: String,
    text: String,
}

#[derive(Deserialize)]
struct EarlierTheorem {
    name: String,
    module: String,
    claim: String,
    statement: String,
    fingerprint: String,
}

/// How the models and the theorems differ from those of an earlier report.
#[derive(Default, Serialize)]
pub struct Changes {
    /// The commit of the earlier report.
    pub commit: Option<String>,
    /// The theorems that are proved now, and were not in the earlier report.
    pub added: Vec<String>,
    /// The theorems that were proved in the earlier report, and are not now.
    pub removed: Vec<String>,
    /// The theorems with another statement now, or another definition under it.
    pub restated: Vec<Restated>,
    /// The definitions of the models that read otherwise now, their defaults among them.
    pub changed_rules: Vec<ChangedRule>,
}

/// A definition of a model with another text.
#[derive(Serialize)]
pub struct ChangedRule {
    /// The Lean name, without the namespace of the library.
    pub name: String,
    /// The lines that were removed.
    pub was: String,
    /// The lines that are new.
    pub now: String,
}

impl ChangedRule {
    fn between(was: &EarlierRule, now: &Rule) -> Option<Self> {
        let only_in = |one: &str, other: &str| {
            let lines = one.lines().filter(|line| other.lines().all(|kept| kept != *line));
            lines.map(str::trim).collect::<Vec<_>>().join("; ")
        };
        (was.name == now.name && !was.text.lines().eq(now.text.lines())).then(|| Self {
            name: now.name.clone(),
            was: only_in(&was.text, &now.text),
            now: only_in(&now.text, &was.text),
        })
    }
}

/// A theorem that says something else than it did.
#[derive(Serialize)]
pub struct Restated {
    /// The name, without any namespace.
    pub name: String,
    /// The earlier statement.
    pub was: String,
    /// The statement now. If it reads the same, a definition under it changed.
    pub now: String,
    /// The earlier and the present claim, in plain words.
    pub claims: [String; 2],
}

impl Changes {
    /// What was added, removed or restated since `earlier`.
    pub(super) fn since(earlier: Earlier, theorems: &[Theorem], rules: &[Rule]) -> Self {
        let changed = |now| earlier.rules.iter().find_map(|was| ChangedRule::between(was, now));
        let changed_rules = rules.iter().filter_map(changed).collect();
        let mut changes = Self { commit: earlier.commit, changed_rules, ..Self::default() };
        let mut then = earlier.theorems;
        for now in theorems {
            let is_same = |was: &EarlierTheorem| was.name == now.name && was.module == now.module;
            let Some(index) = then.iter().position(is_same) else {
                changes.added.push(now.name.clone());
                continue;
            };
            let was = then.remove(index);
            if was.statement != now.statement || was.fingerprint != now.fingerprint {
                changes.restated.push(Restated {
                    name: was.name,
                    was: was.statement,
                    now: now.statement.clone(),
                    claims: [was.claim, now.claim.clone()],
                });
            }
        }
        changes.removed = then.into_iter().map(|was| was.name).collect();
        changes
    }
}
