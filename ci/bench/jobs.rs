//! The jobs of `interfaces.py`, as a program in Rust does them. Each gives the result that is compared.

use std::fs::{self, File};
use std::num::NonZero;

use anyhow::{Context, Result, anyhow, bail};
use fieldproof::audit::Audit;
use fieldproof::checked::shield;
use fieldproof::checks::registry;
use fieldproof::drive::{self, Objects, Request, Run};
use fieldproof::evaluation::Report;
use fieldproof::farm::Farm;
use fieldproof::fleet::evaluation::{self, Evaluator, Part};
use fieldproof::fleet::skills::{self, Server, SkillDrive};
use fieldproof::fleet::traffic::Generator;
use fieldproof::fleet::{BuiltIn, Job, Params};
use fieldproof::harness::campaign::Campaign;
use fieldproof::harness::{Oracle, Subject, golden};
use fieldproof::lean::Settings;
use fieldproof::log::{self, FleetLog, Reader, Setting};
use fieldproof::map::export::Features;
use fieldproof::map::{Map, synthetic};
use fieldproof::orchard::{self, Block, Orchard};
use fieldproof::route::tour::{Planner, Search};
use fieldproof::route::{EdgeCosts, Grip, Mission, Start};
use fieldproof::shadow::Models;
use fieldproof::sim::Conditions;
use fieldproof::skills::{Listener, Reply, Talk};
use fieldproof::{gate, project};
use serde_json::{Value, json};

/// No code was tuned on the farms of this seed.
const FARM_SEED: u64 = 2027;

pub fn run(name: &str, size: usize) -> Result<Value> {
    let params = Params::default();
    let farm = || Farm::of_file(format!("farm-{size}.geojson")).map(params.turning());
    let built_in = || Farm::default().map(params.turning());
    Ok(match name {
        "make-farm" => {
            let map = Map::build(synthetic::farm_of(FARM_SEED, size), params.turning())?;
            json!(fs::write(format!("farm-{size}.geojson"), Features::of_map(&map).finish())?)
        }
        "shield" => {
            let (params, bytes) = (shield::defaults(), fs::read(format!("shield-{size}.bin"))?);
            let code = |row| shield::shield(&params, &crate::arrays::input(row)).violated;
            json!(bytes.as_chunks().0.iter().map(|row| u64::from(code(row))).sum::<u64>())
        }
        "check" => {
            let cases =
                golden::stream(registry(), "goldens", File::open(format!("goldens-{size}.jsonl"))?);
            json!(golden::replay(cases, &Subject::Rust)?.passed)
        }
        "hunt" => {
            let function = registry().find("shield").map_err(|error| anyhow!(error))?;
            let campaign = Campaign::new(vec![function], size as u64);
            json!(campaign.run(oracle()?, &false.into(), drop)?.cases)
        }
        "verify" | "audit" => {
            let project = project::here()?;
            let gate = gate::verify(&project, &Settings::from_env()?, false, |_| ());
            match name {
                "verify" => json!(gate.ok),
                _ => json!(Audit::new(&project, gate).theorems.len()),
            }
        }
        "map" => json!(farm()?.fields.len()),
        "plan" => json!(shortest_tour(&farm()?)?),
        "run" | "traffic" | "shadow" | "log" => {
            drive_each_field(name, &built_in()?, &params, size)?
        }
        "replay" => {
            json!(log::replay(Reader::open(format!("log-{size}.mcap").as_ref())?, None)?.decisions)
        }
        "skills" => json!(scout(&built_in()?, &params, size)?),
        "evaluate" => evaluate(&built_in()?, &params, size)?,
        "orchard" => {
            let block = Block { aisles: size, ..Block::default() };
            let orchard = Orchard { block, ..Orchard::default() };
            json!(orchard::cover(&orchard, &Default::default(), ())?.0.figures.worst_cross_track_m)
        }
        _ => bail!("there is no job `{name}`"),
    })
}

fn oracle() -> Result<Oracle> {
    Ok(Oracle(project::here()?.lean(&Settings::from_env()?)?.model()?))
}

fn shortest_tour(map: &Map) -> Result<f64> {
    let (all, edge_costs) = (Vec::from_iter(0..map.fields.len()), EdgeCosts::lengths(map));
    let mission = Mission::new(map, &edge_costs, &all, &Start::Home)?;
    Ok(mission.plan(Planner::Best, &Search::default())?.tour.cost)
}

fn drive_each_field(name: &str, map: &Map, params: &Params, repeat: usize) -> Result<Value> {
    let edge_costs = drive::edge_costs(map, params, &Conditions::DRY, Grip::Unknown)?;
    let objects = (name == "traffic").then(|| Objects::Generated(Generator::default()));
    let models = (name == "shadow").then(oracle).transpose()?.map(Models);
    let log =
        (name == "log").then(|| FleetLog::create("rust.mcap".as_ref(), &Setting::new(params)));
    let log = log.transpose()?;
    let run = Run {
        repeat: NonZero::try_from(repeat)?,
        objects: objects.as_ref(),
        shadow: models.as_ref().map(|models| models as _),
        log: log.as_ref(),
        ..Run::new(map, params)
    };
    let request = |field| Request { fields: vec![field], visits: None };
    let requests = Vec::from_iter((0..map.fields.len()).map(request));
    let summary = run.drive(&edge_costs, &requests, &false.into(), |_| Ok(()))?;
    log.map_or(Ok(()), |log| log.finish(false))?;
    Ok(json!(summary)["digest"].take())
}

/// Counts the skills that are done.
struct Done(usize);

impl Listener for Done {
    fn hear(&mut self, reply: &Reply) -> Result<()> {
        self.0 += usize::from(json!(reply)["result"] == "done");
        Ok(())
    }
}

fn scout(map: &Map, params: &Params, fields: usize) -> Result<usize> {
    let edge_costs = drive::edge_costs(map, params, &Conditions::DRY, Grip::Unknown)?;
    let server = Server::new(map, edge_costs.into(), params, skills::Settings::default())?;
    let job = Job::standing(&map.land, map.home.pose, params)?;
    let mut talk = Talk { vehicle: SkillDrive::new(server, job, &mut ())?, observer: () };
    let mut done = Done(0);
    for line in fs::read_to_string(format!("skills-{fields}.jsonl"))?.lines() {
        talk.say(line, "the script", &mut done)?;
    }
    talk.finish(&mut done).map(|()| done.0)
}

fn evaluate(map: &Map, params: &Params, missions: usize) -> Result<Value> {
    let (only, missions) = (Some(Part::Protocol), NonZero::new(missions));
    let settings = evaluation::Settings { only, missions, ..Default::default() };
    let edge_costs = |conditions: &_| drive::edge_costs(map, params, conditions, Grip::Unknown);
    let evaluator = Evaluator::new(map, params, settings, edge_costs)?;
    let evaluation = evaluator.evaluate(&BuiltIn::Random, |_, _| ())?;
    let report = json!(Report::new(map, true, "random", &evaluation));
    report.get("verdicts").cloned().context("no verdicts")
}
