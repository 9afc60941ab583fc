//! `fieldproof audit`

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use fieldproof::audit::{self, Changes, DOMAINS, PAGE};
use fieldproof::words::printable;
use fieldproof::{gate, project, store};

use crate::options::{Common, read_report};
use crate::output::{self, Outcome, count};
use crate::verify;

#[derive(Args)]
pub struct Audit {
    /// Write the whole report as one page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Say what was added, removed or restated since this report of `audit --json`
    #[arg(long, value_name = "OLD.json")]
    since: Option<PathBuf>,
    /// Show this report of `hunt --json` or `merge --json` as evidence; may be repeated
    #[arg(long, value_name = "FILE")]
    campaign: Vec<PathBuf>,
    /// Run the gate as `verify --deep` does
    #[arg(long)]
    deep: bool,
}

impl Audit {
    pub fn run(self, common: &Common) -> Result<Outcome> {
        let reports: Vec<_> = self.since.iter().chain(&self.campaign).cloned().map(Some).collect();
        store::check_outputs(&Vec::from_iter(&reports), PAGE.at(&self.html), common.force)?;
        let earlier = self.since.map(|path| read_report(&path, "audit")).transpose()?;
        let campaigns = self.campaign.iter().map(|path| read_report(path, "hunt"));
        let campaigns = campaigns.collect::<Result<Vec<_>>>()?;
        let project = project::here()?;
        let gate = gate::verify(&project, &common.settings()?, self.deep, |_| {});
        let mut audit = audit::Audit::new(&project, gate);
        earlier.into_iter().for_each(|earlier| audit.compare_with(earlier));
        campaigns.into_iter().for_each(|report| audit.add_campaign(report));
        output::write_files(self.html.clone().map(|path| (path, audit.html())))?;
        output::report(common.json, &audit, || {
            let mut lines = summary(&audit);
            lines.push(match &self.html {
                Some(path) => format!("\nThe whole report is in {}.", path.display()),
                None => "\n--html FILE and --json give the whole report.".into(),
            });
            // The campaigns and the earlier report are someone else's files.
            lines.iter().map(|line| printable(line)).collect()
        })?;
        Ok(Outcome::success_if(audit.ok))
    }
}

fn summary(audit: &audit::Audit) -> Vec<String> {
    let mut lines = vec![audit.gate.verdict()];
    lines.extend(audit.gate.steps.iter().filter(|step| !step.ok).map(verify::describe));
    let tree = if audit.dirty == Some(true) { ", with uncommitted changes" } else { "" };
    let commit = audit.commit.as_deref().unwrap_or("unknown");
    lines.push(format!("Commit {commit}{tree}; {}\n", audit.toolchain));
    lines.extend(counts(audit));
    let counterexamples = audit.theorems.iter().filter(|theorem| theorem.counterexample).count();
    lines.push(format!(
        "\n{} proved, {} among them; {} open.",
        count(audit.theorems.len(), "theorem"),
        count(counterexamples, "counterexample"),
        count(audit.open.len(), "claim"),
    ));
    // Without an inventory each pinned theorem is open, for the one reason given above.
    let open = audit.open.iter().filter(|_| audit.gate.inventory.is_some());
    lines.extend(open.map(|open| format!("Open: {}. {}", open.name, open.reason)));
    let [not_proved, trusted] = [audit.not_proved, audit.trusted]
        .map(|statements| Vec::from_iter(statements.iter().map(|it| it.subject)).join("; "));
    lines.push(format!("Not proved: {not_proved}.\nTrusted: {trusted}."));
    lines.extend(audit.campaigns.iter().map(|it| format!("Campaign: {}", it.summary())));
    lines.extend(audit.since.iter().flat_map(since));
    lines
}

/// The theorems of each model in each domain.
fn counts(audit: &audit::Audit) -> Vec<String> {
    let row = |label: &str, cells: [String; 3]| {
        format!("{label:<12}{}", cells.map(|cell| format!("{cell:>10}")).concat())
    };
    let rows = audit.models().into_iter().map(Some).chain([None]).map(|model| {
        row(model.unwrap_or("All"), DOMAINS.map(|domain| audit.count(model, domain).to_string()))
    });
    [row("", DOMAINS.map(String::from))].into_iter().chain(rows).collect()
}

fn since(changes: &Changes) -> [String; 5] {
    let restated: Vec<_> = changes.restated.iter().map(|theorem| theorem.name.clone()).collect();
    let rules = changes.changed_rules.iter();
    let rules = Vec::from_iter(rules.map(|it| format!("{} ({} -> {})", it.name, it.was, it.now)));
    let list = |names: &[String]| if names.is_empty() { "none".into() } else { names.join(", ") };
    [
        "\nSince the earlier report".into(),
        format!("  changed in the models: {}", list(&rules)),
        format!("  added: {}", list(&changes.added)),
        format!("  removed: {}", list(&changes.removed)),
        format!("  restated: {}", list(&restated)),
    ]
}
