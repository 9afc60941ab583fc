//! `fieldproof traffic`

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use fieldproof::description::{Baseline, ConditionOptions, Cost, RunOptions, SiteOptions};
use fieldproof::drive::{self, SAVED_PARAMS, SAVED_SCENARIO, params};
use fieldproof::farm::{self, FORMAT, Farm};
use fieldproof::fleet::traffic::{
    Findings, Scenario, Script, Search, SearchFindings, ViolatingScenario,
};
use fieldproof::fleet::{BuiltIn, Params};
use fieldproof::names;
use fieldproof::policy::PolicySource;
use fieldproof::world::Site;
use indicatif::ProgressBar;
use serde::Serialize;
use serde_json::{Value, json};

use crate::options::Common;
use crate::output::{self, Outcome};
use crate::traffic_replay::Replay;
use crate::traffic_report;

const DEFAULT_SCENARIOS: u32 = 1100;
const DEFAULT_ATTACKS: u32 = 2000;
/// The attacks on each vehicle, unless the count of vehicles is given.
const ATTACKS_EACH: u32 = 100;

#[derive(Args)]
pub struct Traffic {
    /// The fields whose missions take turns in the scenarios [default: all]
    #[arg(value_name = "FIELD")]
    fields: Vec<String>,
    #[command(flatten)]
    site: SiteOptions,
    /// How many scenarios to drive [default: 1100, or none if only attacks are asked for]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    scenarios: Option<u32>,
    /// The scripts that take turns, with commas between [default: all]
    #[arg(long, value_name = "SCRIPTS", value_delimiter = ',')]
    scripts: Vec<Script>,
    #[command(flatten)]
    conditions: ConditionOptions,
    /// What drives in the scenarios, at gain 1: zero, random, hostile or adversary
    #[arg(long, default_value = "zero", value_parser = names::parse::<BuiltIn>)]
    policy: BuiltIn,
    /// How many attacks of 30 s search for a contact. Each draws its own policy and conditions
    /// [default: 2000, or none if only scenarios are asked for]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    attacks: Option<u32>,
    /// How many vehicles share the attacks: the given one, and random ones that have a contract
    /// [default: one for each 100 attacks]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    vehicles: Option<u32>,
    #[command(flatten)]
    baseline: Baseline,
    /// Decides the scenarios, the attacks, the noise and the vehicles
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Write the shrunk scenario of the first violation, if there is one, and its parameters beside
    /// it as .toml. The command that replays it is printed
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
    #[serde(skip_serializing_if = "Option::is_none")]
    search: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    replay: Option<&'a str>,
}

impl Traffic {
    pub fn run(self, common: &Common) -> Result<Outcome> {
        let files = self.save_scenario.clone().map(|path| [path.with_extension("toml"), path]);
        let kinds = [SAVED_PARAMS, SAVED_SCENARIO];
        let outputs = kinds.into_iter().zip(files.iter().flatten());
        self.site.farm.check_outputs(&[&self.site.params.path], outputs, common.force)?;
        let (params, (scenarios, attacks)) = (self.site.read_params()?, self.sizes()?);
        self.conditions.draw(self.seed)?;
        let progress = output::spinner(output::MAPPING);
        let site = Site::open(self.site.farm.clone(), params)?;
        let driven = scenarios.map(|count| self.campaign(&site, count, &progress));
        let (findings, fields) = driven.transpose()?.unwrap_or_default();
        let searched = attacks.map(|count| self.search(&params, count, &progress)).transpose()?;
        drop(progress);

        let names: Vec<_> = fields.iter().map(|&field| &site.map.fields[field].name[..]).collect();
        let first = findings.violations.first();
        let of_scenario = first.map(|found| self.replay(found, names[found.job], params));
        let hit = searched.iter().flat_map(|it| &it.hits).next();
        let saved = files.zip(of_scenario.or(hit.map(Replay::of_attack)));
        let command =
            saved.as_ref().map(|(files, it)| it.command(files, &site.farm, self.baseline));
        let command = command.transpose()?;
        let ok = (scenarios.is_none() || findings.ok()) && searched.iter().all(SearchFindings::ok);
        let (search, replay) = (searched.as_ref().map(with_params), command.as_deref());
        let report =
            Report { format: FORMAT, ok, fields: &names, findings: &findings, search, replay };
        output::report(common.json, &report, || {
            let campaign = scenarios.map(|_| traffic_report::campaign(&findings, &names));
            let hint = "--save-scenario FILE writes the first violation, to replay it.".to_owned();
            let last = command.as_ref().map(|it| format!("Replay it with: {it}"));
            let last = last.or((!ok && self.save_scenario.is_none()).then_some(hint));
            let parts =
                [campaign, searched.as_ref().map(traffic_report::search), last.map(|it| vec![it])];
            parts.into_iter().flatten().collect::<Vec<_>>().join(&String::new())
        })?;
        if let Some((files, replay)) = saved {
            let texts = [params::to_toml(&replay.params), drive::scenario_text(&replay.scenario)?];
            let sealed = kinds.into_iter().zip(texts).map(|(kind, text)| kind.seal(text));
            output::write_files(files.into_iter().zip(sealed))?;
        }
        Ok(Outcome::success_if(ok))
    }

