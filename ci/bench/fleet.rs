//! Times the fleet's control step beside ir-sim's.
//!
//! The setups take turns, and each figure is the best of its turns, since the machine may be noisy.

use std::path::PathBuf;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use fieldproof::farm::Farm;
use fieldproof::fleet::traffic::{Entry, Scenario, Script};
use fieldproof::fleet::{BuiltIn, Fleet, Job, Params};
use fieldproof::map::Map;
use fieldproof::sim::Conditions;

use crate::common::job_to;
use crate::sweep;

const TURNS: usize = 5;
/// Each field is driven this often in a turn, so that no thread idles for long at its end.
const REPEATS: usize = 3;

/// A setup of the fleet that is timed.
struct Setup {
    name: &'static str,
    threads: usize,
    slots: usize,
    noisy: bool,
    objects: u32,
}

const BASE: Setup = Setup { name: "one thread", threads: 1, slots: 1, noisy: false, objects: 0 };
const SETUPS: [Setup; 6] = [
    BASE,
    Setup { name: "two threads", threads: 2, ..BASE },
    Setup { name: "one thread, 64 slots", slots: 64, ..BASE },
    Setup { name: "one thread, noise and a random policy", noisy: true, ..BASE },
    Setup { name: "one thread, 10 objects", objects: 10, ..BASE },
    Setup { name: "one thread, 100 objects", objects: 100, ..BASE },
];

/// A job among people who stroll beside its path all the time. Some block the path, so it ends at
/// its reference time.
fn among_people(job: &Job, count: u32) -> Result<Job> {
    if count == 0 {
        return Ok(job.clone());
    }
    let path = &job.course.path;
    let person = |number: u32| Entry {
        script: Script::Walk,
        along_m: Some(path.length_m() * f64::from(number) / f64::from(count)),
        side_m: Some(-8.0),
        speed_mps: Some(0.05),
        trigger_m: Some(1e6),
        reactive: Some(true),
        ..Entry::default()
    };
    let scenario = Some(Scenario::new((0..count).map(person).collect()).lay(&job.course)?);
    Ok(Job { scenario, time_limit_s: Some(path.reference_time_s), ..job.clone() })
}

fn steps_a_second(map: &Map, params: &Params, jobs: &[Job], setup: &Setup) -> Result<f64> {
    let mut fleet = Fleet::new(&map.land, params)?;
    (fleet.threads, fleet.slots) = (setup.threads.try_into()?, setup.slots.try_into()?);
    let (policy, gain, conditions) = match setup.noisy {
        true => (BuiltIn::Random, 0.5, Conditions::DRY.noisy(1)),
        false => (BuiltIn::Zero, 0.0, Conditions::DRY),
    };
    let jobs =
        jobs.iter().map(|job| among_people(job, setup.objects)).collect::<Result<Vec<_>>>()?;
    let repeated = jobs.iter().cycle().take(REPEATS * jobs.len());
    let jobs = repeated.map(|job| Job { gain, conditions, ..job.clone() });
    let started = Instant::now();
    let scores = fleet.drive_all(jobs, &policy)?.into_iter().collect::<Result<Vec<_>, _>>()?;
    let seconds = started.elapsed().as_secs_f64();
    let may_fail = setup.noisy || setup.objects > 0;
    ensure!(may_fail || scores.iter().all(|score| score.success), "a mission failed");
    Ok(scores.iter().map(|score| score.totals.steps as f64).sum::<f64>() / seconds)
}

fn peer_steps_a_second(python: &PathBuf) -> Result<f64> {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/ci/bench/ir_sim.py");
    let output = Command::new(python).arg(script).output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let printed = String::from_utf8(output.stdout)?;
    Ok(printed.lines().last().context("ir-sim printed nothing")?.parse()?)
}

pub fn run(farms: Vec<PathBuf>, python: Option<PathBuf>) -> Result<()> {
    let params = Params::default();
    let sources = [Farm::default()].into_iter();
    for source in sources.chain(farms.into_iter().map(Farm::of_file)) {
        let map = source.map(params.turning())?;
        let jobs = (0..map.fields.len()).map(|field| job_to(&map, &params, field));
        let jobs = jobs.collect::<Result<Vec<_>>>()?;
        let (mut best, mut peer) = ([0.0_f64; SETUPS.len()], 0.0_f64);
        for _ in 0..TURNS {
            for (best, setup) in best.iter_mut().zip(&SETUPS) {
                *best = best.max(steps_a_second(&map, &params, &jobs, setup)?);
            }
            peer = peer.max(python.as_ref().map_or(Ok(0.0), peer_steps_a_second)?);
        }
        println!("{}", map.survey.title);
        for (rate, Setup { name, .. }) in best.iter().zip(&SETUPS) {
            println!("  {name:<40}{rate:>10.0} steps/s  {:.2} times one thread", rate / best[0]);
        }
        sweep::print(&map)?;
        if peer > 0.0 {
            let (name, ratio) = ("ir-sim", best[0] / peer);
            println!("  {name:<40}{peer:>10.0} steps/s  one thread is {ratio:.0} times this");
        }
    }
    Ok(())
}
