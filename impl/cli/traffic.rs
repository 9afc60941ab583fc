//! `fieldproof traffic`

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use fieldproof::drive::{self, Run, SAVED_PARAMS, SAVED_SCENARIO, params};
use fieldproof::evaluation::name;
use fieldproof::farm::{self, FORMAT};
use fieldproof::fleet::traffic::{Findings, Hit, Scenario, Script, Search, Searched};
use fieldproof::fleet::{BuiltIn, Params};
use fieldproof::map::Map;
use indicatif::ProgressBar;
use serde::Serialize;
use serde_json::{Value, json};

use crate::conditions::GivenConditions;
use crate::driving::{Shielding, Site};
use crate::options::Common;
use crate::{Outcome, output, run, traffic_report};

const USUAL_SCENARIOS: u32 = 1100;
const USUAL_ATTACKS: u32 = 2000;
/// The attacks on each vehicle, unless the count of vehicles is given.
const ATTACKS_EACH: u32 = 100;

#[derive(Args)]
pub struct Traffic {
    /// The fields whose missions take turns in the scenarios [default: all]
    #[arg(value_name = "FIELD")]
    fields: Vec<String>,
    #[command(flatten)]
    site: Site,
    /// How many scenarios to drive [default: 1100, or none if only attacks are asked for]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    scenarios: Option<u32>,
    /// The scripts that take turns, with commas between [default: all]
    #[arg(long, value_name = "SCRIPTS", value_delimiter = ',')]
    scripts: Vec<Script>,
    #[command(flatten)]
    conditions: GivenConditions,
    /// What drives in the scenarios, at gain 1: zero, random, hostile or adversary
    #[arg(long, default_value = "zero", value_parser = run::word::<BuiltIn>)]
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
    shielding: Shielding,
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

/// A violation, as `run` takes it.
struct Replay {
    scenario: Scenario,
    params: Params,
    /// Those that the files, the farm and the chain leave open.
    arguments: Vec<String>,
}

impl Traffic {
    pub fn run(mut self, common: &Common) -> Result<Outcome> {
        let files = self.save_scenario.clone().map(|path| [path.with_extension("toml"), path]);
        let kinds = [SAVED_PARAMS, SAVED_SCENARIO];
        self.site.check_outputs(
            &[],
            kinds.into_iter().zip(files.iter().flatten()),
            common.force,
        )?;
        let (params, (scenarios, attacks)) = (self.site.params()?, self.sizes()?);
        self.conditions.conditions(self.seed)?;
        let progress = output::spinner("Mapping and pricing the farm");
        let map = self.site.map(&params)?;
        self.site.farm.for_scenario_routes = true;
        let driven = scenarios.map(|count| self.campaign(&map, &params, count, &progress));
        let (findings, fields) = driven.transpose()?.unwrap_or_default();
        let search = |count| self.search(&self.site.map(&params)?, &params, count, &progress);
        let searched = attacks.map(search);
        let searched = searched.transpose()?;
        drop(progress);

        let names: Vec<_> = fields.iter().map(|&field| &map.fields[field].name[..]).collect();
        let hit = searched.iter().flat_map(|it| &it.hits).next();
        let replay = self.of_campaign(&findings, &names, &params).or(hit.map(Replay::of_attack));
        let saved = files.zip(replay);
        let command = saved.as_ref().map(|(files, it)| self.command(files, it)).transpose()?;
        let ok = (scenarios.is_none() || findings.ok()) && searched.iter().all(Searched::ok);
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
        Ok(Outcome::well_if(ok))
    }

    /// How many scenarios and attacks. If the options ask for one kind alone, the other is left out.
    fn sizes(&self) -> Result<(Option<u32>, Option<u32>)> {
        let asks_scenarios =
            self.scenarios.is_some() || !(self.scripts.is_empty() && self.fields.is_empty());
        let asks_attacks = self.attacks.or(self.vehicles).is_some();
        let usual = self.vehicles.map_or(USUAL_ATTACKS, |it| it.saturating_mul(ATTACKS_EACH));
        let attacks = self.attacks.unwrap_or(usual.max(USUAL_ATTACKS));
        ensure!(self.vehicles <= Some(attacks), "--vehicles is more than --attacks");
        let scenarios = self.scenarios.unwrap_or(USUAL_SCENARIOS);
        Ok((
            (asks_scenarios || !asks_attacks).then_some(scenarios),
            (asks_attacks || !asks_scenarios).then_some(attacks),
        ))
    }

