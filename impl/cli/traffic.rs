//! `fieldproof traffic`

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use fieldproof::drive::{self, Run};
use fieldproof::evaluation::name;
use fieldproof::farm::{self, FORMAT};
use fieldproof::fleet::traffic::{Class, Contact, Findings, Scenario, Script, ScriptFindings};
use fieldproof::fleet::{BuiltIn, Ending};
use fieldproof::store;
use serde::Serialize;

use crate::conditions::GivenConditions;
use crate::driving::{Shielding, Site};
use crate::options::Common;
use crate::output::{self, count};
use crate::{Outcome, run};

#[derive(Args)]
pub struct Traffic {
    /// The fields whose missions take turns [default: all]
    #[arg(value_name = "FIELD")]
    fields: Vec<String>,
    #[command(flatten)]
    site: Site,
    /// How many scenarios to drive
    #[arg(long, value_name = "N", default_value_t = 1100, value_parser = clap::value_parser!(u32).range(1..))]
    scenarios: u32,
    /// The scripts that take turns, with commas between [default: all]
    #[arg(long, value_name = "SCRIPTS", value_delimiter = ',')]
    scripts: Vec<Script>,
    #[command(flatten)]
    conditions: GivenConditions,
    /// What corrects the reference driver, at gain 1: zero, random or hostile
    #[arg(long, default_value = "zero", value_parser = run::word::<BuiltIn>)]
    policy: BuiltIn,
    #[command(flatten)]
    shielding: Shielding,
    /// Decides the scenarios, the noise and the build of the vehicle
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Write the scenario of the first avoidable contact, if there is one
    #[arg(long, value_name = "FILE")]
    save_scenario: Option<PathBuf>,
}

/// What `--json` prints.
#[derive(Serialize)]
struct Report<'a> {
    format: u32,
    ok: bool,
    fields: &'a [&'a str],
    #[serde(flatten)]
    findings: &'a Findings,
}

impl Traffic {
    pub fn run(self, common: &Common) -> Result<Outcome> {
        self.site.refuse_overwrites(&[], &self.save_scenario)?;
        let (params, conditions) = (self.site.params()?, self.conditions.conditions(self.seed)?);
        let progress = output::spinner("Mapping and pricing the farm");
        let map = self.site.map(&params)?;
        let (fields, grip) = (farm::fields(&map, &self.fields)?, self.conditions.grip());
        let prices = drive::prices(&map, &params, &conditions, grip)?;
        let stages = self.shielding.stages();
        let gain = f64::from(self.policy != BuiltIn::Zero);
        let run =
            Run { conditions, grip, gain, stages, seed: self.seed, ..Run::new(&map, &params) };
        let is_chosen = |script: &Script| self.scripts.is_empty() || self.scripts.contains(script);
        let scripts: Vec<_> = Script::ALL.into_iter().filter(is_chosen).collect();
        let size = (&scripts[..], self.scenarios as usize);
        let (findings, fields) = run.campaign(&prices, &fields, size, &self.policy, |done| {
            progress.set_message(format!("{done} of {} scenarios", self.scenarios));
        })?;
        drop(progress);
        ensure!(findings.scenarios > 0, "no mission has room for these scripts");

        let names: Vec<_> = fields.iter().map(|&field| &map.fields[field].name[..]).collect();
        let report =
            Report { format: FORMAT, ok: findings.ok(), fields: &names, findings: &findings };
        output::report(common.json, &report, || describe(&findings, &names))?;
        if let Some((path, first)) = self.save_scenario.zip(findings.avoidable.first()) {
            let description = format!("For the mission to {}", names[first.job]);
            let text = drive::scenario_text(&Scenario { description, ..first.scenario.clone() })?;
            store::replace([(path, text.as_bytes())])?;
        }
        Ok(Outcome::well_if(findings.ok()))
    }
}

fn describe(findings: &Findings, fields: &[&str]) -> Vec<String> {
    let mut endings = vec![Ending::Complete, Ending::Collision];
    for ended in findings.scripts.iter().flat_map(|row| &row.endings) {
        endings.extend((!endings.contains(&ended.ending)).then_some(ended.ending));
    }
    let head = ["Script", "Scenarios", "Objects seen", "Slowed"].map(String::from).into_iter();
    let classes = Class::ALL.map(|class| class.name().into());
    let head = head.chain(endings.iter().map(name)).chain(classes).chain(["avoidable".into()]);
    let line = |row: &ScriptFindings| {
        let ended = |ending| row.endings.iter().filter(move |it| it.ending == ending);
        let counts = [row.scenarios, row.seen as usize, row.slowed]
            .into_iter()
            .chain(endings.iter().map(|&ending| ended(ending).map(|it| it.runs).sum()))
            .chain(Class::ALL.map(|class| row.class_count[class] as usize))
            .chain([row.avoidable]);
        [row.script.to_string()].into_iter().chain(counts.map(|it| it.to_string())).collect()
    };
    let rows: Vec<Vec<_>> =
        [head.collect()].into_iter().chain(findings.scripts.iter().map(line)).collect();
    let mut lines = output::table(&rows);
    lines.push(String::new());
    lines.extend(findings.avoidable.iter().map(|it| contact_line(fields[it.job], &it.contact)));
    if findings.without_room > 0 {
        lines
            .push(format!("No mission had room for {}.", count(findings.without_room, "scenario")));
    }
    let avoidable: usize = findings.scripts.iter().map(|row| row.avoidable).sum();
    lines.push(format!(
        "{} in {}: {}, digest {:016x}.",
        count(avoidable, "avoidable contact"),
        count(findings.scenarios, "scenario"),
        count(findings.steps, "control step"),
        findings.digest.0
    ));
    lines
}

pub fn contact_line(mission: &str, contact: &Contact) -> String {
    let Contact { object, class, x, y, speed_mps, .. } = contact;
    let script = object.script.map_or(String::new(), |script| format!(" ({script})"));
    let note =
        if contact.was_avoidable() { " It had stood in view for the stop distance." } else { "" };
    format!(
        "Contact {mission}: class {} with {:?}{script} at {x:.1}, {y:.1}, at {:.1} m/s.{note}",
        class.name(),
        object.name,
        speed_mps.abs()
    )
}
