//! What a caller may add to an audit: campaigns, and an earlier report to compare with.

use fieldproof_harness::Subject;
use fieldproof_harness::campaign::Report;
use serde::{Deserialize, Serialize};

use super::{Audit, Rule};
use crate::gate::{Finding, Step};

/// A campaign, and whether it was about the audited code.
#[derive(Serialize)]
pub struct Evidence {
    /// Whether it compared these very models and mirrors.
    pub current: bool,
    /// The shards that its report lacks.
    pub missing_shards: usize,
    /// Its report.
    pub report: Report,
}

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
#[derive(Serialize)]
pub struct Changes {
    /// The commit of that report.
    pub commit: Option<String>,
    /// Proved now, and not then.
    pub added: Vec<String>,
    /// Proved then, and not now.
    pub removed: Vec<String>,
    /// With another statement now, or another definition under it.
    pub restated: Vec<Restated>,
    /// The definitions of the models that read otherwise now, their defaults among them.
    pub changed_rules: Vec<ChangedRule>,
}

/// A definition of a model with another text.
#[derive(Serialize)]
pub struct ChangedRule {
    /// Such as `Shield.defaults`.
    pub name: String,
    /// The lines that it no longer has.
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
    /// Its bare name.
    pub name: String,
    /// The statement then.
    pub was: String,
    /// The statement now. If it reads the same, a definition under it changed.
    pub now: String,
    /// The claim in plain words, then and now.
    pub claims: [String; 2],
}

impl Evidence {
    /// One sentence on what the campaign shows.
    pub fn summary(&self) -> String {
        let Report { cases, subject, seed, divergences, functions, .. } = &self.report;
        let caveats = [
            (!self.current, "It ran on other models or mirrors than these.".to_owned()),
            (self.report.interrupted, "It was interrupted.".to_owned()),
            (
                self.missing_shards > 0,
                format!("{} of its shards are missing.", self.missing_shards),
            ),
            (self.report.skipped > 0, format!("{} more cases were skipped.", self.report.skipped)),
            (
                !self.report.never_hit.is_empty(),
                format!("It never reached {} branches.", self.report.never_hit.len()),
            ),
        ];
        let caveats: String = caveats
            .iter()
            .filter(|caveat| caveat.0)
            .map(|caveat| format!(" {}", caveat.1))
            .collect();
        let (functions, found) =
            (functions.iter().filter(|function| function.cases > 0).count(), divergences.len());
        format!(
            "Lean against {subject}, seed {seed}: cases {cases}, functions {functions}, divergences {found}.{caveats}"
        )
    }
}

impl Audit {
    /// Shows a campaign as evidence. A divergence of these very mirrors turns the gate red.
    pub fn add_campaign(&mut self, mut report: Report) {
        report.sum_up();
        let current = !report.hashes.is_empty()
            && report.hashes.iter().all(|(name, hash)| self.hashes.get(name) == Some(hash));
        if current && report.subject == Subject::Rust.name() && !report.divergences.is_empty() {
            let findings = report.divergences.iter().map(Finding::of_campaign).collect();
            self.gate.push(Step::new("evidence", String::new(), findings));
            self.ok = false;
        }
        self.campaigns.push(Evidence {
            current,
            missing_shards: report.missing_shards().len(),
            report,
        });
    }

    /// Says what was added, removed or restated since `earlier`.
    pub fn compare_with(&mut self, earlier: Earlier) {
        let changed = |now| earlier.rules.iter().find_map(|was| ChangedRule::between(was, now));
        let mut changes = Changes {
            changed_rules: self.rules.iter().filter_map(changed).collect(),
            commit: earlier.commit,
            added: Vec::new(),
            removed: Vec::new(),
            restated: Vec::new(),
        };
        let mut then = earlier.theorems;
        for now in &self.theorems {
            let Some(index) =
                then.iter().position(|was| was.name == now.name && was.module == now.module)
            else {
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
        self.since = Some(changes);
    }
}
