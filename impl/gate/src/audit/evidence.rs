//! A campaign that a caller adds to an audit.

use fieldproof_harness::campaign::Report;
use serde::Serialize;

/// A campaign, and whether it was about the audited code.
#[derive(Serialize)]
pub struct Evidence {
    /// Whether the campaign compared the audited models and mirrors.
    pub current: bool,
    /// How many shards the campaign's report lacks.
    pub missing_shards: usize,
    /// The report of the campaign.
    pub report: Report,
}

impl Evidence {
    /// A few sentences on what the campaign shows.
    pub fn summary(&self) -> String {
        let Self { current, missing_shards, report } = self;
        let Report { cases, subject, seed, skipped, .. } = report;
        let unreached = report.never_hit.len();
        let caveats = [
            (!current).then(|| " It ran on other models or mirrors than these.".into()),
            report.interrupted.then(|| " It was interrupted.".into()),
            (*missing_shards > 0).then(|| format!(" {missing_shards} of its shards are missing.")),
            (*skipped > 0).then(|| format!(" {skipped} more cases were skipped.")),
            (unreached > 0).then(|| format!(" It never reached {unreached} branches.")),
        ];
        let caveats: String = caveats.into_iter().flatten().collect();
        let functions = report.functions.iter().filter(|function| function.cases > 0).count();
        let found = report.divergences.len();
        format!(
            "Lean against {subject}, seed {seed}: cases {cases}, functions {functions}, divergences {found}.{caveats}"
        )
    }
}