    /// A violation of a scenario on the mission to a field, as `run` takes it.
    fn replay(&self, found: &ViolatingScenario, field: &str, params: Params) -> Replay {
        let description = format!("On the mission to {field}: {}", found.violation.in_words());
        let scenario = Scenario { description, ..found.scenario.clone() };
        let &Self { policy, conditions, seed, .. } = self;
        Replay { scenario, params, policy, conditions, seed, field: Some(field.into()) }
    }

    /// How many scenarios and attacks. If the options ask for one kind alone, the other is left out.
    fn sizes(&self) -> Result<(Option<u32>, Option<u32>)> {
        let asks_scenarios =
            self.scenarios.is_some() || !(self.scripts.is_empty() && self.fields.is_empty());
        let asks_attacks = self.attacks.or(self.vehicles).is_some();
        let default = self.vehicles.map_or(DEFAULT_ATTACKS, |it| it.saturating_mul(ATTACKS_EACH));
        let attacks = self.attacks.unwrap_or(default.max(DEFAULT_ATTACKS));
        ensure!(self.vehicles <= Some(attacks), "--vehicles is more than --attacks");
        let scenarios = self.scenarios.unwrap_or(DEFAULT_SCENARIOS);
        Ok((
            (asks_scenarios || !asks_attacks).then_some(scenarios),
            (asks_attacks || !asks_scenarios).then_some(attacks),
        ))
    }

    /// What the scenarios found, and the field of each of their missions.
    fn campaign(
        &self,
        site: &Site,
        scenarios: u32,
        progress: &ProgressBar,
    ) -> Result<(Findings, Vec<usize>)> {
        let (baseline, seed, policy) =
            (self.baseline, self.seed, PolicySource::BuiltIn(self.policy));
        let fields = farm::fields(&site.map, &self.fields)?;
        let world = site.clone().under(self.conditions, seed, Cost::Energy)?;
        let run = world.run(&RunOptions { policy, baseline, seed, ..RunOptions::default() })?;
        let is_chosen = |script: &Script| self.scripts.is_empty() || self.scripts.contains(script);
        let scripts: Vec<_> = Script::ALL.into_iter().filter(is_chosen).collect();
        let size = (&scripts[..], scenarios as usize);
        let (findings, fields) =
            run.campaign(&world.edge_costs, &fields, size, &self.policy, |done| {
                progress.set_message(format!("{done} of {scenarios} scenarios"));
            })?;
        ensure!(findings.scenarios > 0, "no mission has room for these scripts");
        Ok((findings, fields))
    }

    fn search(
        &self,
        params: &Params,
        attacks: u32,
        progress: &ProgressBar,
    ) -> Result<SearchFindings> {
        let map =
            &Farm { for_scenario_routes: true, ..self.site.farm.clone() }.map(params.turning())?;
        let vehicles = self.vehicles.unwrap_or(attacks.div_ceil(ATTACKS_EACH)) as usize;
        let (attacks, stages, seed) = (attacks as usize, self.baseline.stages(), self.seed);
        let tell = |done| progress.set_message(format!("{done} of {attacks} attacks"));
        tell(0);
        let searched = Search { map, params, stages, attacks, vehicles, seed }.run(tell)?;
        ensure!(searched.attacks > 0, "the map has no room for an attack on this vehicle");
        Ok(searched)
    }
}

/// The JSON of a search, with the parameter file of each hit as a text.
fn with_params(searched: &SearchFindings) -> Value {
    let mut value = json!(searched);
    for (at, hit) in searched.hits.iter().enumerate() {
        value["hits"][at]["params"] = params::to_toml(&hit.params).into();
    }
    value
}
