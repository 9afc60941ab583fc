//! The jobs of `interfaces.py`, as a program in Rust does them. Each gives the result that is compared.

use std::fs::{self, File};
use std::num::NonZero;

use anyhow::{Context, Result, anyhow, bail};
use fieldproof::audit::Audit;
use fieldproof::checked::shield;
use fieldproof::checks::registry;
use fieldproof::description::{Cost, Description};
use fieldproof::drive::Run;
use fieldproof::evaluation::Report;
use fieldproof::farm::Farm;
use fieldproof::fleet::evaluation::{self, Part};
use fieldproof::fleet::{BuiltIn, Params};
use fieldproof::harness::campaign::Campaign;
use fieldproof::harness::{Oracle, Subject, golden};
use fieldproof::lean::Settings;
use fieldproof::log::{self, Reader};
use fieldproof::map::export::Features;
use fieldproof::map::{Map, synthetic};
use fieldproof::orchard::{self, Block, Orchard};
use fieldproof::route::tour::{Planner, Search};
use fieldproof::route::{EdgeCosts, Mission, Start};
use fieldproof::shadow::Models;
use fieldproof::skills::Reply;
use fieldproof::world::Site;
use fieldproof::{gate, project};
use serde_json::{Value, json};

/// No code was tuned on the farms of this seed.
const FARM_SEED: u64 = 2027;

pub fn run(name: &str, size: usize) -> Result<Value> {
    let params = Params::default();
    let farm = || Farm::of_file(format!("farm-{size}.geojson")).map(params.turning());
    let built_in = || Site::open(Farm::default(), params);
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
        "run" | "traffic" | "shadow" | "log" => drive_each_field(name, size)?,
        "replay" => {
            json!(log::replay(Reader::open(format!("log-{size}.mcap").as_ref())?, None)?.decisions)
        }
        "skills" => json!(scout(built_in()?, size)?),
        "evaluate" => evaluate(&built_in()?, size)?,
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

fn drive_each_field(name: &str, repeat: usize) -> Result<Value> {
    let mut description = Description { each_field: true, ..Description::default() };
    description.run.repeat = repeat.try_into()?;
    description.run.traffic = (name == "traffic").then(Vec::new);
    description.run.outputs.log = (name == "log").then(|| "rust.mcap".into());
    let (prepared, policy) = description.open(false)?;
    let models = (name == "shadow").then(oracle).transpose()?.map(Models);
    let run = Run { shadow: models.as_ref().map(|it| it as _), ..prepared.run(policy.policy())? };
    let (summary, drafts) = prepared.drive(run, &false.into(), |_| Ok(()))?;
    prepared.write_outputs(&summary, drafts)?;
    Ok(json!(summary)["digest"].take())
}

/// Counts the skills of a script that end as done.
fn scout(site: Site, fields: usize) -> Result<usize> {
    let world = site.under(Default::default(), 0, Cost::Energy)?;
    let (mut session, mut done) = (world.simulate(Default::default(), None, |_| Ok(()))?, 0);
    let mut listener = |reply: &Reply| {
        done += usize::from(json!(reply)["result"] == "done");
        anyhow::Ok(())
    };
    for line in fs::read_to_string(format!("skills-{fields}.jsonl"))?.lines() {
        session.say(line, "the script", &mut listener)?;
    }
    session.finish(&mut listener).map(|()| done)
}

fn evaluate(site: &Site, missions: usize) -> Result<Value> {
    let (only, missions) = (Some(Part::Protocol), NonZero::new(missions));
    let evaluator =
        site.evaluator(evaluation::Settings { only, missions, ..Default::default() })?;
    let evaluation = evaluator.evaluate(&BuiltIn::Random, |_, _| ())?;
    let report = json!(Report::new(&site.map, true, "random", &evaluation));
    report.get("verdicts").cloned().context("no verdicts")
}