    /// What the scenarios found, and the field of each of their missions.
    fn campaign(
        &self,
        map: &Map,
        params: &Params,
        scenarios: u32,
        progress: &ProgressBar,
    ) -> Result<(Findings, Vec<usize>)> {
        let (fields, grip) = (farm::fields(map, &self.fields)?, self.conditions.grip());
        let conditions = self.conditions.conditions(self.seed)?;
        let prices = drive::prices(map, params, &conditions, grip)?;
        let (stages, gain) = (self.shielding.stages(), f64::from(self.policy != BuiltIn::Zero));
        let run = Run { conditions, grip, gain, stages, seed: self.seed, ..Run::new(map, params) };
        let is_chosen = |script: &Script| self.scripts.is_empty() || self.scripts.contains(script);
        let scripts: Vec<_> = Script::ALL.into_iter().filter(is_chosen).collect();
        let size = (&scripts[..], scenarios as usize);
        let (findings, fields) = run.campaign(&prices, &fields, size, &self.policy, |done| {
            progress.set_message(format!("{done} of {scenarios} scenarios"));
        })?;
        ensure!(findings.scenarios > 0, "no mission has room for these scripts");
        Ok((findings, fields))
    }

    fn search(
        &self,
        map: &Map,
        params: &Params,
        attacks: u32,
        progress: &ProgressBar,
    ) -> Result<Searched> {
        let vehicles = self.vehicles.unwrap_or(attacks.div_ceil(ATTACKS_EACH)) as usize;
        let (attacks, stages, seed) = (attacks as usize, self.shielding.stages(), self.seed);
        let tell = |done| progress.set_message(format!("{done} of {attacks} attacks"));
        tell(0);
        let searched = Search { map, params, stages, attacks, vehicles, seed }.run(tell)?;
        ensure!(searched.attacks > 0, "the map has no room for an attack on this vehicle");
        Ok(searched)
    }

    fn of_campaign(&self, findings: &Findings, fields: &[&str], params: &Params) -> Option<Replay> {
        let first = findings.violations.first()?;
        let field = fields[first.job];
        let description = format!("On the mission to {field}: {}", first.violation.in_words());
        let mut arguments = vec![format!("--policy={}", name(self.policy))];
        arguments.extend(self.conditions.arguments());
        arguments.push(format!("--seed={}", self.seed));
        arguments.extend(field.starts_with('-').then(|| "--".into()));
        arguments.push(field.into());
        let scenario = Scenario { description, ..first.scenario.clone() };
        Some(Replay { scenario, params: *params, arguments })
    }

    fn command(&self, [vehicle, objects]: &[PathBuf; 2], replay: &Replay) -> Result<String> {
        let files = [("--scenario", objects), ("--params", vehicle)];
        let mut words = vec!["fieldproof".into(), "run".into()];
        words.extend(files.map(|(option, path)| format!("{option}={}", path.display())));
        words.extend(self.site.farm_arguments());
        words.extend(self.shielding.argument().map(String::from));
        words.extend(replay.arguments.iter().cloned());
        let quote = |word: &String| match word.split_once('=').filter(|_| word.starts_with("--")) {
            Some((option, value)) => Ok(format!("{option}={}", shlex::try_quote(value)?)),
            None => Ok(shlex::try_quote(word)?.into_owned()),
        };
        Ok(words.iter().map(quote).collect::<Result<Vec<_>>>()?.join(" "))
    }
}

impl Replay {
    fn of_attack(Hit { violation, time_s, attack, params, .. }: &Hit) -> Self {
        let description = format!("An attack with {} within {time_s} s", violation.in_words());
        let arguments = vec![
            format!("--policy={}", name(attack.policy)),
            "--conditions=shifted".into(),
            format!("--soil-water={}", attack.conditions.soil_water),
            "--noise".into(),
            format!("--seed={}", attack.conditions.hardware_seed),
        ];
        let scenario = Scenario { description, ..attack.scenario.clone() };
        Self { scenario, params: *params, arguments }
    }
}

/// With the parameter file of each hit, as a text.
fn with_params(searched: &Searched) -> Value {
    let mut value = json!(searched);
    for (at, hit) in searched.hits.iter().enumerate() {
        value["hits"][at]["params"] = params::to_toml(&hit.params).into();
    }
    value
}
