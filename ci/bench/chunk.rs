//! Times the chunk checker on the default chunks of a mission.
//!
//! Each call is timed at its best of many short turns, since the machine may be noisy.

use std::hint::black_box;

use anyhow::{Result, ensure};
use fieldproof::checked::chunk::{Input, MOST_STATIONS, first_breach};
use fieldproof::fleet::{Call, ControlRequest, DriveObserver, Observer, Params, Slot};
use fieldproof::map::{Map, synthetic};

use crate::common::{best_seconds, job_to};

const TURNS: usize = 20;
const CALLS_IN_A_TURN: u32 = 10;

fn microseconds<T>(mut call: impl FnMut() -> T) -> f64 {
    let turn = || (0..CALLS_IN_A_TURN).for_each(|_| _ = black_box(call()));
    best_seconds(TURNS, turn) * 1e6 / f64::from(CALLS_IN_A_TURN)
}

/// Times each call of the checker that goes through all rules at all of 64 stations.
struct Checks<'a>(&'a Params, Vec<f64>);

impl Observer for Checks<'_> {
    fn call(&mut self, call: Call) {
        if let Call::Chunk { input: input @ Input { stations, .. }, output: None } = call
            && stations.len() == MOST_STATIONS
        {
            self.1.push(microseconds(|| first_breach(&self.0.shield, black_box(input))));
        }
    }
}

impl DriveObserver for Checks<'_> {
    #[inline]
    fn controller(&mut self) -> impl Observer {
        self
    }
}

pub fn run() -> Result<()> {
    let params = Params::default();
    let map = Map::build(synthetic::farm(synthetic::DEFAULT_SEED), params.turning())?;
    let job = job_to(&map, &params, 13)?;
    let mut drive = Slot::new(&map.land, &params)?.start(job, &mut ())?;

    let (mut checks, mut decisions, mut defaults) = (Checks(&params, vec![]), vec![], vec![]);
    loop {
        let (chunks, mut pilot) = ([drive.default_chunk()], drive.pilot().clone());
        let (request, scan) = (ControlRequest::chunks(&chunks), drive.senses().scan);
        defaults.push(microseconds(|| drive.default_chunk()));
        decisions.push(microseconds(|| pilot.decide(0.0, scan, &request, &mut ())));
        if drive.step_with(&request, &mut checks).1.ending.is_some() {
            break;
        }
    }
    ensure!(!checks.1.is_empty(), "no chunk was accepted");
    let rows = [
        ("the checker, 64 stations", checks.1),
        ("a decision: ground, scan, checker and chain", decisions),
        ("making the default chunk", defaults),
    ];
    for (name, mut times) in rows {
        times.sort_by(f64::total_cmp);
        let [median, high] = [50, 99].map(|percent| times[times.len() * percent / 100]);
        println!("{name:<46}{median:>7.2} µs, and {high:.2} at the 99th percentile");
    }
    Ok(())
}
