//! `fieldproof evaluate`

use std::num::NonZero;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use fieldproof::description::{Baseline, SiteOptions};
use fieldproof::evaluation::tables::{self, Table};
use fieldproof::evaluation::{PAGE, Report};
use fieldproof::fleet::evaluation::{Condition, ENTRANTS, Part, Settings};
use fieldproof::names;
use fieldproof::policy::PolicySource;
use fieldproof::world::Site;
use indicatif::ProgressStyle;

use crate::options::Common;
use crate::output::{self, Outcome};

#[derive(Args)]
pub struct Evaluate {
    #[command(flatten)]
    site: SiteOptions,
    /// What corrects the reference driver: zero, random, hostile, adversary, chunks, weave, or an ONNX file
    #[arg(long, value_name = "NAME|FILE", default_value = "random")]
    policy: PolicySource,
    /// The policy's gain in the suite and among objects, from 0 to 1. The protocol always takes 0, 0.25, 0.5 and 1
    #[arg(long, value_name = "G", default_value_t = Settings::default().gain, allow_negative_numbers = true)]
    gain: f64,
    #[command(flatten)]
    baseline: Baseline,
    /// Run one part alone
    #[arg(long, value_name = "PART", ignore_case = true, value_parser = part_parser())]
    only: Option<Part>,
    /// Take only the first so many missions of each part
    #[arg(long, value_name = "N")]
    missions: Option<NonZero<usize>>,
    /// The seed of the suite's missions, the objects, the noise and the shifted vehicle
    #[arg(long, value_name = "S", default_value_t = Settings::default().seed)]
    seed: u64,
    /// Write the report as one page, with plots and driven tracks
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

fn part_parser() -> impl TypedValueParser<Value = Part> {
    let parts = [
        ("protocol", "Each field alone at each gain, and the four acceptance rules"),
        ("suite", "200 missions of 1 to 8 fields, on each track"),
        ("safety", "Each field alone among generated people and machines"),
    ];
    let parts = parts.map(|(name, help)| PossibleValue::new(name).help(help));
    PossibleValuesParser::new(parts).try_map(|name| names::parse(&name))
}

impl Evaluate {
    pub fn run(self, common: &Common) -> Result<Outcome> {
        let inputs = [&self.site.params.path, &self.policy.file()];
        self.site.farm.check_outputs(&inputs, PAGE.at(&self.html), common.force)?;
        let params = self.site.read_params()?;
        let policy = self.policy.load(&params)?;
        let progress = output::spinner(output::MAPPING);
        let site = Site::open(self.site.farm.clone(), params)?;
        let Self { seed, gain, only, missions, .. } = self;
        let stages = self.baseline.stages();
        let evaluator = site.evaluator(Settings { seed, gain, stages, only, missions })?;
        let style = ProgressStyle::with_template("Driving {wide_bar} {percent} %, {elapsed}")?;
        progress.set_style(style);
        progress.set_length(1);
        let evaluation = evaluator.evaluate(policy.policy(), |done, all| {
            progress.set_length(all as u64);
            progress.set_position(done as u64);
        })?;
        drop(progress);
        policy.check()?;

        let policy = self.policy.to_string();
        let report = Report::new(&site.map, site.farm.file.is_none(), &policy, &evaluation);
        // First, so that a page that cannot be written does not lose the run.
        output::report(common.json, &report, || describe(&report))?;
        output::write_files(self.html.map(|path| (path, report.html())))?;
        Ok(Outcome::success_if(evaluation.ok()))
    }
}

/// The text of a report. The verdicts come last, where a terminal leaves them in view.
fn describe(report: &Report) -> Vec<String> {
    let titled = |table: &Table| [vec![table.title.clone()], output::table(&table.rows)].concat();
    let mut paragraphs = vec![report.preface()];
    let protocol = report.evaluation.protocol.iter().flat_map(tables::protocol);
    paragraphs.extend(protocol.map(|table| titled(&table)));
    let mut notes = report.notes();
    if let Some(suite) = &report.evaluation.suite {
        paragraphs.push(titled(&tables::by_condition(suite, ENTRANTS[0])));
        paragraphs.extend(Condition::ALL.map(|set| titled(&tables::headlines(suite, set))));
        notes.push("--json and --html give each score of each track by size and split.".into());
    }
    paragraphs.extend(report.evaluation.safety.iter().map(|it| titled(&tables::safety(it))));
    paragraphs.push(notes);
    let rules = (1..).zip(&report.verdicts).map(|(number, it)| (format!("{number}."), it));
    let verdicts = [("Safety:".into(), &report.safety_verdict)].into_iter().chain(rules);
    paragraphs.extend(verdicts.map(|(label, verdict)| {
        let mut lines = vec![format!("{} {}", verdict.word(), verdict.conclusion)];
        if !verdict.evidence.rows.is_empty() {
            lines.extend(titled(&verdict.evidence));
        }
        let indented = lines.iter().map(|line| format!("   {line}"));
        [format!("{label} {}", verdict.question)].into_iter().chain(indented).collect()
    }));
    paragraphs.join(&String::new())
}
