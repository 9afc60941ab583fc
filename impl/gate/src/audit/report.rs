//! The whole report of an audit.

use std::collections::BTreeMap;

use fieldproof_harness::Subject;
use fieldproof_harness::campaign::Report;
use serde::Serialize;

use super::changes::{Changes, Earlier};
use super::entries::{Definition, Open, Rule, Theorem};
use super::evidence::Evidence;
use crate::gate::finding::Finding;
use crate::gate::step::{Gate, Step};
use crate::manifest::{Statement, Wording};

/// The whole report.
#[derive(Serialize)]
pub struct Audit<'p> {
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
    /// Whether the checkout has uncommitted changes.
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
    pub trusted: &'p [Statement<'p>],
    /// What the proofs do not cover.
    pub not_proved: &'p [Statement<'p>],
    /// Campaigns that the caller gave as evidence.
    pub campaigns: Vec<Evidence>,
    /// What changed since an earlier report that the caller gave.
    pub since: Option<Changes>,
    /// The comment that opens each model, without its heading.
    #[serde(skip)]
    pub(super) purposes: BTreeMap<String, String>,
    #[serde(skip)]
    pub(super) wording: &'p Wording<'p>,
}

impl Audit<'_> {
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
        let missing_shards = report.missing_shards().len();
        self.campaigns.push(Evidence { current, missing_shards, report });
    }

    /// Says what was added, removed or restated since `earlier`.
    pub fn compare_with(&mut self, earlier: Earlier) {
        self.since = Some(Changes::since(earlier, &self.theorems, &self.rules));
    }

    /// The models that have theorems, in order.
    pub fn models(&self) -> Vec<&str> {
        let mut models: Vec<&str> =
            self.theorems.iter().map(|theorem| theorem.module.as_str()).collect();
        models.dedup();
        models
    }

    /// How many theorems have a domain, in one model or in all.
    pub fn count(&self, model: Option<&str>, domain: &str) -> usize {
        let counted = |theorem: &&Theorem| {
            theorem.domain == domain && model.is_none_or(|model| model == theorem.module)
        };
        self.theorems.iter().filter(counted).count()
    }
}
