//! `fieldproof hunt` and `fieldproof merge`

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use fieldproof::gate::Finding;
use fieldproof::harness::Subject;
use fieldproof::harness::campaign::{Campaign, Inputs, Report, Shard};
use fieldproof::project::{self, Project};
use fieldproof::words::printable;
use indicatif::{HumanCount, ProgressBar, ProgressStyle};

use crate::options::{Common, Compared, duration, read_report, stop_flag};
use crate::output::{self, Outcome, count};

/// The cases for each function when neither a count nor a time is given.
const DEFAULT_CASES: u64 = 1_000_000;

/// The default cases for each function of a port, which is some hundred times slower.
const DEFAULT_PORT_CASES: u64 = 20_000;

/// The most missing shards that a message lists.
const NAMED_SHARDS: usize = 20;

/// A count that no run reaches, and that a double still holds.
const ENDLESS: u64 = 1 << 53;

#[derive(Args)]
pub struct Hunt {
    #[command(flatten)]
    compared: Compared,
    /// The cases for each function, over all shards [default: 1e6, or 20000 with --against]
    #[arg(long, value_name = "N", value_parser = case_count)]
    cases: Option<u64>,
    /// Stop after this long: seconds, or a time such as 10m
    #[arg(long, value_name = "T", value_parser = duration)]
    time: Option<Duration>,
    /// Decides the cases, whatever the threads and the shards
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// Run one of N parts of the campaign
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
    /// How inputs are made. The last two are baselines
    #[arg(long, default_value = "aimed", value_parser = PossibleValuesParser::new(["aimed", "uniform", "bits"])
        .try_map(|word| serde_json::from_value::<Inputs>(word.into())))]
    inputs: Inputs,
    /// Do not save divergences for the gate
    #[arg(long)]
    no_save: bool,
}

#[derive(Args)]
pub struct Merge {
    /// Reports that `hunt --json` wrote
    #[arg(required = true, value_name = "REPORT")]
    reports: Vec<PathBuf>,
    /// Do not save divergences for the gate
    #[arg(long)]
    no_save: bool,
}

/// Takes `1000000`, `1_000_000` and `1e6`.
fn case_count(text: &str) -> Result<u64> {
    let count = text.replace('_', "").parse::<f64>().ok().filter(|count| count.fract() == 0.0);
    let count = count.filter(|count| (1.0..=ENDLESS as f64).contains(count));
    count.map(|count| count as u64).context("the count must be a whole number from 1 to 2^53")
}

impl Hunt {
    pub fn run(self, common: &Common) -> Result<Outcome> {
        let (project, functions) = (project::here()?, self.compared.functions()?);
        let oracle = common.oracle(&project)?;
        let stop = stop_flag()?;
        let subject = self.compared.subject(&project, &stop)?;
        let cases = self.cases.unwrap_or(match (self.time, &subject) {
            (Some(_), _) => ENDLESS,
            (None, Subject::Rust) => DEFAULT_CASES,
            (None, Subject::Port(_)) => DEFAULT_PORT_CASES,
        });
        let Self { time, seed, inputs, shard, .. } = self;
        let campaign = Campaign { functions, subject, cases, time, seed, inputs, shard };
        let bar = ProgressBar::no_length()
            .with_style(ProgressStyle::with_template("{spinner} {human_pos} cases in {elapsed}")?);
        let report = campaign.run(oracle, &stop, |cases| bar.set_position(cases));
        bar.finish_and_clear();
        let report = Report { hashes: project.hashes(), ..report? };
        finish(report, (!self.no_save).then_some(&project), common)
    }
}

impl Merge {
    pub fn run(self, common: &Common) -> Result<Outcome> {
        let mut merged: Report = read_report(&self.reports[0], "hunt")?;
        for path in &self.reports[1..] {
            let shard = read_report(path, "hunt")?;
            merged.merge(shard).map_err(|cause| anyhow!("{}: {cause}", path.display()))?;
        }
        merged.sum_up();
        let missing = merged.missing_shards();
        if !missing.is_empty() {
            let named: Vec<_> = missing.iter().take(NAMED_SHARDS).map(Shard::to_string).collect();
            let more = missing.len() - named.len();
            let more = if more > 0 { format!(" and {more} more") } else { String::new() };
            let named = named.join(", ");
            output::note(&format!("The campaign is not whole. Missing shards: {named}{more}"));
            merged.ok = false;
        }
        finish(merged, (!self.no_save).then(project::here).transpose()?.as_ref(), common)
    }
}

/// Saves the divergences into a project and prints the report.
fn finish(mut report: Report, save_in: Option<&Project>, common: &Common) -> Result<Outcome> {
    let save_in = save_in.filter(|_| !report.port_never_answered());
    for divergence in &mut report.divergences {
        output::save_divergence(save_in, divergence, "a campaign");
        output::annotate("fieldproof hunt", &Finding::of_campaign(divergence));
    }
    output::report(common.json, &report, || describe(&report))?;
    let interrupted = report.interrupted && report.divergences.is_empty();
    Ok(if interrupted { Outcome::Interrupted } else { Outcome::success_if(report.ok) })
}

fn describe(report: &Report) -> Vec<String> {
    let mut lines = Vec::new();
    for function in &report.functions {
        let skipped = match function.skipped {
            0 => String::new(),
            cases => format!(", {} skipped", HumanCount(cases)),
        };
        let rate = rate(function.cases, function.seconds);
        lines.push(format!("{}: {}{skipped}{rate}", function.name, count(function.cases, "case")));
        let hits = function.hits.iter().filter(|_| function.cases > 0);
        lines.extend(hits.map(|hit| match hit.count {
            0 => format!("{:>15}  {}", "NEVER HIT", hit.name),
            count => format!("{:>15}  {}", HumanCount(count).to_string(), hit.name),
        }));
    }
    for divergence in &report.divergences {
        lines.push(format!("\n{divergence}"));
        lines.extend(divergence.file.iter().map(|file| format!("  saved     {file}")));
    }
    lines.push(String::new());
    if !report.never_hit.is_empty() {
        lines.push(format!("Never hit: {}", report.never_hit.join("; ")));
    }
    lines.extend(report.interrupted.then(|| "Interrupted: this is what was found so far.".into()));
    lines.extend((report.cases == 0).then(|| "Nothing was compared, so nothing passed.".into()));
    lines.push(format!(
        "{} compared in {:.2} s{}, {} skipped, seed {}: {}",
        count(report.cases, "case"),
        report.seconds,
        rate(report.cases, report.seconds),
        HumanCount(report.skipped),
        report.seed,
        count(report.divergences.len(), "divergence"),
    ));
    // A merged report is someone else's file.
    lines.iter().map(|line| printable(line)).collect()
}

fn rate(cases: u64, seconds: f64) -> String {
    match cases as f64 / seconds {
        rate if !rate.is_normal() => String::new(),
        rate @ ..1e6 => format!(" ({} a second)", HumanCount(rate as u64)),
        rate => format!(" ({:.2} M/s)", rate / 1e6),
    }
}
